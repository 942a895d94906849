"""One key for a position, however the board is turned and whatever order its stones came in.

A position has a Zobrist hash for each of the eight symmetries. The least is its key, and moves are
stored as they lie under a symmetry that gives that hash.
"""

from typing import Annotated, Any

import numpy as np

from gopher.board.layout import BLACK, POINTS, WHITE, Board, points_end
from gopher.board.moves import play
from gopher.board.notation import MAX_SIZE
from gopher.board.symmetry import symmetries
from gopher.jit.kernel import Int16s, Int64s, entry, new_record

# Stored books depend on these numbers, and numpy keeps this generator's stream fixed.
STONE_NUMBERS = np.random.RandomState(5).randint(0, 2**62, 2 * POINTS, np.int64)
START_NUMBERS = np.random.RandomState(6).randint(0, 2**62, 2 * MAX_SIZE, np.int64)

VIEWS = np.dtype([("symmetries", "i2", (8, POINTS)), ("hashes", "i8", 8)], align=True)
Views = Annotated[Any, VIEWS]


def new_views(size: int) -> Views:
    views = new_record(VIEWS)
    views["symmetries"] = symmetries(size)
    return views


@entry
def position_key(board: Board, views: Views) -> int:
    """The key. The eight hashes are left in `views`."""
    hashes = views["hashes"]
    hashes[:] = START_NUMBERS[2 * board["size"] - board["to_move"]]
    for point in range(points_end(board)):
        color = int(board["color"][point])
        if BLACK <= color <= WHITE:
            for view in range(8):
                hashes[view] ^= STONE_NUMBERS[2 * views["symmetries"][view][point] + color - BLACK]
    key = hashes[0]
    for view in range(1, 8):
        key = min(key, hashes[view])
    return key


@entry
def stored_move(views: Views, key: int, point: int) -> int:
    """How a move in the position last keyed is stored. Moves that are mirror images agree."""
    move = POINTS
    for view in range(8):
        if views["hashes"][view] == key:
            move = min(move, int(views["symmetries"][view][point]))
    return move


@entry
def key_opening(board: Board, moves: Int16s, views: Views, keys: Int64s, stored: Int16s) -> None:
    """Play legal moves, noting each one's position and stored form."""
    for index in range(len(moves)):
        keys[index] = position_key(board, views)
        stored[index] = stored_move(views, keys[index], moves[index])
        play(board, moves[index])


def real_moves(views: Views, key: int, stored: int) -> list[int]:
    """The points that a stored move stands for: several if the position is symmetric."""
    turned = views["symmetries"][views["hashes"] == key]
    return np.flatnonzero((turned == stored).any(axis=0)).tolist()
