"""The eight ways to turn and flip a board."""

from functools import cache

import numpy as np

from gopher.board.layout import POINTS, board_points


@cache
def symmetries(size: int) -> np.ndarray:
    """By symmetry and point, where the point goes. PASS stays."""
    points = board_points(size)
    table = np.zeros((8, POINTS), np.int16)
    views = (np.rot90(side, turns) for side in (points, points.T) for turns in range(4))
    for row, view in zip(table, views, strict=True):
        row[points] = view
    return table
