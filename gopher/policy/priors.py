"""How likely each move is to be good, before any search.

A move's strength is the product of its features' gammas (Coulom, "Computing Elo Ratings of Move
Patterns"), and its prior is its share of the total.
"""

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
from gopher.board.ladders import Ladder, is_caught
from gopher.board.layout import EACH_SIDE, POINTS, Board, opponent, side_point, sides_with
from gopher.board.notation import MAX_SIZE, PASS, STRIDE
from gopher.jit.kernel import Float32s, Int16s, inline, kernel
from gopher.policy.rollout import Rollout
from gopher.policy.shapes import is_eye, is_good_shape
from gopher.policy.tactics import nakade_point, self_atari_stones

CAPTURE = 8.0
SAVING_CAPTURE = 40.0  # of a chain that holds one of ours in atari
ESCAPE = 25.0
LADDER_RUN = 0.02  # running with a chain that a ladder then catches
ATARI = 2.0
LADDER_ATARI = 12.0
SELF_ATARI = 0.05
NAKADE = 30.0
GOOD_SHAPE = 5.0
OWN_EYE = 0.001  # hardly ever right, but the eye rule misjudges a few connections
PASSING = 0.001
# By line, counted from 1 at the edge: next to a stone, and with none around.
LINE = np.array([0, 0.3, 0.9, 1.2, 1.1] + [1.0] * MAX_SIZE)
OPEN_LINE = np.array([0, 0.02, 0.25, 2.2, 2.0] + [0.7] * MAX_SIZE)

ROW, COLUMN = np.divmod(np.arange(POINTS), STRIDE)
# By `distance`, to the last move and to the one before.
_DISTANCES = np.maximum(np.arange(3 * STRIDE), 2)
NEAR_LAST = 1 + 16 * 0.72 ** (_DISTANCES - 2)
NEAR_BEFORE_LAST = 1 + 3 * 0.72 ** (_DISTANCES - 2)


@inline
def distance(point: int, other: int) -> int:
    """2 for a side, 3 for a diagonal, 4 for a one-point jump, 5 for a knight's move, and so on."""
    across, along = abs(COLUMN[point] - COLUMN[other]), abs(ROW[point] - ROW[other])
    return across + along + max(across, along)


@inline
def stones_around(board: Board, point: int) -> int:
    """A bit for each of the eight neighbours that holds a stone."""
    shape = board["shape"][point]
    return (shape ^ shape >> 1) & 0x5555


@inline
def place_gamma(board: Board, point: int) -> float:
    """The gammas for where a move is: its line, and how near the last two moves."""
    far_edge = board["size"] + 1
    line = min(ROW[point], COLUMN[point], far_edge - ROW[point], far_edge - COLUMN[point])
    lonely = not stones_around(board, point)
    gamma = OPEN_LINE[line] if lonely and board["size"] >= 7 else LINE[line]
    if board["last"] != PASS:
        gamma *= NEAR_LAST[distance(point, board["last"])]
    if board["before_last"] != PASS:
        gamma *= NEAR_BEFORE_LAST[distance(point, board["before_last"])]
    return gamma


@kernel
def capture_gamma(board: Board, point: int, rollout: Rollout) -> float:
    gamma = 1.0
    prey = captures(board, point, board["to_move"])
    while prey:
        stone = side_point(point, prey)
        saves = add_counter_captures(board, stone, rollout["candidates"], 0)
        stones = min(board["stones"][board["chain"][stone]], 4)
        gamma = max(gamma, (SAVING_CAPTURE if saves else CAPTURE) * stones)
        prey &= prey - 1
    return gamma


@kernel
def atari_gamma(board: Board, point: int, ladder: Ladder) -> float:
    gamma = 1.0
    enemies = sides_with(board["shape"][point], opponent(board["to_move"]))
    while enemies:
        stone = side_point(point, enemies)
        if at_most_one(liberties_without(board, stone, point)):
            gamma = max(gamma, LADDER_ATARI if is_caught(ladder, board, point, stone) else ATARI)
        enemies &= enemies - 1
    return gamma


@kernel
def contact_gamma(board: Board, point: int, rollout: Rollout, ladder: Ladder) -> float:
    """The gammas for what a move does to the chains that it touches."""
    color = board["to_move"]
    if captures(board, point, color):
        return capture_gamma(board, point, rollout)
    if self_atari_stones(board, point, color):
        return SELF_ATARI
    if sides_with(board["shape"][point], color) & sides_in_atari(board, point):
        if is_caught(ladder, board, point, point):
            return LADDER_RUN
        return ESCAPE * min(chain_after(board, point, color)[0] - 1, 4)
    if is_eye(board, point, color):
        return OWN_EYE
    return atari_gamma(board, point, ladder)


@inline
def is_vital(board: Board, point: int, rollout: Rollout) -> bool:
    """Whether `point` decides between one eye and two in a small enclosed space."""
    shape = board["shape"][point]
    color = board["to_move"] if sides_with(shape, board["to_move"]) else opponent(board["to_move"])
    return empty_sides(board, point) >= 2 and (
        nakade_point(board, point, color, rollout["region"]) == point
    )


@kernel
def assign_priors(
    board: Board, moves: Int16s, priors: Float32s, rollout: Rollout, ladder: Ladder
) -> None:
    """Give each of the legal `moves` its probability."""
    total = 0.0
    for index in range(len(moves)):
        point = moves[index]
        gamma = PASSING
        if point != PASS:
            gamma = place_gamma(board, point)
            if stones_around(board, point) & EACH_SIDE:
                gamma *= contact_gamma(board, point, rollout, ladder)
                if is_vital(board, point, rollout):
                    gamma *= NAKADE
            if is_good_shape(board, point):
                gamma *= GOOD_SHAPE
        priors[index] = gamma
        total += gamma
    for index in range(len(moves)):
        priors[index] /= total
