"""`gopher review`."""

import logging
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Any, cast

import click

from gopher.cli.options import engine_options, settings_from

_OUT = click.Option(
    ["--out"],
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    default=".",
    help="The folder for NAME.review.sgf and NAME.review.html.  [default: this one]",
)
_SETTINGS = engine_options(
    without=("level", "book", "book_file", "ponder", "resign", "lag", "verbose"),
    playouts="Simulations for the first look at a position. By default, about 0.035 s of them.",
    move_time="At most S seconds for that look.",
    seed="Without --move-time, give the same review every time.",
    rules="For a record that names none.",
)


@click.command(params=[_OUT, *_SETTINGS])
@click.argument("records", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@click.pass_context
def review(context: click.Context, /, records: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Find the mistakes in games: SGF, GIB or NGF files, collections or folders.

    Every position gets a first look, and moves that look like mistakes get a longer one.
    """
    from gopher.board.notation import Color
    from gopher.cli.progress import Progress
    from gopher.review.batch import Batch, records_in, write_review
    from gopher.review.findings import performance_of
    from gopher.review.reviewer import Reviewer

    settings, batch = settings_from(context), Batch(records, out)
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="replace")  # names of files may be anything
    with Progress(counting=False) as progress:
        # Compiling and converting say why the first game is slow.
        logging.basicConfig(format="gopher: %(message)s")
        logging.getLogger("gopher").setLevel(logging.INFO)
        reviewer, failed = Reviewer(settings), bool(batch.empty)
        for folder in batch.empty:
            progress.warn(f"{folder}: it holds no SGF, GIB or NGF file")
        for place, file in enumerate(batch.folders, 1):
            for number, record in records_in(file, settings.rules):
                try:
                    if isinstance(record, ValueError):
                        raise record
                    sgf, page = batch.claim(file, number, record)
                    with progress.bar(f"{place}/{len(batch.folders)} {sgf.name}") as advance:
                        verdicts = reviewer.review(record, advance)
                    write_review(record, verdicts, sgf, page)
                except ValueError as error:
                    progress.warn(str(error))
                    failed = True
                else:
                    players = (f"{color}: {performance_of(color, verdicts)}" for color in Color)
                    print(page, *players, sep="\n  ", flush=True)
    if failed:
        sys.exit(2)
