"""The `learned` rollout policy: a softmax over the replies to the last move and all other points.

Weighing every point would take most of the time, and so would keeping all their weights up to
date. So a few points drawn at random stand in for the rest of the board.
"""

from functools import lru_cache

import numpy as np
from numpy import float32

from gopher.board.chains import empty_sides
from gopher.board.layout import Board
from gopher.jit.kernel import Float32s, inline, kernel
from gopher.policy.codes import shape_code
from gopher.policy.handwritten import may_play, random_move
from gopher.policy.proposals import (
    CAPTURE,
    CONTEXTS,
    COUNTER_CAPTURE,
    FAR,
    NOTHING,
    OLD_ATARI,
    RISK,
    TACTICS,
    far_feature,
    propose,
    propose_replies,
)
from gopher.policy.rollout import Rollout, random_below, random_fraction
from gopher.policy.tactics import self_atari_stones
from gopher.policy.weights import load_weights

STAND_INS = 4


@lru_cache(1)
def learned_gammas(shape_boost: float, tactic_boost: float, capture_boost: float) -> np.ndarray:
    """By feature, its weight."""
    gammas = np.exp(load_weights()["rollouts"])
    gammas[:FAR] *= shape_boost
    tactics = gammas[TACTICS:].reshape(-1, CONTEXTS)
    tactics[np.arange(len(tactics)) != OLD_ATARI] *= tactic_boost
    tactics[[CAPTURE, COUNTER_CAPTURE]] *= capture_boost
    return gammas


@inline
def weigh_proposals(board: Board, rollout: Rollout, gammas: Float32s, everywhere: bool) -> int:
    """List the proposals with their weights, and return their number.

    With `everywhere`, as in training, each empty point stands for itself.
    """
    replies = propose_replies(board, rollout)
    empties = board["empty_count"]
    others = empties if everywhere else STAND_INS
    for index in range(replies):
        rollout["weights"][index] = gammas[rollout["features"][index]]
    for index in range(others):
        point = board["empties"][index if everywhere else random_below(rollout, empties)]
        feature = far_feature(board, point)
        propose(rollout, replies + index, point, feature)
        rollout["weights"][replies + index] = gammas[feature] * float32(empties) / float32(others)
    return replies + others


@inline
def is_allowed(board: Board, rollout: Rollout, point: int) -> bool:
    return empty_sides(board, point) >= 2 or may_play(board, point, rollout, True)


@inline
def risk_feature(board: Board, point: int) -> int:
    """For a self-atari, the feature whose gamma, at most 1, scales its weight; else NOTHING."""
    risky = self_atari_stones(board, point, board["to_move"])
    return RISK + shape_code(board, point, 0) if risky else NOTHING


@inline
def draw_move(board: Board, rollout: Rollout, gammas: Float32s, count: int) -> int:
    """Draw by weight. Vetoes are costly, so only what is drawn is checked."""
    weights, sums = rollout["weights"], rollout["sums"]
    scaled = 0  # a bit for each proposal whose weight allows for its risk
    while True:
        total = float32(0)
        for index in range(count):
            total += weights[index]
            sums[index] = total
        if total == 0:
            return random_move(board, rollout, True)
        mark, drawn = total * random_fraction(rollout), 0
        for index in range(count):
            drawn += sums[index] <= mark
        point = rollout["proposals"][drawn]
        if not is_allowed(board, rollout, point):
            weights[drawn] = 0
            continue
        risk = risk_feature(board, point)
        if risk == NOTHING or scaled >> drawn & 1 or random_fraction(rollout) < gammas[risk]:
            return point
        weights[drawn] *= gammas[risk]
        scaled |= 1 << drawn


@kernel
def learned_move(board: Board, rollout: Rollout, gammas: Float32s) -> int:
    return draw_move(board, rollout, gammas, weigh_proposals(board, rollout, gammas, False))
