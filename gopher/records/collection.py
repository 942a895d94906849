"""Many games at once, from files, folders and compressed collections."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gopher.board.layout import new_board
from gopher.board.notation import BLACK, MAX_SIZE, MIN_SIZE, PASS, WHITE, point_at
from gopher.board.referee import play_while_legal
from gopher.files import naming
from gopher.records.properties import (
    SET_UP,
    board_size,
    header_of,
    komi_of,
    moves_of,
    stated_handicap,
)
from gopher.records.sgf_text import Node, each_game, is_go, main_line, parse_tree, text_of
from gopher.records.sources import files_in, read_sgf

MAX_MEGABYTES = 1024  # of one file, unpacked

_ROOT = re.compile(r"\(;(?:[^;()\[]++|\[(?:[^\\\]]++|\\.)*+\])*+", re.DOTALL)
_BARE_MOVES = re.compile(r"(?:;B\[[a-t]{2}\];W\[[a-t]{2}\])*+(?:;B\[[a-t]{2}\])?\)")
_BLACK_WINS = {"b+": 1.0, "w+": 0.0, "0": 0.5, "dr": 0.5, "ji": 0.5}  # "Draw", "Jigo"


class PlainGame(NamedTuple):
    """Legal moves by alternate colours from the empty board."""

    size: int
    points: np.ndarray
    komi: float | None
    black_wins: float | None  # 1, 0, or a half for a draw


def read_collection(path: Path, warn: Callable[[str], None]) -> Iterator[PlainGame]:
    """The games that start from the empty board. What is broken is skipped, with a warning."""
    for file in files_in(path):
        try:
            with naming(file):
                text = read_sgf(file, MAX_MEGABYTES)
        except ValueError as error:
            warn(f"{error}; it is skipped")
            continue
        for number, game in enumerate(each_game(text, _plain_game), 1):
            if isinstance(game, ValueError):
                warn(f"{file}: game {number} is skipped: {game}")
            elif game:
                yield game


def _plain_game(record: str) -> PlainGame | None:
    """The game up to its first set-up stone or move out of turn; None if no move comes before."""
    # Most of a large collection is bare moves, which need no parser.
    root = _ROOT.match(record)
    assert root
    rest = "".join(record[root.end() :].split()).replace("[]", "[tt]")
    bare = bool(_BARE_MOVES.fullmatch(rest))
    nodes = main_line(parse_tree(root[0] + ")" if bare else record))
    if bare and not {"B", "W", *SET_UP}.isdisjoint(nodes[0]):
        bare, nodes = False, main_line(parse_tree(record))
    header = header_of(nodes)
    size = board_size(header)
    if not (is_go(header) and MIN_SIZE <= size <= MAX_SIZE) or stated_handicap(header) >= 2:
        return None
    points = _bare_points(rest, size) if bare else _parsed_points(nodes, size)
    legal = play_while_legal(new_board(size), points)
    if legal < len(points):
        raise ValueError(f"move {legal + 1} is illegal")
    result = _BLACK_WINS.get(text_of(header, "RE")[:2].lower())
    return PlainGame(size, points, komi_of(header), result) if len(points) else None


def _bare_points(moves: str, size: int) -> np.ndarray:
    letters = np.frombuffer(moves.encode(), np.uint8).astype(np.int16) - ord("a")
    columns, rows = letters[3::6], letters[4::6]
    passes = np.minimum(columns, rows) == ord("t") - ord("a")
    if (outside := (np.maximum(columns, rows) >= size) & ~passes).any():
        raise ValueError(f"move {outside.argmax() + 1} is off the {size}x{size} board")
    return np.where(passes, PASS, point_at(columns, size - 1 - rows))


def _parsed_points(nodes: list[Node], size: int) -> np.ndarray:
    points: list[int] = []
    for node in nodes:
        moves = list(moves_of(node, size))
        turn = WHITE if len(points) & 1 else BLACK
        if not SET_UP.isdisjoint(node) or any(c is not turn for c, _ in moves):
            break
        points += [point for _, point in moves[:1]]
    return np.array(points, np.int16)
