"""The recorded games that training starts from."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from gopher.records.collection import PlainGame, read_collection

HELD_OUT = 50  # one game in so many

type Track = Callable[[Iterable[Any], str, int | None], Iterable[Any]]  # items, purpose, count


def read_games(
    paths: Sequence[Path], most: int | None, track: Track, warn: Callable[[str], None]
) -> tuple[list[PlainGame], list[PlainGame]]:
    """Those to learn from, and those held out by a hash of their moves."""
    kept: tuple[list[PlainGame], list[PlainGame]] = [], []
    for path in paths:
        for game in track(islice(read_collection(path, warn), most), f"Reading {path.name}", None):
            kept[zlib.crc32(game.points.data) % HELD_OUT == 0].append(game)
    return kept
