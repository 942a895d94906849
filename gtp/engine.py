"""What the command sets need of an engine. Its methods raise ValueError and then change nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from gtp.clock import TimeControl


class Candidate(NamedTuple):
    """A move under analysis. Its figures are for the side being analysed."""

    move: str
    visits: int
    winrate: float
    lead: float  # in points
    prior: float
    lcb: float  # a lower confidence bound on the winning rate
    rave: float
    variation: list[str]  # starting with `move`


class Analysis(NamedTuple):
    """All figures are for `color`."""

    color: str
    visits: int
    winrate: float
    lead: float
    lead_spread: float  # the final score's standard deviation
    ownership: list[list[float]]  # from -1 to 1, top row first
    candidates: list[Candidate]  # best first; the unvisited come last


class Restriction(NamedTuple):
    """In the first `depth` plies `color` must avoid these moves or, with `only`, all others."""

    color: str
    vertices: Sequence[str]
    depth: int = 1
    only: bool = False


@dataclass(frozen=True)
class Watch:
    """How a caller follows a search, and cuts it short."""

    report: Callable[[Analysis], None] | None = None  # also called once at the end
    interval: float | None = None  # seconds between reports
    stop: Callable[[], bool] = lambda: False


class BookMove(Protocol):
    @property
    def vertices(self) -> list[str]: ...
    @property
    def games(self) -> int: ...
    @property
    def chance(self) -> float: ...


class Parameter(NamedTuple):
    name: str
    value: Any
    choices: Sequence[str]  # empty unless it is one of a few words


class Status(Protocol):
    """Each stone's fate, as lists of chains, and Black's lead."""

    @property
    def alive(self) -> list[list[str]]: ...
    @property
    def dead(self) -> list[list[str]]: ...
    @property
    def seki(self) -> list[list[str]]: ...
    @property
    def score(self) -> float: ...


class Game(Protocol):
    """Its `str` is a diagram."""

    @property
    def size(self) -> int: ...
    @property
    def komi(self) -> float: ...
    @property
    def to_move(self) -> str: ...
    def stones(self, color: str) -> list[str]: ...
    def prisoners(self, color: str) -> int: ...


class Engine(Protocol):
    @property
    def game(self) -> Game: ...

    def new_game(self, size: int | None = None) -> None: ...
    def set_komi(self, komi: float) -> None: ...
    def set_rules(self, name: str) -> None: ...
    def describe_rules(self) -> dict[str, Any]: ...
    def setup(self, black: Iterable[str], white: Iterable[str]) -> None: ...
    def set_to_move(self, color: str) -> None: ...
    def set_handicap(self, vertices: Iterable[str]) -> None: ...
    def place_handicap(self, stones: int, fixed: bool) -> list[str]: ...
    def play(self, color: str, vertex: str) -> None: ...
    def undo(self, moves: int = 1) -> None: ...
    def load_sgf(self, path: str, before_move: int | None) -> None: ...
    def sgf(self) -> str: ...
    def save_sgf(self, path: str) -> None: ...

    def set_time_control(self, control: TimeControl | None) -> None: ...
    def set_time_left(self, color: str, seconds: float, count: int) -> None: ...

    def genmove(
        self,
        color: str,
        *,
        cleanup: bool = ...,
        restrictions: Sequence[Restriction] = ...,
        watch: Watch = ...,
        asked_at: float | None = ...,
    ) -> str: ...
    def choose_move(self, color: str, *, watch: Watch = ...) -> str: ...
    def analyze(
        self, color: str | None, *, restrictions: Sequence[Restriction] = ..., watch: Watch = ...
    ) -> Analysis: ...
    def follow(
        self, color: str, watch: Watch, restrictions: Sequence[Restriction] = ...
    ) -> None: ...
    def book_moves(self) -> Sequence[BookMove]: ...
    def judge(self) -> Status: ...
    def rest(self) -> None: ...

    def parameters(self) -> Iterator[Parameter]: ...
    def set_parameter(self, name: str, text: str) -> None: ...
