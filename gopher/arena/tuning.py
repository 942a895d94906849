"""Tuning coupled constants by games: Spall's SPSA, in log scale.

Each step nudges every constant up or down at random, plays that engine against its opposite, and
moves all the constants toward the winner.
"""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import replace

from gopher.arena.event import Event, Player
from gopher.arena.standings import Standings

SPREAD = 0.4  # of the logarithm: the two engines' values differ by a factor of 2.2
RATE = 0.02  # the share of the nudge that is kept for each game of the winner's margin


def fill(command: str, values: dict[str, float]) -> str:
    for name, value in values.items():
        command = command.replace(f"{{{name}}}", f"{value:.4g}")
    return command


def tune(
    event: Event, start: dict[str, float], steps: int, play: Callable[[Event, int], Standings]
) -> Iterator[dict[str, float]]:
    """The values after each step. The event's first command has a `{name}` for each constant.

    The nudges depend on the step's number alone, so a resumed run retraces its finished steps.
    """
    command, values = event.players[0].command, start
    for name, value in start.items():
        if f"{{{name}}}" not in command:
            raise ValueError(f"the command has no {{{name}}}")
        if not 0 < value < math.inf:
            raise ValueError(f"{name} must start above 0")
    for step in range(1, steps + 1):
        rng = random.Random(f"{event.seed} {step}")
        signs = {name: rng.choice((-1, 1)) for name in sorted(values)}
        players = tuple(
            Player(fill(command, _nudged(values, signs, side * SPREAD)), name)
            for name, side in (("plus", 1), ("minus", -1))
        )
        standings = play(replace(event, players=players, seed=rng.randrange(2**32)), step)
        winners = [result.winner for result in standings.results.values()]
        margin = winners.count("plus") - winners.count("minus")
        values = _nudged(values, signs, RATE * SPREAD * margin)
        yield values


def _nudged(values: dict[str, float], signs: dict[str, int], size: float) -> dict[str, float]:
    return {name: value * math.exp(size * signs[name]) for name, value in values.items()}
