"""The moves among which the `learned` rollout policy chooses, each with one feature.

A point may be proposed several times, for different reasons, and their weights then add up.
"""

from gopher.board.chains import (
    COUNT_MASK,
    add_counter_captures,
    at_most_one,
    empty_sides,
    is_last_contact,
    liberties_at,
    sides_in_atari,
    sole_liberty,
    two_liberties,
)
from gopher.board.layout import (
    AROUND,
    EDGE,
    EMPTY,
    NO_POINT,
    Board,
    opponent,
    side_point,
    sides_with,
)
from gopher.jit.kernel import inline, kernel
from gopher.policy.codes import CODES, shape_code
from gopher.policy.rollout import Rollout
from gopher.policy.tactics import chain_class, gains_liberties, list_nakades

# A 3x3 shape is a feature four times over: with the last move on its side or on its diagonal,
# anywhere on the board, and as a self-atari.
BESIDE, DIAGONAL, FAR, RISK, TACTICS = range(0, 5 * CODES, CODES)
# Taking the last stone, or one that the move before put in atari; saving stones in two ways;
# killing an eye space; and any atari far from the last move.
CAPTURE, LATE_CAPTURE, ESCAPE, COUNTER_CAPTURE, NAKADE, OLD_ATARI = range(6)
# Four kinds each, by whether the chain gains liberties at this point and at its other one.
CHASE, RUN, COUNTER_ATARI, KINDS = range(6, 19, 4)
CONTEXTS = 64  # of each kind
FEATURES = TACTICS + KINDS * CONTEXTS
NOTHING = 0  # the last move is on no point of an empty shape, so this feature is free to weigh 0
MAX_REPLIES = 32


@inline
def far_feature(board: Board, point: int) -> int:
    """What speaks for a point wherever the last move was: an atari beside it, or its shape."""
    shape, color, ataris = board["shape"][point], board["to_move"], sides_in_atari(board, point)
    whose = 2 * (sides_with(shape, color) & ataris != 0)
    whose += sides_with(shape, opponent(color)) & ataris != 0
    old_atari = TACTICS + OLD_ATARI * CONTEXTS + 4 * empty_sides(board, point) + whose
    return old_atari if whose else FAR + shape_code(board, point, 0)


@inline
def propose(rollout: Rollout, count: int, point: int, feature: int) -> int:
    rollout["proposals"][count], rollout["features"][count] = point, feature
    return count + 1


@inline
def propose_tactic(
    board: Board, rollout: Rollout, count: int, point: int, kind: int, stone: int
) -> int:
    """For the chain at `stone`. The feature has its size, and what the point touches."""
    shape = board["shape"][point]
    context = chain_class(board, stone) * 4 + min(empty_sides(board, point), 3)
    context = context * 2 + (sides_with(shape, board["to_move"]) != 0)
    context = context * 2 + (sides_with(shape, EDGE) != 0)
    return min(propose(rollout, count, point, TACTICS + kind * CONTEXTS + context), MAX_REPLIES)


@kernel
def propose_liberties(board: Board, rollout: Rollout, count: int, kind: int, stone: int) -> int:
    """Both liberties of a chain that has just two."""
    first, second = two_liberties(board, stone)
    if first == NO_POINT:
        return count
    one, other = gains_liberties(board, stone, first), gains_liberties(board, stone, second)
    count = propose_tactic(board, rollout, count, first, kind + 2 * one + other, stone)
    return propose_tactic(board, rollout, count, second, kind + 2 * other + one, stone)


@kernel
def propose_counter_ataris(board: Board, rollout: Rollout, count: int, start: int) -> int:
    """A chain that cannot run may still win the race against a neighbour."""
    stone, seen = start, board["chain"][board["last"]]
    while True:
        enemies = sides_with(board["shape"][stone], opponent(board["to_move"]))
        while enemies:
            enemy = side_point(stone, enemies)
            if board["chain"][enemy] != seen and is_short(board, enemy):
                more = propose_liberties(board, rollout, count, COUNTER_ATARI, enemy)
                if more > count:
                    return more
            enemies &= enemies - 1
        stone = board["next"][stone]
        if stone == start:
            return count


@kernel
def propose_defences(board: Board, rollout: Rollout, count: int, stone: int) -> int:
    liberties = liberties_at(board, stone)
    if at_most_one(liberties):
        count = propose_tactic(board, rollout, count, sole_liberty(liberties), ESCAPE, stone)
        for index in range(add_counter_captures(board, stone, rollout["candidates"], 0)):
            point = rollout["candidates"][index]
            count = propose_tactic(board, rollout, count, point, COUNTER_CAPTURE, stone)
        return count
    first, count = count, propose_liberties(board, rollout, count, RUN, stone)
    trapped = count > first and (rollout["features"][first] - TACTICS) // CONTEXTS == RUN
    if trapped and board["stones"][board["chain"][stone]] > 1:
        count = propose_counter_ataris(board, rollout, count, stone)
    return count


@inline
def is_short(board: Board, stone: int) -> bool:
    """A quick sieve, which passes every chain in atari and most that have two liberties."""
    return liberties_at(board, stone) & COUNT_MASK <= 4


@inline
def short_sides(board: Board, point: int) -> int:
    sides = 0
    for side in range(4):
        sides |= is_short(board, point + AROUND[side]) << 2 * side
    return sides


@inline
def propose_replies(board: Board, rollout: Rollout) -> int:
    """List the answers to the last move, and return their number."""
    last, before, color = board["last"], board["before_last"], board["to_move"]
    if board["color"][last] != opponent(color):
        return 0
    for direction in range(8):
        point = last - AROUND[direction]
        feature = (BESIDE if direction < 4 else DIAGONAL) + shape_code(board, point, direction)
        propose(rollout, direction, point, feature * (board["color"][point] == EMPTY))
    count, liberties = 8, liberties_at(board, last)
    if at_most_one(liberties):
        count = propose_tactic(board, rollout, count, sole_liberty(liberties), CAPTURE, last)
    elif is_short(board, last):
        count = propose_liberties(board, rollout, count, CHASE, last)

    friends = sides_with(board["shape"][last], color) & short_sides(board, last)
    while friends:
        if is_last_contact(board, last, friends):
            count = propose_defences(board, rollout, count, side_point(last, friends))
        friends &= friends - 1

    if board["color"][before] == color:
        prey = sides_with(board["shape"][before], opponent(color)) & sides_in_atari(board, before)
        if prey:
            stone = side_point(before, prey)
            point = sole_liberty(liberties_at(board, stone))
            count = propose_tactic(board, rollout, count, point, LATE_CAPTURE, stone)

    for index in range(list_nakades(board, rollout["candidates"], rollout["region"])):
        count = propose_tactic(board, rollout, count, rollout["candidates"][index], NAKADE, last)
    return count
