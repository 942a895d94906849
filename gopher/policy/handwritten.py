"""The rollout policies that are written by hand: `light` and `tactical`."""

from gopher.board.chains import add_move, at_most_one, in_atari, liberties_at, sole_liberty
from gopher.board.layout import (
    AROUND,
    EMPTY,
    NO_POINT,
    Board,
    opponent,
    side_point,
    sides_with,
)
from gopher.board.moves import is_legal
from gopher.board.notation import PASS
from gopher.jit.kernel import inline, kernel
from gopher.policy.rollout import Rollout, chance, random_below
from gopher.policy.shapes import is_eye, is_good_shape
from gopher.policy.tactics import (
    add_liberty_fights,
    add_rescues,
    is_needless_connection,
    is_waste,
    list_nakades,
    self_atari_stones,
)

# How often, in percent, each rule is heeded. A rule that never fails would repeat its mistakes
# in every rollout, and the search needs errors that cancel.
ATARI_RATE = 90
LIBERTY_FIGHT_RATE = 80


@inline
def may_play(board: Board, point: int, rollout: Rollout, vetoes: bool) -> bool:
    """Whether a move is legal, fills no eye and, with `vetoes`, throws nothing away."""
    color, region = board["to_move"], rollout["region"]
    if is_eye(board, point, color) or not is_legal(board, point):
        return False
    return not vetoes or not (
        is_needless_connection(board, point, color) or is_waste(board, point, color, region)
    )


@inline
def random_move(board: Board, rollout: Rollout, vetoes: bool) -> int:
    """A uniform draw among the legal moves that fill no eye, or PASS if there is none."""
    empties = board["empties"]
    for remaining in range(board["empty_count"], 0, -1):
        index = random_below(rollout, remaining)
        point = empties[index]
        if may_play(board, point, rollout, vetoes):
            return point
        # Swap the point out of the draw.
        other = empties[remaining - 1]
        empties[index], empties[remaining - 1] = other, point
        board["empty_index"][other], board["empty_index"][point] = index, remaining - 1
    return PASS


@kernel
def pick_candidate(board: Board, rollout: Rollout, count: int) -> int:
    """A random one of the first `count` candidates that is legal and no self-atari, or NO_POINT."""
    candidates = rollout["candidates"]
    for remaining in range(count, 0, -1):
        index = random_below(rollout, remaining)
        point = candidates[index]
        if is_legal(board, point) and not self_atari_stones(board, point, board["to_move"]):
            return point
        candidates[index] = candidates[remaining - 1]
    return NO_POINT


@inline
def answer_atari(board: Board, rollout: Rollout) -> int:
    """Capture the last stone, or rescue what it put in atari."""
    last, count = board["last"], 0
    if at_most_one(liberties_at(board, last)):
        count = add_move(rollout["candidates"], count, sole_liberty(liberties_at(board, last)))
    friends = sides_with(board["shape"][last], board["to_move"])
    while friends:
        if in_atari(board, side_point(last, friends)):
            count = add_rescues(board, side_point(last, friends), rollout["candidates"], count)
        friends &= friends - 1
    return pick_candidate(board, rollout, count) if count else NO_POINT


@inline
def play_nakade(board: Board, rollout: Rollout) -> int:
    count = list_nakades(board, rollout["candidates"], rollout["region"])
    return pick_candidate(board, rollout, count) if count else NO_POINT


@inline
def fight_for_liberties(board: Board, rollout: Rollout) -> int:
    """Chase the last stone's chain if it has two liberties, or run with one that it reduced."""
    last = board["last"]
    count = add_liberty_fights(board, last, rollout["candidates"], 0)
    friends = sides_with(board["shape"][last], board["to_move"])
    while friends:
        count = add_liberty_fights(board, side_point(last, friends), rollout["candidates"], count)
        friends &= friends - 1
    return pick_candidate(board, rollout, count) if count else NO_POINT


@inline
def make_shape(board: Board, rollout: Rollout) -> int:
    """Make good shape next to the last move."""
    count = 0
    for direction in range(8):
        point = board["last"] + AROUND[direction]
        rollout["candidates"][count] = point
        count += (board["color"][point] == EMPTY) & is_good_shape(board, point)
    return pick_candidate(board, rollout, count) if count else NO_POINT


@kernel
def tactical_move(board: Board, rollout: Rollout) -> int:
    """The first local answer that a rule offers, or else a random move that passes the vetoes."""
    move = NO_POINT
    if board["color"][board["last"]] == opponent(board["to_move"]):
        if chance(rollout, ATARI_RATE):
            move = answer_atari(board, rollout)
        if move == NO_POINT:
            move = play_nakade(board, rollout)
        if move == NO_POINT and chance(rollout, LIBERTY_FIGHT_RATE):
            move = fight_for_liberties(board, rollout)
        if move == NO_POINT:
            move = make_shape(board, rollout)
    return move if move != NO_POINT else random_move(board, rollout, True)
