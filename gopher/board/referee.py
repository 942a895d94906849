"""The kernels that `Game` calls. Unlike the others, they check that a move is allowed."""

from gopher.board.chains import liberties_at
from gopher.board.ladders import Ladder, read_ladder
from gopher.board.layout import BLACK, EMPTY, NO_POINT, POINTS, WHITE, Board, sides_with
from gopher.board.moves import give_turn, is_legal, is_suicide, place_stone, play
from gopher.board.notation import PASS
from gopher.board.superko import repeats, situation
from gopher.jit.kernel import Int8s, Int16s, Int64s, entry

LEGAL, OCCUPIED, KO, SUICIDE, SUPERKO = range(5)


@entry
def judge_move(
    board: Board, point: int, history: Int64s, length: int, ko_rule: int, suicide: bool
) -> int:
    """LEGAL, or why the side to move may not play at `point`."""
    if point == PASS:
        return LEGAL
    if board["color"][point] != EMPTY:
        return OCCUPIED
    if point == board["ko"]:
        return KO
    color = board["to_move"]
    if is_suicide(board, point, color) and not (
        suicide and sides_with(board["shape"][point], color)
    ):
        return SUICIDE
    return SUPERKO if repeats(board, point, history, length, ko_rule) else LEGAL


@entry
def make_move(board: Board, color: int, point: int) -> int:
    """Play a legal move for either colour, and return the situation that it was played in."""
    give_turn(board, color)
    before = situation(board)
    play(board, point)
    return before


@entry
def play_while_legal(board: Board, moves: Int16s) -> int:
    """Play moves by alternate colours, superko aside, and return how many were legal."""
    for index in range(len(moves)):
        move = moves[index]
        if move != PASS and not (board["color"][move] == EMPTY and is_legal(board, move)):
            return index
        play(board, move)
    return len(moves)


@entry
def set_stones(board: Board, colors: Int8s) -> int:
    """Put stones on an empty board. Returns one that has no liberty, or NO_POINT."""
    for point in range(POINTS):
        if BLACK <= colors[point] <= WHITE:
            place_stone(board, point, colors[point])
    for point in range(POINTS):
        if BLACK <= colors[point] <= WHITE and liberties_at(board, point) == 0:
            return point
    return NO_POINT


@entry
def is_laddered(board: Board, prey: int, ladder: Ladder) -> bool:
    return read_ladder(ladder, board, prey)[0]
