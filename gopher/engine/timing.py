"""How long to think."""

import math
from typing import NamedTuple

from gopher.search.summary import Summary
from gtp.clock import Clock, TimeControl

UNTIMED = 3.0  # seconds for a move when nothing else sets a limit
SAFETY = 0.05  # seconds kept in hand for a busy machine, beside the lag
OVERHEAD = 0.01  # seconds that a move takes with no search at all
STRETCH = 2.5  # how far past its share an unclear move may go
CLEAR_LEAD = 1.5  # the best move's visits over the second's


class Budget(NamedTuple):
    """Seconds."""

    target: float
    limit: float


UNLIMITED = Budget(math.inf, math.inf)


class Timekeeper:
    """One side's clock. It runs on its own, and takes corrections from the client."""

    def __init__(self, control: TimeControl, lag: float) -> None:
        self.clock = Clock(control)
        self.margin = lag
        self._lost, self._reports = lag, 1  # the setting counts as the first measurement
        self._expected: float | None = None  # main time, had the last move met no lag

    @property
    def lag(self) -> float:
        """The mean of what a move has lost between here and the client's clock."""
        return max(self._lost / self._reports, 0)

    def spend(self, seconds: float) -> None:
        before = self.clock.main
        self.clock.spend(seconds + self.lag)
        steady = before > seconds + self.lag and self.clock.main < self.clock.control.cap
        self._expected = self.clock.main + self.lag if steady else None

    def correct(self, seconds: float, count: int) -> None:
        # A larger jump is a clock that someone has set, not lag.
        if self._expected is not None and count == 0 and abs(self._expected - seconds) < 3:
            self._lost += self._expected - seconds
            self._reports += 1
        self._expected = None
        self.clock.set_time_left(seconds, count)

    def budget(self, empty_points: int) -> Budget:
        clock, control, lag = self.clock, self.clock.control, self.lag
        margin = max(lag, self.margin) + SAFETY
        # What this move may take without touching the main time.
        if control.stones:
            free = (clock.period - margin) / clock.count - (lag if clock.count > 1 else 0)
        elif control.periods:
            free = clock.period - margin
        else:
            free = control.increment - lag
        # A game can outlast the estimate, and each of its moves then still loses the lag.
        reserve = (0.5 * empty_points + 20) * max(OVERHEAD - free, 0)
        spare = max(clock.main - margin - reserve, 0)
        share, free = spare / (0.25 * empty_points + 8), 0.97 * max(free, 0)
        most = min(clock.available, clock.main + clock.period) - margin
        limit = max(min(STRETCH * share + free, 0.97 * most), 0)
        return Budget(min(share + free, limit), limit)


def is_settled(summary: Summary, elapsed: float, budget: Budget) -> bool:
    """Whether more thought is not worth its time."""
    if len(summary.visits) < 2:
        return True
    first, second = summary.visits[:2].tolist()
    if elapsed >= budget.target:
        return bool(first >= CLEAR_LEAD * second and summary.values[0] >= summary.values[1])
    to_come = summary.simulations * (budget.target - elapsed) / max(elapsed, 1e-3)
    decided = summary.winrates[0] > 0.97 and first > 2000 and elapsed > 0.25 * budget.target
    return bool(decided or (first - second > to_come and summary.simulations > 100))
