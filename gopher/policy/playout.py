"""Playing a position out with a rollout policy."""

from gopher.board.layout import Board, points_end
from gopher.board.moves import play
from gopher.board.scoring import final_owner
from gopher.jit.intrinsics import copy_record
from gopher.jit.kernel import Float32s, entry, inline, kernel
from gopher.policy.handwritten import random_move, tactical_move
from gopher.policy.learned import learned_move
from gopher.policy.rollout import LEARNED, LIGHT, MOVES_PER_POINT, Rollout


@inline
def begin_playout(board: Board, rollout: Rollout) -> None:
    board["passes"] = 0
    rollout["limit"] = rollout["length"] + MOVES_PER_POINT * board["size"] * board["size"]


@inline
def goes_on(board: Board, rollout: Rollout, move: int) -> bool:
    """Play and note a move, and say whether another follows."""
    play(board, move)
    rollout["moves"][rollout["length"]] = move
    rollout["length"] += 1
    return board["passes"] < 2 and rollout["length"] < rollout["limit"]


@kernel
def count_playout(board: Board, rollout: Rollout) -> int:
    """Fill in the rollout's `owners`, and return Black's lead in area before komi."""
    lead = 0
    for point in range(points_end(board)):
        rollout["owners"][point] = final_owner(board, point)
        lead += int(rollout["owners"][point])
    return lead


@kernel
def tactical_playout(board: Board, rollout: Rollout) -> int:
    begin_playout(board, rollout)
    while goes_on(board, rollout, tactical_move(board, rollout)):
        pass
    return count_playout(board, rollout)


@kernel
def playout(board: Board, rollout: Rollout, gammas: Float32s) -> int:
    """Play by the rollout's policy until both sides pass. The moves are appended to its own."""
    begin_playout(board, rollout)
    if rollout["policy"] == LEARNED:
        while goes_on(board, rollout, learned_move(board, rollout, gammas)):
            pass
    elif rollout["policy"] == LIGHT:
        while goes_on(board, rollout, random_move(board, rollout, False)):
            pass
    else:
        return tactical_playout(board, rollout)
    return count_playout(board, rollout)


@entry
def repeat_playouts(
    start: Board, board: Board, rollout: Rollout, gammas: Float32s, count: int
) -> None:
    """Play `start` out so many times on `board`, for benchmarks and tests."""
    for _ in range(count):
        copy_record(board, start)
        rollout["length"] = 0
        playout(board, rollout, gammas)
