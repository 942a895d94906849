"""The end of the game: when to pass, what to tidy up first, and when to resign.

A search that is winning whatever it plays would wander. So near the end the points that still
matter are listed, and the search's move stands only if it does clearly better than those.
"""

from dataclasses import dataclass

import numpy as np

from gopher.board.game import Game
from gopher.board.layout import BLACK, EMPTY, WHITE
from gopher.board.notation import PASS, VERTICES, Color
from gopher.board.regions import spread, touching
from gopher.engine.judgement import ROLLOUTS, Outlook, survey_position
from gopher.policy.tactics import self_atari_stones
from gopher.search.summary import Summary

LOOKS = (16, 96, ROLLOUTS)  # rollouts
FIRM = 0.4  # the ownership at which a point or chain is settled
FEW_LEFT = 0.08  # share of the board that may be unsettled in an ending
# How much higher a winning rate overrules a move that matters, and a pass.
BETTER_MOVE, BETTER_THAN_PASS = 0.03, 0.15
RESIGN_VISITS = 40


@dataclass(frozen=True)
class Ending:
    wanted: np.ndarray  # the points still worth playing, or PASS alone
    pass_now: bool  # passing ends the game, and wins it
    may_pass: bool


def assess_ending(game: Game, color: Color, all_alive: bool, hurried: bool) -> Ending | None:
    """None while the game is far from over."""
    board, area = game.board_for(color), game.size**2
    answering = board["passes"] > 0
    if not answering and board["empty_count"] > 0.85 * area:
        return None
    # Look harder only while passing stays in question.
    for rollouts in LOOKS[: 2 if hurried else None]:
        outlook = survey_position(game, rollouts)
        unsettled, dame, leftovers = _loose_ends(game, color, outlook)
        first = rollouts == LOOKS[0]
        if not answering and unsettled.sum() > (2 if first else 1) * FEW_LEFT * area:
            return None
        if not answering and not first and unsettled.sum() > 2:
            break

    def playable(mask: np.ndarray) -> list[int]:
        return [
            point
            for point in np.flatnonzero(mask).tolist()
            if game.is_legal(color, VERTICES[point])
            and not self_atari_stones(board, point, color.code)
        ]

    captures = playable(leftovers) if all_alive else []
    urgent = playable(unsettled) + captures
    status = () if all_alive else (game.vertices(outlook.dead), game.vertices(outlook.seki))
    wins = color.sign * game.score(*status) > 0
    pass_now = answering and wins and not (captures if all_alive else urgent)
    worthless_dame = game.rules.territory and answering
    wanted = [] if pass_now else urgent + ([] if worthless_dame else playable(dame))
    return Ending(np.unique(wanted or [PASS]), pass_now, not captures and (wins or not answering))


def _loose_ends(game: Game, color: Color, outlook: Outlook) -> tuple[np.ndarray, ...]:
    """The empty points that are unsettled, that are dame, and that lie around dead enemies."""
    colors = game.board["color"]
    empty, owners = colors == EMPTY, game.owners(game.vertices(outlook.dead))
    black, white = ((colors == code) & ~outlook.dead for code in (BLACK, WHITE))
    between = empty & (owners == 0) & touching(black) & touching(white)
    doubtful = ((colors == BLACK) | (colors == WHITE)) & (abs(outlook.health) < FIRM)
    # Where a border is open, what lies behind it is nobody's by the count.
    unsettled = empty & (touching(doubtful) | ~between & (outlook.ownership * owners < FIRM))
    if (unsettled & (owners == 0)).any():
        unsettled |= between & spread(unsettled & (owners == 0), empty)
    dead_enemies = outlook.dead & (colors == color.opponent.code)
    liberties = empty & touching(dead_enemies)
    return unsettled, between, liberties


def choose(summary: Summary, ending: Ending | None) -> int:
    """The index in `summary` of the move to play."""
    passes = summary.moves == PASS
    if ending is None:
        return int(passes.argmin())
    wanted = np.isin(summary.moves, ending.wanted)
    best = 0 if ending.may_pass else int(passes.argmin())
    if not wanted.any():  # the caller's restrictions rule them out
        return best
    tidy = int(wanted.argmax())
    if ending.pass_now or not summary.visits[best]:
        return tidy
    margin = BETTER_THAN_PASS if passes[tidy] or passes[best] else BETTER_MOVE
    return best if summary.winrates[best] > summary.winrates[tidy] + margin else tidy


def is_hopeless(game: Game, color: Color, summary: Summary, threshold: float) -> bool:
    """Whether to resign. Early on, the odds say more about handicap and komi than about play."""
    filled = 1 - game.board["empty_count"] / game.size**2
    gave_handicap = game.handicap >= 2 and color.code == WHITE
    return bool(
        filled >= (0.45 if gave_handicap else 0.2)
        and summary.visits.sum() >= RESIGN_VISITS
        and summary.winrates[0] < threshold
    )
