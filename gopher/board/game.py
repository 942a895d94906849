"""A game of Go in plain Python. All input is checked here, so the kernels need not."""

import copy
import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np

from gopher.board import referee
from gopher.board.handicap import fixed_handicap, most_fixed_stones
from gopher.board.ladders import LADDER
from gopher.board.layout import EMPTY, NO_POINT, POINTS, Board, board_points, new_board
from gopher.board.moves import give_turn
from gopher.board.notation import (
    BLACK,
    COLUMNS,
    MAX_SIZE,
    MIN_SIZE,
    PASS,
    VERTICES,
    WHITE,
    Color,
    Move,
    parse_color,
    parse_vertex,
)
from gopher.board.regions import spread, touching
from gopher.board.rules import KOMI, SIMPLE_KO, Rules, rules_named
from gopher.board.scoring import count_area
from gopher.jit.kernel import new_record

MAX_MOVES = 30_000
CHECKPOINT_MOVES = 16  # undo goes back to a saved board and replays the moves since

_REASONS = {
    referee.OCCUPIED: "the point is occupied",
    referee.KO: "it retakes a ko at once",
    referee.SUICIDE: "it is suicide",
    referee.SUPERKO: "it repeats a position (superko)",
}


class IllegalMove(ValueError):
    """A move that the rules forbid."""


class Start(NamedTuple):
    """The position before the first move."""

    black: tuple[str, ...] = ()
    white: tuple[str, ...] = ()
    to_move: Color = BLACK


class Game:
    """A position, and the moves that led to it. A call that raises ValueError changes nothing.

    Colours are "black" and "white" (or "b" and "w"); vertices are as in GTP, "D4" or "pass".
    """

    _size: int
    _komi: float

    def __init__(self, size: int = 19, komi: float = KOMI, rules: str | Rules = "chinese") -> None:
        if not isinstance(size, Integral) or not MIN_SIZE <= size <= MAX_SIZE:
            raise ValueError(f"board size must be from {MIN_SIZE} to {MAX_SIZE}, not {size!r}")
        self._size = int(size)
        self.komi = komi
        self.rules = rules
        self._restart(new_board(self._size), Start())

    def _restart(self, board: Board, start: Start) -> None:
        self.board = board
        self.start = start
        self._handicap = 0
        self._moves: list[Move] = []
        self._history = np.zeros(512, np.int64)
        self._checkpoints = [board.copy()]

    @property
    def size(self) -> int:
        return self._size

    @property
    def komi(self) -> float:
        return self._komi

    @komi.setter
    def komi(self, komi: float) -> None:
        if not isinstance(komi, Real) or not math.isfinite(komi):
            raise ValueError(f"komi must be a number, not {komi!r}")
        self._komi = float(komi)

    @property
    def rules(self) -> Rules:
        return self._rules

    @rules.setter
    def rules(self, rules: str | Rules) -> None:
        self._rules = rules if isinstance(rules, Rules) else rules_named(rules)

    @property
    def handicap(self) -> int:
        """Black's handicap stones. An opening run of moves on exactly the star points counts."""
        if self._handicap or self.start.black or self.start.white:
            return self._handicap
        run = []
        for color, vertex in self._moves[:10]:
            if color is WHITE:
                break
            run.append(vertex)
        fits = 2 <= len(run) <= most_fixed_stones(self.size)
        return len(run) if fits and set(run) == set(fixed_handicap(self.size, len(run))) else 0

    @handicap.setter
    def handicap(self, stones: int) -> None:
        if not isinstance(stones, Integral) or not 0 <= stones < self.size**2:
            raise ValueError("invalid number of stones")
        self._handicap = int(stones)

    @property
    def moves(self) -> list[Move]:
        return self._moves.copy()

    @property
    def to_move(self) -> Color:
        return BLACK if self.board["to_move"] == BLACK.code else WHITE

    @to_move.setter
    def to_move(self, color: str) -> None:
        self.board = self.board_for(parse_color(color))
        if not self._moves:
            self.start = self.start._replace(to_move=self.to_move)
            self._checkpoints = [self.board.copy()]

    @property
    def passes(self) -> int:
        """How many passes in a row, by alternate colours, end the game so far."""
        return int(self.board["passes"])

    @property
    def history(self) -> np.ndarray:
        """The situation before each move; see `superko`."""
        return self._history[: len(self._moves)]

    def play(self, color: str, vertex: str, *, superko: bool = True) -> None:
        """Play a move for either colour. With `superko` off, only simple ko is enforced."""
        player, point = parse_color(color), parse_vertex(vertex, self.size)
        verdict = self._judge(self.board_for(player), point, superko)
        if verdict != referee.LEGAL:
            raise IllegalMove(f"{player} cannot play {VERTICES[point]}: {_REASONS[verdict]}")
        number = len(self._moves)
        if number == MAX_MOVES:
            raise ValueError(f"a game may have at most {MAX_MOVES} moves")
        if number == len(self._history):
            self._history = np.resize(self._history, 2 * number)
        self._history[number] = referee.make_move(self.board, player.code, point)
        self._moves.append(Move(player, VERTICES[point]))
        if len(self._moves) % CHECKPOINT_MOVES == 0:
            self._checkpoints.append(self.board.copy())

    def undo(self) -> Move:
        """Take back the last move and return it."""
        taken = self._moves[-1:]
        self.rewind(len(self._moves) - 1)
        return taken[0]

    def rewind(self, kept: int) -> None:
        """Take back all but the first so many moves."""
        if not 0 <= kept <= len(self._moves):
            raise ValueError("cannot undo")
        del self._moves[kept:]
        checkpoint = kept // CHECKPOINT_MOVES
        del self._checkpoints[checkpoint + 1 :]
        self.board = self._checkpoints[checkpoint].copy()
        for color, vertex in self._moves[checkpoint * CHECKPOINT_MOVES :]:
            referee.make_move(self.board, color.code, parse_vertex(vertex, self.size))

    def is_legal(self, color: str, vertex: str) -> bool:
        board, point = self.board_for(parse_color(color)), parse_vertex(vertex, self.size)
        return self._judge(board, point, True) == referee.LEGAL

    def legal_moves(self, color: str) -> list[str]:
        """All of them in reading order, and then "pass"."""
        board = self.board_for(parse_color(color))
        points = [*board_points(self.size).ravel().tolist(), PASS]
        return [VERTICES[p] for p in points if self._judge(board, p, True) == referee.LEGAL]

    def board_for(self, color: Color) -> Board:
        """The kernels' board with `color` to move. It may be the game's own: do not change it."""
        if self.board["to_move"] == color.code:
            return self.board
        board = self.board.copy()
        give_turn(board, color.code)
        return board

    def _judge(self, board: Board, point: int, superko: bool) -> int:
        rules = self._rules
        ko_rule = rules.ko if superko else SIMPLE_KO
        return referee.judge_move(
            board, point, self._history, len(self._moves), ko_rule, rules.suicide
        )

    def setup(
        self,
        black: Iterable[str] = (),
        white: Iterable[str] = (),
        empty: Iterable[str] = (),
        to_move: str | None = None,
    ) -> None:
        """Add and remove stones without playing. The game then starts from that position."""
        colors = self.board["color"].copy()
        for code, vertices in ((EMPTY, empty), (BLACK.code, black), (WHITE.code, white)):
            colors[self.mask(vertices)] = code
        player = self.to_move if to_move is None else parse_color(to_move)
        board = new_board(self.size)
        breathless = referee.set_stones(board, colors)
        if breathless != NO_POINT:
            raise ValueError(f"the stone at {VERTICES[breathless]} would have no liberty")
        board["to_move"], board["lost"] = player.code, self.board["lost"]
        stones = (tuple(self.vertices(colors == color.code)) for color in Color)
        handicap = self.handicap
        self._restart(board, Start(next(stones), next(stones), player))
        self._handicap = handicap

    def set_handicap(self, vertices: Iterable[str]) -> None:
        """Put Black's handicap stones on the empty board, with White to move."""
        stones = list(vertices)
        if self.stones(BLACK) or self.stones(WHITE):
            raise ValueError("board not empty")
        if not 2 <= len(stones) == self.mask(stones).sum() < self.size**2:
            raise ValueError("bad vertex list")
        self.setup(black=stones, to_move=WHITE)
        self._handicap = len(stones)

    def stones(self, color: str) -> list[str]:
        return self.vertices(self.board["color"] == parse_color(color).code)

    def chains(self) -> list[list[str]]:
        """Every chain on the board, as its stones."""
        chains: dict[int, list[str]] = {}
        for point in board_points(self.size).flat:
            if self.board["color"][point] != EMPTY:
                chains.setdefault(self.board["chain"][point], []).append(VERTICES[point])
        return list(chains.values())

    def prisoners(self, color: str) -> int:
        """How many stones `color` has captured."""
        return int(self.board["lost"][parse_color(color).opponent.code])

    def is_laddered(self, vertex: str) -> bool:
        """Whether the chain is in atari and cannot run, or can be put in atari and chased down."""
        point = parse_vertex(vertex, self.size)
        if self.board["color"][point] not in (BLACK.code, WHITE.code):
            raise ValueError(f"there is no stone at {vertex}")
        return referee.is_laddered(self.board, point, new_record(LADDER))

    def owners(self, dead: Iterable[str] = ()) -> np.ndarray:
        """By point, whose area it is once the `dead` are off: +1 Black, -1 White, 0 neither."""
        colors, owners = self.board["color"].copy(), np.zeros(POINTS, np.int8)
        colors[self.mask(dead)] = EMPTY
        count_area(colors, owners, np.zeros(POINTS, np.int16))
        return owners

    def area_komi(self) -> float:
        """What to take off Black's lead in area to get the score.

        Territory and prisoners come to the same as area, less a point for each stone played.
        """
        komi = self.komi + self.rules.compensation(self.handicap)
        if self.rules.territory:
            for color in Color:
                played = (self.board["color"] == color.code).sum() + self.board["lost"][color.code]
                komi += color.sign * int(played)
        return komi

    def score(self, dead: Iterable[str] = (), seki: Iterable[str] = ()) -> float:
        """Black's lead under the game's rules, komi included, given the stones' status."""
        dead = list(dead)
        owners = self.owners(dead)
        if self.rules.territory:
            empty = (self.board["color"] == EMPTY) | self.mask(dead)
            owners[spread(touching(self.mask(seki)) & empty, empty)] = 0
        return int(owners.sum()) - self.area_komi()

    def mask(self, vertices: Iterable[str]) -> np.ndarray:
        """By point, whether it is one of `vertices`."""
        mask = np.zeros(POINTS, np.bool_)
        mask[[parse_vertex(vertex, self.size) for vertex in vertices]] = True
        if mask[PASS]:
            raise ValueError("bad vertex list: pass is not a point")
        return mask

    def vertices(self, mask: np.ndarray) -> list[str]:
        """The points of a mask, in reading order."""
        points = board_points(self.size).ravel()
        return [VERTICES[point] for point in points[mask[points]].tolist()]

    def copy(self) -> Game:
        game = copy.copy(self)
        game.board, game._history = self.board.copy(), self._history.copy()
        game._moves, game._checkpoints = self._moves.copy(), self._checkpoints.copy()
        return game

    def diagram(self, marks: Mapping[str, str]) -> str:
        """The board as text, with a character of the caller's on some vertices."""
        colors, letters, lines = self.board["color"], "   " + " ".join(COLUMNS[: self.size]), []
        for number, row in zip(range(self.size, 0, -1), board_points(self.size), strict=True):
            symbols = (marks.get(VERTICES[point], ".XO"[colors[point]]) for point in row)
            lines.append(f"{number:2} {' '.join(symbols)} {number}")
        return "\n".join([letters, *lines, letters])

    def __str__(self) -> str:
        return self.diagram({})
