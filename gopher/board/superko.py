"""Repeated positions. A history is an array of `situation`s, one before each move."""

from gopher.board.chains import captures, is_last_contact
from gopher.board.layout import WHITE, ZOBRIST, Board, opponent, side_point, sides_with
from gopher.board.moves import is_suicide
from gopher.board.rules import POSITIONAL, SIMPLE_KO
from gopher.jit.kernel import Int64s, inline, kernel


@inline
def situation(board: Board) -> int:
    """The position's hash, with the side to move in its lowest bit."""
    return board["hash"] | (board["to_move"] == WHITE)


@kernel
def hash_of_neighbours(board: Board, point: int, sides: int) -> int:
    """The hash of the chains on the given sides of `point`."""
    result = 0
    while sides:
        if is_last_contact(board, point, sides):
            stone = side_point(point, sides)
            for _ in range(board["stones"][board["chain"][stone]]):
                result ^= ZOBRIST[board["color"][stone]][stone]
                stone = board["next"][stone]
        sides &= sides - 1
    return result


@kernel
def repeats(board: Board, point: int, history: Int64s, length: int, ko_rule: int) -> bool:
    """Whether a move on the empty `point` brings back one of the first `length` of `history`."""
    color = board["to_move"]
    if ko_rule == SIMPLE_KO:
        return False
    if is_suicide(board, point, color):
        change = hash_of_neighbours(board, point, sides_with(board["shape"][point], color))
    elif board["vacated"][point]:
        change = hash_of_neighbours(board, point, captures(board, point, color))
        change ^= ZOBRIST[color][point]
    else:
        return False  # no earlier position had a stone here
    after = board["hash"] ^ change | (opponent(color) == WHITE)
    mask = ~1 if ko_rule == POSITIONAL else ~0
    found = False
    for index in range(length):
        found |= (history[index] ^ after) & mask == 0
    return found
