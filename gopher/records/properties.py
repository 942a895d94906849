"""What a record's properties mean: its size, komi, handicap, moves and points."""

import re
import unicodedata
from collections.abc import Iterator

from gopher.board.notation import BLACK, PASS, VERTICES, WHITE, Color, point_at
from gopher.records.sgf_text import Node, text_of

SET_UP = frozenset(("AB", "AW", "AE"))

_SWALLOWED = re.compile(rb"\(\s*;\s*[A-Z]{1,2}\[")
_KOMI = re.compile(
    r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(?:points?|pts?|目|집)?(半|반)?"
)


def first_move(nodes: list[Node]) -> int:
    return next((n for n, node in enumerate(nodes) if "B" in node or "W" in node), len(nodes))


def header_of(nodes: list[Node]) -> Node:
    """The game's properties, which some programs spread over the nodes up to the first move."""
    opening = nodes[: first_move(nodes) + 1]
    header = {name: values for node in opening[::-1] for name, values in node.items()}
    if any(_SWALLOWED.search(header[name][-1]) for name in header.keys() - {"C", "GC"}):
        raise ValueError("the record is cut short")  # inside a value, which took in the next game
    return header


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


def vertices_of(values: list[bytes], size: int) -> Iterator[str]:
    """A list of points, in which `aa:cc` is a rectangle."""
    for value in set(filter(bytes.strip, values)):
        columns, rows = zip(*(_coordinates(end, size) for end in value.split(b":")), strict=True)
        for column in range(min(columns), max(columns) + 1):
            yield from (VERTICES[point_at(column, r)] for r in range(min(rows), max(rows) + 1))
