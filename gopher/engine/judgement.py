"""Which stones are dead and which in seki. Passing and scoring both rest on this."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gopher.board.game import Game
from gopher.board.layout import BLACK, POINTS, WHITE
from gopher.board.regions import spread
from gopher.jit.kernel import new_record
from gopher.policy.survey import SURVEY, run_survey

ROLLOUTS = 600
SEKI_ABOVE = 0.5  # share of rollouts that end in a standoff


@dataclass(frozen=True)
class Judgement:
    """Chains, each a list of vertices, by status; and Black's lead with the dead removed."""

    alive: list[list[str]]
    dead: list[list[str]]
    seki: list[list[str]]
    score: float


class Marking(NamedTuple):
    """The vertices of the stones that are not simply alive."""

    dead: frozenset[str] = frozenset()
    seki: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Outlook:
    """The arrays are by point."""

    ownership: np.ndarray  # from -1 for White to 1 for Black
    health: np.ndarray  # of a stone: its chain's ownership, for its own colour
    dead: np.ndarray
    marking: Marking


def survey_position(game: Game, rollouts: int = ROLLOUTS) -> Outlook:
    """The same position always gets the same outlook, however it was reached."""
    colors = game.board["color"]
    position = Game(game.size)
    position.setup(game.stones("black"), game.stones("white"))
    survey = new_record(SURVEY)
    run_survey(position.board, survey, rollouts)

    chains = position.board["chain"]
    sizes = np.bincount(chains, minlength=POINTS)[chains]

    def by_chain(values: np.ndarray) -> np.ndarray:
        return np.bincount(chains, values, POINTS)[chains] / sizes

    sign = (colors == BLACK).astype(int) - (colors == WHITE)
    ownership = survey["ownership"] / rollouts
    health = by_chain(ownership * sign)
    dead = health < 0
    living = (sign != 0) & ~dead
    seki = living & (by_chain(survey["standoffs"] / rollouts) > SEKI_ABOVE)
    # A chain that shares an eye with one in seki is in seki too.
    owners = game.owners(game.vertices(dead))
    for side in (1, -1):
        seki |= living & spread(seki & (sign == side), owners == side)
    marking = Marking(frozenset(game.vertices(dead)), frozenset(game.vertices(seki)))
    return Outlook(ownership, health, dead, marking)


def judge(game: Game, marking: Marking) -> Judgement:
    dead, seki = marking
    chains = game.chains()
    return Judgement(
        alive=[chain for chain in chains if chain[0] not in dead and chain[0] not in seki],
        dead=[chain for chain in chains if chain[0] in dead],
        seki=[chain for chain in chains if chain[0] in seki],
        score=game.score(dead, seki),
    )
