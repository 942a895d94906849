"""What a network says of a position, for the side to move."""

import math
from typing import Annotated, Any

import numpy as np

from gopher.board.layout import POINTS
from gopher.board.notation import PASS
from gopher.board.rules import SIMPLE_KO
from gopher.jit.kernel import Float32s, Int16s, kernel
from gopher.net import LEAD, LOSS, NO_RESULT, PASS_LOGIT, SCORE, SPREAD, WIN
from gopher.net.past import Past

EVALUATION = np.dtype(
    [
        ("key", "i8"),  # the position's, in a cache
        ("winrate", "f8"),  # a draw, or no result, counts a half
        ("lead", "f8"),  # by how much komi would have to change to make the game even
        ("score", "f8"),  # the final score's mean
        ("spread", "f8"),  # and its standard deviation
        ("logits", "f4", POINTS),  # the policy by point, illegal moves included
        ("ownership", "f4", POINTS),  # from -1 to 1
    ],
    align=True,
)
Evaluation = Annotated[Any, EVALUATION]


@kernel
def read_outputs(row: Float32s, cells: Int16s, past: Past, evaluation: Evaluation) -> None:
    area = len(cells)
    for cell in range(area):
        evaluation["logits"][cells[cell]] = row[cell]
        evaluation["ownership"][cells[cell]] = row[area + cell]
    figures = row[2 * area :]
    evaluation["logits"][PASS] = figures[PASS_LOGIT]
    top = max(figures[WIN], figures[LOSS])
    win, loss = math.exp(figures[WIN] - top), math.exp(figures[LOSS] - top)
    may_repeat = past["territory"] or past["ko_rule"] == SIMPLE_KO
    void = math.exp(min(figures[NO_RESULT] - top, 50.0)) if may_repeat else 0.0
    finished = (win + loss) / (win + loss + void)
    evaluation["winrate"] = (win + 0.5 * void) / (win + loss + void)
    evaluation["lead"], evaluation["score"] = figures[LEAD] * finished, figures[SCORE] * finished
    evaluation["spread"] = figures[SPREAD]
