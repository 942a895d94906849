"""An event's folder: its settings, a line for each finished game, and the games' records.

A game counts once its line is whole, and its record is written first. So a kill at any moment
costs only the games in progress.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gopher.arena.event import FORMAT_VERSION
from gopher.files import naming, write_atomically


@dataclass(frozen=True)
class Result:
    game: int
    black: str
    white: str
    winner: str | None  # None for a draw
    result: str  # as in SGF
    reason: str
    stderr: list[str]  # the last lines of an engine that failed
    black_moves: int  # that it was asked for
    black_seconds: float  # real time, for all of them
    black_longest: float
    white_moves: int
    white_seconds: float
    white_longest: float
    sgf: str  # relative to the folder
    fingerprint: str
    opening: int  # how many of the moves were given
    moves: str
    dead: str

    @property
    def pair(self) -> int:
        return (self.game - 1) // 2

    @property
    def is_fault(self) -> bool:
        return self.result[-1] in "FT"

    def points(self, name: str) -> float:
        return 0.5 if self.winner is None else float(self.winner == name)


def _versioned(text: str | bytes) -> dict[str, Any]:
    record = json.loads(text)
    if not isinstance(record, dict) or record.pop("version", None) != FORMAT_VERSION:
        raise ValueError(f"not in version {FORMAT_VERSION} of gopher's format for results")
    return record


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._event, self._results = path / "event.json", path / "results.jsonl"

    def read_event(self) -> dict[str, Any] | None:
        if not self._event.exists():
            if self._results.exists() or any(self.path.glob("games/*")):
                raise ValueError(f"{self.path} holds games but no event.json; choose another --out")
            return None
        with naming(self._event):
            return _versioned(self._event.read_bytes())

    def write_event(self, event: dict[str, Any]) -> None:
        write_atomically(self._event, json.dumps({"version": FORMAT_VERSION} | event, indent=2))

    def read_results(self) -> list[Result]:
        """The finished games. A last line that was cut short is dropped from the file."""
        (self.path / "games").mkdir(exist_ok=True)
        with self._results.open("a+b") as file:
            file.seek(0)
            results, whole = {}, 0
            for number, line in enumerate(file, 1):
                try:
                    if line.strip():
                        result = Result(**_versioned(line))
                        results[result.game] = result
                except (ValueError, TypeError) as error:
                    if line.endswith(b"\n"):
                        raise ValueError(f"{self._results}: line {number}: {error}") from None
                    file.truncate(whole)
                    break
                whole += len(line)
                if not line.endswith(b"\n"):
                    file.write(b"\n")
                    break
        return list(results.values())

    def add(self, result: Result, sgf: str) -> None:
        write_atomically(self.path / result.sgf, sgf)
        line = json.dumps({"version": FORMAT_VERSION} | vars(result), ensure_ascii=False)
        with self._results.open("ab") as file:
            file.write(f"{line}\n".encode(errors="replace"))
