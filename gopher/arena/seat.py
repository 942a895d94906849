"""A running engine, spoken to in whichever dialect of GTP it knows."""

import contextlib
import math
import os
import shlex
import sys
from pathlib import Path

from gopher.board.game import Game
from gtp.client import Client, EngineFailure
from gtp.clock import Clock, TimeControl
from gtp.framing import GtpError

# KataGo's plain "chinese" has no superko.
_KATAGO_RULES = {"chinese": "chinese-kgs"}


def split_command(command: str, directory: str | None = None) -> list[str]:
    """A command's words, quoted as in a shell. `gopher` is the gopher that is running."""
    with contextlib.suppress(OSError):
        if command != "gopher" and " " in command and Path(directory or "", command).is_file():
            return [os.path.join(os.curdir, command)]  # noqa: PTH118 - a Path would drop the dot
    words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    if not words:
        raise ValueError("the command is empty")
    return [sys.executable, "-P", "-m", *words] if words[0] == "gopher" else words


def printable(text: str, limit: int = 200) -> str:
    """An engine's words as one line that no terminal will act on."""
    return " ".join("".join(c if c.isprintable() else " " for c in text[:limit]).split())


class Seat:
    """Every method raises EngineFailure if the engine fails, or refuses what it must do."""

    def __init__(self, command: str, directory: str | None, timeout: float) -> None:
        self.client = Client(split_command(command, directory), directory, timeout)
        self.origin = (command, directory)
        self.commands: set[str] = set()
        self.title = ""
        self.greeted = self.warmed_up = False

    def greet(self) -> None:
        if self.greeted:
            return
        self.greeted = True
        self.require("protocol_version")
        self.commands = set((self.request("list_commands") or "").split())
        self.title = printable(f"{self.request('name') or ''} {self.request('version') or ''}", 60)

    def require(self, command: str, timeout: float | None = None) -> str:
        self.client.write(command)
        return self.expect(command, timeout)

    def expect(self, command: str, timeout: float | None = None) -> str:
        """The reply to a command already written."""
        try:
            return self.client.receive(command, timeout)
        except GtpError as error:
            raise EngineFailure(f"refused {command[:40]!r}: {printable(str(error))}") from None

    def request(self, command: str) -> str | None:
        """None if the engine refuses."""
        try:
            return self.client.send(command)
        except GtpError:
            return None

    def request_listed(self, command: str) -> str | None:
        return self.request(command) if command.split()[0] in self.commands else None

    def warm_up(self, game: Game) -> None:
        """Ask for one move off the clock, since some engines load or compile at the first."""
        if not self.warmed_up:
            self._clear(game)
            self.request("komi 0.5")  # or the move might come from a book
            self.require("genmove black")
            self.warmed_up = True

    def _clear(self, game: Game) -> None:
        for command in (f"boardsize {game.size}", "clear_board", f"komi {game.komi}"):
            self.require(command)

    def set_up(self, game: Game) -> None:
        """Bring the engine to the game's position."""
        self._clear(game)
        rules = game.rules.name
        if self.request_listed(f"kata-set-rules {_KATAGO_RULES.get(rules, rules)}") is None:
            self.request_listed(f"kgs-rules {rules.replace('-', '_')}")
        stones = game.start.black
        if stones and self.request_listed(f"set_free_handicap {' '.join(stones)}") is None:
            for vertex in stones:
                self.require(f"play black {vertex}")
        for color, vertex in game.moves:
            self.require(f"play {color} {vertex}")

    def _seconds(self, seconds: float) -> str:
        """GTP counts whole seconds; KataGo's extension allows fractions."""
        if seconds == math.inf:
            return "-1"
        return f"{seconds:.3f}" if "kata-time_settings" in self.commands else str(int(seconds))

    def _named_clock_command(self) -> str | None:
        return next(
            (c for c in ("kata-time_settings", "kgs-time_settings") if c in self.commands), None
        )

    def check_clock(self, control: TimeControl) -> None:
        whole = "time_settings" in self.commands and "kata-time_settings" not in self.commands
        if whole and (0 < control.main < 1 or 0 < control.period < 1):
            raise ValueError("it can be told only whole seconds, and the clock has less than one")

    def announce(self, control: TimeControl) -> None:
        """Where the engine lacks the system, it is told of one that is never more generous."""
        main, period = self._seconds(control.main), self._seconds(control.period)
        named = self._named_clock_command()
        if control.periods and named:
            self.request(f"{named} byoyomi {main} {period} {control.periods}")
        elif named != "kata-time_settings":
            stones = control.stones or min(control.periods, 1)
            self.request_listed(f"time_settings {main} {period} {stones}")
        elif control.stones:
            self.request(f"{named} canadian {main} {period} {control.stones}")
        elif control.increment or control.move_cap < math.inf:
            extras = map(self._seconds, (control.increment, control.cap, control.move_cap))
            self.request(f"{named} fischer-capped {main} {' '.join(extras)}")
        else:
            self.request(f"{named} absolute {main}")

    def tell_time(self, color: str, clock: Clock) -> None:
        seconds, count = clock.time_left()
        if clock.control.periods and not self._named_clock_command():
            count = min(count, 1)
        self.request_listed(f"time_left {color} {self._seconds(seconds)} {count}")
