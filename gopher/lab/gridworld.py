"""The experiment of Khandelwal and others: each backup's mean reward, by the number of pits."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from gopher.lab.grid_search import new_planner, new_tree, run_episode
from gopher.lab.world import new_world
from gopher.parallel import in_parallel

SIDE, HORIZON = 9, 100
TERMINALS = (0, 3, 6, 15)
# MaxMCTS(lambda) with uniform selection and 10,000 simulations, by lambda and then TERMINALS.
PUBLISHED = {
    1.0: (90.4, 11.3, 0.9, -2.2),
    0.8: (90.2, 28.0, 10.7, -1.4),
    0.6: (89.5, 62.8, 45.3, 8.5),
    0.4: (88.7, 85.1, 77.6, 24.1),
    0.2: (87.7, 82.6, 78.1, 28.4),
    0.0: (84.5, 79.8, 74.1, 31.8),
}
PUBLISHED_SIMULATIONS, PUBLISHED_ERROR = 10_000, 1.5

_threads = threading.local()


class Cell(NamedTuple):
    backup: str
    lambda_: float | None  # None where the backup has none
    terminals: int
    selection: str
    simulations: int

    @property
    def label(self) -> str:
        return self.backup if self.lambda_ is None else f"{self.backup} {self.lambda_:g}"

    @property
    def published(self) -> float | None:
        lambda_ = {"mean": 1, "max-lambda": self.lambda_}.get(self.backup)
        usual = (self.selection, self.simulations) == ("uniform", PUBLISHED_SIMULATIONS)
        if usual and lambda_ in PUBLISHED and self.terminals in TERMINALS:
            return PUBLISHED[lambda_][TERMINALS.index(self.terminals)]
        return None


def trial(cell: Cell, number: int, seed: int) -> float:
    """One episode. Trials with the same number and terminals have the same pits."""
    if getattr(_threads, "simulations", None) != cell.simulations:
        _threads.simulations, _threads.tree = cell.simulations, new_tree(cell.simulations, HORIZON)
    rng = np.random.default_rng([seed, cell.terminals, number])
    world = new_world(SIDE, cell.terminals, rng)
    planner = new_planner(world, cell.backup, cell.lambda_ or 0, cell.selection == "ucb1", rng)
    return run_episode(_threads.tree, planner, world.start, cell.simulations, HORIZON, HORIZON)[0]


def run_trials(cells: Sequence[Cell], trials: int, seed: int) -> Iterator[float]:
    """Every cell's first trial, then every cell's second, and so on."""
    jobs = [(cell, number) for number in range(trials) for cell in cells]
    return in_parallel(lambda job: trial(job[0], job[1], seed), jobs)


def summarise(cells: Sequence[Cell], rewards: Sequence[float]) -> list[dict[str, Any]]:
    columns = np.reshape(rewards, (-1, len(cells))).T
    return [
        {
            **{name.rstrip("_"): value for name, value in cell._asdict().items()},
            "trials": len(column),
            "mean": column.mean(),
            "stderr": column.std(ddof=1) / len(column) ** 0.5 if len(column) > 1 else None,
            "published": cell.published,
        }
        for cell, column in zip(cells, columns, strict=True)
    ]
