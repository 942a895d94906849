"""Time systems, and one player's clock under them. All times are in seconds."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class TimeControl:
    """Main time alone is absolute time. At most one kind of overtime may be added."""

    main: float
    period: float = 0
    stones: int = 0  # Canadian: so many moves in each period
    periods: int = 0  # byo-yomi: so many periods, of which a quick move uses none
    increment: float = 0  # Fischer: added after each move
    cap: float = math.inf  # Fischer: the most that the clock may show
    move_cap: float = math.inf  # Fischer: the most that one move may take

    def __post_init__(self) -> None:
        if not all(value >= 0 for value in vars(self).values()):
            raise ValueError("times and counts must not be negative")


class Clock:
    def __init__(self, control: TimeControl) -> None:
        self.control = control
        self.main = control.main
        self.period = control.period  # what is left of this one
        self.count = control.stones or control.periods  # stones or periods left

    @property
    def available(self) -> float:
        """The longest that the next move may take without losing."""
        spare_periods = max(self.count - 1, 0) if self.control.periods else 0
        total = self.main + self.period + spare_periods * self.control.period
        return min(total, self.control.move_cap)

    def spend(self, seconds: float) -> None:
        """Charge a move. An overrun leaves the least time that the system allows."""
        control = self.control
        overtime = seconds - self.main
        self.main = min(max(-overtime, 0) + control.increment, control.cap)
        if overtime < 0:
            return
        if control.stones:
            self.period, self.count = max(self.period - overtime, 0), self.count - 1
            if self.count <= 0:
                self.period, self.count = control.period, control.stones
        elif control.periods and control.period:
            self.count = max(self.count - int(overtime // control.period), 1)
            self.period = control.period

    def time_left(self) -> tuple[float, int]:
        """The arguments of GTP's `time_left`."""
        return (self.main, 0) if self.main > 0 or not self.count else (self.period, self.count)

    def set_time_left(self, seconds: float, count: int) -> None:
        fresh = Clock(self.control)
        if count > 0 and fresh.count:
            self.main, self.period, self.count = 0, max(seconds, 0), count
        else:
            self.main, self.period, self.count = max(seconds, 0), fresh.period, fresh.count
