"""A `Game` as SGF."""

from collections.abc import Mapping

import numpy as np
from sgfmill import sgf_grammar

from gopher import __version__
from gopher.board.game import Game
from gopher.board.notation import BLACK, PASS, coordinates, parse_vertex

_RULE_NAMES = {"aga": "AGA", "new-zealand": "NZ"}


def sgf_point(vertex: str, size: int) -> str:
    point = parse_vertex(vertex, size)
    if point == PASS:
        return ""
    column, row = coordinates(point)
    return chr(ord("a") + column) + chr(ord("a") + size - 1 - row)


def sgf_text(text: str) -> bytes:
    return sgf_grammar.escape_text(text.encode(errors="replace"))


def format_game(game: Game, information: Mapping[str, str] | None = None) -> str:
    """The record, for saving as UTF-8. `information` adds root properties, such as PB or RE."""
    size, start, rules = game.size, game.start, game.rules.name
    texts = {
        "FF": "4",
        "GM": "1",
        "CA": "UTF-8",
        "AP": f"gopher:{__version__}",
        "SZ": str(size),
        "KM": np.format_float_positional(game.komi, trim="-"),
        "RU": _RULE_NAMES.get(rules, rules.title() if rules.islower() else rules),
        **({"HA": str(game.handicap)} if game.handicap >= 2 else {}),
        **(information or {}),
    }
    root = "".join(f"{name}[{sgf_text(text).decode()}]" for name, text in texts.items())
    for name, stones in (("AB", start.black), ("AW", start.white)):
        if stones:
            root += name + "".join(f"[{sgf_point(vertex, size)}]" for vertex in stones)
    if start.black or start.white or start.to_move is not BLACK:
        root += f"PL[{start.to_move.letter}]"
    moves = [f";{color.letter}[{sgf_point(vertex, size)}]" for color, vertex in game.moves]
    lines = ["".join(moves[first : first + 12]) for first in range(0, len(moves), 12)]
    return "\n".join([f"(;{root}", *lines]) + ")\n"
