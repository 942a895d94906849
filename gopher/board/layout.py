"""The board as one record, so that copying it is one memcpy and any size uses the same code.

Points are indices into a padded grid with a fixed stride; whatever lies off the board is EDGE.
"""

from functools import cache
from typing import Annotated, Any

import numpy as np

from gopher.board.notation import MAX_SIZE, PASS, STRIDE, point_at
from gopher.jit.intrinsics import lowest_bit
from gopher.jit.kernel import inline, new_record

EMPTY, BLACK, WHITE, EDGE = range(4)
POINTS = 432  # every point with its eight neighbours, rounded up for vector instructions
NO_POINT = PASS  # also off the board; "no ko", "no such move"
MAX_AREA = MAX_SIZE * MAX_SIZE

SIDES = (-STRIDE, -1, 1, STRIDE)
DIAGONALS = (-STRIDE - 1, -STRIDE + 1, STRIDE - 1, STRIDE + 1)
# A point's `shape` holds its neighbours' colours, two bits each, in this order.
AROUND = np.array(SIDES + DIAGONALS)
EACH_SIDE = 0b01010101  # the low bit of each side's pair; times a colour, that colour on all sides

# The lowest bit of a hash is left clear for the side to move.
ZOBRIST = np.random.default_rng(19).integers(0, 2**62, (3, POINTS)) * 2

BOARD = np.dtype(
    [
        ("size", "i8"),
        ("to_move", "i8"),
        ("last", "i8"),  # the last move, or PASS
        ("before_last", "i8"),
        ("passes", "i8"),  # passes in a row, up to now
        ("ko", "i8"),  # where `to_move` may not retake, or NO_POINT
        ("hash", "i8"),  # of the stones alone
        ("empty_count", "i8"),
        ("lost", "i8", 3),  # by colour: its stones captured so far
        ("liberties", "i8", POINTS),  # by chain: its pseudo-liberties, see `chains`
        ("stones", "i2", POINTS),  # by chain: how many it has
        ("chain", "i2", POINTS),  # the point that stands for this one's chain; itself if no stone
        ("next", "i2", POINTS),  # the next stone of the chain, in a ring
        ("shape", "u2", POINTS),
        ("empties", "i2", POINTS),  # the first `empty_count` are the empty points, in no order
        ("empty_index", "i2", POINTS),  # where in `empties` an empty point is
        ("color", "i1", POINTS),
        ("vacated", "i1", POINTS),  # 1 if a stone has been captured here
    ],
    align=True,
)
Board = Annotated[Any, BOARD]

# One pseudo-liberty at each point: a count, the point and its square, packed to add as one number.
SUM_SHIFT, SQUARES_SHIFT = 11, 31
LIBERTY = 1 + (np.arange(POINTS) << SUM_SHIFT) + (np.arange(POINTS) ** 2 << SQUARES_SHIFT)


@cache
def board_points(size: int) -> np.ndarray:
    """The points of a board as a grid in reading order, top row first."""
    rows, columns = np.indices((size, size))
    return np.asarray(point_at(columns, size - 1 - rows))


def new_board(size: int) -> Board:
    """An empty board with Black to move."""
    return empty_board(size).copy()


@cache
def empty_board(size: int) -> Board:
    """Shared by all callers: do not change it."""
    board, points = new_record(BOARD), board_points(size).ravel()
    board["size"], board["to_move"], board["empty_count"] = size, BLACK, len(points)
    board["color"] = EDGE
    board["color"][points] = EMPTY
    board["chain"] = np.arange(POINTS)
    board["liberties"] = 1 << 62  # the edge never runs out of them
    board["empties"][: len(points)] = points
    board["empty_index"][points] = np.arange(len(points))
    neighbours = points[:, None] + AROUND
    colors = board["color"][neighbours]
    board["shape"][points] = colors @ 4 ** np.arange(8)
    board["liberties"][points] = (LIBERTY[neighbours] * (colors == EMPTY))[:, :4].sum(axis=1)
    return board


@inline
def opponent(color: int) -> int:
    return color ^ 3


@inline
def points_end(board: Board) -> int:
    """No point of the board lies at or past this index."""
    return (board["size"] + 1) * STRIDE


@inline
def filled_share(board: Board) -> float:
    return 1 - board["empty_count"] / (board["size"] * board["size"])


@inline
def sides_with(shape: int, color: int) -> int:
    """Which sides of a shape have `color`: a bit for each, to walk with `side_point`."""
    difference = shape ^ color * EACH_SIDE
    return ~(difference | difference >> 1) & EACH_SIDE


@inline
def side_point(point: int, sides: int) -> int:
    """The neighbour on the first of `sides`; `sides &= sides - 1` moves on to the next."""
    return point + AROUND[lowest_bit(sides) >> 1]
