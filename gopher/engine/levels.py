"""Weaker opponents, who err as people do: they overlook moves, and read little.

The moves that a level notices are drawn from the pattern prior, which learned from people's games
what looks natural. It knows shapes and the last move, but not what is at stake. The network then
chooses among them.
"""

from typing import NamedTuple


class Level(NamedTuple):
    noticed: int | None  # how many moves; None for all
    playouts: int
    temperature: float = 1  # above 1, moves that look poor are noticed more often


# From level 1 up. The matches in docs/levels.md set the steps.
LEVELS = (
    Level(1, 0, 1.4),
    Level(1, 0, 0.9),
    Level(2, 0, 1.1),
    Level(4, 0),
    Level(14, 0),
    Level(None, 6),
    Level(None, 18),
    Level(None, 50),
    Level(None, 140),
)
FULL_STRENGTH = len(LEVELS) + 1
