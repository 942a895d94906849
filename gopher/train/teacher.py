"""A teacher on PyTorch's GPU, which spares the trainer a second build of ONNX Runtime."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch.nn import functional

from gopher.net.network import Network

# The operators of a float graph, as `gopher.net.graph` uses them.
OPERATORS: dict[str, Callable[..., Any]] = {
    "Add": torch.add,
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Conv": lambda x, weights, bias, pads, dilations, kernel_shape: functional.conv2d(
        x, weights, bias, padding=pads[:2], dilation=dilations
    ),
    "DequantizeLinear": lambda x, step, zero: (x.float() - zero) * step,
    "Div": torch.div,
    "Flatten": lambda x: x.flatten(1),
    "MatMul": torch.matmul,
    "Mul": torch.mul,
    "Neg": torch.neg,
    "ReduceMax": lambda x, axes, keepdims: x.amax(axes),
    "ReduceMean": lambda x, axes, keepdims: x.mean(axes),
    "Relu": torch.relu,
    "Sigmoid": torch.sigmoid,
    "Softplus": functional.softplus,
    "Sub": torch.sub,
    "Tanh": torch.tanh,
    "Transpose": lambda x, perm: x.permute(perm),
    "Unsqueeze": lambda x, axes: x[:, None, None],
}


class TorchNetwork(Network):
    def __init__(self, graph: bytes, device: str) -> None:
        super().__init__(graph)
        self.device, self.graph = device, onnx.load_model_from_string(graph).graph
        self.constants = {
            constant.name: torch.tensor(numpy_helper.to_array(constant), device=device)
            for constant in self.graph.initializer
        }
        self.last_user = {name: node.name for node in self.graph.node for name in node.input}

    def run(self, planes: np.ndarray, features: np.ndarray, interrupter: Any = None) -> np.ndarray:
        inputs = self.feed(planes, features).items()
        tensors = self.constants | {name: torch.tensor(x, device=self.device) for name, x in inputs}
        for node in self.graph.node:
            options = {option.name: helper.get_attribute_value(option) for option in node.attribute}
            tensors[node.name] = OPERATORS[node.op_type](*map(tensors.get, node.input), **options)
            for name in {name for name in node.input if self.last_user[name] == node.name}:
                del tensors[name]  # all of a large network's layers would not fit
        return tensors[self.graph.output[0].name].cpu().numpy()
