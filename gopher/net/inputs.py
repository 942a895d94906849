"""A position as a network sees it: KataGo's "V7" planes and global features, for the mover."""

from functools import cache
from typing import Annotated, Any

import numpy as np

from gopher.board.chains import is_last_contact
from gopher.board.ladders import LADDER, read_ladder
from gopher.board.layout import (
    BLACK,
    EMPTY,
    POINTS,
    WHITE,
    Board,
    board_points,
    opponent,
    points_end,
    side_point,
    sides_with,
)
from gopher.board.life import LIFE, claim_area
from gopher.board.notation import PASS
from gopher.board.referee import KO, SUPERKO, judge_move
from gopher.board.rules import POSITIONAL, SIMPLE_KO
from gopher.board.superko import situation
from gopher.board.symmetry import symmetries
from gopher.jit.kernel import Float32s, Int8s, Int16s, Int64s, entry, inline, kernel
from gopher.net import GLOBALS, PLANES
from gopher.net.past import Past

# The first plane of each kind
ON_BOARD, OWN, ENEMY, LIBERTIES, BANNED, MOVES, LADDERED, CHASES, AREA = (
    0,
    1,
    2,
    3,
    6,
    9,
    14,
    17,
    18,
)
# and the first global feature.
PASSES, KOMI, KO_RULE, SUICIDE, TERRITORY, SEKI_TAX, PASS_ENDS, PARITY = 0, 5, 6, 8, 9, 10, 14, 18

BOARDS_KEPT = 1021

ENCODER = np.dtype(
    [
        ("ladder", LADDER),
        ("life", LIFE),
        ("liberties", "i2", POINTS),  # by chain
        ("keys", "i8", BOARDS_KEPT),
        ("laddered", "i1", (BOARDS_KEPT, POINTS)),  # by point, for the board with that key
        ("area", "i1", POINTS),  # colours
        ("marks", "i4", POINTS),  # the result: by point, a bit for each plane
        ("globals", "f4", GLOBALS),
    ],
    align=True,
)
Encoder = Annotated[Any, ENCODER]


@cache
def cells_of(size: int) -> np.ndarray:
    """By symmetry, the point that goes in each cell of a network's tensors."""
    return np.ascontiguousarray(symmetries(size)[:, board_points(size).ravel()])


@inline
def mark_stones(board: Board, encoder: Encoder) -> None:
    liberties, marks = encoder["liberties"], encoder["marks"]
    liberties[:] = 0
    for point in board["empties"][: board["empty_count"]]:
        sides = sides_with(board["shape"][point], BLACK) | sides_with(board["shape"][point], WHITE)
        while sides:
            if is_last_contact(board, point, sides):
                liberties[board["chain"][side_point(point, sides)]] += 1
            sides &= sides - 1
    for point in range(points_end(board)):
        color, count = int(board["color"][point]), int(liberties[board["chain"][point]])
        own, enemy = color == board["to_move"], color == opponent(board["to_move"])
        few = 1 << LIBERTIES + count - 1 if 0 < count <= 3 else 0
        marks[point] = 1 << ON_BOARD | own << OWN | enemy << ENEMY | few


@inline
def read_ladders(board: Board, encoder: Encoder, laddered: Int8s, with_chases: bool) -> None:
    for point in range(points_end(board)):
        laddered[point] = 0
        if board["chain"][point] == point and BLACK <= board["color"][point] <= WHITE:
            laddered[point], first, second = read_ladder(encoder["ladder"], board, point)
            if with_chases and board["color"][point] != board["to_move"]:
                encoder["marks"][first] |= 1 << CHASES
                encoder["marks"][second] |= 1 << CHASES
    for point in range(points_end(board)):
        laddered[point] = laddered[board["chain"][point]]


@kernel
def mark_ladders(board: Board, encoder: Encoder, planes: int, is_present: bool) -> None:
    """Set `planes` on laddered stones. In a search, earlier boards have mostly been read before."""
    key = board["hash"] + board["ko"] * POINTS + board["size"]
    laddered = encoder["laddered"][key % BOARDS_KEPT]
    if is_present or encoder["keys"][key % BOARDS_KEPT] != key:
        read_ladders(board, encoder, laddered, is_present)
        encoder["keys"][key % BOARDS_KEPT] = key
    for point in range(points_end(board)):
        encoder["marks"][point] |= planes * int(laddered[point])


@inline
def mark_history(board: Board, past: Past, known: int, encoder: Encoder) -> None:
    for age in range(known):
        encoder["marks"][past["moves"][age]] |= 1 << MOVES + age
        encoder["globals"][PASSES + age] = past["moves"][age] == PASS
    # The oldest board that is known stands in for those before it.
    for age in range(min(known, 2) + 1):
        planes = (7 << age & 7 if age == min(known, 2) else 1 << age) << LADDERED
        then = past["boards"][past["latest"] ^ age - 1] if age else board
        mark_ladders(then, encoder, planes, age == 0)


@inline
def mark_area(board: Board, past: Past, encoder: Encoder) -> None:
    area = encoder["area"]
    area[:] = EMPTY
    for color in (BLACK, WHITE):
        claim_area(board, color, encoder["life"], past["strict_life"] != 0, area)
    for point in range(points_end(board)):
        owner = int(area[point] if area[point] != EMPTY else board["color"][point])
        own, enemy = owner == board["to_move"], owner == opponent(board["to_move"])
        encoder["marks"][point] |= own << AREA | enemy << AREA + 1


@inline
def passed_here_before(board: Board, history: Int64s, length: int) -> bool:
    now = situation(board)
    for index in range(length - 1):
        if history[index] == now and history[index + 1] | 1 == now | 1:
            return True
    return False


@inline
def set_rules(board: Board, past: Past, features: Float32s) -> None:
    area = board["size"] * board["size"]
    komi = past["komi"] if board["to_move"] == WHITE else -past["komi"]
    komi = min(max(komi, -area - 20.0), area + 20.0)
    features[KOMI] = komi / 20
    if past["ko_rule"] != SIMPLE_KO:
        features[KO_RULE] = 1
        features[KO_RULE + 1] = 0.5 if past["ko_rule"] == POSITIONAL else -0.5
    features[SUICIDE] = past["suicide"]
    features[TERRITORY] = features[SEKI_TAX] = past["territory"]
    if not past["territory"]:
        # Area scores mostly have the board's parity, so komi counts in steps of two points.
        phase = (komi - area % 2) % 2
        features[PARITY] = phase if phase < 0.5 else 1 - phase if phase < 1.5 else phase - 2


@entry
def encode(board: Board, past: Past, history: Int64s, length: int, encoder: Encoder) -> None:
    """Fill in the encoder's `marks` and `globals`, after the first `length` of `history`."""
    encoder["globals"][:] = 0
    set_rules(board, past, encoder["globals"])
    mark_stones(board, encoder)
    for point in board["empties"][: board["empty_count"]]:
        if board["vacated"][point] or past["suicide"]:
            verdict = judge_move(
                board, point, history, length, past["ko_rule"], past["suicide"] > 0
            )
            encoder["marks"][point] |= (verdict in (KO, SUPERKO)) << BANNED
    again = past["ko_rule"] == SIMPLE_KO and passed_here_before(board, history, length)
    # Where dead stones may be left on the board, the network must not think that a second pass
    # would have them counted as alive.
    hidden = board["passes"] == 1 and not (past["territory"] or past["all_alive"] or again)
    encoder["globals"][PASS_ENDS] = (board["passes"] > 0 or again) and not hidden
    mark_history(board, past, 0 if hidden else past["known"], encoder)
    if not past["territory"]:
        mark_area(board, past, encoder)


@entry
def write_inputs(encoder: Encoder, cells: Int16s, planes: Int8s, features: Float32s) -> None:
    """Lay the encoded position out as one row of a batch."""
    for cell in range(len(cells)):
        marks = encoder["marks"][cells[cell]]
        for plane in range(PLANES):
            planes[cell * PLANES + plane] = marks >> plane & 1
    for index in range(GLOBALS):
        features[index] = encoder["globals"][index]
