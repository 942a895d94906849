"""Colours and vertices as people write them, and the numbers that kernels use."""

from enum import StrEnum
from typing import Any, NamedTuple

MIN_SIZE, MAX_SIZE = 2, 19
STRIDE = MAX_SIZE + 1  # one column of edge serves both sides
PASS = 0
COLUMNS = "ABCDEFGHJKLMNOPQRST"


class Color(StrEnum):
    BLACK = "black"
    WHITE = "white"

    @property
    def opponent(self) -> Color:
        return WHITE if self is BLACK else BLACK

    @property
    def code(self) -> int:
        """The colour's number on a kernel's board."""
        return 1 if self is BLACK else 2

    @property
    def sign(self) -> int:
        """Turns a figure for Black into one for this colour."""
        return 1 if self is BLACK else -1

    @property
    def letter(self) -> str:
        return "B" if self is BLACK else "W"


BLACK, WHITE = Color
_COLORS = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}


class Move(NamedTuple):
    color: Color
    vertex: str  # such as "D4", or "pass"


def point_at(column: Any, row: Any) -> Any:
    """The point, or array of points, counted from 0 at the lower left."""
    return (row + 1) * STRIDE + column + 1


def coordinates(point: Any) -> tuple[Any, Any]:
    """The column and row of a point, or of an array of points."""
    row, column = divmod(point - STRIDE - 1, STRIDE)
    return column, row


VERTICES = {PASS: "pass"} | {
    point_at(column, row): f"{letter}{row + 1}"
    for column, letter in enumerate(COLUMNS)
    for row in range(MAX_SIZE)
}
_POINTS = {vertex.lower(): point for point, vertex in VERTICES.items()}


def parse_color(text: str) -> Color:
    try:
        return _COLORS[str(text).lower()]
    except KeyError:
        raise ValueError(f"invalid color {text!r}") from None


def parse_vertex(text: str, size: int) -> int:
    point = _POINTS.get(str(text).lower())
    if point is None or (point != PASS and max(coordinates(point)) >= size):
        raise ValueError(f"invalid vertex {text!r} on a {size}x{size} board")
    return point
