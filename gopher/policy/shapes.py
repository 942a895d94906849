"""Good shape, judged from the eight points around a move: eyes, and contact fights."""

import numpy as np

from gopher.board.layout import BLACK, EDGE, EMPTY, WHITE, Board, opponent, sides_with
from gopher.jit.kernel import inline
from gopher.policy.codes import CELLS, TURNS

# The move is at *. X is the mover's stone and O the other's, x is anything but X and o anything
# but O, ? is anything and # is off the board. One side's vital point is the other's as well, so
# each shape also counts with the colours swapped.
SHAPES = """
    hane at    hane, no   turn at    diagonal   cut or     push       wedge
    the head   cut left   the head   attachment connect    through

    X O X      X O .      X O ?      X O O      X O ?      X O X      ? X ?
    . * .      . * .      X * .      . * .      O * o      O * .      O * O
    ? ? ?      ? . ?      ? . ?      ? . ?      ? o ?      ? ? ?      o o o

    edge:      block      descend    hane       cut under
    slip under

    X . ?      ? X ?      ? X O      ? O X      ? O X
    O * ?      x * O      ? * ?      ? * x      X * O
    # # #      # # #      # # #      # # #      # # #
"""
_MEANINGS = {
    "X": [BLACK],
    "O": [WHITE],
    ".": [EMPTY],
    "#": [EDGE],
    "x": [EMPTY, WHITE, EDGE],
    "o": [EMPTY, BLACK, EDGE],
    "?": [EMPTY, BLACK, WHITE, EDGE],
}


def _diagrams() -> list[np.ndarray]:
    """Each shape of SHAPES as a 3x3 array of its symbols."""
    blocks = [block for block in SHAPES.split("\n\n") if "*" in block]
    strips = [np.array([row.split() for row in block.strip().splitlines()]) for block in blocks]
    return [shape for strip in strips for shape in np.hsplit(strip, strip.shape[1] // 3)]


def _shape_table() -> np.ndarray:
    """For every `shape` of the board, whether it matches a diagram in any orientation."""
    table = np.zeros(4**8, np.bool_)
    for diagram in _diagrams():
        for view in diagram[CELLS][TURNS]:
            codes = np.zeros(1, int)
            for direction, symbol in enumerate(view):
                codes = np.add.outer(codes, np.array(_MEANINGS[symbol]) << 2 * direction).ravel()
            table[codes] = table[(codes & 0x5555) << 1 | codes >> 1 & 0x5555] = True
    return table


IS_SHAPE = _shape_table()


@inline
def is_good_shape(board: Board, point: int) -> bool:
    return IS_SHAPE[board["shape"][point]]


@inline
def is_eye(board: Board, point: int, color: int) -> bool:
    """Whether `color` encloses the empty `point`, and enemy diagonals do not make it false."""
    shape = board["shape"][point]
    if sides_with(shape, EMPTY) | sides_with(shape, opponent(color)):
        return False
    enemies = sides_with(shape >> 8, opponent(color))
    spoilers = enemies if sides_with(shape, EDGE) else enemies & enemies - 1
    return not spoilers
