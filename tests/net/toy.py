"""A small random network in KataGo's format, with a forward pass that shares nothing with gopher's.

Each layer writes its part of the file and returns its function. Tensors are (row, column, channel).
"""

import gzip

import numpy as np

WIDTH, NARROW, HEAD = 32, 16, 8
ACTIVATIONS = {
    "RELU": lambda x: np.maximum(x, 0),
    "MISH": lambda x: x * np.tanh(np.logaddexp(0, x)),
    "SILU": lambda x: x / (1 + np.exp(-x)),
}


def chain(*layers):
    return layers[0] if len(layers) == 1 else lambda x: chain(*layers[1:])(layers[0](x))


def pool(x, for_value=False):
    mean, s = x.mean(axis=(0, 1)), (len(x) - 14) / 10
    return np.r_[mean, mean * s, mean * (s * s - 0.1) if for_value else x.max(axis=(0, 1))]


class Toy:
    def __init__(self, version=8, activation="RELU", binary=True):
        self.version, self.activation, self.binary = version, activation, binary
        self.random, self.parts = np.random.default_rng(version), []
        self.units = (17, 23, 19) if version >= 13 else (20, 20, 20)
        self.say("toy", version, 22, 19)
        if version >= 13:
            self.say(20, *self.units, 40, 0.25, 30)
        self.say(
            *[0] * 8 * (version >= 15), "trunk", 3, WIDTH, 1, 1, 1, 1, *[0] * 6 * (version >= 15)
        )
        self.planes, self.globals = self.conv(22, WIDTH, 5), self.mat(19, WIDTH)
        self.trunk = chain(
            self.block(WIDTH), self.nested(), self.block(WIDTH, True), self.norm(WIDTH)
        )

        channels = 1 if version < 12 else 2 if version < 16 else 4
        self.say("policy")
        self.p1, self.g1 = self.conv(WIDTH, HEAD), chain(self.conv(WIDTH, HEAD), self.norm(HEAD))
        self.biases = self.mat(3 * HEAD, HEAD)
        self.p2 = chain(self.norm(HEAD), self.conv(HEAD, channels))
        if version >= 15:
            self.passing = chain(self.dense(3 * HEAD, HEAD), self.act(), self.mat(HEAD, channels))
        else:
            self.passing = self.mat(3 * HEAD, channels)
        self.say("value")
        self.v1 = chain(self.conv(WIDTH, HEAD), self.norm(HEAD))
        self.v2 = chain(self.dense(3 * HEAD, HEAD), self.act())
        self.v3, self.sv = (
            self.dense(HEAD, 3),
            self.dense(HEAD, 4 if version == 8 else 6),
        )
        self.own = self.conv(HEAD, 1)

    def outputs(self, planes, features):
        """A row, as gopher lays it out."""
        tip = self.trunk(
            self.planes(np.pad(planes, [(0, 0), (0, 0), (0, 2)])) + self.globals(features)
        )
        pooled, v1 = pool(self.g1(tip)), self.v1(tip)
        hidden = self.v2(pool(v1, for_value=True))
        score, spread, lead = self.sv(hidden)[:3]
        return np.r_[
            self.p2(self.p1(tip) + self.biases(pooled))[..., 0].ravel(),
            np.tanh(self.own(v1)).ravel(),
            self.passing(pooled)[0],
            self.v3(hidden),
            np.multiply(self.units, (score, np.logaddexp(0, spread), lead)),
        ]

    @property
    def data(self):
        return b"\n".join(self.parts) + b"\n"

    def save(self, path):
        path.write_bytes(gzip.compress(self.data, 1, mtime=0))
        return path

    def say(self, *words):
        self.parts += [str(word).encode() for word in words]

    def array(self, values):
        values = values.astype("<f4")
        text = " ".join(map(str, values.flat)).encode() if not self.binary else None
        self.parts.append(text or b"@BIN@" + values.tobytes())
        return values.astype(float)

    def noise(self, *shape, gain=1):
        return self.array(gain * self.random.normal(size=shape) / np.sqrt(np.prod(shape[:-1])))

    def conv(self, inputs, outputs, k=1, dilation=1):
        self.say("conv", k, k, inputs, outputs, dilation, dilation)
        weights, reach = self.noise(k, k, inputs, outputs), k // 2 * dilation

        def convolve(x):
            padded, n = np.pad(x, [(reach, reach), (reach, reach), (0, 0)]), len(x)
            taps = [(row, column) for row in range(k) for column in range(k)]
            return sum(
                padded[r * dilation :, c * dilation :][:n, :n] @ weights[r, c] for r, c in taps
            )

        return convolve

    def mat(self, inputs, outputs):
        self.say("mat", inputs, outputs)
        weights = self.noise(inputs, outputs)
        return lambda x: x @ weights

    def dense(self, inputs, outputs):
        product = self.mat(inputs, outputs)
        self.say("bias", outputs)
        bias = self.noise(outputs, gain=0.1)
        return lambda x: product(x) + bias

    def act(self):
        self.say("act", *[f"ACTIVATION_{self.activation}"] * (self.version >= 11))
        return ACTIVATIONS[self.activation]

    def norm(self, width):
        has_scale, has_bias = self.random.integers(2, size=2)
        self.say("bn", width, 0.01, has_scale, has_bias)
        mean, variance = self.noise(width, gain=0.2), self.array(self.random.uniform(0.5, 2, width))
        scale, bias = self.noise(width) if has_scale else 1, self.noise(width) if has_bias else 0
        return chain(lambda x: (x - mean) * scale / np.sqrt(variance + 0.01) + bias, self.act())

    def block(self, width, pooled=False):
        self.say("gpool_block" if pooled else "ordinary_block", "block")
        first, conv = self.norm(width), self.conv(width, NARROW, 3)
        side = None
        if pooled:
            side = chain(
                self.conv(width, HEAD, 3), self.norm(HEAD), pool, self.mat(3 * HEAD, NARROW)
            )
        last = chain(self.norm(NARROW), self.conv(NARROW, width, 3, dilation=1 + pooled))
        return lambda x: x + last(conv(first(x)) + (side(first(x)) if side else 0))

    def nested(self):
        self.say("nested_bottleneck_block", "block", 2)
        down = chain(self.norm(WIDTH), self.conv(WIDTH, NARROW))
        inner = chain(self.block(NARROW, True), self.block(NARROW))
        up = chain(self.norm(NARROW), self.conv(NARROW, WIDTH))
        return lambda x: x + up(inner(down(x)))
