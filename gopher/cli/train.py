"""`gopher train`."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from gopher.cli.options import FILE, SIZE


@click.group()
def train() -> None:
    """Train a network or patterns, such as those that gopher ships."""


@train.command()
@click.argument("records", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, type=FILE)
@click.option("--games", type=click.IntRange(1), metavar="N", help="At most so many from each.")
def patterns(records: tuple[Path, ...], out: Path, games: int | None) -> None:
    """Learn the prior and rollouts from SGF files, folders or collections (.xz, .gz, .bz2)."""
    from gopher.cli.progress import Progress
    from gopher.files import check_writable
    from gopher.policy.weights import save_weights
    from gopher.records.sources import all_files_in
    from gopher.train.patterns import train_patterns

    check_writable(out, all_files_in(records))
    with Progress() as progress:
        weights, accuracies = train_patterns(records, games, progress.follow, progress.warn)
    save_weights(weights, out)
    click.echo(f"{(weights['keys'] != 0).sum():,} patterns written to {out}")
    for size, moves, first_choice, likelihood in accuracies:
        click.echo(
            f"{size}x{size}, {moves:,} held-out moves: first choice {first_choice:.1%},"
            f" mean log-likelihood {likelihood:.3f}"
        )


@train.command(context_settings={"show_default": True})
@click.argument("teacher", type=FILE)
@click.argument("records", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, type=FILE, help="The network to write, such as net.bin.gz.")
@click.option(
    "--work",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for labels and checkpoints; run again to resume.",
)
@click.option("--positions", type=click.IntRange(1, 10**9), default=2_000_000, help="To label.")
@click.option("--steps", type=click.IntRange(0, 10**9), default=60_000, help="0 only labels.")
@click.option(
    "--batch",
    type=click.IntRange(1, 10**7),
    default=33_600,
    help="Board points in a step. A GPU has room for some 800,000.",
)
@click.option("--blocks", type=click.IntRange(1, 20), help="[default: 10]")
@click.option("--width", type=click.IntRange(32, 192), help="Best a multiple of 16.  [default: 64]")
@click.option("--rate", type=click.FloatRange(0, 1), default=0.004, help="The peak learning rate.")
@click.option("--from", "start", type=FILE, help="Go on from this network; --blocks may add some.")
@click.option(
    "--size",
    "sizes",
    type=SIZE,
    multiple=True,
    help="May be repeated.  [default: mostly 9, 13 and 19]",
)
def network(
    teacher: Path,
    records: tuple[Path, ...],
    out: Path,
    work: Path,
    positions: int,
    sizes: tuple[int, ...],
    **options: Any,
) -> None:
    """Distil a small network from TEACHER, on its own games and on those in RECORDS."""
    if not find_spec("torch"):
        raise ValueError('training needs PyTorch: pip install "gopher-go[train]"')
    from gopher.cli.progress import Progress
    from gopher.engine.settings import Settings
    from gopher.files import check_writable, claiming
    from gopher.net.writing import write_model
    from gopher.records.sources import all_files_in
    from gopher.train.labelling import label
    from gopher.train.labels import SHARES, plan_shards
    from gopher.train.network import Course, first_model, fit, write_plan

    course = Course(**options)
    Settings(network=str(teacher)).check_network()
    check_writable(out, [teacher, *all_files_in(records), *filter(None, [course.start])])
    model, shards = first_model(course), plan_shards(positions, dict.fromkeys(sizes, 1) or SHARES)
    with claiming(work), Progress() as progress:
        label(shards, teacher, records, work, progress.follow, progress.warn)
        if course.steps:
            write_model(fit(model, course, shards, work, progress.follow, _report), out)
            click.echo(f"written to {out}; calibrating it for int8")
            click.echo(write_plan(out, [shard.size for shard in shards if shard.held_out]))


def _report(step: int, losses: Mapping[int, Mapping[str, float]]) -> None:
    for size, by_name in losses.items():
        figures = ", ".join(f"{name.replace('_', ' ')} {x:.4f}" for name, x in by_name.items())
        print(f"step {step:,}, held-out {size}x{size}: {figures}", flush=True)
