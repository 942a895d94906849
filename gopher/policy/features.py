"""What there is to say about a move, as a short list of indices into the weights.

Training and play both call `list_features`, so they cannot disagree.
"""

from typing import Annotated, Any

import numpy as np

from gopher.board.chains import (
    add_counter_captures,
    at_most_one,
    captures,
    chain_after,
    empty_sides,
    liberties_without,
    sides_in_atari,
)
from gopher.board.ladders import LADDER, is_caught
from gopher.board.layout import (
    NO_POINT,
    POINTS,
    Board,
    filled_share,
    opponent,
    side_point,
    sides_with,
)
from gopher.board.notation import PASS
from gopher.jit.kernel import Int32s, inline, kernel
from gopher.policy.patterns import COLUMN, RINGS, ROW, VIEW, add_ring, begin_pattern, distance
from gopher.policy.tactics import (
    chain_class,
    is_nakade_sacrifice,
    nakade_point,
    self_atari_stones,
    size_class,
)
from gopher.policy.weights import OTHER_FEATURES, SLOTS, Weights, find_slot

FAR = 17  # greater distances count as this
LINES = 6
STONES = 4  # a chain has 1, 2, 3 or 4, or more
# Where each kind of feature starts, from how many values it has.
PLACE, NEARNESS, FAMILIARITY, CAPTURE, ESCAPE, ATARI, SELF_ATARI, VITAL, _END = np.cumsum(
    [0, 4 * LINES**2, (FAR + 1) ** 2, (RINGS + 1) * (FAR + 1), *[8 * STONES] * 4, 2]
).tolist()
# Small boards are another game: they share the patterns, and have all else to themselves.
SMALL_BOARD, SMALL_BOARD_OFFSET = 10, OTHER_FEATURES // 2
assert _END <= SMALL_BOARD_OFFSET
MAX_FEATURES = 2 * RINGS + 8

READER = np.dtype(
    [("view", VIEW), ("ladder", LADDER), ("scratch", "i2", POINTS)],
    align=True,
)
Reader = Annotated[Any, READER]


@inline
def distance_to(point: int, move: int) -> int:
    return 0 if move == PASS else min(distance(point, move), FAR)


@inline
def place_feature(board: Board, point: int) -> int:
    """The lines from the two nearest edges, and how full the board is."""
    size = board["size"]
    row = min(ROW[point] - 1, size - ROW[point], LINES - 1)
    column = min(COLUMN[point] - 1, size - COLUMN[point], LINES - 1)
    filled = filled_share(board)
    stage = int(filled > 0.08) + int(filled > 0.25) + int(filled > 0.5)
    return PLACE + (stage * LINES + min(row, column)) * LINES + max(row, column)


@kernel
def capture_feature(board: Board, point: int, reader: Reader) -> int:
    """By the best chain taken: its size, if that saves one of ours, and if it has just played."""
    best = 0
    prey = captures(board, point, board["to_move"])
    while prey:
        stone = side_point(point, prey)
        saves = add_counter_captures(board, stone, reader["scratch"], 0) > 0
        fresh = board["chain"][stone] == board["chain"][board["last"]]
        best = max(best, (2 * saves + fresh) * STONES + chain_class(board, stone))
        prey &= prey - 1
    # Far from the last move, the stones may well have been left as dead.
    return CAPTURE + 2 * best + (distance_to(point, board["last"]) > 5)


@kernel
def escape_feature(board: Board, point: int, reader: Reader) -> int:
    """By the chain's size, if a ladder catches it, and if the atari is the last move."""
    color, fresh = board["to_move"], False
    runners = sides_with(board["shape"][point], color) & sides_in_atari(board, point)
    threatened = sides_with(board["shape"][board["last"]], color) if board["last"] != PASS else 0
    while threatened:
        chain = board["chain"][side_point(board["last"], threatened)]
        fresh |= chain == board["chain"][side_point(point, runners)]
        threatened &= threatened - 1
    caught = is_caught(reader["ladder"], board, point, point)
    return (
        ESCAPE + (2 * caught + fresh) * STONES + size_class(chain_after(board, point, color)[0] - 1)
    )


@kernel
def atari_feature(board: Board, point: int, reader: Reader, safe: bool) -> int:
    """By the best chain put in atari: its size, if a ladder catches it, if there is a ko; or 0."""
    best = -1
    enemies = sides_with(board["shape"][point], opponent(board["to_move"]))
    while enemies:
        stone = side_point(point, enemies)
        others = liberties_without(board, stone, point)
        if others and at_most_one(others):
            caught = is_caught(reader["ladder"], board, point, stone)
            best = max(best, caught * STONES + chain_class(board, stone))
        enemies &= enemies - 1
    return 0 if best < 0 else ATARI + 4 * best + 2 * safe + (board["ko"] != NO_POINT)


@inline
def vital_feature(board: Board, point: int, reader: Reader) -> int:
    """If the point decides between one eye and two, whose they are; or 0."""
    ours = sides_with(board["shape"][point], board["to_move"]) != 0
    color = board["to_move"] if ours else opponent(board["to_move"])
    if (
        empty_sides(board, point) >= 2
        and nakade_point(board, point, color, reader["scratch"]) == point
    ):
        return VITAL + ours
    return 0


@inline
def add(features: Int32s, count: int, feature: int) -> int:
    """Append a feature, unless it is 0."""
    features[count] = feature
    return count + (feature != 0)


@kernel
def add_tactics(board: Board, point: int, reader: Reader, features: Int32s, count: int) -> int:
    """Append what a move does to the chains that it touches."""
    color = board["to_move"]
    lost = self_atari_stones(board, point, color)
    in_danger = sides_with(board["shape"][point], color) & sides_in_atari(board, point)
    if captures(board, point, color):
        count = add(features, count, capture_feature(board, point, reader))
    elif lost:
        kills = lost > 1 and is_nakade_sacrifice(board, point, color, reader["scratch"])
        count = add(
            features, count, SELF_ATARI + (2 * kills + (in_danger != 0)) * STONES + size_class(lost)
        )
    elif in_danger:
        count = add(features, count, escape_feature(board, point, reader))
    count = add(features, count, atari_feature(board, point, reader, lost == 0))
    return add(features, count, vital_feature(board, point, reader))


@kernel
def list_features(
    board: Board, point: int, weights: Weights, reader: Reader, features: Int32s
) -> int:
    """Fill `features` for a legal move, after `look_at` the board, and return their number."""
    view, count, known = reader["view"], 0, 0
    begin_pattern(view, board, point)
    # A pattern is known only if the smaller ones inside it are.
    while known < RINGS:
        key, marked = add_ring(view, point, known)
        features[count] = find_slot(weights, key)
        if not weights["keys"][features[count]]:
            break
        count, known = count + 1, known + 1
        if marked:
            features[count] = find_slot(weights, marked)
            count += weights["keys"][features[count]] != 0
    patterns = count
    last, before = distance_to(point, board["last"]), distance_to(point, board["before_last"])
    features[count] = place_feature(board, point)
    features[count + 1] = NEARNESS + last * (FAR + 1) + before
    features[count + 2] = FAMILIARITY + known * (FAR + 1) + last
    count += 3
    if sides_with(board["shape"][point], board["to_move"]) | sides_with(
        board["shape"][point], opponent(board["to_move"])
    ):
        count = add_tactics(board, point, reader, features, count)
    for index in range(patterns, count):
        features[index] += SLOTS + (SMALL_BOARD_OFFSET if board["size"] <= SMALL_BOARD else 0)
    return count
