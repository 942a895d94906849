"""The end of the game: when to pass, what to tidy up first, and when to resign.

A search that is winning whatever it plays would wander. So near the end the points that still
matter are listed, and the search's move stands only if it does clearly better than those.
"""

from dataclasses import dataclass

import numpy as np

from gopher.board.game import Game
from gopher.board.layout import BLACK, EMPTY, POINTS, WHITE, filled_share
from gopher.board.moves import is_suicide
from gopher.board.notation import PASS, VERTICES, Color
from gopher.board.regions import spread, touching
from gopher.engine.judgement import ROLLOUTS, Marking, Outlook, survey_position
from gopher.policy.shapes import is_eye
from gopher.policy.tactics import is_waste, self_atari_stones
from gopher.search.summary import Summary

LOOKS = (16, 96, ROLLOUTS)  # rollouts
FIRM = 0.4  # the ownership at which a point or chain is settled
FEW_LEFT = 0.08  # share of the board that may be unsettled in an ending
# By how much the search overrules a move that matters, and a pass: in winning rate, or in reward.
ROLLOUT_MARGINS, NETWORK_MARGINS = (0.03, 0.15), (0.004, 0.03)
RESIGN_VISITS = 40


@dataclass(frozen=True)
class Ending:
    wanted: np.ndarray  # the points still worth playing, or PASS alone
    pass_now: bool  # passing ends the game, and wins it
    may_pass: bool
    eyes: list[int]  # its own; a network that misjudges the position may like to fill one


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

    marking = Marking() if all_alive else outlook.marking
    lead = color.sign * game.score(*marking)
    captures = _captures(game, color, leftovers) if all_alive else []
    urgent = _safe_moves(game, color, unsettled)
    if game.rules.territory and answering:
        dame[:] = False  # they are worth nothing
        owners = color.sign * game.owners(marking.dead)
        outside = [point for point in urgent if owners[point] <= 0]
        if 0 < lead <= len(urgent) - len(outside):
            urgent = outside  # making sure of its own territory would cost the game
    pass_now = answering and lead > 0 and not (captures if all_alive else urgent)
    wanted = [] if pass_now else urgent + captures + _safe_moves(game, color, dame)
    may_pass = not captures and (lead > 0 or not answering)
    return Ending(np.unique(wanted or [PASS]), pass_now, may_pass, _eyes(game, color))


def _eyes(game: Game, color: Color) -> list[int]:
    empty = game.board["color"] == EMPTY
    lone = np.flatnonzero(empty & ~touching(empty)).tolist()
    return [point for point in lone if is_eye(game.board, point, color.code)]


def _legal_moves(game: Game, color: Color, points: np.ndarray) -> list[int]:
    """Without the suicides that some rules allow."""
    legal = (p for p in np.flatnonzero(points).tolist() if game.is_legal(color, VERTICES[p]))
    return [point for point in legal if not is_suicide(game.board, point, color.code)]


def _safe_moves(game: Game, color: Color, points: np.ndarray) -> list[int]:
    legal = _legal_moves(game, color, points)
    return [point for point in legal if not self_atari_stones(game.board, point, color.code)]


def _captures(game: Game, color: Color, liberties: np.ndarray) -> list[int]:
    """The next steps in taking dead stones: a safe liberty, else a sacrifice, else an approach."""
    if not liberties.any():
        return []
    board, scratch = game.board, np.zeros(POINTS, np.int16)
    return (
        _safe_moves(game, color, liberties)
        or [
            p
            for p in _legal_moves(game, color, liberties)
            if not is_waste(board, p, color.code, scratch)
        ]
        or [
            p
            for p in _safe_moves(game, color, board["color"] == EMPTY)
            if not is_eye(board, p, color.code)
        ]
    )


def _loose_ends(game: Game, color: Color, outlook: Outlook) -> tuple[np.ndarray, ...]:
    """The empty points that are unsettled, that are dame, and that touch dead or dying enemies."""
    colors = game.board["color"]
    empty, owners = colors == EMPTY, game.owners(outlook.marking.dead)
    black, white = ((colors == code) & ~outlook.dead for code in (BLACK, WHITE))
    between = empty & (owners == 0) & touching(black) & touching(white)
    doubtful = ((colors == BLACK) | (colors == WHITE)) & (abs(outlook.health) < FIRM)
    # Where a border is open, what lies behind it is nobody's by the count.
    unsettled = empty & (touching(doubtful) | ~between & (outlook.ownership * owners < FIRM))
    if (unsettled & (owners == 0)).any():
        unsettled |= between & spread(unsettled & (owners == 0), empty)
    prey = (colors == color.opponent.code) & (outlook.health < FIRM)
    return unsettled, between, empty & touching(prey)


def choose(summary: Summary, ending: Ending | None) -> int:
    """The index in `summary` of the move to play."""
    passes = summary.moves == PASS
    if ending is None:
        return int(passes.argmin())
    wanted = np.isin(summary.moves, ending.wanted)
    # The search's first choice, but an unwelcome pass comes late and filling an eye last.
    best = int(np.argmin(2 * np.isin(summary.moves, ending.eyes) + passes * (not ending.may_pass)))
    if not wanted.any():  # the caller's restrictions rule them out
        return best
    tidy = int(wanted.argmax())
    if ending.pass_now or not summary.visits[best]:
        return tidy
    if not summary.visits[tidy]:
        return best
    worths = summary.values if summary.by_network else summary.winrates
    for_move, for_pass = NETWORK_MARGINS if summary.by_network else ROLLOUT_MARGINS
    margin = for_pass if passes[tidy] or passes[best] else for_move
    return best if worths[best] > worths[tidy] + margin else tidy


def is_hopeless(game: Game, color: Color, summary: Summary, threshold: float) -> bool:
    """Whether to resign. Early on, the odds say more about handicap and komi than about play."""
    gave_handicap = game.handicap >= 2 and color.code == WHITE
    return bool(
        filled_share(game.board) >= (0.45 if gave_handicap else 0.2)
        and summary.visits.sum() >= RESIGN_VISITS
        and summary.winrates[0] < threshold
    )
