"""The games in some files and folders, and where each one's review goes."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, count, islice
from pathlib import Path

from gopher.files import naming, write_atomically
from gopher.records.reading import MAX_MEGABYTES
from gopher.records.sgf_text import each_game
from gopher.records.sources import files_in, read_sgf, unpacked_name
from gopher.review.annotation import annotated_sgf
from gopher.review.findings import Verdict
from gopher.review.page import review_page
from gopher.review.record import Record

SGF, PAGE = ".review.sgf", ".review.html"


class Batch:
    """A review replaces no input, no other game's review and nothing that a person wrote."""

    def __init__(self, paths: Sequence[Path], out: Path) -> None:
        self.folders: dict[Path, Path] = {}  # by file; a folder's subfolders are mirrored
        self.empty: list[Path] = []
        for path in paths:
            # Earlier reviews in a folder are not reviewed again.
            files = [file for file in files_in(path) if file == path or not file.name.endswith(SGF)]
            self.empty += [] if files else [path]
            for file in files:
                self.folders[file] = out if file == path else out / file.parent.relative_to(path)
        self._taken = set(map(_identity, self.folders))

    def claim(self, file: Path, number: int, record: Record) -> tuple[Path, Path]:
        """The SGF and the page for a game of the file."""
        folder, stem = self.folders[file], unpacked_name(file).stem + f"-{number}" * bool(number)
        names = chain([stem], (f"{stem} ({n})" for n in count(2)))
        pairs = ((folder / (name + SGF), folder / (name + PAGE)) for name in names)
        with naming(folder / (stem + SGF)):
            folder.mkdir(parents=True, exist_ok=True)
            free = next(pair for pair in pairs if self._is_free(*pair, record))
        self._taken.update(map(_identity, free))
        return free

    def _is_free(self, sgf: Path, page: Path, record: Record) -> bool:
        if not self._taken.isdisjoint(map(_identity, (sgf, page))):
            return False
        if sgf.is_file() and page.is_file():
            return _seal(record, sgf.read_bytes()).encode() in page.read_bytes()
        return not (sgf.exists() or page.exists())


def _seal(record: Record, annotated: bytes) -> str:
    """Kept in the page, to show later that the SGF is unedited and of this game."""
    moves = " ".join(turn.move.vertex for turn in record.turns)
    return hashlib.sha256(moves.encode() + annotated).hexdigest()


def _identity(path: Path) -> str:
    return os.path.realpath(path).casefold()  # some file systems ignore case


def records_in(file: Path, rules: str) -> Iterator[tuple[int, Record | ValueError]]:
    """Numbered from 1, or 0 if the file has no second. An error names the file and the game."""
    try:
        with naming(file):
            games = each_game(read_sgf(file, MAX_MEGABYTES), partial(Record.parse, rules=rules))
    except ValueError as error:
        yield 0, error
        return
    first = list(islice(games, 2))
    for number, game in enumerate(chain(first, games), len(first) - 1):
        where = f"{file}, game {number}" if number else file
        yield number, ValueError(f"{where}: {game}") if isinstance(game, ValueError) else game


def write_review(record: Record, verdicts: list[Verdict], sgf: Path, page: Path) -> None:
    annotated = annotated_sgf(record, verdicts)
    write_atomically(page, review_page(record, verdicts, _seal(record, annotated)))
    write_atomically(sgf, annotated)
