"""The engine: a game, its clocks, and a player for either side."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gopher.board.game import Game
from gopher.board.handicap import fixed_handicap, free_handicap
from gopher.board.notation import Color, parse_color
from gopher.board.rules import RULES, describe_rules, rules_named
from gopher.book.book import Book, BookMove
from gopher.engine import warmup
from gopher.engine.analysis import bars_for
from gopher.engine.decision import decide
from gopher.engine.judgement import Judgement, Marking, judge, survey_position
from gopher.engine.networks import Networks
from gopher.engine.settings import SPECS, Settings
from gopher.engine.thinker import POLL, Effort, Question, Thinker
from gopher.engine.timing import Budget, Timekeeper
from gopher.files import key_for, write_atomically
from gopher.policy.survey import run_survey
from gopher.records.reading import load_game
from gopher.records.writing import format_game
from gtp.clock import TimeControl
from gtp.engine import Analysis, Parameter, Restriction, Watch

if TYPE_CHECKING:
    from gopher.net.network import Network

UNWATCHED = Watch()
ANALYSIS_TIME = 1.0


class Engine:
    """Plays and analyses `game`. Keyword arguments are settings, named as the options are.

    A call that raises ValueError changes nothing. Use an engine from one thread at a time.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        game: Game | None = None,
        now: Callable[[], float] = time.monotonic,
        **options: Any,
    ) -> None:
        self._now = now
        self._thinker = Thinker((settings or Settings()).changed(**options), now, Networks())
        self.settings.check_network()
        warmup.start_warmup()
        if self.settings.uses_network:
            warmup.start_network_warmup()
        self._book = Book.load(self.settings.book_file)
        self.game, self._rules = game or Game(), rules_named(self.settings.rules)
        if game and "rules" not in options:
            self._rules = game.rules
        self.game.rules = self._rules
        self._control: TimeControl | None = None
        self._untimed = False  # the client has said so, rather than said nothing
        self._timekeepers: dict[Color, Timekeeper] = {}
        self._cleaned_up_at: int | None = None  # the move number at which a clean-up began

    # Settings

    @property
    def settings(self) -> Settings:
        return self._thinker.settings

    def configure(self, **options: Any) -> None:
        old, new = self.settings, self.settings.changed(**options)
        if not {"network", "gpu"}.isdisjoint(options):
            new.check_network()
        if new.book_file != old.book_file:
            self._book = Book.load(new.book_file)
        self._thinker.configure(new, self.game)
        if "rules" in options:
            self.set_rules(new.rules)

    def parameters(self) -> Iterator[Parameter]:
        rules = self.game.rules.name  # the client may have set others since
        settings = self.settings.changed(rules=rules) if rules in RULES else self.settings
        used = settings.constants()
        settings = settings.changed(evaluator=used.evaluator, rollout=used.rollout, rave=used.rave)
        for name, spec in SPECS.items():
            yield Parameter(key_for(name), getattr(settings, name), spec.choices)

    def set_parameter(self, name: str, text: str) -> None:
        self.configure(**{name: Settings.parse(name, text)})

    # The game

    def new_game(self, size: int | None = None) -> None:
        """Clear the board and reset the clocks. Komi, rules and the time system stay."""
        self._begin(Game(self.game.size if size is None else size, self.game.komi, self._rules))

    def load_sgf(self, path: str | Path, before_move: int | None = None) -> None:
        """Take up a record's first game, with its size, komi and, for this game only, rules."""
        self._begin(load_game(path, before_move, self.game.komi, self._rules))

    def _begin(self, game: Game) -> None:
        self.rest()
        self._thinker.search.forget()
        self.game, self._cleaned_up_at = game, None
        self._timekeepers.clear()
        self._thinker.networks.request(self.settings, game.size)

    def sgf(self) -> str:
        return format_game(self.game)

    def save_sgf(self, path: str | Path) -> None:
        write_atomically(path, self.sgf())

    def set_komi(self, komi: float) -> None:
        self.game.komi = komi

    def set_rules(self, name: str) -> None:
        self.game.rules = self._rules = rules_named(name)

    def describe_rules(self) -> dict[str, Any]:
        return describe_rules(self.game.rules)

    def setup(self, black: Iterable[str], white: Iterable[str]) -> None:
        self.game.setup(black, white)

    def set_to_move(self, color: str) -> None:
        self.game.to_move = parse_color(color)

    def set_handicap(self, vertices: Iterable[str]) -> None:
        self.game.set_handicap(vertices)

    def place_handicap(self, stones: int, fixed: bool = True) -> list[str]:
        vertices = (fixed_handicap if fixed else free_handicap)(self.game.size, stones)
        self.game.set_handicap(vertices)
        return vertices

    def play(self, color: str, vertex: str) -> None:
        """Play someone else's move. They have a referee, so only simple ko is enforced."""
        self.game.play(color, vertex, superko=False)
        self.rest()

    def undo(self, moves: int = 1) -> None:
        if moves:
            self.game.rewind(len(self.game.history) - moves)
        self.rest()
        if self._cleaned_up_at is not None and len(self.game.history) <= self._cleaned_up_at:
            self._cleaned_up_at = None

    # Clocks

    def set_time_control(self, control: TimeControl | None) -> None:
        self._control, self._untimed = control, control is None
        self._timekeepers.clear()

    def set_time_left(self, color: str, seconds: float, count: int = 0) -> None:
        player = parse_color(color)
        if self._control is None and not self._untimed and seconds > 0:
            # With no system announced, what is left is all that can be relied on.
            control = TimeControl(0, seconds, count) if count > 0 else TimeControl(seconds)
            self._timekeepers[player] = Timekeeper(control, self.settings.lag)
        elif timekeeper := self._timekeeper(player):
            timekeeper.correct(seconds, count)

    def _timekeeper(self, color: Color) -> Timekeeper | None:
        if self._control and color not in self._timekeepers:
            self._timekeepers[color] = Timekeeper(self._control, self.settings.lag)
        return self._timekeepers.get(color)

    # Thinking

    def genmove(
        self,
        color: str | None = None,
        *,
        cleanup: bool = False,
        restrictions: Sequence[Restriction] = (),
        watch: Watch = UNWATCHED,
        asked_at: float | None = None,
    ) -> str:
        """Choose a move and play it. Returns a vertex, "pass" or "resign".

        With `cleanup` it does not pass while dead enemy stones remain. Its clock runs from
        `asked_at`, or else from now.
        """
        started = self._now() if asked_at is None else asked_at
        cleanup = cleanup and not self.game.rules.territory  # where each capture would cost points
        question = replace(self._question(color, restrictions), all_alive=cleanup)
        timekeeper = self._timekeeper(question.color)
        budget = timekeeper.budget(int(self.game.board["empty_count"])) if timekeeper else None
        move = decide(
            self._thinker, self._book, question, self.settings.playouts, budget, started, watch
        )
        if cleanup and self._cleaned_up_at is None:
            self._cleaned_up_at = len(self.game.history)
        if move != "resign":
            self.game.play(question.color, move)
            ponders = self.settings.ponder and not self.settings.weakened
            if ponders and self.game.passes < 2 and warmup.is_ready():
                pondering = Question(self.game, question.color.opponent, all_alive=cleanup)
                self._thinker.ponder(pondering)
        if timekeeper:
            timekeeper.spend(self._now() - started)
        return move

    def choose_move(self, color: str | None = None, *, watch: Watch = UNWATCHED) -> str:
        """The move that it would play, off the clock and, time allowing, the same every time."""
        question = replace(self._question(color), repeatable=True, threads=1)
        simulations = self.settings.playouts
        if simulations is None:
            self._thinker.network(self.game, watch.stop)
            simulations = self._thinker.affordable(self.game, 1)
        return decide(self._thinker, self._book, question, simulations, None, self._now(), watch)

    def book_moves(self, color: str | None = None) -> list[BookMove]:
        """What the opening book holds for the position, even if `book` is off."""
        return self._book.moves(self.game, self._question(color).color)

    def analyze(
        self,
        color: str | None = None,
        *,
        playouts: int | None = None,
        seconds: float | None = None,
        restrictions: Sequence[Restriction] = (),
        watch: Watch = UNWATCHED,
    ) -> Analysis:
        """Search the position, for as long as the settings allow a move or else for a second."""
        limits = self.settings
        if playouts is not None or seconds is not None:
            limits = limits.changed(playouts=playouts, move_time=seconds)
        limit = limits.move_time or (ANALYSIS_TIME if limits.playouts is None else math.inf)
        question = self._question(color, restrictions)
        simulations = limits.playouts if self._wait_until_ready(watch) else 0
        self._thinker.think(question, Effort(simulations, Budget(limit, limit), self._now()), watch)
        return self._thinker.analysis(question)

    def follow(
        self, color: str | None, watch: Watch, restrictions: Sequence[Restriction] = ()
    ) -> None:
        """Analyse until the watcher says stop."""
        question = self._question(color, restrictions)
        if self._wait_until_ready(watch) and self._thinker.begin(question, None, watch.stop):
            self._thinker.supervise(question, Effort(), watch)
        while not watch.stop():  # the root has all the visits that it can count
            time.sleep(POLL)

    def network(self) -> Network | None:
        """The network for the game's size, once it is loaded; None if the settings use none."""
        return self._thinker.network(self.game, lambda: False)

    def _wait_until_ready(self, watch: Watch) -> bool:
        self._thinker.network(self.game, watch.stop)
        return warmup.wait_until_ready(stop=watch.stop)

    def rest(self) -> None:
        """Stop pondering."""
        self._thinker.search.halt()

    def judge(self) -> Judgement:
        """The stones' status and the score, if the game ended here."""
        self.rest()
        if self.game.rules.all_alive or (self._cleaned_up_at is not None and self.game.passes):
            return judge(self.game, Marking())
        warmup.wait_until_ready(run_survey)
        return judge(self.game, survey_position(self.game).marking)

    def score(self) -> float:
        """Black's lead, komi included."""
        return self.judge().score

    def _question(self, color: str | None, restrictions: Sequence[Restriction] = ()) -> Question:
        player = self.game.to_move if color is None else parse_color(color)
        return Question(self.game, player, bars_for(restrictions, self.game.size))
