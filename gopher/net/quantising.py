"""The arithmetic of a convolution from bytes to bytes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

TOP = 255  # of an activation
# Clipping does more harm than rounding, and play will bring more than the calibration saw. So each
# channel's range is drawn some way, on a log scale, toward its layer's widest, and then stretched.
LEVELLING, HEADROOM, SURER = 0.25, 1.7, 0.7


class Extent(NamedTuple):
    """What was seen of a tensor, by channel."""

    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray


class IntegerConv(NamedTuple):
    weights: np.ndarray  # int8
    bias: np.ndarray  # int32
    factors: np.ndarray  # by output channel, from its sum to its byte


def merged(extents: Sequence[Extent]) -> Extent:
    """Several calibrations leave less unseen than one, and so need less headroom."""
    low, high, mean = np.stack(extents, axis=1)
    share = SURER if len(extents) > 1 else 1
    return Extent(share * low.min(axis=0), share * high.max(axis=0), mean.mean(axis=0))


def steps_for(extent: Extent, units: Any = None) -> tuple[np.ndarray, int]:
    """What one step of a byte stands for in each channel, and the byte that stands for zero.

    Given `units`, the steps are all the same number of them.
    """
    below, above = np.maximum(-extent.low, 0), np.maximum(extent.high, 0)
    zero = min(int(np.ceil(TOP * below.sum() / (below.sum() + above.sum() + 1e-9))), TOP - 1)
    steps = np.maximum(above / (TOP - zero), below / max(zero, 1)) + 1e-9
    if units is not None:
        return np.full_like(steps, (steps / units).max()) * units, zero
    return HEADROOM * steps.max() * np.maximum(steps / steps.max(), 0.01) ** (1 - LEVELLING), zero


def integer_conv(weights: np.ndarray, bias: np.ndarray, mean: np.ndarray, top: int) -> IntegerConv:
    """Round a convolution, whose inputs have that `mean`, to weights within ±`top`."""
    factors = np.maximum(abs(weights).max(axis=(0, 1, 2)) / (top - 1), (abs(bias) + 1) * 1e-8)
    # Errors that are alike all over the board add up in the value head, and others cancel. So each
    # weight's error is carried to the next in its kernel, and what is left goes into the bias.
    sums = np.rint((weights / factors).reshape(-1, *weights.shape[2:]).cumsum(axis=0))
    rounded = np.diff(sums, axis=0, prepend=0).reshape(weights.shape)
    shift = mean @ (weights / factors - rounded).sum(axis=(0, 1))
    return IntegerConv(
        rounded.astype(np.int8), np.rint(bias / factors + shift).astype(np.int32), factors
    )
