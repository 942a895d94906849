"""An event as one HTML page."""

import math
from pathlib import Path

from gopher.arena.standings import Standings
from gopher.files import write_atomically
from gopher.pages import render


def write_report(standings: Standings, path: Path) -> None:
    event, ratings = standings.event, standings.ratings()
    ends = [value for _, rating in ratings for value in rating if math.isfinite(value)]
    padding = 0.08 * (max(ends) - min(ends)) + 10
    low, high = min(ends) - padding, max(ends) + padding

    def percent(elo: float) -> float:
        """Where a rating lies along the chart."""
        return round(100 * (min(max(elo, low), high) - low) / (high - low), 2)

    fields = ("game", "black", "white", "result", "reason", "stderr", "opening", "moves", "dead")
    games = {
        "size": event.conditions.size,
        "handicap": event.conditions.new_game().start.black,
        "fields": fields,
        "rows": [
            [getattr(result, name) for name in fields]
            for _, result in sorted(standings.results.items())
        ],
    }
    page = render("event.html", standings=standings, ratings=ratings, percent=percent, games=games)
    write_atomically(path, page)
