"""What is to be played: the players, the conditions and the order of the games."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from gopher.board.game import Game
from gopher.board.handicap import fixed_handicap, most_fixed_stones
from gopher.board.rules import KOMI
from gopher.files import key_for, known_key, naming, path_from, read_toml
from gtp.clock import Clock, TimeControl
from gtp.commands.clocks import parse_time_control

FORMAT_VERSION = 1  # of tournament files, event.json and results.jsonl
MAX_GAMES = 10**6
MODES = ("round-robin", "gauntlet")


def _check_types(record: Any) -> None:
    """TOML may hold anything."""
    for item in fields(record):
        value = getattr(record, item.name)
        whole_number = type(value) is int and isinstance(0.0, item.type)  # type: ignore[arg-type]
        if isinstance(value, bool) or not (isinstance(value, item.type) or whole_number):  # type: ignore[arg-type]
            raise ValueError(f"{key_for(item.name)} cannot be {value!r}")


@dataclass(frozen=True)
class Player:
    command: str
    name: str | None = None  # by default, what the engine calls itself
    directory: str | None = None  # in which to start it

    def __post_init__(self) -> None:
        _check_types(self)


@dataclass(frozen=True)
class Conditions:
    """All that decides how a game is played. A folder holds games of one set of conditions."""

    size: int = 19
    komi: float = KOMI
    rules: str = "chinese"
    handicap: int = 0
    time: str = "none"  # as for kata-time_settings
    referee: Player | None = None  # by default, gopher's own judgement
    openings: str | None = None  # an SGF file
    opening_moves: int | None = None
    timeout: float = 120  # seconds for a reply that is on no clock

    def __post_init__(self) -> None:
        _check_types(self)
        if self.handicap and not 2 <= self.handicap <= most_fixed_stones(self.size):
            most = most_fixed_stones(self.size)
            allowed = f"0, or from 2 to {most}" if most else "0"
            raise ValueError(f"handicap must be {allowed} on this board, not {self.handicap}")
        if self.opening_moves is not None and self.opening_moves < 0:
            raise ValueError("opening-moves must not be negative")
        if not 0 < self.timeout < math.inf:
            raise ValueError("timeout must be a positive number of seconds")
        self.new_game()
        with naming(f"time {self.time!r}"):
            if self.time_control and not Clock(self.time_control).available:
                raise ValueError("it leaves no time for the first move")

    @property
    def time_control(self) -> TimeControl | None:
        return parse_time_control(*self.time.split() or ["none"])

    def new_game(self) -> Game:
        game = Game(self.size, self.komi, self.rules)
        if self.handicap:
            game.set_handicap(fixed_handicap(self.size, self.handicap))
        return game


class Fixture(NamedTuple):
    """A game to be played. Games 2n - 1 and 2n are a pair: one opening, with colours swapped."""

    number: int
    opening: int
    black: int  # an index into the players
    white: int


@dataclass(frozen=True)
class Event:
    players: tuple[Player, ...]
    conditions: Conditions
    games: int = 100  # for each pairing
    mode: str = "round-robin"  # in a gauntlet, the first player meets each of the others
    seed: int | None = None  # for the openings
    skipped: int = 0  # openings
    replays: int = 0  # of a game that comes out the same as an earlier one
    sprt: tuple[float, float] | None = None  # the Elo of the two hypotheses
    anchor: str | None = None  # the player whose rating is fixed
    anchor_elo: float = 0

    def __post_init__(self) -> None:
        names = [player.name for player in self.players if player.name is not None]
        checks = {
            "there must be at least two engines": len(self.players) >= 2,
            "two engines have the same name": len(set(names)) == len(names),
            f"mode must be {' or '.join(MODES)}": self.mode in MODES,
            f"games must be from 1 to {MAX_GAMES}": type(self.games) is int
            and 1 <= self.games <= MAX_GAMES,
            "seed must be a whole number": self.seed is None or type(self.seed) is int,
            f"the anchor {self.anchor!r} is no engine's name": self.anchor in (None, *names),
            "anchor-elo must be a number": type(self.anchor_elo) in (int, float)
            and math.isfinite(self.anchor_elo),
            "sprt needs two Elo figures within 1000 of 0, the lower first": (
                self.sprt is None or -1000 <= self.sprt[0] < self.sprt[1] <= 1000
            ),
        }
        for problem, holds in checks.items():
            if not holds:
                raise ValueError(problem)

    @property
    def pairings(self) -> list[tuple[int, int]]:
        everyone = combinations(range(len(self.players)), 2)
        return [pair for pair in everyone if self.mode == "round-robin" or pair[0] == 0]

    def fixtures(self) -> Iterator[Fixture]:
        """Round by round, so that asking for more games later leaves the numbering as it is."""
        number, pairings = 0, self.pairings
        for opening in range((self.games + 1) // 2):
            for first, second in pairings:
                yield Fixture(number + 1, opening, first, second)
                if 2 * opening + 1 < self.games:
                    yield Fixture(number + 2, opening, second, first)
                number += 2


def load_tournament(path: Path) -> Event:
    """Paths in the file are relative to it, and engines start in its folder."""
    condition_keys = [item.name for item in fields(Conditions)]
    keys = [*condition_keys, "engine", "games", "mode", "seed", "anchor", "anchor_elo"]
    written = read_toml(path, FORMAT_VERSION)
    with naming(path):
        table = {known_key(key, keys): value for key, value in written.items()}
        entries = table.pop("engine", [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise ValueError("each engine needs an [[engine]] table")
        conditions = {key: table.pop(key) for key in condition_keys if key in table}
        if isinstance(conditions.get("openings"), str):
            conditions["openings"] = str(path_from(path.parent, conditions["openings"]))
        if isinstance(conditions.get("referee"), str):
            conditions["referee"] = _player({"command": conditions["referee"]}, path.parent)
        players = tuple(_player(entry, path.parent) for entry in entries)
        return Event(players, Conditions(**conditions), **table)


def _player(entry: dict[str, Any], folder: Path) -> Player:
    keys = [item.name for item in fields(Player)]
    given = {known_key(key, keys): value for key, value in entry.items()}
    if "command" not in given:
        raise ValueError("each [[engine]] needs a command")
    player = Player(**given)
    return replace(player, directory=str(path_from(folder, player.directory or "").absolute()))
