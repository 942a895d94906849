"""Replaying an SGF record as a `Game`."""

import contextlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from gopher.board.game import Game
from gopher.board.handicap import fixed_handicap, most_fixed_stones
from gopher.board.notation import BLACK, PASS, VERTICES, WHITE, Color, point_at
from gopher.board.rules import Rules, rules_named
from gopher.files import naming, read_limited
from gopher.records.sgf_text import Node, decode, main_line, parse_tree, split_games, text_of

MAX_MEGABYTES = 32
MAX_SET_UPS = 2000
SET_UP = frozenset(("AB", "AW", "AE"))

_KOMI = re.compile(
    r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(?:points?|pts?|目|집)?(半|반)?"
)


def read_records(path: str | Path) -> Iterator[list[Node]]:
    """The main line of each game of Go in a file."""
    found = False
    for text in split_games(decode(read_limited(path, MAX_MEGABYTES))):
        nodes = main_line(parse_tree(text))
        if text_of(nodes[0], "GM") in ("", "1"):
            found = True
            yield nodes
    if not found:
        raise ValueError("it holds no SGF record of a game of Go")


def load_game(
    path: str | Path,
    before_move: int | None = None,
    komi: float = 7.5,
    rules: str | Rules = "chinese",
) -> Game:
    """The first game of a file. `komi` and `rules` apply if the record does not give its own."""
    with naming(path):
        return replay(next(read_records(path)), before_move, komi, rules)


def replay(nodes: list[Node], before_move: int | None, komi: float, rules: str | Rules) -> Game:
    if before_move is not None and before_move < 1:
        raise ValueError("moves are numbered from 1")
    if sum(not SET_UP.isdisjoint(node) for node in nodes) > MAX_SET_UPS:
        raise ValueError(f"a record may set up stones at most {MAX_SET_UPS} times")
    header = header_of(nodes)
    stated_komi = komi_of(header)
    game = Game(board_size(header), komi if stated_komi is None else stated_komi, rules)
    with contextlib.suppress(ValueError):  # RU is free text
        game.rules = rules_named(text_of(header, "RU"))
    # The record's players were the referee: it may hold suicide whatever RU says.
    rules, game.rules = game.rules, replace(game.rules, suicide=True)
    number = 0
    for node in nodes:
        _set_up(game, node)
        for color, point in moves_of(node, game.size):
            number += 1
            if number == 1:
                _give_handicap(game, header, nodes[_first_move(nodes) :])
            if number == before_move:
                game.to_move, game.rules = color, rules
                return game
            try:
                game.play(color, VERTICES[point], superko=False)
            except ValueError as error:
                raise ValueError(f"move {number}: {error}") from None
    if number == 0:
        _give_handicap(game, header, [])
    game.rules = rules
    return game


def _first_move(nodes: list[Node]) -> int:
    return next((n for n, node in enumerate(nodes) if "B" in node or "W" in node), len(nodes))


def header_of(nodes: list[Node]) -> Node:
    """The game's properties, which some programs spread over the nodes up to the first move."""
    opening = nodes[: _first_move(nodes) + 1]
    return {name: values for node in opening[::-1] for name, values in node.items()}


def stated_handicap(header: Node) -> int:
    text = text_of(header, "HA")
    return int(text) if text.isdecimal() and len(text) < 4 else 0


def board_size(header: Node) -> int:
    text = text_of(header, "SZ") or "19"
    sides = {side.strip() for side in re.split("[:x]", text)}
    if not all(side.isdecimal() and len(side) < 9 for side in sides):
        raise ValueError(f"SZ[{text[:20]}] is not a board size")
    if len(sides) > 1:
        raise ValueError(f"the board is rectangular (SZ[{text[:20]}]), and gopher needs a square")
    return int(sides.pop())


def komi_of(header: Node) -> float | None:
    text = unicodedata.normalize("NFKC", text_of(header, "KM")).lower()
    if text in ("", "?", "none", "null", "unknown"):
        return None
    if len(text) > 40 or not (match := _KOMI.fullmatch(text)):
        raise ValueError(f"KM[{text[:20]}] is not a komi")
    komi = float(match[1].replace(",", ".")) + (0.5 if match[2] else 0)
    if text_of(header, "AP").startswith("gopher"):
        return komi
    # Fox writes hundredths, and Chinese records count in stones, which are two points each.
    by_fox = b"foxwq" in header.get("AP", [])
    if re.fullmatch("[2-7](25|50|75)", text) or (by_fox and abs(komi) >= 50):
        komi /= 100
    return 2 * komi if komi in (2.25, 2.75, 3.25, 3.75) else komi


def _coordinates(value: bytes, size: int) -> tuple[int, int]:
    letters = value.strip()
    if len(letters) != 2 or not all(0 <= letter - ord("a") < size for letter in letters):
        text = value[:20].decode(errors="replace")
        raise ValueError(f"[{text}] is not a point of the {size}x{size} board")
    return letters[0] - ord("a"), size - 1 - (letters[1] - ord("a"))


def moves_of(node: Node, size: int) -> Iterator[tuple[Color, int]]:
    for name, values in node.items():
        if name in ("B", "W"):
            for value in values:
                passes = value.strip().lower() in (b"", b"tt", b"pass")
                point = PASS if passes else point_at(*_coordinates(value, size))
                yield BLACK if name == "B" else WHITE, point


def _points(values: list[bytes], size: int) -> Iterator[str]:
    """A list of points, in which `aa:cc` is a rectangle."""
    for value in set(filter(bytes.strip, values)):
        columns, rows = zip(*(_coordinates(end, size) for end in value.split(b":")), strict=True)
        for column in range(min(columns), max(columns) + 1):
            yield from (VERTICES[point_at(column, r)] for r in range(min(rows), max(rows) + 1))


def _set_up(game: Game, node: Node) -> None:
    if not SET_UP.isdisjoint(node):
        black, white, empty = (_points(node.get(n, []), game.size) for n in ("AB", "AW", "AE"))
        game.setup(black, white, empty)
    if player := {"B": BLACK, "1": BLACK, "W": WHITE, "2": WHITE}.get(
        text_of(node, "PL")[:1].upper()
    ):
        game.to_move = player


def _give_handicap(game: Game, header: Node, played: list[Node]) -> None:
    """Where HA and the stones disagree, the stones are right."""
    stated = stated_handicap(header)
    if stated < 2:
        return
    black, white = (game.stones(color) for color in Color)
    run = sum("B" in node for node in takewhile(lambda node: "W" not in node, played))
    if black:
        game.handicap = min(stated, len(black)) if white else len(black)
        if not white and "PL" not in header:
            game.to_move = WHITE
    elif run:
        game.handicap = min(stated, run)
    elif not white and stated <= most_fixed_stones(game.size):
        game.set_handicap(fixed_handicap(game.size, stated))
