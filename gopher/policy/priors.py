"""How likely each move is to be played, before any search.

A move's logit is the sum of its features' weights, and the priors are their softmax. This is the
model of Coulom, "Computing Elo Ratings of Move Patterns".
"""

import math
from typing import Annotated, Any

import numpy as np

from gopher.board.layout import MAX_AREA, Board
from gopher.board.notation import PASS
from gopher.jit.kernel import Float32s, Int16s, kernel
from gopher.policy.features import MAX_FEATURES, READER, list_features
from gopher.policy.patterns import look_at
from gopher.policy.weights import Weights

PASS_LOGIT = -12.0  # records say little about passing; the engine decides that itself

PREDICTOR = np.dtype(
    [
        ("reader", READER),
        ("features", "i4", (MAX_AREA + 1, MAX_FEATURES)),  # by move, kept for training
        ("counts", "i4", MAX_AREA + 1),
    ],
    align=True,
)
Predictor = Annotated[Any, PREDICTOR]


@kernel
def assign_priors(
    board: Board, moves: Int16s, priors: Float32s, weights: Weights, predictor: Predictor
) -> None:
    """Give each of the legal `moves` its probability."""
    look_at(predictor["reader"]["view"], board)
    total = 0.0
    for index in range(len(moves)):
        features, count, logit = predictor["features"][index], 0, PASS_LOGIT
        if moves[index] != PASS:
            count, logit = (
                list_features(board, moves[index], weights, predictor["reader"], features),
                0.0,
            )
        for feature in range(count):
            logit += weights["logits"][features[feature]]
        predictor["counts"][index] = count
        priors[index] = math.exp(logit)
        total += priors[index]
    for index in range(len(moves)):
        priors[index] /= total
