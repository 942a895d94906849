"""The experiment of Khandelwal and others: each backup's mean reward, by the number of pits."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gopher.files import naming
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


def _rows(cells: Sequence[Cell], results: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    rows: dict[str, list[dict[str, Any]]] = {}
    for cell, result in zip(cells, results, strict=True):
        rows.setdefault(cell.label, []).append(result)
    return rows


def table(cells: Sequence[Cell], results: list[dict[str, Any]]) -> Iterator[str]:
    """Markdown, with the published figures in brackets and a star on each miss."""

    def agrees(result: dict[str, Any]) -> bool:
        error = np.hypot(result["stderr"] or 0, PUBLISHED_ERROR)
        return bool(abs(result["mean"] - result["published"]) <= 3 * error)

    def text(result: dict[str, Any]) -> str:
        ours = f"{result['mean']:.1f}" + (
            f" +/- {result['stderr']:.1f}" if result["trials"] > 1 else ""
        )
        if result["published"] is None:
            return ours
        return f"{ours} [{result['published']}]{'' if agrees(result) else ' *'}"

    rows = _rows(cells, results)
    headings = [f"{result['terminals']} terminals" for result in rows[cells[0].label]]
    yield f"| {'backup':14} |" + "".join(f" {heading:>22} |" for heading in headings)
    yield f"|{'-' * 16}|" + f"{'-' * 23}:|" * len(headings)
    for label, row in rows.items():
        yield f"| {label:14} |" + "".join(f" {text(result):>22} |" for result in row)
    if compared := [agrees(result) for result in results if result["published"] is not None]:
        yield f"\n{sum(compared)} of {len(compared)} are within 3 standard errors of [published]."
    if "max-gamma" in rows and "mean" in rows:
        worse = [
            str(ours["terminals"])
            for ours, plain in zip(rows["max-gamma"], rows["mean"], strict=True)
            if plain["mean"] - ours["mean"]
            > 3 * np.hypot(ours["stderr"] or 0, plain["stderr"] or 0)
        ]
        where = f"with {', '.join(worse)} terminals" if worse else "nowhere"
        yield f"\nmax-gamma is worse than mean, by over 3 standard errors, {where}."


def plot(cells: Sequence[Cell], results: list[dict[str, Any]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.subplots()
    for label, row in _rows(cells, results).items():
        x, y, errors, theirs = (
            np.array([result[key] for result in row], float)
            for key in ("terminals", "mean", "stderr", "published")
        )
        line = axes.errorbar(x, y, errors, label=label, capsize=3)[0]
        axes.plot(x, theirs, "x", color=line.get_color())
    axes.set(
        xlabel="terminals", ylabel="mean reward", title="Lines are measured; crosses published"
    )
    axes.legend()
    with naming(path):
        figure.savefig(path)
