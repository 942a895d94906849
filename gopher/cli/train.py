"""`gopher train`."""

from pathlib import Path

import click


@click.group()
def train() -> None:
    """Remake the weights that gopher ships."""


@train.command()
@click.argument("records", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--games", type=click.IntRange(1), metavar="N", help="At most so many from each.")
def patterns(records: tuple[Path, ...], out: Path, games: int | None) -> None:
    """Learn the prior and rollouts from SGF files, folders or collections (.xz, .gz, .bz2)."""
    from gopher.cli.progress import Progress
    from gopher.files import check_writable
    from gopher.policy.weights import save_weights
    from gopher.train.patterns import train_patterns

    check_writable(out, records)
    with Progress() as progress:
        weights, accuracies = train_patterns(records, games, progress.follow, progress.warn)
    save_weights(weights, out)
    click.echo(f"{(weights['keys'] != 0).sum():,} patterns written to {out}")
    for size, moves, first_choice, likelihood in accuracies:
        click.echo(
            f"{size}x{size}, {moves:,} held-out moves: first choice {first_choice:.1%},"
            f" mean log-likelihood {likelihood:.3f}"
        )
