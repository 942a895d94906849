"""Lines of text to commands, and their arguments to values."""

import math
import re
from typing import NamedTuple, NewType

MAX_LINE = 2**20  # bytes
COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"

Color = NewType("Color", str)  # "black" or "white"
Vertex = NewType("Vertex", str)  # "pass", or a capital letter and a row

_CLEAN = dict.fromkeys([*range(32), 127]) | {ord("\t"): " "}
_COLORS = {"b": "black", "black": "black", "w": "white", "white": "white"}
_VERTEX = re.compile(r"[A-HJ-Z](?:1?[1-9]|10|2[0-5])", re.IGNORECASE | re.ASCII)
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


class GtpError(ValueError):
    """A command failed. The message is the text of the `?` reply."""


class Command(NamedTuple):
    id: str  # empty if it has none
    name: str
    arguments: list[str]


def parse_command(line: str) -> Command | None:
    """None for a line that is blank or only a comment, which gets no reply."""
    words = [word for word in line.translate(_CLEAN).partition("#")[0].split(" ") if word]
    if not words:
        return None
    number = words.pop(0) if words[0].isascii() and words[0].isdigit() else ""
    return Command(number, words[0] if words else "", words[1:])


def format_reply(sign: str, number: str, text: str) -> str:
    """An empty line would end the reply early, so any in `text` is given a space."""
    lines = (line or " " for line in text.strip("\n").split("\n")) if text else ()
    return f"{sign}{number} " + "\n".join(lines) + "\n\n"


def _syntax_error(word: str, kind: str) -> GtpError:
    return GtpError(f"syntax error: {word[:40]!r} is not {kind}")


def parse_color(word: str) -> Color:
    if word.lower() not in _COLORS:
        raise _syntax_error(word, "a color")
    return Color(_COLORS[word.lower()])


def parse_vertex(word: str) -> Vertex:
    if word.lower() == "pass":
        return Vertex("pass")
    if not _VERTEX.fullmatch(word):
        raise _syntax_error(word, "a vertex")
    return Vertex(word.upper())


def parse_integer(word: str) -> int:
    if not _INTEGER.fullmatch(word):
        raise _syntax_error(word, "an integer")
    return int(word)


def parse_number(word: str) -> float:
    if not _NUMBER.fullmatch(word) or not math.isfinite(float(word)):
        raise _syntax_error(word, "a number")
    return float(word)


def parse_boolean(word: str) -> bool:
    if word.lower() not in ("true", "false"):
        raise _syntax_error(word, "true or false")
    return word.lower() == "true"


def coordinates(vertex: str) -> tuple[int, int]:
    """The column and row of a point, from 0 at the lower left."""
    return COLUMNS.index(vertex[0]), int(vertex[1:]) - 1


def vertex_at(column: int, row: int) -> Vertex:
    return Vertex(f"{COLUMNS[column]}{row + 1}")


def format_score(lead: float) -> str:
    """Black's lead as a result: B+3.5, W+12, or 0 for a draw."""
    lead = round(lead, 9)
    return f"{'B' if lead > 0 else 'W'}+{abs(lead):.12g}" if lead else "0"
