"""Many games at once, from files, folders and compressed collections."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gopher.board.notation import BLACK, MAX_SIZE, MIN_SIZE, WHITE
from gopher.files import OPENERS, naming, read_limited
from gopher.records.reading import SET_UP, board_size, moves_of
from gopher.records.sgf_text import Node, decode, main_line, parse_tree, split_games, text_of

MAX_MEGABYTES = 1024  # of one file, unpacked


class PlainGame(NamedTuple):
    """Moves by alternate colours from the empty board, not checked for legality."""

    size: int
    points: np.ndarray


def read_collection(path: Path, warn: Callable[[str], None]) -> Iterator[PlainGame]:
    """The games that start from the empty board. A broken one is skipped, with a warning."""
    names = tuple(f".sgf{packing}" for packing in ("", *OPENERS))
    inside = sorted(file for file in path.rglob("*") if file.name.lower().endswith(names))
    for file in inside if path.is_dir() else [path]:
        with naming(file):
            text = decode(read_limited(file, MAX_MEGABYTES))
        for number, record in enumerate(split_games(text), 1):
            try:
                if game := _plain_game(main_line(parse_tree(record))):
                    yield game
            except ValueError as error:
                warn(f"{file}: game {number} is skipped: {error}")


def _plain_game(nodes: list[Node]) -> PlainGame | None:
    """The game up to its first set-up stone or move out of turn; None if no move comes before."""
    size, points = board_size(nodes[0]), list[int]()
    if text_of(nodes[0], "GM") not in ("", "1") or not MIN_SIZE <= size <= MAX_SIZE:
        return None
    for node in nodes:
        moves = list(moves_of(node, size))
        turn = WHITE if len(points) & 1 else BLACK
        if not SET_UP.isdisjoint(node) or any(c is not turn for c, _ in moves):
            break
        points += [point for _, point in moves[:1]]
    return PlainGame(size, np.array(points, np.int16)) if points else None
