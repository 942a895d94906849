"""`gopher lab`."""

import json
from importlib.util import find_spec
from pathlib import Path

import click

from gopher.cli.options import FILE
from gopher.engine.settings import Settings
from gopher.search import BACKUPS

_SEED = click.option("--seed", type=click.IntRange(0), default=0)


@click.group(context_settings={"show_default": True})
def lab() -> None:
    """Experiments with tree search, away from Go."""


@lab.command()
@click.option(
    "--backup", "backups", type=click.Choice(BACKUPS), multiple=True, default=["max-lambda"]
)
@click.option("--lambda", "lambdas", type=float, multiple=True, help="[default: 1, 0.8, ... 0]")
@click.option("--terminals", type=click.IntRange(0, 63), multiple=True, default=[0, 3, 6, 15])
@click.option("--selection", type=click.Choice(["uniform", "ucb1"]), default="uniform")
@click.option(
    "--simulations", type=click.IntRange(1, 100_000), default=10_000, help="For each step."
)
@click.option("--trials", type=click.IntRange(1, 100_000), default=100, help="For each cell.")
@_SEED
@click.option("--json", "as_json", is_flag=True, help="Print a list of cells.")
@click.option("--plot", type=FILE, help="Also draw this image.")
def gridworld(
    backups: tuple[str, ...],
    lambdas: tuple[float, ...],
    terminals: tuple[int, ...],
    selection: str,
    simulations: int,
    trials: int,
    seed: int,
    as_json: bool,
    plot: Path | None,
) -> None:
    """Reproduce the published table of backups. The first three options may be repeated."""
    from gopher.cli.progress import Progress
    from gopher.lab import grid_report
    from gopher.lab import gridworld as experiment

    for lambda_ in lambdas:
        Settings(lambda_=lambda_)
    if plot and not find_spec("matplotlib"):
        raise ValueError('--plot needs matplotlib: pip install "gopher-go[plots]"')
    cells = [
        experiment.Cell(backup, lambda_, count, selection, simulations)
        for backup in dict.fromkeys(backups)
        for lambda_ in (
            dict.fromkeys(lambdas or experiment.PUBLISHED) if "lambda" in backup else [None]
        )
        for count in dict.fromkeys(terminals)
    ]
    with Progress() as progress:
        running = experiment.run_trials(cells, trials, seed)
        rewards = list(progress.follow(running, "Trials", len(cells) * trials))
    results = experiment.summarise(cells, rewards)
    click.echo(
        json.dumps(results, indent=1) if as_json else "\n".join(grid_report.table(cells, results))
    )
    if plot:
        grid_report.plot(cells, results, plot)


@lab.command()
@click.option("--side", type=click.IntRange(3, 4), default=3)
@click.option("--terminals", type=click.IntRange(0, 3), default=1)
@click.option("--steps", type=click.IntRange(1, 6), default=4, help="How far ahead to plan.")
@click.option("--trials", type=click.IntRange(1, 100_000), default=20)
@_SEED
def planners(side: int, terminals: int, steps: int, trials: int, seed: int) -> None:
    """Compare the textbook planners with UCT on a small grid."""
    from gopher.lab.comparison import compare

    for line in compare(side, terminals, steps, trials, seed):
        click.echo(line)
