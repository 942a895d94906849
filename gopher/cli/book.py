"""`gopher book`."""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gopher.cli.options import FILE, SIZE

if TYPE_CHECKING:
    from gopher.book.book import Book
    from gopher.cli.progress import Progress

DEPTH = 30


@click.group(context_settings={"show_default": True})
def book() -> None:
    """Build and show opening books."""


@book.command()
@click.argument("records", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, type=FILE, help="The book to write.")
@click.option("--from", "start", type=FILE, help="Start from this book, in place of RECORDS.")
@click.option("--size", type=SIZE, help="Read and search only this board size.")
@click.option("--depth", type=click.IntRange(1, 100), help=f"Moves a game.  [default: {DEPTH}]")
@click.option(
    "--min-games",
    type=click.IntRange(1),
    help="Leave out rarer moves.  [default: 1, and 1 more for each 2,500 games]",
)
@click.option(
    "--search",
    type=click.IntRange(0, 10**6),
    default=0,
    metavar="N",
    help="Check and extend N more positions of each size by search.",
)
@click.option("--playouts", type=click.IntRange(1, 10**9), default=5000, help="For each.")
def build(
    records: tuple[Path, ...],
    out: Path,
    start: Path | None,
    size: int | None,
    depth: int | None,
    min_games: int | None,
    search: int,
    playouts: int,
) -> None:
    """Make a book from SGF files, folders or collections (.xz, .gz, .bz2), and by search."""
    from gopher.book.book import Book
    from gopher.book.building import count_openings
    from gopher.book.storage import write_entries
    from gopher.cli.progress import Progress
    from gopher.files import check_writable
    from gopher.records.collection import read_collection
    from gopher.records.sources import all_files_in

    if bool(records) == bool(start) and (records or not (size and search)):
        raise click.UsageError("give either RECORDS, or --from, or --size with --search")
    if (depth or min_games) and not records:
        raise click.UsageError("--depth and --min-games apply only to RECORDS")
    check_writable(out, all_files_in(records))
    with Progress() as progress:
        games = (game for path in records for game in read_collection(path, progress.warn))
        wanted = progress.follow((g for g in games if size in (None, g.size)), "Reading", None)
        made = Book.load(start) if start else count_openings(wanted, depth or DEPTH, min_games)
        sizes = [size] if size else sorted(set(made.entries["size"].tolist()))
        if not len(made.entries) and not (sizes and search):
            raise ValueError("the book would be empty: no even game gave a move often enough")
        if search:
            _search(made, out, sizes, search, playouts, progress)
    write_entries(made.entries, out)
    positions = len(set(made.entries["key"].tolist()))
    click.echo(f"{len(made.entries):,} moves in {positions:,} positions written to {out}")


def _search(
    made: Book, out: Path, sizes: list[int], count: int, playouts: int, progress: Progress
) -> None:
    from gopher.book.storage import write_entries
    from gopher.engine.engine import Engine
    from gopher.train.book import extend_book

    engine = Engine()
    for size in sizes:
        searched = islice(extend_book(made, engine, size, playouts), count)
        for _ in progress.follow(searched, f"Searching {size}x{size}", count):
            write_entries(made.entries, out)  # so that --from can resume


@book.command()
@click.argument("moves", nargs=-1)
@click.option("--size", type=SIZE, help="[default: 19, or the record's]")
@click.option("--sgf", type=FILE, help="Start from the end of this record.")
@click.option("--book-file", type=FILE, help="[default: gopher's own]")
def show(
    moves: tuple[str, ...], size: int | None, sgf: Path | None, book_file: Path | None
) -> None:
    """Draw the book's moves in the position after MOVES, such as: --size 9 E5 C4"""
    from gopher.board.game import Game
    from gopher.book.book import Book
    from gopher.book.drawing import draw
    from gopher.records.reading import load_game

    game = load_game(sgf) if sgf else Game(size or 19)
    if size not in (None, game.size):
        raise ValueError(f"{sgf} is on a {game.size}x{game.size} board")
    for vertex in " ".join(moves).split():
        game.play(game.to_move, vertex)
    click.echo("\n".join(draw(game, Book.load(book_file).moves(game, game.to_move))))
