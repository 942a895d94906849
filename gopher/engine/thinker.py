"""Running one search against a budget, while reporting to a watcher and heeding its stop."""

import atexit
import contextlib
import math
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from gopher.board.game import Game
from gopher.board.notation import Color
from gopher.engine.analysis import VARIATIONS, describe
from gopher.engine.networks import Networks
from gopher.engine.settings import Settings
from gopher.engine.timing import UNLIMITED, Budget, is_settled
from gopher.search.search import Bar, Search
from gopher.search.summary import Summary
from gtp.engine import Analysis, Watch

if TYPE_CHECKING:
    from gopher.net.network import Network

POLL = 0.01  # seconds between looks at the clock and the watcher
ROLLOUT_POINTS = 4_000_000  # simulations times points; roughly what one thread does in a second


@dataclass(frozen=True)
class Question:
    """A position to search, and how."""

    game: Game
    color: Color
    bars: Sequence[Bar] = ()
    all_alive: bool = False
    favoured: np.ndarray | None = None
    repeatable: bool = False  # from a fresh tree, with a fixed seed
    threads: int | None = None  # None for all
    by_patterns: bool = False  # without the network

    def seed(self, settings: Settings) -> int | None:
        return (settings.seed or 0) if self.repeatable else settings.seed


@dataclass(frozen=True)
class Effort:
    simulations: int | None = None
    budget: Budget = UNLIMITED
    started: float = 0
    flexible: bool = False  # stop once the move is settled, and go past the target if it is not


_SEARCHES: weakref.WeakSet[Search] = weakref.WeakSet()


def _halt(reference: Callable[[], Search | None]) -> None:
    if search := reference():
        search.halt()


@atexit.register
def _stop_searches() -> None:
    """ONNX Runtime must not be running while the interpreter exits."""
    for search in list(_SEARCHES):
        search.stop()


class Thinker:
    def __init__(self, settings: Settings, now: Callable[[], float], networks: Networks) -> None:
        self.settings = settings
        self.now = now
        self.networks = networks
        self._make_search()

    def configure(self, settings: Settings, game: Game) -> None:
        old, self.settings = self.settings, settings
        self.search.halt()
        if (settings.threads, settings.memory) != (old.threads, old.memory):
            self.search.wait()
            self._make_search()
        self.networks.request(settings, game.size)

    def _make_search(self) -> None:
        self.search = Search(self.settings.thread_count, self.settings.memory)
        weakref.finalize(self, _halt, weakref.ref(self.search))  # pondering ends with its engine
        _SEARCHES.add(self.search)

    def network(self, game: Game, stop: Callable[[], bool] = lambda: True) -> Network | None:
        """The network, if one is needed and is ready by `stop`. Rollouts stand in until then."""
        return self.networks.get(self.settings, game.size, stop)

    def affordable(self, game: Game, seconds: float) -> int:
        """The simulations that one thread runs in about so long, by a count that is not timed."""
        network = self.network(game)
        if network:
            return math.ceil(seconds * min(network.pace, ROLLOUT_POINTS / 400))
        return int(seconds * ROLLOUT_POINTS) // max(game.size**2, 81)

    def begin(self, question: Question, simulations: int | None, stop: Callable[[], bool]) -> bool:
        """Start searching in the background; False if `stop` came first."""
        search = self.search
        search.halt()
        if not self._wait(stop):
            return False
        self._prepare(question)
        if not self._wait(stop):
            return False
        if question.favoured is not None:
            search.favour(question.favoured)
        search.start(simulations, question.threads)
        return True

    def _prepare(self, question: Question) -> None:
        search, network = self.search, None if question.by_patterns else self.network(question.game)
        settings = self.settings if network else replace(self.settings, evaluator="rollout")
        if question.repeatable:
            search.forget()
        search.prepare(
            question.game,
            question.color,
            settings.constants(),
            question.seed(settings),
            question.bars,
            question.all_alive,
            network,
        )

    def ponder(self, question: Question) -> None:
        """Search until halted. The move just chosen is not held up for it."""
        with contextlib.suppress(ValueError):  # a bad network; the next search will say so
            self._prepare(question)
            self.search.start()

    def _wait(self, stop: Callable[[], bool]) -> bool:
        while not self.search.wait(POLL):
            if stop():
                return False
        return True

    def think(self, question: Question, effort: Effort, watch: Watch) -> Summary:
        self.begin(question, effort.simulations, lambda: False)
        self.supervise(question, effort, watch)
        self.search.wait()
        if watch.report:
            watch.report(self.analysis(question))
        return self.search.summary()

    def supervise(self, question: Question, effort: Effort, watch: Watch) -> None:
        """Follow the running search until it should end, then halt it."""
        search, budget = self.search, effort.budget
        interval = watch.interval or math.inf
        next_report = self.now() + interval
        try:
            while not watch.stop():
                elapsed = self.now() - effort.started
                pause = min(POLL, budget.limit - elapsed, budget.target / 8)
                if elapsed >= budget.limit or search.wait(pause):
                    break
                if search.is_pruning:
                    continue
                if effort.flexible and is_settled(search.summary(), elapsed + pause, budget):
                    break
                if watch.report and self.now() >= next_report and search.simulations:
                    next_report = self.now() + interval - POLL / 2
                    watch.report(self.analysis(question))
        finally:
            search.halt()

    def analysis(self, question: Question) -> Analysis:
        return describe(self.search.summary(VARIATIONS), question.color, question.game.size)
