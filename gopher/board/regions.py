"""Connected points, for code that looks at a position once and need not be compiled."""

import numpy as np

from gopher.board.notation import STRIDE


def touching(points: np.ndarray) -> np.ndarray:
    """The mask of points next to any in the mask `points`."""
    result = np.zeros_like(points)
    for step in (1, STRIDE):
        result[step:] |= points[:-step]
        result[:-step] |= points[step:]
    return result


def spread(points: np.ndarray, within: np.ndarray) -> np.ndarray:
    """`points`, and all of `within` that is connected to them."""
    while (new := touching(points) & within & ~points).any():
        points = points | new
    return points
