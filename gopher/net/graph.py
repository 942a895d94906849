"""A model's forward pass on one board size, as an ONNX graph."""

from typing import Any

import numpy as np
from onnx import TensorProto

from gopher.net import GLOBALS, PLANES
from gopher.net.layers import (
    IDENTITY,
    Block,
    Bottleneck,
    Conv,
    Dense,
    Model,
    Norm,
    PolicyHead,
    Stage,
    ValueHead,
    curved_term,
    size_term,
)
from gopher.net.operators import Graph, Signal
from gopher.net.plans import Plan

MOST_FOLDED = 10  # a larger shift would take up too much of a byte's range


class Forward(Graph):
    def __init__(self, model: Model, size: int, plan: Plan) -> None:
        super().__init__(size, plan)
        self.model = model
        x = self.lead_into(model.blocks[0].norm, Signal("planes", zero=0), model.planes)
        x = self.add(x, self.everywhere(self.op("MatMul", "globals", model.globals)))
        tip = self.tower(x, model.blocks, model.tip)
        points, passing = self.policy(tip, model.policy)
        ownership, *figures = self.outlook(tip, model.value)
        self.row = self.op("Concat", points, ownership, passing, *figures, axis=1)

    def serialised(self, *watched: str) -> bytes:
        inputs = {
            "planes": (TensorProto.UINT8, (self.size, self.size, PLANES)),
            "globals": (TensorProto.FLOAT, (GLOBALS,)),
        }
        notes = {"cost": self.cost, "strict_life": int(self.model.strict_life)}
        return self.finish(inputs, [self.row, *watched], **notes)

    def everywhere(self, vector: str) -> Signal:
        return Signal(self.op("Unsqueeze", vector, np.array([1, 2], np.int64)))

    def pool(self, kind: str, signal: Signal) -> str:
        """Scales are positive and can wait, so that they are applied to one point only."""
        late = signal.is_scaled_bytes
        x = self.value(signal._replace(scale=1.0) if late else signal)
        pooled = self.op(kind, x, axes=(1, 2), keepdims=0)
        return self.op("Mul", pooled, signal.scale) if late else pooled

    def lead_into(self, norm: Norm, x: Signal, conv: Conv, carried: Any = 0.0) -> Signal:
        """A convolution into a trunk, with the next norm's shift as its bias where that fits.

        Then no pass over the trunk is spent on the shift. `carried` is what the trunk has of one.
        """
        fits = np.all(abs(norm.shift) < MOST_FOLDED * abs(norm.scale))
        bias = (norm.shift / norm.scale if fits else 0 * norm.shift) + carried
        return self.conv(x, conv, Norm(np.ones(len(bias)), bias, IDENTITY))._replace(shift=-bias)

    def tower(self, x: Signal, blocks: list[Block | Bottleneck], last: Norm) -> Signal:
        for block, following in zip(blocks, [*(b.norm for b in blocks[1:]), last], strict=True):
            start = normed(x, block.norm)
            if isinstance(block, Block):
                middle, closing = self.stage(start, block.stage)[0], block.closing
            else:
                inner = self.lead_into(block.blocks[0].norm, start, block.down)
                middle, closing = self.tower(inner, block.blocks, block.inner_norm), block.up
            x = self.add(x, self.lead_into(following, middle, closing, x.shift))
        return normed(x, last)

    def stage(self, x: Signal, stage: Stage) -> tuple[Signal, str]:
        """The result, and any pooled means and maxima."""
        conv, norm, pooling = stage
        if not pooling:
            return self.conv(x, conv, norm), ""
        side = self.conv(x, pooling.conv, pooling.norm)
        pools = (self.pool(kind, side) for kind in ("ReduceMean", "ReduceMax"))
        pooled = self.op("Concat", *pools, axis=1)
        biases = self.op("MatMul", pooled, self.from_pooled(pooling.weights) * norm.scale)
        main = self.conv(x, conv, norm._replace(activation=IDENTITY))
        return self.add(main, self.everywhere(biases))._replace(activation=norm.activation), pooled

    def from_pooled(self, weights: np.ndarray) -> np.ndarray:
        """On one size, the scaled means need no inputs of their own."""
        means, scaled, maxima = np.split(weights, 3)
        return np.concatenate([means + size_term(self.size) * scaled, maxima])

    def policy(self, tip: Signal, head: PolicyHead) -> tuple[str, str]:
        middle, pooled = self.stage(tip, head.stage)
        first, *rest = head.passing
        for layer in (first._replace(weights=self.from_pooled(first.weights)), *rest):
            pooled = self.dense(pooled, layer)
        return self.op("Flatten", self.value(self.conv(middle, head.points))), pooled

    def outlook(self, tip: Signal, head: ValueHead) -> tuple[str, ...]:
        """The ownership, and then the figures from WIN on."""
        middle, _ = self.stage(tip, head.stage)
        means, linear, quadratic = np.split(head.hidden.weights, 3)
        weights = means + size_term(self.size) * linear + curved_term(self.size) * quadratic
        hidden = self.dense(self.pool("ReduceMean", middle), head.hidden._replace(weights=weights))
        score, spread, lead = (
            self.dense(hidden, Dense(head.score.weights[:, [n]], head.score.bias[[n]]))
            for n in range(3)
        )
        scores = self.op("Concat", score, self.op("Softplus", spread), lead, axis=1)
        ownership = self.op("Flatten", self.value(self.conv(middle, head.ownership)))
        return (
            self.op("Tanh", ownership),
            self.dense(hidden, head.outcome),
            self.op("Mul", scores, np.array(self.model.score_units, float)),
        )


def normed(x: Signal, norm: Norm) -> Signal:
    """`x` must have no activation."""
    scale, shift = x.scale * norm.scale, x.shift * norm.scale + norm.shift
    return x._replace(scale=scale, shift=shift, activation=norm.activation)
