"""What a network is told beside the board: the rules, the komi and the last few moves."""

from typing import Annotated, Any

import numpy as np

from gopher.board.game import Game
from gopher.board.layout import BLACK, BOARD, Board
from gopher.board.notation import PASS, Color, parse_vertex
from gopher.jit.intrinsics import copy_record
from gopher.jit.kernel import inline, new_record

RECENT = 5  # moves

PAST = np.dtype(
    [
        ("komi", "f8"),  # as `Game.area_komi`
        ("ko_rule", "i8"),
        ("territory", "i8"),  # 1 for true, like the next three
        ("suicide", "i8"),
        ("all_alive", "i8"),
        ("strict_life", "i8"),
        ("known", "i8"),  # how many of `moves` count: none from before the game last ended
        ("moves", "i2", RECENT),  # the latest first
        ("latest", "i8"),  # which of `boards` is one move old; the other is two
        ("boards", BOARD, 2),
    ],
    align=True,
)
Past = Annotated[Any, PAST]


@inline
def remember(past: Past, board: Board, move: int) -> None:
    """Note a move that is about to be played."""
    for age in range(RECENT - 1, 0, -1):
        past["moves"][age] = past["moves"][age - 1]
    past["moves"][0] = move
    past["known"] = 1 if move == PASS and board["passes"] else min(past["known"] + 1, RECENT)
    past["latest"] ^= 1
    copy_record(past["boards"][past["latest"]], board)
    if past["territory"] and move != PASS:
        past["komi"] += 1 if board["to_move"] == BLACK else -1


def past_of(game: Game, color: Color, strict_life: bool) -> Past:
    """With `color` to move. The moves reach back only as far as the colours alternate."""
    past, rules = new_record(PAST), game.rules
    past["komi"], past["ko_rule"], past["territory"] = game.area_komi(), rules.ko, rules.territory
    past["suicide"], past["all_alive"] = rules.suicide, rules.all_alive
    past["strict_life"] = strict_life or rules.suicide
    recent: list[int] = []
    for move in reversed(game.moves[-RECENT:]):
        point, color = parse_vertex(move.vertex, game.size), color.opponent
        if move.color is not color or (point == PASS and recent[-1:] == [PASS]):
            break
        recent.append(point)
    past["known"], past["moves"][: len(recent)] = len(recent), recent
    earlier = game.copy()
    for age in range(min(len(recent), 2)):
        earlier.undo()
        past["boards"][age] = earlier.board
    return past
