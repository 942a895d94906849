"""Writing an ONNX graph, folding each layer's arithmetic into its neighbours' where possible."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from gopher.net.layers import IDENTITY, MISH, RELU, SILU, Conv, Dense, Norm
from gopher.net.plans import Plan
from gopher.net.quantising import Extent, integer_conv, steps_for

OPSETS = {"": 17, "com.microsoft": 1}


class Signal(NamedTuple):
    """activation(scale x + shift) by channel, for the tensor x, but not yet worked out."""

    x: str
    scale: Any = 1.0
    shift: Any = 0.0
    activation: str = IDENTITY
    zero: int | None = None  # if the tensor is bytes, x is what they exceed this by

    @property
    def is_scaled_bytes(self) -> bool:
        return self.zero is not None and self.activation == IDENTITY and not np.any(self.shift)


class Graph:
    """Tensors over the board are (batch, row, column, channel), as integer convolutions want."""

    def __init__(self, size: int, plan: Plan) -> None:
        self.size, self.plan = size, plan
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.convolutions: list[tuple[str, str]] = []  # each one's input and output, if in float
        self.cost = 0  # multiplications for a position
        self._done: dict[tuple[Any, ...], str] = {}

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, unless the same one exists. Inputs are tensors' names, or constants."""
        names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        key = (kind, *names, repr(attributes))
        if key not in self._done:
            self._done[key] = output = f"{kind}{len(self.nodes)}"
            self.nodes.append(helper.make_node(kind, names, [output], output, **attributes))
        return self._done[key]

    def constant(self, value: Any) -> str:
        array = np.asarray(value)
        if array.dtype.kind == "f":  # denormal numbers would be very slow
            array = np.where(abs(array) < 1e-20, 0, array).astype(np.float32)
        key = (array.dtype, array.shape, hash(array.tobytes()))
        if key not in self._done:
            self._done[key] = f"constant{len(self.constants)}"
            self.constants.append(numpy_helper.from_array(array, self._done[key]))
        return self._done[key]

    def _affine(self, signal: Signal) -> str:
        x, scale = signal.x, signal.scale
        if signal.zero is not None:
            step = np.max(abs(scale))
            x, scale = self.op("DequantizeLinear", x, step, np.uint8(signal.zero)), scale / step
        for kind, operand, neutral in (("Mul", scale, 1), ("Add", signal.shift, 0)):
            if not np.allclose(operand, neutral, 0, 1e-6):
                x = self.op(kind, x, operand)
        return x

    def value(self, signal: Signal) -> str:
        """Work a signal out, in float."""
        x = self._affine(signal)
        if signal.activation == RELU:
            return self.op("Relu", x)
        if signal.activation == SILU:
            return self.op("Mul", x, self.op("Sigmoid", x))
        if signal.activation == MISH:
            # tanh(softplus x) = 2 / (1 + s²) - 1 for s = sigmoid(-x), which is much faster.
            s = self.op("Sigmoid", self.op("Neg", x))
            ratio = self.op("Div", 2.0, self.op("Add", self.op("Mul", s, s), 1.0))
            return self.op("Mul", x, self.op("Sub", ratio, 1.0))
        return x

    def add(self, first: Signal, second: Signal) -> Signal:
        """Of two signals with no activation."""
        terms = (self.value(signal._replace(shift=0.0)) for signal in (first, second))
        return Signal(self.op("Add", *terms), shift=first.shift + second.shift)

    def dense(self, x: str, layer: Dense) -> str:
        product = self.op("MatMul", x, layer.weights)
        return self.value(Signal(product, 1.0, layer.bias, layer.activation))

    def conv(self, signal: Signal, conv: Conv, norm: Norm | None = None) -> Signal:
        rows, columns, inputs, outputs = conv.weights.shape
        scale, bias, activation = norm or Norm(np.ones(outputs), np.zeros(outputs), IDENTITY)
        weights = conv.weights * scale.astype(np.float32)
        pads = [(rows // 2) * conv.dilation[0], (columns // 2) * conv.dilation[1]] * 2
        layout = {"pads": pads, "dilations": conv.dilation, "kernel_shape": (rows, columns)}
        self.cost += weights.size * self.size**2
        if extents := self.plan.extents.get(len(self.convolutions)):
            self.convolutions.append(("", ""))
            return self._integer_conv(signal, weights, bias, activation, *extents, layout)
        if signal.is_scaled_bytes:
            weights, signal = (
                weights * np.reshape(signal.scale, (-1, 1)),
                signal._replace(scale=1.0),
            )
        x = self.value(signal)
        if rows == columns == 1:
            y = self.dense(x, Dense(weights.reshape(inputs, outputs), bias))
        else:
            turned = self.op("Transpose", x, perm=(0, 3, 1, 2))
            y = self.op("Conv", turned, weights.transpose(3, 2, 0, 1), bias, **layout)
            y = self.op("Transpose", y, perm=(0, 2, 3, 1))
        self.convolutions.append((x, y))
        return Signal(y, activation=activation)

    def _to_bytes(self, signal: Signal, extent: Extent) -> tuple[str, Any, int]:
        """The tensor, its steps, and the byte that stands for zero."""
        if signal.is_scaled_bytes and signal.zero is not None:
            return signal.x, signal.scale, signal.zero
        if signal.activation != RELU:  # which rounding to a byte does by itself
            signal = Signal(self.value(signal))
        units = np.maximum(abs(signal.scale), 1e-9)
        steps, zero = steps_for(extent, None if self.plan.by_channel else units)
        step = np.min(steps / units)
        ratio = step / steps
        x = self._affine(signal._replace(scale=signal.scale * ratio, shift=signal.shift * ratio))
        return self.op("QuantizeLinear", x, step, np.uint8(zero)), steps, zero

    def _integer_conv(
        self,
        signal: Signal,
        weights: np.ndarray,
        bias: np.ndarray,
        activation: str,
        before: Extent,
        after: Extent,
        layout: dict[str, Any],
    ) -> Signal:
        x, steps_in, zero = self._to_bytes(signal, before)
        if activation == RELU:
            (steps, zero_out), activation = steps_for(after._replace(low=0 * after.low)), IDENTITY
        else:
            steps, zero_out = steps_for(after, None if self.plan.by_channel else 1.0)
        integers, offsets, factors = integer_conv(
            weights * (np.reshape(steps_in, (-1, 1)) / steps).astype(np.float32),
            bias / steps,
            before.mean / steps_in,
            self.plan.top_weight,
        )
        y = self.op(
            "QLinearConv",
            *(x, 1.0, np.uint8(zero)),
            *(integers.transpose(3, 2, 0, 1), factors, np.zeros(len(factors), np.int8)),
            *(1.0, np.uint8(zero_out), offsets),
            domain="com.microsoft",
            channels_last=1,
            **layout,
        )
        return Signal(y, steps, 0.0, activation, zero_out)

    def finish(
        self, inputs: Mapping[str, tuple[int, tuple[int, ...]]], outputs: list[str], **notes: Any
    ) -> bytes:
        """`inputs` have a type, and a shape that leaves out the batch."""
        declare = helper.make_tensor_value_info
        graph = helper.make_graph(
            self.nodes,
            "gopher",
            [declare(name, kind, ("batch", *shape)) for name, (kind, shape) in inputs.items()],
            [declare(name, TensorProto.FLOAT, None) for name in dict.fromkeys(outputs)],
            self.constants,
        )
        opsets = [helper.make_opsetid(*opset) for opset in OPSETS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        helper.set_model_props(model, {name: str(note) for name, note in notes.items()})
        return model.SerializeToString()
