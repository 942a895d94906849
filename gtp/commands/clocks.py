"""Clocks: GTP's own, and the forms of KGS and KataGo."""

import math
from collections.abc import Callable

from gtp.clock import TimeControl
from gtp.commands.session import CommandSet
from gtp.framing import Color, GtpError
from gtp.server import command, with_parsing


def no_limit() -> None:
    return None


def absolute(main: float) -> TimeControl | None:
    return canadian(main, 0, 0)


def canadian(main: float, period: float, stones: int) -> TimeControl | None:
    control = TimeControl(main, period, stones)
    if period == 0:
        return TimeControl(main) if main else None  # nobody means a game with no time at all
    return control if stones else None


def byoyomi(main: float, period: float, periods: int) -> TimeControl | None:
    control = TimeControl(main, period, periods=periods)
    return control if period and periods else absolute(main)


def fischer(main: float, increment: float) -> TimeControl | None:
    return fischer_capped(main, increment, -1, -1)


def fischer_capped(
    main: float, increment: float, cap: float, move_cap: float
) -> TimeControl | None:
    cap, move_cap = (math.inf if limit < 0 else limit for limit in (cap, move_cap))
    control = TimeControl(main, increment=increment, cap=cap, move_cap=move_cap)
    return control if main or increment else None


SYSTEMS: dict[str, Callable[..., TimeControl | None]] = {
    "none": no_limit,
    "absolute": absolute,
    "byoyomi": byoyomi,
    "canadian": canadian,
    "fischer": fischer,
    "fischer-capped": fischer_capped,
}


def parse_time_control(system: str, *arguments: str) -> TimeControl | None:
    """Read the arguments of `kata-time_settings`."""
    if system.lower() not in SYSTEMS:
        raise GtpError(f"syntax error: the time system must be one of {', '.join(SYSTEMS)}")
    return with_parsing(SYSTEMS[system.lower()])(list(arguments))


class ClockCommands(CommandSet):
    @command()
    def time_settings(self, main: float, period: float, stones: int) -> None:
        self.engine.set_time_control(canadian(main, period, stones))

    @command("kgs-time_settings", "kata-time_settings")
    def named_time_settings(self, system: str, *times: str) -> None:
        self.engine.set_time_control(parse_time_control(system, *times))

    @command("kata-list_time_settings")
    def list_time_settings(self) -> str:
        return " ".join(SYSTEMS)

    @command()
    def time_left(self, color: Color, seconds: float, count: int) -> None:
        self.engine.set_time_left(color, seconds, count)
