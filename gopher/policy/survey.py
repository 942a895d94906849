"""Many rollouts from one position, to see how its points end up."""

from typing import Annotated, Any

import numpy as np

from gopher.board.layout import BLACK, BOARD, POINTS, SIDES, WHITE, Board, points_end
from gopher.board.moves import give_turn
from gopher.jit.intrinsics import copy_record
from gopher.jit.kernel import entry
from gopher.policy.playout import tactical_playout
from gopher.policy.rollout import ROLLOUT

SURVEY = np.dtype(
    [
        ("board", BOARD),
        ("rollout", ROLLOUT),
        ("rollouts", "i8"),
        ("ownership", "i4", POINTS),  # the sum of each rollout's owners
        ("standoffs", "i4", POINTS),  # rollouts that left the chain here beside a neutral point
        ("marks", "i8", POINTS),  # by chain: the last such rollout
    ],
    align=True,
)
Survey = Annotated[Any, SURVEY]


@entry
def run_survey(start: Board, survey: Survey, rollouts: int) -> None:
    """Add rollouts to the survey, with each side moving first in half of them."""
    board, rollout = survey["board"], survey["rollout"]
    for _ in range(rollouts):
        survey["rollouts"] += 1
        number = survey["rollouts"]
        copy_record(board, start)
        give_turn(board, BLACK if number & 1 else WHITE)
        rollout["length"] = 0
        tactical_playout(board, rollout)
        # A point that neither side would fill, even at the very end, is the mark of a seki.
        for index in range(board["empty_count"]):
            point = board["empties"][index]
            if rollout["owners"][point] == 0:
                for step in SIDES:
                    survey["marks"][board["chain"][point + step]] = number
        for point in range(points_end(board)):
            survey["ownership"][point] += rollout["owners"][point]
            survey["standoffs"][point] += survey["marks"][board["chain"][point]] == number
