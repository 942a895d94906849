"""The grid world's results beside the published ones, as a table and as a plot."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gopher.files import naming
from gopher.lab.gridworld import PUBLISHED_ERROR, Cell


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
        where = f"Only with {', '.join(worse)} terminals" if worse else "In no case"
        yield f"\n{where} is max-gamma worse than mean by over 3 standard errors."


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
