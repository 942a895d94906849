"""The network that is trained: a `Model` whose arrays are PyTorch's.

It has no normalisation: its norms only shift, and a shift becomes the bias of the convolution
before it. That is also the shape that runs fastest in int8.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gopher.net import GLOBALS, PLANES
from gopher.net.layers import (
    RELU,
    Block,
    Conv,
    Dense,
    Model,
    Norm,
    PolicyHead,
    Pooling,
    Stage,
    ValueHead,
    curved_term,
    size_term,
)

NAME = "gopher"
POOLED = 16  # channels; the integer kernels work in sixteens
POOL_EVERY = 3  # blocks
POLICY_WIDTH, VALUE_WIDTH, VALUE_HIDDEN = 16, 32, 64
NO_RESULT_LOGIT = -30.0


class Outputs(NamedTuple):
    policy: Tensor  # logits by cell, and then passing's
    ownership: Tensor  # before the tanh
    odds: Tensor  # the log odds of a win
    scores: Tensor  # the mean, the spread and the lead, in points


def new_model(blocks: int, width: int, random: np.random.Generator) -> Model:
    def weights(*shape: int, gain: float = 1.0) -> np.ndarray:
        return gain * random.normal(size=shape) * np.sqrt(2 / np.prod(shape[:-1]))

    def norm(count: int) -> Norm:
        return Norm(np.ones(count), np.zeros(count))

    def dense(inputs: int, outputs: int, gain: float) -> Dense:
        return Dense(weights(inputs, outputs, gain=gain), np.zeros(outputs))

    def stage(kernel: int, count: int, pooled: bool) -> Stage:
        side = Conv(weights(kernel, kernel, width, POOLED))
        pooling = Pooling(side, norm(POOLED), weights(3 * POOLED, count, gain=0.2))
        main = Conv(weights(kernel, kernel, width, count))
        return Stage(main, norm(count), pooling if pooled else None)

    def block(pooled: bool) -> Block:
        middle = width - POOLED * pooled
        closing = Conv(weights(3, 3, middle, width, gain=0.3 / np.sqrt(blocks)))
        return Block(norm(width), stage(3, middle, pooled), closing)

    policy = PolicyHead(
        stage(1, POLICY_WIDTH, True),
        Conv(weights(1, 1, POLICY_WIDTH, 1, gain=0.3)),
        [dense(3 * POOLED, 1, 0.3)],
    )
    value = ValueHead(
        stage(1, VALUE_WIDTH, False),
        dense(3 * VALUE_WIDTH, VALUE_HIDDEN, 1)._replace(activation=RELU),
        Dense(weights(VALUE_HIDDEN, 3, gain=0.2) * [1, 0, 0], np.array([0, 0, NO_RESULT_LOGIT])),
        dense(VALUE_HIDDEN, 3, 0.2),
        Conv(weights(1, 1, VALUE_WIDTH, 1, gain=0.2)),
    )
    trunk = [block(n % POOL_EVERY == POOL_EVERY - 1) for n in range(blocks)]
    first, features = Conv(weights(3, 3, PLANES, width)), weights(GLOBALS, width, gain=0.5)
    return Model(NAME, first, features, list(trunk), norm(width), policy, value)


def deepened(model: Model, blocks: int) -> Model:
    """With so many blocks. Some are split into copies that each add a share of what it added.

    That changes the outputs a little. A block that began by adding nothing would keep them, but
    its first steps would be mere noise, and training would switch its ReLUs off for good.
    """
    places = np.linspace(0, len(model.blocks), blocks - len(model.blocks), endpoint=False)
    copies = 1 + np.bincount(places.astype(int), minlength=len(model.blocks))
    grown = []
    for block, count in zip(model.blocks, copies, strict=True):
        for _ in range(count):
            grown.append(map_weights(np.copy, block))
            grown[-1].closing.weights[:] /= count
    return model._replace(blocks=grown)


def map_weights(function: Callable[[Any], Any], part: Any) -> Any:
    """A model, or part of one, with `function` applied to each array that training may change."""
    if isinstance(part, np.ndarray | Tensor):
        return function(part)
    if isinstance(part, Norm):
        return part._replace(shift=function(part.shift))
    if isinstance(part, list):
        return [map_weights(function, item) for item in part]
    if hasattr(part, "_fields"):
        return part._make(map_weights(function, item) for item in part)
    return part


def _conv(x: Tensor, conv: Any, bias: Any = None) -> Tensor:
    weights = conv.weights.permute(3, 2, 0, 1).to(x.dtype, memory_format=torch.channels_last)
    bias = None if bias is None else bias.to(x.dtype)
    return functional.conv2d(x, weights, bias, padding=weights.shape[2] // 2)


def _spread(vectors: Tensor, like: Tensor) -> Tensor:
    return vectors[:, :, None, None].to(like.dtype)


def _stage(x: Tensor, stage: Any) -> tuple[Tensor, Any]:
    if not stage.pooling:
        return _conv(x, stage.conv, stage.norm.shift).relu_(), None
    side = _conv(x, stage.pooling.conv, stage.pooling.norm.shift).relu_()
    means = side.mean((2, 3), dtype=torch.float32)
    maxima = functional.max_pool2d(side, x.shape[2]).flatten(1).float()
    pooled = torch.cat([means, means * size_term(x.shape[2]), maxima], 1)
    biases = _spread(pooled @ stage.pooling.weights + stage.norm.shift, x)
    return _conv(x, stage.conv).add_(biases).relu_(), pooled


def forward(model: Any, planes: Tensor, features: Tensor) -> Outputs:
    """`planes` is (batch, channel, row, column), in the precision to work in."""
    shifts = [*(block.norm.shift for block in model.blocks), model.tip.shift]
    x = _conv(planes, model.planes).add_(_spread(features @ model.globals + shifts[0], planes))
    for block, shift, following in zip(model.blocks, shifts, shifts[1:], strict=False):
        x = _conv(_stage(x.relu(), block.stage)[0], block.closing, following - shift).add_(x)
    tip, size, value = x.relu(), x.shape[2], model.value

    middle, pooled = _stage(tip, model.policy.stage)
    points = _by_cell(middle) @ model.policy.points.weights.flatten()
    policy = torch.cat([points, pooled @ model.policy.passing[0].weights], 1)

    cells = _by_cell(_stage(tip, value.stage)[0])
    means = cells.mean(1)
    pooled = torch.cat([means, means * size_term(size), means * curved_term(size)], 1)
    hidden = (pooled @ value.hidden.weights + value.hidden.bias).relu()
    outcome = hidden @ value.outcome.weights + value.outcome.bias
    score, spread, lead = (hidden @ value.score.weights + value.score.bias).unbind(1)
    scores = torch.stack([score, functional.softplus(spread), lead], 1) * model.score_units[0]
    ownership = cells @ value.ownership.weights.flatten()
    return Outputs(policy, ownership, outcome[:, 0] - outcome[:, 1], scores)


def _by_cell(x: Tensor) -> Tensor:
    return x.permute(0, 2, 3, 1).flatten(1, 2).float()
