"""The kernels that teach the `learned` rollouts to play the moves of recorded games."""

import math
from typing import Annotated, Any

import numpy as np

from gopher.board.layout import BOARD, POINTS, Board
from gopher.board.moves import play
from gopher.jit.intrinsics import copy_record
from gopher.jit.kernel import Float32s, Int16s, entry, kernel
from gopher.policy.learned import is_allowed, risk_feature, weigh_proposals
from gopher.policy.proposals import FEATURES, NOTHING
from gopher.policy.rollout import ROLLOUT

MIMIC = np.dtype(
    [
        ("board", BOARD),
        ("rollout", ROLLOUT),
        ("risks", "i4", POINTS),  # by proposal
        ("gradient", "f4", FEATURES),  # of the log-likelihood, by logit
    ],
    align=True,
)
Mimic = Annotated[Any, MIMIC]


@kernel
def add_gradient(mimic: Mimic, gammas: Float32s, move: int) -> float:
    """Returns the probability of the move; 0 if the policy never plays it."""
    board, rollout, risks = mimic["board"], mimic["rollout"], mimic["risks"]
    points, weights = rollout["proposals"], rollout["weights"]
    count, total, own = weigh_proposals(board, rollout, gammas, True), 0.0, 0.0
    for index in range(count):
        if weights[index] and is_allowed(board, rollout, points[index]):
            risks[index] = risk_feature(board, points[index])
            weights[index] *= gammas[risks[index]] if risks[index] != NOTHING else 1
        else:
            weights[index], risks[index] = 0, NOTHING
        total += weights[index]
        own += weights[index] * (points[index] == move)
    if own == 0:
        return 0.0
    for index in range(count):
        slope = weights[index] * ((points[index] == move) / own - 1 / total)
        mimic["gradient"][rollout["features"][index]] += slope
        mimic["gradient"][risks[index]] += slope
    return own / total


@entry
def imitate(start: Board, moves: Int16s, mimic: Mimic, gammas: Float32s) -> tuple[int, float]:
    """Returns how many of a game's moves the policy can make, and their log-likelihood."""
    copy_record(mimic["board"], start)
    possible, likelihood = 0, 0.0
    for move in moves:
        chance = add_gradient(mimic, gammas, move)
        if chance:
            possible, likelihood = possible + 1, likelihood + math.log(chance)
        play(mimic["board"], move)
    return possible, likelihood
