"""The rollout policies, and playing a position out with one."""

from gopher.board.chains import add_move, at_most_one, in_atari, liberties_at, sole_liberty
from gopher.board.layout import (
    AROUND,
    EMPTY,
    NO_POINT,
    Board,
    opponent,
    points_end,
    side_point,
    sides_with,
)
from gopher.board.moves import is_legal, play
from gopher.board.notation import PASS
from gopher.board.scoring import final_owner
from gopher.jit.intrinsics import copy_record
from gopher.jit.kernel import entry, inline, kernel
from gopher.policy.rollout import LIGHT, MOVES_PER_POINT, Rollout, chance, random_below
from gopher.policy.shapes import is_eye, is_good_shape
from gopher.policy.tactics import (
    add_liberty_fights,
    add_rescues,
    is_needless_connection,
    is_waste,
    nakade_point,
    self_atari_stones,
)

# How often, in percent, each rule is heeded. A rule that never fails would repeat its mistakes
# in every rollout, and the search needs errors that cancel.
ATARI_RATE = 90
LIBERTY_FIGHT_RATE = 80


@inline
def is_vetoed(board: Board, point: int, rollout: Rollout) -> bool:
    color = board["to_move"]
    return is_needless_connection(board, point, color) or is_waste(
        board, point, color, rollout["region"]
    )


@inline
def random_move(board: Board, rollout: Rollout, vetoes: bool) -> int:
    """A uniform draw among the legal moves that fill no eye, or PASS if there is none."""
    empties = board["empties"]
    for remaining in range(board["empty_count"], 0, -1):
        index = random_below(rollout, remaining)
        point = empties[index]
        if (
            not is_eye(board, point, board["to_move"])
            and is_legal(board, point)
            and not (vetoes and is_vetoed(board, point, rollout))
        ):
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
    """Strike at the vital point of an eye space that the last move closed or emptied."""
    last, enemy, count = board["last"], opponent(board["to_move"]), 0
    spaces = sides_with(board["shape"][last], EMPTY)
    while spaces:
        start = side_point(last, spaces)
        if board["vacated"][start] and not sides_with(board["shape"][start], board["to_move"]):
            point = nakade_point(board, start, enemy, rollout["region"])
            if point != NO_POINT:
                count = add_move(rollout["candidates"], count, point)
        spaces &= spaces - 1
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


@kernel
def playout(board: Board, rollout: Rollout) -> int:
    """Play until both sides pass, and return Black's lead in area before komi.

    The moves are appended to the rollout's, and its `owners` are filled in.
    """
    length, light = rollout["length"], rollout["policy"] == LIGHT
    limit = length + MOVES_PER_POINT * board["size"] * board["size"]
    board["passes"] = 0
    while board["passes"] < 2 and length < limit:
        move = random_move(board, rollout, False) if light else tactical_move(board, rollout)
        play(board, move)
        rollout["moves"][length] = move
        length += 1
    rollout["length"] = length
    lead = 0
    for point in range(points_end(board)):
        rollout["owners"][point] = final_owner(board, point)
        lead += int(rollout["owners"][point])
    return lead


@entry
def repeat_playouts(start: Board, board: Board, rollout: Rollout, count: int) -> None:
    """Play `start` out so many times on `board`, for benchmarks and tests."""
    for _ in range(count):
        copy_record(board, start)
        rollout["length"] = 0
        playout(board, rollout)
