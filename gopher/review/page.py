"""A review as one HTML page."""

from itertools import pairwise
from typing import Any

import numpy as np

from gopher.board.game import Game
from gopher.board.notation import BLACK, WHITE, Color
from gopher.pages import render
from gopher.records.sgf_text import comment_of, text_of
from gopher.review.findings import Standing, Verdict, performance_of
from gopher.review.record import Record

SHADES = 10  # of ownership, for each side


def review_page(record: Record, verdicts: list[Verdict], seal: str) -> str:
    standings = [verdicts[0].before, *(verdict.after for verdict in verdicts)]
    bounds = pairwise([0, *(turn.node for turn in record.turns), len(record.nodes)])
    opening, *comments = (
        "\n".join(filter(None, map(comment_of, record.nodes[a:b]))) for a, b in bounds
    )
    start = {
        "text": f"{standings[0]}.",
        "comment": opening,
        "ownership": _letters(standings[0]),
        "setup": _stones(record.game),
    }
    steps = [start, *map(_step, verdicts, comments, strict=True)]
    reach = 5 * (int(max(abs(standing.lead) for standing in standings)) // 5 + 1)
    return render(
        "review.html",
        seal=seal,
        record=record,
        details=list(filter(None, (text_of(record.header, name) for name in ("EV", "DT", "RE")))),
        players={color: (record.player(color), performance_of(color, verdicts)) for color in Color},
        verdicts=verdicts,
        winrates=[standing.winrate for standing in standings],
        leads=[0.5 + standing.lead / (2 * reach) for standing in standings],
        reach=reach,
        data={"size": record.game.size, "shades": SHADES, "steps": steps},
    )


def _step(verdict: Verdict, comment: str) -> dict[str, Any]:
    turn = verdict.turn
    return {
        "move": turn.move,
        "text": str(verdict),
        "comment": comment,
        "ownership": _letters(verdict.after),
        "better": verdict.before.line if verdict.severity else None,
        "instead": verdict.instead if verdict.severity else None,
        "setup": None if turn.before.played else _stones(turn.before.line),
    }


def _stones(line: Game) -> list[tuple[Color, str]]:
    sides = ((BLACK, line.start.black), (WHITE, line.start.white))
    return [(color, vertex) for color, vertices in sides for vertex in vertices]


def _letters(standing: Standing) -> str:
    """One a point, from "a" for White's."""
    return (
        (np.rint(SHADES * (standing.ownership + 1)).astype(np.uint8) + ord("a")).tobytes().decode()
    )
