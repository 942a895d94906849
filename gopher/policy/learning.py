"""The kernels that learn the prior's weights from games."""

import math
from typing import Annotated, Any

import numpy as np

from gopher.board.layout import BOARD, MAX_AREA, Board
from gopher.board.moves import is_legal, play
from gopher.board.notation import PASS
from gopher.jit.intrinsics import copy_record
from gopher.jit.kernel import Float32s, Int16s, Int64s, entry, kernel
from gopher.policy.patterns import RINGS, add_ring, begin_pattern, look_at
from gopher.policy.priors import PREDICTOR, assign_priors
from gopher.policy.weights import Weights, find_slot

KEYS_PER_MOVE = 2 * RINGS
NEGLIGIBLE = 1e-4  # a smaller gradient is not worth its writes

STUDENT = np.dtype(
    [
        ("board", BOARD),
        ("predictor", PREDICTOR),
        ("legal", "i2", MAX_AREA),
        ("priors", "f4", MAX_AREA),
    ],
    align=True,
)
Student = Annotated[Any, STUDENT]


@entry
def collect_keys(start: Board, moves: Int16s, student: Student, keys: Int64s) -> int:
    """List the keys of the patterns around a game's moves."""
    board, view, count = student["board"], student["predictor"]["reader"]["view"], 0
    copy_record(board, start)
    for move in moves:
        if move != PASS:
            look_at(view, board)
            begin_pattern(view, board, move)
            for ring in range(RINGS):
                keys[count], keys[count + 1] = add_ring(view, move, ring)
                count += 1 + (keys[count + 1] != 0)
        play(board, move)
    return count


@entry
def enter_keys(weights: Weights, keys: Int64s) -> None:
    for key in keys:
        weights["keys"][find_slot(weights, key)] = key


@kernel
def descend_gradient(
    student: Student, count: int, played: int, weights: Weights, squares: Float32s, rate: float
) -> None:
    """One step of AdaGrad on the log-likelihood of the move played."""
    predictor = student["predictor"]
    for index in range(count):
        gradient = int(index == played) - student["priors"][index]
        if abs(gradient) > NEGLIGIBLE:
            for feature in predictor["features"][index][: predictor["counts"][index]]:
                squares[feature] += gradient * gradient
                weights["logits"][feature] += rate * gradient / math.sqrt(squares[feature])


@entry
def study_game(
    start: Board, moves: Int16s, student: Student, weights: Weights, squares: Float32s, rate: float
) -> tuple[int, int, float]:
    """Predict each move and, at a `rate` above 0, learn from it.

    Returns the moves predicted, how many were the first choice, and their log-likelihood.
    """
    board, legal, priors = student["board"], student["legal"], student["priors"]
    copy_record(board, start)
    predicted, hits, likelihood = 0, 0, 0.0
    for move in moves:
        if move != PASS:
            count, played = 0, 0
            for point in board["empties"][: board["empty_count"]]:
                played = count if point == move else played
                legal[count] = point
                count += is_legal(board, point)
            assign_priors(board, legal[:count], priors[:count], weights, student["predictor"])
            rivals = 0
            for index in range(count):
                rivals += priors[index] >= priors[played]
            predicted, hits = predicted + 1, hits + (rivals == 1)
            likelihood += math.log(priors[played])
            if rate > 0:
                descend_gradient(student, count, played, weights, squares, rate)
        play(board, move)
    return predicted, hits, likelihood
