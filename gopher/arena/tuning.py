"""Tuning coupled constants by games: Spall's SPSA, in log scale.

Each step nudges every constant up or down at random, plays that engine against its opposite, and
moves all the constants toward the winner.
"""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from gopher.arena.event import Event, Player
from gopher.arena.standings import Standings

SPREAD = 0.4  # of the logarithm: the two engines' values differ by a factor of 2.2
RATE = 0.02  # the share of the nudge that is kept for each game of the winner's margin


class Constant(NamedTuple):
    value: float
    most: float = math.inf

    def nudged(self, logarithm: float) -> Constant:
        return self._replace(value=min(self.value * math.exp(logarithm), self.most))


type Constants = dict[str, Constant]


def fill(command: str, constants: Constants) -> str:
    """`{name}` becomes the constant's value, and `{name:d}` the nearest whole number."""
    for name, (value, _) in constants.items():
        command = command.replace(f"{{{name}}}", f"{value:.4g}")
        command = command.replace(f"{{{name}:d}}", str(round(value)))
    return command


def tune(
    event: Event, constants: Constants, steps: int, play: Callable[[Event, int], Standings]
) -> Iterator[Constants]:
    """The constants after each step. The event's first command has a place for each.

    The nudges depend on the step's number alone, so a resumed run retraces its finished steps.
    """
    command = event.players[0].command
    for name, constant in constants.items():
        if not 0 < constant.value < math.inf or not constant.value <= constant.most:
            raise ValueError(f"{name} must start above 0, and not above its limit")
        if fill(command, {name: constant}) == command:
            raise ValueError(f"the command has no {{{name}}}")
    for step in range(1, steps + 1):
        rng = random.Random(f"{event.seed} {step}")
        signs = {name: rng.choice((-1, 1)) for name in sorted(constants)}
        players = tuple(
            Player(fill(command, _nudged(constants, signs, side * SPREAD)), name)
            for name, side in (("plus", 1), ("minus", -1))
        )
        # Generated openings vary with the seed, and a file's go on from where they were.
        skipped = (step - 1) * math.ceil(event.games / 2) if event.conditions.openings else 0
        match = replace(event, players=players, seed=rng.randrange(2**32), skipped=skipped)
        winners = [result.winner for result in play(match, step).results.values()]
        margin = winners.count("plus") - winners.count("minus")
        constants = _nudged(constants, signs, RATE * SPREAD * margin)
        yield constants


def _nudged(constants: Constants, signs: dict[str, int], size: float) -> Constants:
    return {name: constant.nudged(size * signs[name]) for name, constant in constants.items()}
