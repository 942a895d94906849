"""The grid world of Khandelwal and others: cross a slippery square without falling into a pit."""

from dataclasses import dataclass

import numpy as np

ACTIONS = 4
SLIP = 0.1  # the chance that an action is replaced by a random one
STEP_COST, GOAL_PAYS = 1, 100


@dataclass(frozen=True)
class World:
    """Cells are numbered row by row."""

    moves: np.ndarray  # by cell and direction, the cell reached
    rewards: np.ndarray  # for stepping onto each cell
    ends: np.ndarray  # by cell, whether it ends the episode
    start: int

    def outcomes(self, cell: int, action: int) -> list[tuple[float, int]]:
        """Each direction's probability, and the cell that it leads to."""
        return [
            (SLIP / ACTIONS + (1 - SLIP) * (direction == action), reached)
            for direction, reached in enumerate(self.moves[cell].tolist())
        ]


def new_world(side: int, terminals: int, rng: np.random.Generator) -> World:
    """From the middle of the first row to that of the last, with pits in the rows between."""
    rows, columns = np.divmod(np.arange(side * side), side)
    steps = ((1, 0), (0, 1), (0, -1), (-1, 0))
    moves = [
        (rows + y).clip(0, side - 1) * side + (columns + x).clip(0, side - 1) for y, x in steps
    ]
    goal = side * (side - 1) + side // 2
    rewards, ends = np.full(side * side, -float(STEP_COST)), np.zeros(side * side, np.bool_)
    rewards[goal] += GOAL_PAYS
    ends[[goal, *rng.choice(np.arange(side, side * (side - 1)), terminals, replace=False)]] = True
    return World(np.stack(moves, axis=1), rewards, ends, side // 2)
