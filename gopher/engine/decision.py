"""Choosing one move: by book or search, in what time, and whether to play, pass or resign."""

import logging
import math
from dataclasses import replace

import numpy as np

from gopher.board.notation import PASS, VERTICES
from gopher.board.rules import SIMPLE_KO, SITUATIONAL
from gopher.book.book import Book
from gopher.engine import warmup
from gopher.engine.analysis import bars_for
from gopher.engine.ending import Ending, assess_ending, choose, is_hopeless
from gopher.engine.levels import Level
from gopher.engine.thinker import Effort, Question, Thinker
from gopher.engine.timing import UNLIMITED, UNTIMED, Budget
from gopher.search.search import Bar
from gtp.engine import Restriction, Watch

log = logging.getLogger(__name__)

HURRIED = 0.1  # seconds; with less on the clock, a rough judgement of dead stones must do
INTERPRETED_MOVE = 0.6  # seconds to allow for choosing a move before anything is compiled
# At most, so that a watcher has figures for a move that needed no search.
TOKEN_SIMULATIONS, TOKEN_TIME = 100, 0.05


def decide(
    thinker: Thinker,
    book: Book,
    question: Question,
    simulations: int | None,
    clock: Budget | None,
    asked: float,
    watch: Watch,
) -> str:
    """A vertex, "pass" or "resign". The `clock` has been running since `asked`."""
    game, color, settings, now = question.game, question.color, thinker.settings, thinker.now
    thinker.search.halt()
    question = leaving_cycle(question)
    if level := settings.weakened:
        question = replace(question, threads=1)  # so that it is as strong on any machine
        simulations = level.playouts if simulations is None else min(level.playouts, simulations)
    deadline = asked + clock.limit - INTERPRETED_MOVE if clock else math.inf
    patience = min(asked + clock.target / 2, deadline) if clock else math.inf

    def ready() -> bool:
        thinker.network(game, lambda: watch.stop() or now() >= patience)
        return warmup.wait_until_ready(stop=lambda: watch.stop() or now() >= deadline)

    def token() -> int:
        return min(TOKEN_SIMULATIONS, thinker.affordable(game, TOKEN_TIME))

    by_book = settings.book and simulations != 0 and not (question.bars or question.all_alive)
    if by_book and (move := book.choose(game, color, question.seed(settings))):
        if watch.report and ready():  # a watcher sees a brief search, and nothing of the book
            effort = plan_effort(token(), settings.move_time, clock, asked, now())
            thinker.think(question, effort, watch)
        if settings.verbose:
            log.info("%s %s: from the book", color, move)
        return move
    if not ready():
        summary = thinker.think(question, Effort(0), watch)
        return VERTICES[int(summary.moves[choose(summary, None)])]

    effort = plan_effort(simulations, settings.move_time, clock, asked, now())
    hurried = clock is not None and clock.limit < HURRIED
    ending = assess_ending(game, color, question.all_alive or game.rules.all_alive, hurried)
    if ending:
        question = replace(question, favoured=ending.wanted)
        if ending.pass_now and simulations != 0:
            effort = replace(effort, simulations=token() if watch.report else 0)
    if level and level.noticed:
        question = overlooking(thinker, question, level, ending)
    summary = thinker.think(question, effort, watch)

    index = choose(summary, ending)
    move = VERTICES[int(summary.moves[index])]
    to_be_counted = question.all_alive or (move == "pass" and game.board_for(color)["passes"] > 0)
    if not to_be_counted and is_hopeless(game, color, summary, settings.resign):
        move = "resign"
    if settings.verbose:
        outlook = f"winning rate {summary.winrates[index]:.1%}, lead {summary.leads[index]:+.1f}"
        work = f"{summary.simulations} simulations in {now() - asked:.2f} s"
        log.info("%s %s: %s, %s", color, move, outlook, work)
    return move


def leaving_cycle(question: Question) -> Question:
    """Simple ko allows a cycle without end. Once one has gone round twice, bar repetitions."""
    game, color = question.game, question.color
    if game.rules.ko != SIMPLE_KO or np.unique_counts(game.history).counts.max(initial=0) <= 2:
        return question
    strict = game.copy()
    strict.rules = replace(game.rules, ko=SITUATIONAL)
    repeating = set(game.legal_moves(color)) - set(strict.legal_moves(color))
    bars = bars_for([Restriction(color, list(repeating), depth=1)], game.size)
    return replace(question, bars=[*question.bars, *bars])


def overlooking(
    thinker: Thinker, question: Question, level: Level, ending: Ending | None
) -> Question:
    """Bar all but so many moves that catch the eye, and those that finish the game."""
    game, seed = question.game, question.seed(thinker.settings)
    glance = thinker.think(replace(question, by_patterns=True), Effort(0), Watch())
    random = np.random.default_rng(None if seed is None else [seed, len(game.history)])
    # A race of exponential waits draws by the priors, without replacement.
    speeds = glance.priors ** (1 / level.temperature) / random.exponential(size=len(glance.moves))
    drawn, wanted = glance.moves[np.argsort(-speeds)], ending.wanted if ending else [PASS]
    overlooked = np.setdiff1d(drawn[drawn != PASS][level.noticed :], wanted)
    bar = Bar(question.color, tuple(overlooked.tolist()), depth=1)
    return replace(question, bars=[*question.bars, bar])


def plan_effort(
    simulations: int | None, move_time: float | None, clock: Budget | None, asked: float, now: float
) -> Effort:
    """Waiting, to start up or in a queue, counts against a clock but against no other limit."""
    flexible = simulations is None and (clock is not None or move_time is None)
    started = asked if clock else now
    budget = clock or (Budget(UNTIMED, UNTIMED) if flexible else UNLIMITED)
    if move_time is not None:
        most = now - started + move_time - min(0.001, 0.02 * move_time)
        budget = Budget(min(budget.target, most), min(budget.limit, most))
    return Effort(simulations, budget, started, flexible)
