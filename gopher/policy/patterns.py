"""The stones around a move, in nested rings, as keys that ignore rotation, reflection and colour.

A pattern has one Zobrist hash for each of the eight symmetries. Turning the pattern only shuffles
them, so their sum is the key. The four nearest points also tell if their chains are short of
liberties, and a pattern that holds the last move has a second key in which that move is marked.
"""

from typing import Annotated, Any

import numpy as np

from gopher.board.chains import in_atari, two_liberties
from gopher.board.layout import BLACK, EDGE, NO_POINT, POINTS, SIDES, WHITE, Board, points_end
from gopher.board.notation import MAX_SIZE, STRIDE
from gopher.jit.kernel import inline, kernel

RADII = (3, 4, 5, 6, 7, 9, 11)  # by `distance`: 8, 12, 20, 28, 36, 60 and 80 points
RINGS = len(RADII)
REACH = 5  # lines, of the largest
GRID_STRIDE = MAX_SIZE + REACH + 1
LAST_MOVE, ONE_LIBERTY, TWO_LIBERTIES = range(4, 7)  # states beside the four colours

ROW, COLUMN = np.divmod(np.arange(POINTS), STRIDE)
GRID_POINT = (ROW + REACH) * GRID_STRIDE + COLUMN + REACH


@inline
def span(across: int, along: int) -> int:
    """2 for a side, 3 for a diagonal, 4 for a one-point jump, 5 for a knight's move, and so on."""
    return abs(across) + abs(along) + max(abs(across), abs(along))


@inline
def distance(point: int, other: int) -> int:
    return span(COLUMN[point] - COLUMN[other], ROW[point] - ROW[other])


# Offsets (row, column) from the nearest out. The first four are in the order of SIDES.
_SQUARE = [(y, x) for y in range(-REACH, REACH + 1) for x in range(-REACH, REACH + 1)]
_CELLS = sorted((c for c in _SQUARE if 0 < span(*c) <= RADII[-1]), key=lambda c: span(*c))
CELL_STEPS = np.array([y * GRID_STRIDE + x for y, x in _CELLS])
RING_ENDS = np.array([sum(span(*cell) <= radius for cell in _CELLS) for radius in RADII])


def _zobrist() -> np.ndarray:
    """By cell and state, the eight symmetries' 32-bit numbers, two to a word."""
    # Stored weights depend on these numbers, and numpy keeps this generator's stream fixed.
    numbers = np.random.RandomState(8).randint(0, 2**31, (len(_CELLS), 8), np.int64)
    index: dict[Any, int] = {cell: number for number, cell in enumerate(_CELLS)}
    views = [
        numbers[[index[(a * y, b * x)[::order]] for y, x in _CELLS]]
        for a in (1, -1)
        for b in (1, -1)
        for order in (1, -1)
    ]
    return np.stack([views[n] << 32 | views[n + 4] for n in range(4)], axis=-1).ravel()


ZOBRIST = _zobrist()

VIEW = np.dtype(
    [
        # The colours as the mover sees them, with BLACK for its own, and a wide edge.
        ("grid", "i1", GRID_POINT[-1] + (REACH + 1) * GRID_STRIDE),
        ("shortage", "i1", POINTS),  # by chain: ONE_LIBERTY, TWO_LIBERTIES or 0
        ("last", "i8"),  # the last move's place in the grid
        ("last_cell", "i8"),  # and among the cells of the pattern being read, once it is reached
        ("hashes", "i8", 4),
    ],
    align=True,
)
View = Annotated[Any, VIEW]


@kernel
def look_at(view: View, board: Board) -> None:
    """Get ready to read patterns for the side to move."""
    view["grid"][:] = EDGE
    view["shortage"][:] = 0
    view["last"] = GRID_POINT[board["last"]] if board["last"] != NO_POINT else -1
    for point in range(points_end(board)):
        color = board["color"][point]
        is_stone = BLACK <= color <= WHITE
        view["grid"][GRID_POINT[point]] = (
            color ^ 3 if is_stone and board["to_move"] == WHITE else color
        )
        if is_stone and board["chain"][point] == point:
            if in_atari(board, point):
                view["shortage"][point] = ONE_LIBERTY
            elif two_liberties(board, point)[0] != NO_POINT:
                view["shortage"][point] = TWO_LIBERTIES


@inline
def toggle(view: View, cell: int, state: int) -> None:
    for word in range(4):
        view["hashes"][word] ^= ZOBRIST[(cell * 8 + state) * 4 + word]


@inline
def current_key(view: View) -> int:
    """Never 0, which marks a free slot in a table."""
    total = 0
    for word in range(4):
        total += (view["hashes"][word] >> 32) + (view["hashes"][word] & 0xFFFFFFFF)
    return total & 0xFFFFFFFF | 1 << 31


@inline
def begin_pattern(view: View, board: Board, point: int) -> None:
    view["hashes"][:] = 0
    view["last_cell"] = -1
    for side in range(4):
        shortage = view["shortage"][board["chain"][point + SIDES[side]]]
        if shortage:
            toggle(view, side, shortage)


@inline
def add_ring(view: View, point: int, ring: int) -> tuple[int, int]:
    """Grow the pattern. Returns its key, and its key with the last move marked, or else 0."""
    a, b, c, d = view["hashes"][0], view["hashes"][1], view["hashes"][2], view["hashes"][3]
    for cell in range(RING_ENDS[ring - 1] if ring else 0, RING_ENDS[ring]):
        place = GRID_POINT[point] + CELL_STEPS[cell]
        first = (cell * 8 + int(view["grid"][place])) * 4
        a, b = a ^ ZOBRIST[first], b ^ ZOBRIST[first + 1]
        c, d = c ^ ZOBRIST[first + 2], d ^ ZOBRIST[first + 3]
        if place == view["last"]:
            view["last_cell"] = cell
    view["hashes"][0], view["hashes"][1], view["hashes"][2], view["hashes"][3] = a, b, c, d
    marked = 0
    if view["last_cell"] >= 0:
        toggle(view, view["last_cell"], LAST_MOVE)
        marked = current_key(view)
        toggle(view, view["last_cell"], LAST_MOVE)
    return current_key(view), marked
