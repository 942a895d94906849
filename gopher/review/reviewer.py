"""Searching every position of a game, and then again around the moves that look like mistakes."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from queue import SimpleQueue
from types import MappingProxyType

from gopher.board.notation import Move
from gopher.engine import warmup
from gopher.engine.analysis import bars_for
from gopher.engine.networks import Networks
from gopher.engine.settings import Settings
from gopher.engine.thinker import Effort, Question, Thinker
from gopher.engine.timing import Budget
from gopher.review.findings import MISTAKE, Standing, Verdict, verdicts_on
from gopher.review.record import Position, Record, Turn
from gtp.engine import Restriction, Watch

FIRST_LOOK = 0.035  # seconds of one core for a position, by default
FEWEST_SIMULATIONS = 8
SUSPECT = 1.0  # the fall, in points, that earns a second look
SECOND_LOOK, DEEPEST = 2.5, 8.0  # its most, as multiples of the first: in all, and for one position
RUNS = 32  # of successive positions; each goes to one thread, whose tree carries over


def _around(turns: Iterable[Turn]) -> list[Position]:
    return list(dict.fromkeys(p for turn in turns for p in (turn.before, turn.after)))


class Reviewer:
    """Each thread searches positions of its own, which wastes less than sharing a small tree."""

    def __init__(self, settings: Settings) -> None:
        if settings.playouts == 0:
            raise ValueError("a review needs playouts of at least 1")
        settings.check_network()
        warmup.start_warmup()
        self.settings, self._networks = settings, Networks()
        self._threads = settings.thread_count
        each = settings.changed(threads=1, memory=max(settings.memory // self._threads, 1))
        self._idle: SimpleQueue[Thinker] = SimpleQueue()
        for _ in range(self._threads):
            self._idle.put(Thinker(each, time.monotonic, self._networks))

    def review(self, record: Record, advance: Callable[[float], None]) -> list[Verdict]:
        """`advance` is told of each share of the work that is done, from any thread."""
        self._networks.get(self.settings, record.game.size, lambda: False)
        warmup.wait_until_ready()
        first = 1 / (1 + SECOND_LOOK)  # its share of the work
        standings = self._look(_around(record.turns), 1, advance, first)

        verdicts = verdicts_on(record, standings)
        suspects = _around(v.turn for v in verdicts if v.drop >= SUSPECT)
        depth = min(SECOND_LOOK * len(standings) / max(len(suspects), 1), DEEPEST)
        deep: dict[Position, Standing] = {}
        while suspects:
            deep |= self._look(suspects, depth, advance, 0 if deep else 1 - first)
            verdicts = verdicts_on(record, standings | deep)
            # A second look can make a mistake of the move before or after, which must have one too.
            marked = _around(v.turn for v in verdicts if v.severity)
            suspects = [position for position in marked if position not in deep]
        return verdicts_on(record, standings | deep | self._alternatives(verdicts, depth))

    def _alternatives(self, verdicts: list[Verdict], depth: float) -> dict[Position, Standing]:
        """Where the search's own choice was played and turned out badly, any better move."""
        misread = {v.turn.before: v for v in verdicts if v.is_first_choice and v.drop >= MISTAKE}
        barred = {position: verdict.turn.move for position, verdict in misread.items()}
        others = self._look(list(misread), depth, lambda _: None, 0, barred) if misread else {}
        return {p: other for p, other in others.items() if replace(misread[p], before=other).lost}

    def _look(
        self,
        positions: list[Position],
        depth: float,
        advance: Callable[[float], None],
        share: float,
        barred: Mapping[Position, Move] = MappingProxyType({}),
    ) -> dict[Position, Standing]:
        length, stop = math.ceil(len(positions) / RUNS), threading.Event()
        runs = [positions[first : first + length] for first in range(0, len(positions), length)]
        search = partial(self._search, depth, barred, stop, lambda: advance(share / len(positions)))
        with ThreadPoolExecutor(self._threads) as pool:
            try:
                return {p: standing for run in pool.map(search, runs) for p, standing in run}
            finally:
                stop.set()

    def _search(
        self,
        depth: float,
        barred: Mapping[Position, Move],
        stop: threading.Event,
        done: Callable[[], None],
        run: list[Position],
    ) -> list[tuple[Position, Standing]]:
        thinker, standings = self._idle.get(), []
        try:
            thinker.search.forget()  # so that a seed gives one result, whichever thread comes
            for position in run:
                game, move = position.game(), barred.get(position)
                rules = [Restriction(move.color, [move.vertex], depth=1)] if move else []
                question = Question(game, position.color, bars_for(rules, game.size))
                effort = self._effort(thinker, question, depth)
                watch = Watch(stop=stop.is_set)
                if not thinker.think(question, effort, watch).simulations:  # too little time
                    thinker.think(question, Effort(1), watch)
                summary = thinker.search.summary(variations=1)
                standings.append(
                    (position, Standing.of(summary, position.color, position.line.size))
                )
                done()
            return standings
        finally:
            self._idle.put(thinker)

    def _effort(self, thinker: Thinker, question: Question, depth: float) -> Effort:
        simulations, seconds = self.settings.playouts, self.settings.move_time
        if simulations is None and seconds is None:
            simulations = max(thinker.affordable(question.game, FIRST_LOOK), FEWEST_SIMULATIONS)
        limit = depth * (seconds or math.inf)
        deeper = simulations and round(depth * simulations)
        return Effort(deeper, Budget(limit, limit), time.monotonic())
