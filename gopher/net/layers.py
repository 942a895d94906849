"""A residual network as plain data. Channels always come last."""

from typing import NamedTuple

import numpy as np

IDENTITY, RELU, MISH, SILU = ACTIVATIONS = ("IDENTITY", "RELU", "MISH", "SILU")


class Conv(NamedTuple):
    weights: np.ndarray  # (rows, columns, in, out)
    dilation: tuple[int, int] = (1, 1)


class Norm(NamedTuple):
    """activation(scale x + shift), by channel."""

    scale: np.ndarray
    shift: np.ndarray
    activation: str = RELU


class Dense(NamedTuple):
    weights: np.ndarray  # (in, out)
    bias: np.ndarray
    activation: str = IDENTITY


class Pooling(NamedTuple):
    """Some channels are pooled over the whole board, and become biases for the others."""

    conv: Conv
    norm: Norm
    weights: np.ndarray  # from the means, the means scaled by the board's size, and the maxima


class Stage(NamedTuple):
    """A convolution, any pooled biases from the same input, and a norm."""

    conv: Conv
    norm: Norm
    pooling: Pooling | None = None


class Block(NamedTuple):
    """x += closing(stage(norm(x)))"""

    norm: Norm
    stage: Stage
    closing: Conv


class Bottleneck(NamedTuple):
    """x += up(inner_norm(blocks(down(norm(x)))))"""

    norm: Norm
    down: Conv
    blocks: list[Block | Bottleneck]
    inner_norm: Norm
    up: Conv


class PolicyHead(NamedTuple):
    stage: Stage
    points: Conv
    passing: list[Dense]  # from the stage's pooled channels


class ValueHead(NamedTuple):
    stage: Stage
    hidden: Dense  # from the stage's means, and from those scaled by the board's size in two ways
    outcome: Dense  # the logits of a win, a loss and no result
    score: Dense  # the score's mean, its spread before a softplus, and the lead
    ownership: Conv


class Model(NamedTuple):
    name: str
    planes: Conv
    globals: np.ndarray
    blocks: list[Block | Bottleneck]
    tip: Norm
    policy: PolicyHead
    value: ValueHead
    score_units: tuple[float, float, float] = (20, 20, 20)
    strict_life: bool = False  # its input of pass-alive areas always allows for suicide


def size_term(size: int) -> float:
    """What pooled means are scaled by, so that one network can serve all sizes."""
    return (size - 14) / 10


def curved_term(size: int) -> float:
    """The value head's second such scale."""
    return size_term(size) ** 2 - 0.1
