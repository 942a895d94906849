"""How long users wait: each feature through each interface, at a usual size and ten times that."""

import os
import random
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gopher.arena.seat import split_command
from gopher.board.game import Game
from gopher.board.layout import EMPTY
from gopher.engine.engine import Engine
from gopher.engine.settings import Settings
from gopher.jit.cache import FOLDER_VARIABLE
from gopher.lab.speed import sample_game
from gopher.records.writing import format_game
from gtp.client import Client, EngineFailure
from gtp.engine import Watch
from gtp.framing import GtpError

SEED = 100  # the other tables use the first few
GOPHER = split_command("gopher")


class Direct(Engine):
    def reports(self) -> list[float]:
        """When each analysis of a move's search came."""
        times: list[float] = []
        self.genmove(watch=Watch(lambda _: times.append(time.perf_counter()), interval=0.01))
        return times

    def close(self) -> None:
        self.rest()


class Piped(Client):
    """The same calls, through GTP."""

    def __init__(self, **options: Any) -> None:
        super().__init__(split_command(Settings(**options).command()))

    def play(self, color: str, vertex: str) -> None:
        self.send(f"play {color} {vertex}")

    def undo(self) -> None:
        self.send("undo")

    def load_sgf(self, path: Path) -> None:
        self.send(f"loadsgf {path}")

    def score(self) -> None:
        self.send("final_score")

    def genmove(self, color: str) -> None:
        self.send(f"genmove {color}")

    def reports(self) -> list[float]:
        lines = self.stream("kata-genmove_analyze interval 1 ownership true")
        return [time.perf_counter() for line in lines if line.startswith("info")]


type Interface = Callable[..., Direct | Piped]


def timed(work: Callable[..., object], *arguments: Any) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def run(*command: object, script: str = "", **variables: str) -> float:
    words, environment = list(map(str, command)), os.environ | variables
    began = time.perf_counter()
    done = subprocess.run(words, input=script, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(f"{shlex.join(words)} failed: {done.stderr[-200:]}")
    return time.perf_counter() - began


def rerun(*command: object) -> float:
    """The first run does what is done only once."""
    run(*command)
    return run(*command)


@cache
def long_game(moves: int, seed: int = SEED) -> Game:
    """Random moves, since no real game is long enough. Do not change it."""
    game, chance = Game(19), random.Random(seed)
    while len(game.history) < moves:
        vertex = chance.choice([*game.vertices(game.board["color"] == EMPTY), "pass"])
        if game.is_legal(game.to_move, vertex):
            game.play(game.to_move, vertex)
    return game


def saved(folder: Path, *games: Game) -> Path:
    path = folder / "games.sgf"
    path.write_text("".join(map(format_game, games)))
    return path


def ready(interface: Interface, path: Path | None = None, **options: Any) -> Any:
    """An engine that has made its first search."""
    engine = interface(**{"playouts": 1, "book": False, "resign": 0} | options)
    engine.genmove("black")
    engine.undo()
    if path:
        engine.load_sgf(path)
    return closing(engine)


def play_and_undo(interface: Interface, folder: Path, count: int) -> float:
    moves = long_game(count).moves
    with ready(interface) as engine:
        forward = sum(timed(engine.play, *move) for move in moves)
        return forward + sum(timed(engine.undo) for _ in moves)


def load(interface: Interface, folder: Path, count: int) -> float:
    with ready(interface) as engine:
        return timed(engine.load_sgf, saved(folder, long_game(count)))


def score(interface: Interface, folder: Path, count: int) -> float:
    with ready(interface, saved(folder, long_game(count))) as engine:
        return timed(engine.score)


def first_analysis(interface: Interface, folder: Path, count: int) -> float:
    with ready(interface, saved(folder, long_game(count)), playouts=None, move_time=0.2) as engine:
        began = time.perf_counter()
        return engine.reports()[0] - began


def search(filled: float, interface: Interface, folder: Path, count: int) -> float:
    game = sample_game(19, filled, SEED)
    with ready(interface, saved(folder, game), playouts=count) as engine:
        return timed(engine.genmove, game.to_move)


def pruning(interface: Interface, folder: Path, megabytes: int) -> float:
    """The longest silence in an analysis that fills its tree. A simulation adds about 8.5 kB."""
    filling = {"evaluator": "rollout", "rollout": "light", "tuning": "expand-visits=1"}
    playouts = 160 * megabytes
    with closing(interface(memory=megabytes, playouts=playouts, book=False, **filling)) as engine:
        return float(np.diff(engine.reports()).max())


def book_move(interface: Interface, folder: Path, count: int) -> float:
    with ready(interface, book=True) as engine:
        return timed(engine.genmove, "black")


def build_book(folder: Path, count: int) -> float:
    games = [long_game(200, seed) for seed in range(100)] * (count // 100)
    return rerun(*GOPHER, "book", "build", saved(folder, *games), "--out", folder / "book")


def report(folder: Path, count: int) -> float:
    quick = ("--size", 5, "--playouts", 0, "--jobs", 2)
    return rerun(*GOPHER, "selfplay", *quick, "--games", count, "--out", folder / "match")


def review(folder: Path, count: int) -> float:
    game = sample_game(19, count / 19**2, SEED)
    return run(*GOPHER, "review", saved(folder, game), "--out", folder)


def first_move(cold: bool, folder: Path, count: int) -> float:
    cache = {FOLDER_VARIABLE: str(folder)} if cold else {}
    return run(*GOPHER, "--no-book", "--playouts", 1, script="genmove b\n", **cache)


_IN_PYTHON = "from gopher import Engine; Engine(playouts=1, book=False).genmove()"
# What is timed, the usual size if it has one, and how.
_THROUGH_BOTH: list[tuple[str, int, Callable[[Interface, Path, int], float]]] = [
    ("Play and undo {} moves", 1000, play_and_undo),
    ("Load a record of {} moves", 250, load),
    ("Score after {} moves", 250, score),
    ("First analysis after {} moves", 250, first_analysis),
    ("{} simulations, middle game", 1000, partial(search, 0.35)),
    ("{} simulations, endgame", 1000, partial(search, 0.75)),
    ("Pause to prune {} MB", 50, pruning),
    ("A book move", 0, book_move),
]
CASES: list[tuple[str, str, int, Callable[[Path, int], float]]] = [
    ("`--help`", "command", 0, lambda *_: run(*GOPHER, "--help")),
    ("Start, shake hands, quit", "GTP", 0, lambda *_: run(*GOPHER, script="name\nquit\n")),
    ("Start, search, quit", "GTP", 0, partial(first_move, False)),
    ("The same with no cache", "GTP", 0, partial(first_move, True)),
    ("Start, search, quit", "Python", 0, lambda *_: run(sys.executable, "-P", "-c", _IN_PYTHON)),
    *(
        (what, name, usual, partial(measure, interface))
        for what, usual, measure in _THROUGH_BOTH
        for name, interface in (("GTP", Piped), ("Python", Direct))
    ),
    ("Build a book from {} games", "command", 1000, build_book),
    ("Resume and report {} games, on 5x5", "command", 200, report),
    ("Review {} moves", "command", 25, review),
]


def wait_table() -> Iterator[str]:
    """In Markdown, for the docs."""
    yield "| On 19x19 | Through | Seconds | Ten times as many |"
    yield "|---|---|--:|--:|"
    first_move(False, Path(), 0)  # fills the cache
    for what, interface, usual, measure in CASES:
        cells = []
        for count in {usual: None, 10 * usual: None}:
            with TemporaryDirectory() as folder:
                try:
                    cells.append(f"{measure(Path(folder), count):.3f}")
                except (EngineFailure, GtpError) as failure:
                    raise ValueError(f"cannot time {what.format(count)!r}: {failure}") from None
        yield f"| {what.format(f'{usual:,}')} | {interface} | {cells[0]} | {''.join(cells[1:])} |"
