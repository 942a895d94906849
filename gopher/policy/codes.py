"""3x3 shapes numbered so densely that a table of their weights stays in the processor's cache.

A code has the sides in base 4 and the diagonals in base 3, since the sides already tell where the
edge is. Each half of a shape is looked up apart, which also turns it and swaps its colours.
"""

import numpy as np

from gopher.board.layout import AROUND, BLACK, EDGE, Board
from gopher.board.notation import STRIDE
from gopher.jit.kernel import inline

CODES = 4**4 * 3**4
PLACE_VALUES = np.array([81 * 64, 81 * 16, 81 * 4, 81, 27, 9, 3, 1])  # in the order of AROUND
BASES = np.repeat([4, 3], 4)

CELLS = np.divmod(AROUND + STRIDE + 1, STRIDE)  # rows and columns in a 3x3 array
_GRID = np.zeros((3, 3), int)
_GRID[CELLS] = np.arange(8)
# By symmetry, where each of the eight directions goes. The first four are rotations.
TURNS = np.array([np.rot90(g, n)[CELLS] for g in (_GRID, _GRID.T) for n in range(4)])


def _halves() -> np.ndarray:
    """By mover, direction, half and byte: its part of the code. See `shape_code`."""
    halves = np.zeros((2, 8, 2, 256), np.int16)
    seen = np.arange(256)[:, None] >> 2 * np.arange(4) & EDGE
    for mover, colors in enumerate((seen, np.array([0, 2, 1, 3])[seen])):
        for direction in range(8):
            values = PLACE_VALUES[next(turn for turn in TURNS if turn[direction] % 4 == 0)]
            halves[mover, direction] = colors @ values[:4], colors % EDGE @ values[4:]
    return halves.ravel()


HALVES = _halves()


@inline
def shape_code(board: Board, point: int, direction: int) -> int:
    """With BLACK for the mover, and turned so that `direction` is the first side or diagonal."""
    shape, first = board["shape"][point], ((board["to_move"] - BLACK) * 8 + direction) * 512
    return int(HALVES[first + (shape & 255)]) + int(HALVES[first + 256 + (shape >> 8)])
