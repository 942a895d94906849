"""A search's findings in the terms that people and clients use."""

from collections.abc import Sequence

import numpy as np

from gopher.board.layout import board_points
from gopher.board.notation import PASS, VERTICES, Color, parse_color, parse_vertex
from gopher.search.search import Bar
from gopher.search.summary import Summary
from gtp.engine import Analysis, Candidate, Restriction

VARIATIONS = 40  # later candidates show their move alone
Z = 1.96


def bars_for(restrictions: Sequence[Restriction], size: int) -> list[Bar]:
    everything = {PASS, *board_points(size).ravel().tolist()}
    bars = []
    for color, vertices, depth, only in restrictions:
        points = {parse_vertex(vertex, size) for vertex in vertices}
        barred = everything - points if only else points
        bars.append(Bar(parse_color(color), tuple(sorted(barred)), depth))
    return bars


def describe(summary: Summary, color: Color, size: int) -> Analysis:
    visits, winrates = summary.visits, summary.winrates
    # Wilson's bound, which stays sensible for a few visits.
    games = np.maximum(visits, 1e-9)
    error = Z * np.sqrt(winrates * (1 - winrates) / games + (Z / (2 * games)) ** 2)
    bounds = ((winrates + Z * Z / (2 * games) - error) / (1 + Z * Z / games)).clip(0, 1)
    lines = summary.variations + summary.moves[len(summary.variations) :, None].tolist()
    figures = (visits, winrates, summary.leads, summary.priors, bounds, summary.rave_values)
    candidates = [
        Candidate._make((VERTICES[line[0]], *row, [VERTICES[point] for point in line]))
        for line, *row in zip(lines, *(column.tolist() for column in figures), strict=True)
    ]
    return Analysis(
        color=color,
        visits=int(visits.sum()),
        winrate=float(np.average(winrates, weights=games)),
        lead=float(np.average(summary.leads, weights=games)),
        lead_spread=summary.lead_spread,
        ownership=summary.ownership[board_points(size)].tolist(),
        candidates=candidates,
    )
