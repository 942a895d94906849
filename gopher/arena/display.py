"""An event's progress: a live table in a terminal, and a plain line a game anywhere else."""

import math
import time
from typing import Self

from rich import box
from rich.console import Console, Group
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from gopher.arena.results import Result
from gopher.arena.standings import Standings

REFRESH = 0.25  # seconds; fitting ratings after every instant game would slow the event


def standings_table(standings: Standings) -> Group:
    table = Table("Engine", box=box.MARKDOWN, show_edge=False)
    for heading in ("Elo [95%]", "Score", "Won-lost", "s a move", "Forfeits", "On time"):
        table.add_column(heading, justify="right", no_wrap=True)
    for player, rating in standings.ratings():
        elo = f"{rating.elo:g}" if rating.low == rating.high else str(rating)
        figures = (player.total.share, player.total, f"{player.move_time:.3f}")
        cells = (player.name, elo, *figures, player.faults["F"], player.faults["T"])
        table.add_row(*(Text(str(cell)) for cell in cells))
    return Group(table, *map(Text, standings.notes()))


def print_standings(standings: Standings) -> None:
    console = Console()
    console.width = console.width if console.is_terminal else 300
    console.print(standings_table(standings))


class Display:
    def __init__(self, standings: Standings, left: int) -> None:
        self._standings, self._console = standings, Console(soft_wrap=True)
        done = len(standings.results)
        self._total = done + left
        columns = (BarColumn(), MofNCompleteColumn(), "games,", TimeRemainingColumn(), "left")
        self._progress = Progress(*columns, speed_estimate_period=math.inf)
        self._task = self._progress.add_task("", total=self._total, completed=done)
        self._live = Live(console=self._console, transient=True, refresh_per_second=2)
        self._refreshed = -math.inf

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._refresh()
            self._live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._console.is_terminal:
            self._live.stop()

    def _refresh(self) -> None:
        self._refreshed = time.monotonic()
        self._live.update(Group(self._progress, standings_table(self._standings)))

    def show(self, result: Result) -> None:
        players = f"{result.black} - {result.white}"
        line = f"game {result.game}: {players}: {result.result} ({result.reason})"
        if not self._console.is_terminal:
            self._console.file.write(f"{len(self._standings.results)}/{self._total} {line}\n")
            self._console.file.flush()
            return
        self._progress.advance(self._task)
        if result.is_fault:
            self._console.print(Text(line))
        if time.monotonic() - self._refreshed > REFRESH:
            self._refresh()
