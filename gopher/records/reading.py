"""Replaying an SGF record as a `Game`."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from gopher.board.game import Game
from gopher.board.handicap import fixed_handicap, most_fixed_stones
from gopher.board.notation import BLACK, PASS, VERTICES, WHITE, Color, Move
from gopher.board.rules import KOMI, Rules, rules_named
from gopher.files import naming
from gopher.records.properties import (
    SET_UP,
    board_size,
    first_move,
    header_of,
    komi_of,
    moves_of,
    stated_handicap,
    vertices_of,
)
from gopher.records.sgf_text import Node, each_game, is_go, main_line, parse_tree, text_of
from gopher.records.sources import read_sgf

MAX_MEGABYTES = 32
MAX_SET_UPS = 2000


class Pause(NamedTuple):
    game: Game
    node: int  # the index of the next move's
    move: Move | None


def read_records(path: str | Path) -> Iterator[list[Node]]:
    """The main line of each game of Go in a file."""
    found = False
    for nodes in each_game(read_sgf(path, MAX_MEGABYTES), lambda text: main_line(parse_tree(text))):
        if isinstance(nodes, ValueError):
            raise nodes
        if is_go(nodes[0]):
            found = True
            yield nodes
    if not found:
        raise ValueError("it holds no SGF record of a game of Go")


def load_game(
    path: str | Path,
    before_move: int | None = None,
    komi: float = KOMI,
    rules: str | Rules = "chinese",
) -> Game:
    """The first game of a file. `komi` and `rules` apply if the record does not give its own."""
    with naming(path):
        return replay(next(read_records(path)), before_move, komi, rules)


def replay(nodes: list[Node], before_move: int | None, komi: float, rules: str | Rules) -> Game:
    if before_move is not None and before_move < 1:
        raise ValueError("moves are numbered from 1")
    for number, (game, _, move) in enumerate(pauses(nodes, komi, rules), 1):
        if move and number == before_move:
            game.to_move = move.color
            break
    return game


def pauses(nodes: list[Node], komi: float, rules: str | Rules) -> Iterator[Pause]:
    """Play a record through, pausing before each move and at the end.

    Set-up stones in mid-game begin another `Game`, and leave the last one as it stood.
    """
    if sum(not SET_UP.isdisjoint(node) for node in nodes) > MAX_SET_UPS:
        raise ValueError(f"a record may set up stones at most {MAX_SET_UPS} times")
    header = header_of(nodes)
    stated_komi = komi_of(header)
    game = Game(board_size(header), komi if stated_komi is None else stated_komi, rules)
    with contextlib.suppress(ValueError):  # RU is free text
        game.rules = rules_named(text_of(header, "RU"))
    # The record's players were the referee: it may hold suicide whatever RU says.
    rules, lenient = game.rules, replace(game.rules, suicide=True)
    number = 0
    for index, node in enumerate(nodes):
        game = _set_up(game, node)
        for color, point in moves_of(node, game.size):
            number += 1
            if number == 1:
                _give_handicap(game, header, nodes[first_move(nodes) :])
            yield Pause(game, index, Move(color, VERTICES[point]))
            game.rules = lenient
            try:
                game.play(color, VERTICES[point], superko=False)
            except ValueError as error:
                raise ValueError(f"move {number}: {error}") from None
            game.rules = rules
    if number == 0:
        _give_handicap(game, header, [])
    yield Pause(game, len(nodes), None)


def _set_up(game: Game, node: Node) -> Game:
    if not SET_UP.isdisjoint(node):
        black, white, empty = (vertices_of(node.get(n, []), game.size) for n in ("AB", "AW", "AE"))
        game = game.copy()
        game.setup(black, white, empty)
    if player := {"B": BLACK, "1": BLACK, "W": WHITE, "2": WHITE}.get(
        text_of(node, "PL")[:1].upper()
    ):
        game.to_move = player
    return game


def _give_handicap(game: Game, header: Node, played: list[Node]) -> None:
    """Where HA and the stones disagree, the stones are right."""
    stated = stated_handicap(header)
    if stated < 2:
        return
    black, white = (game.stones(color) for color in Color)
    # Some programs have White pass between the stones.
    colors = (color for node in played for color, at in moves_of(node, game.size) if at != PASS)
    run = sum(1 for _ in takewhile(lambda color: color is BLACK, islice(colors, stated)))
    if black:
        game.handicap = min(stated, len(black)) if white else len(black)
        if not white and "PL" not in header:
            game.to_move = WHITE
    elif run:
        game.handicap = run
    elif not white and stated <= most_fixed_stones(game.size):
        game.set_handicap(fixed_handicap(game.size, stated))
