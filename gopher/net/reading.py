"""KataGo's network files: words and arrays in a fixed order, as text or with binary arrays."""

import gzip
import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from gopher.files import naming, read_limited, read_start
from gopher.net import GLOBALS, PLANES
from gopher.net.layers import (
    ACTIVATIONS,
    IDENTITY,
    RELU,
    Block,
    Bottleneck,
    Conv,
    Dense,
    Model,
    Norm,
    PolicyHead,
    Pooling,
    Stage,
    ValueHead,
)

VERSIONS = range(8, 17)
FILE_PLANES = 22
MAX_MEGABYTES = 1536  # unpacked
MAX_CHANNELS, MAX_BLOCKS, MAX_NESTING, MAX_KERNEL = 8192, 1000, 4, 19
CHECKED_BYTES = 16 << 20  # about as much as can be read without holding up the handshake
BINARY = b"@BIN@"

_WORD = re.compile(rb"\s*+(\S{1,1000})")
_BINARY = re.compile(rb"\s*+" + BINARY)


def read_model(path: str | Path) -> Model:
    with _explaining(path):
        return _Parser(read_limited(path, MAX_MEGABYTES)).model()


def check_model(path: str | Path) -> None:
    """Raise what `read_model` would, as far as the start of the file can tell."""
    with _explaining(path):
        data = read_start(path, CHECKED_BYTES)
        try:
            _Parser(data).model()
        except EOFError:
            if len(data) < CHECKED_BYTES:
                raise


@contextmanager
def _explaining(path: str | Path) -> Iterator[None]:
    with naming(path):
        try:
            yield
        except EOFError:
            raise ValueError("the network is truncated") from None
        except gzip.BadGzipFile as error:
            raise ValueError(f"it is damaged, or not a network in gzip: {error}") from None


def _damaged(fault: str) -> ValueError:
    return ValueError(f"the network is damaged: {fault}")


class _Parser:
    """Each layer is told the channels that it must take, so that a misfit is caught here."""

    def __init__(self, data: bytes) -> None:
        self.data, self.offset, self.version = data, 0, 0

    # Words and arrays

    def word(self) -> str:
        match = _WORD.match(self.data, self.offset)
        if not match or match.end() == len(self.data):  # every file ends in an array
            raise EOFError
        self.offset = match.end()
        return match[1].decode("ascii", "replace")

    def number(self, low: float, high: float, kind: Callable[[str], float] = float) -> float:
        word = self.word()
        try:
            if low <= kind(word) <= high:
                return kind(word)
        except ValueError:
            pass
        wanted = f"{low:g}" if low == high else f"a number from {low:g} to {high:g}"
        raise _damaged(f"expected {wanted} at byte {self.offset}, not {word!r:.20}")

    def integer(self, low: int, high: int) -> int:
        return int(self.number(low, high, int))

    def channels(self, exactly: int | None = None) -> int:
        return self.integer(exactly or 1, exactly or MAX_CHANNELS)

    def array(self, *shape: int) -> np.ndarray:
        count = math.prod(shape)
        if 2 * count > len(self.data) - self.offset:
            raise EOFError
        if match := _BINARY.match(self.data, self.offset):
            self.offset = match.end() + 4 * count
            if self.offset > len(self.data):
                raise EOFError
            values = np.frombuffer(self.data, "<f4", count, match.end())
        elif match := re.compile(rb"(?:\s++\S++){%d}+" % count).match(self.data, self.offset):
            self.offset = match.end()
            try:
                values = np.array(match[0].split(), np.float64)
            except ValueError:
                if self.offset == len(self.data):
                    raise EOFError from None
                raise _damaged(f"expected weights before byte {self.offset}") from None
        else:
            raise EOFError
        if not (abs(values) < 1e30).all():
            raise _damaged(f"a weight before byte {self.offset} is not a finite number")
        return values.astype(np.float32).reshape(shape)

    def reserved(self, count: int) -> None:
        if any([self.integer(0, 2**31) for _ in range(count)]):  # noqa: C419 - read them all
            raise ValueError("the network is unsupported: it uses an option of a later KataGo")

    # Layers, each of which starts with a name

    def conv(self, inputs: int, outputs: int | None = None) -> Conv:
        self.word()
        rows, columns = self.integer(1, MAX_KERNEL), self.integer(1, MAX_KERNEL)
        if not rows & columns & 1:
            raise _damaged(f"a kernel of {rows}x{columns} has no centre")
        shape = rows, columns, self.channels(inputs), self.channels(outputs)
        dilation = self.integer(1, MAX_KERNEL), self.integer(1, MAX_KERNEL)
        return Conv(self.array(*shape), dilation)

    def activation(self) -> str:
        self.word()
        name = self.word().removeprefix("ACTIVATION_") if self.version >= 11 else RELU
        if name not in ACTIVATIONS:
            raise ValueError(f"the network is unsupported: its activation is {name!r:.30}")
        return name

    def norm(self, count: int) -> Norm:
        self.word()
        self.channels(count)
        epsilon, has_scale, has_bias = self.number(0, 1e30), self.integer(0, 1), self.integer(0, 1)
        mean, variance = self.array(count), self.array(count) + np.float64(epsilon)
        if variance.min() <= 0:
            raise _damaged("a variance is not positive")
        scale = (self.array(count) if has_scale else 1) / np.sqrt(variance)
        return Norm(scale, (self.array(count) if has_bias else 0) - mean * scale, self.activation())

    def matrix(self, inputs: int, outputs: int | None = None) -> np.ndarray:
        self.word()
        return self.array(self.channels(inputs), self.channels(outputs))

    def dense(self, inputs: int, outputs: int | None = None, activated: bool = False) -> Dense:
        weights = self.matrix(inputs, outputs)
        self.word()
        bias = self.array(self.channels(weights.shape[1]))
        return Dense(weights, bias, self.activation() if activated else IDENTITY)

    def stage(self, inputs: int, pooled: bool) -> Stage:
        conv, pooling = self.conv(inputs), None
        if pooled:
            side = self.conv(inputs)
            norm = self.norm(_width(side))
            pooling = Pooling(side, norm, self.matrix(3 * _width(side), _width(conv)))
        return Stage(conv, self.norm(_width(conv)), pooling)

    def block(self, width: int, nesting: int = 0) -> Block | Bottleneck:
        kind, _ = self.word(), self.word()
        if kind in ("ordinary_block", "gpool_block"):
            norm, stage = self.norm(width), self.stage(width, kind == "gpool_block")
            return Block(norm, stage, self.conv(_width(stage.conv), width))
        if kind != "nested_bottleneck_block" or nesting == MAX_NESTING:
            raise ValueError(f"the network is unsupported: it has a block of kind {kind!r:.40}")
        count, norm, down = self.integer(1, MAX_BLOCKS), self.norm(width), self.conv(width)
        inner = _width(down)
        blocks = [self.block(inner, nesting + 1) for _ in range(count)]
        return Bottleneck(norm, down, blocks, self.norm(inner), self.conv(inner, width))

    # The whole

    def header(self) -> tuple[str, tuple[float, float, float], bool]:
        if not re.match(rb"\s*[!-~]{1,200}\s+\d{1,3}\s+\d{1,3}\s+\d{1,3}\s", self.data):
            raise ValueError("it is not a KataGo network")
        name, self.version = self.word(), self.integer(0, 999)
        if self.version not in VERSIONS:
            raise ValueError(
                f"the network is unsupported: it is of model version {self.version},"
                f" and gopher reads {VERSIONS[0]} to {VERSIONS[-1]}"
            )
        self.channels(FILE_PLANES)
        self.channels(GLOBALS)
        units, strict_life = [20.0] * 4, False
        if self.version >= 13:
            units = [self.number(0, 1e6) for _ in range(7)]
        if self.version >= 15:
            if self.integer(0, 999):
                raise ValueError("the network is unsupported: it imitates people, by their rank")
            strict_life = bool(self.integer(0, 1))
            self.reserved(6)
        return name, (units[1], units[2], units[3]), strict_life

    def policy_head(self, width: int) -> PolicyHead:
        self.word()
        stage = self.stage(width, pooled=True)
        assert stage.pooling
        points, pooled = self.conv(_width(stage.conv)), len(stage.pooling.weights)
        passing = [self.dense(pooled, activated=True)] if self.version >= 15 else []
        last = self.matrix(len(passing[0].bias) if passing else pooled, _width(points))
        # The first channel is the policy; later versions have others beside it.
        passing.append(Dense(last[:, :1], np.zeros(1)))
        return PolicyHead(stage, points._replace(weights=points.weights[..., :1]), passing)

    def value_head(self, width: int) -> ValueHead:
        self.word()
        stage = self.stage(width, pooled=False)
        hidden = self.dense(3 * _width(stage.conv), activated=True)
        outcome = self.dense(len(hidden.bias), 3)
        weights, bias, _ = self.dense(len(hidden.bias), 4 if self.version == 8 else 6)
        ownership = self.conv(_width(stage.conv), 1)
        return ValueHead(stage, hidden, outcome, Dense(weights[:, :3], bias[:3]), ownership)

    def model(self) -> Model:
        name, units, strict_life = self.header()
        self.word()
        count, width = self.integer(1, MAX_BLOCKS), self.channels()
        for _ in range(4):
            self.word()  # widths that the layers state again
        if self.version >= 15:
            self.reserved(6)
        first, globals_ = self.conv(FILE_PLANES, width), self.matrix(GLOBALS, width)
        planes = first._replace(weights=first.weights[:, :, :PLANES])
        blocks, tip = [self.block(width) for _ in range(count)], self.norm(width)
        policy, value = self.policy_head(width), self.value_head(width)
        if _WORD.match(self.data, self.offset):
            raise _damaged("it goes on after its last layer")
        return Model(name, planes, globals_, blocks, tip, policy, value, units, strict_life)


def _width(conv: Conv) -> int:
    return conv.weights.shape[-1]
