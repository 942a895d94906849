"""Writing a network of plain ReLU blocks, as KataGo's model version 8."""

from pathlib import Path

import numpy as np

from gopher.files import write_atomically
from gopher.net import GLOBALS, PLANES
from gopher.net.layers import Block, Conv, Dense, Model, Norm, Stage
from gopher.net.reading import BINARY, FILE_PLANES

VERSION, SCORE_OUTPUTS = 8, 4
EPSILON = 2**-10


def write_model(model: Model, path: str | Path) -> None:
    write_atomically(path, b"\n".join(_Writer(model).parts) + b"\n")


class _Writer:
    def __init__(self, model: Model) -> None:
        self.parts: list[bytes] = []
        blocks = [block for block in model.blocks if isinstance(block, Block)]
        assert len(blocks) == len(model.blocks)
        width, pooled = (
            len(model.tip.shift),
            next((b.stage for b in blocks if b.stage.pooling), None),
        )
        side = len(pooled.pooling.norm.shift) if pooled and pooled.pooling else 1
        regular = len(pooled.norm.shift) if pooled else width
        self.say(model.name, VERSION, FILE_PLANES, GLOBALS)
        self.say("trunk", len(blocks), width, width, regular, side, side)
        unused = ((0, 0), (0, 0), (0, FILE_PLANES - PLANES), (0, 0))
        self.conv(Conv(np.pad(model.planes.weights, unused)))
        self.matrix(model.globals)
        for block in blocks:
            self.say("gpool_block" if block.stage.pooling else "ordinary_block", "block")
            self.norm(block.norm)
            self.stage(block.stage)
            self.conv(block.closing)
        self.norm(model.tip)

        self.say("policy")
        self.stage(model.policy.stage)
        self.conv(model.policy.points)
        self.matrix(model.policy.passing[0].weights)

        stage, hidden, outcome, (weights, bias, _), ownership = model.value
        self.say("value")
        self.stage(stage)
        self.dense(hidden)
        self.say("relu")
        self.dense(outcome)
        spare = (0, SCORE_OUTPUTS - len(bias))
        self.dense(Dense(np.pad(weights, ((0, 0), spare)), np.pad(bias, spare)))
        self.conv(ownership)

    def say(self, *words: object) -> None:
        self.parts += [str(word).encode() for word in words]

    def array(self, values: np.ndarray) -> None:
        # Half precision loses nothing that matters, and its zero bits pack away.
        self.parts.append(BINARY + values.astype(np.float16).astype("<f4").tobytes())

    def conv(self, conv: Conv) -> None:
        self.say("conv", *conv.weights.shape, *conv.dilation)
        self.array(conv.weights)

    def matrix(self, weights: np.ndarray) -> None:
        self.say("matrix", *weights.shape)
        self.array(weights)

    def dense(self, dense: Dense) -> None:
        self.matrix(dense.weights)
        self.say("bias", len(dense.bias))
        self.array(dense.bias)

    def norm(self, norm: Norm) -> None:
        self.say("norm", len(norm.shift), EPSILON, 1, 1)
        for values in (0, 1 - EPSILON, norm.scale, norm.shift):  # the mean and variance do nothing
            self.array(np.broadcast_to(values, norm.shift.shape))
        self.say("relu")

    def stage(self, stage: Stage) -> None:
        self.conv(stage.conv)
        if stage.pooling:
            self.conv(stage.pooling.conv)
            self.norm(stage.pooling.norm)
            self.matrix(stage.pooling.weights)
        self.norm(stage.norm)
