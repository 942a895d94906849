"""One game between two engines, judged on the runner's own board and clocks."""

import hashlib
import time
from collections.abc import Callable
from typing import NamedTuple

from gopher.arena.event import Conditions, Player
from gopher.arena.openings import Opening
from gopher.arena.pool import Pool, pool_for
from gopher.arena.results import Result
from gopher.arena.scoring import mark_stones, marking_by
from gopher.arena.seat import Seat, printable
from gopher.board.game import Game
from gopher.board.notation import BLACK, WHITE, Color, parse_vertex
from gopher.board.symmetry import symmetries
from gopher.engine.judgement import Marking
from gopher.records.writing import format_game
from gtp.client import EngineFailure, EngineTimeout
from gtp.clock import Clock
from gtp.framing import format_score

MOVES_PER_POINT = 4  # a longer game is stopped and scored


class Job(NamedTuple):
    run: str
    number: int
    black: Player
    white: Player
    conditions: Conditions
    opening: Opening


class Table:
    def __init__(self, job: Job, pool: Pool, now: Callable[[], float] = time.perf_counter) -> None:
        self.job, self.pool, self.now = job, pool, now
        self.players = {BLACK: job.black, WHITE: job.white}
        self.game = job.conditions.new_game()
        for vertex in job.opening:
            self.game.play(self.game.to_move, vertex)
        control = job.conditions.time_control
        self.clocks = {color: Clock(control) for color in Color} if control else {}
        self.seats: dict[Color, Seat] = {}
        self.times: dict[Color, list[float]] = {BLACK: [], WHITE: []}
        self.faulty: set[Color] = set()

    def seat_player(self, color: Color) -> None:
        player = self.players[color]
        try:
            seat = self.seats[color] = self.pool.take(player, self.job.conditions.timeout)
        except EngineFailure as failure:  # the machine's fault, so no one should lose by it
            raise ValueError(f"cannot start {player.command!r}: {failure}") from None
        seat.greet()
        seat.warm_up(self.game)
        seat.set_up(self.game)
        if self.clocks:
            seat.announce(self.clocks[color].control)

    def ask_for_move(self, color: Color, news: str | None) -> str:
        """`news` is the `play` command for the opponent's move."""
        seat, clock, question = self.seats[color], self.clocks.get(color), f"genmove {color}"
        # Off the clock both commands go at once, which halves the waits for the other process.
        together = news is not None and clock is None
        if news:
            seat.client.write(f"{news}\n{question}" if together else news)
            seat.expect(news)
        if clock:
            seat.tell_time(color, clock)
        started = self.now()
        try:
            if not together:
                seat.client.write(question)
            move = seat.expect(question, clock.available if clock else None)
        finally:
            self.times[color].append(seconds := self.now() - started)
        if clock:
            if seconds > clock.available:
                raise EngineTimeout(f"took {seconds:.3f} s with {clock.available:.3f} s left")
            clock.spend(seconds)
        return move

    def play(self) -> tuple[str, str, Marking]:
        """The result, its reason, and the stones' status if the game was counted."""
        game, limit = self.game, len(self.job.opening) + MOVES_PER_POINT * self.game.size**2
        try:  # whatever goes wrong costs `color` the game
            for color in Color:
                self.seat_player(color)
            color, news, passes = game.to_move, None, game.passes
            for _ in range(len(self.job.opening), limit):
                move = self.ask_for_move(color, news)
                if move.lower() == "resign":
                    return f"{color.opponent.letter}+R", f"{color} resigned", Marking()
                try:
                    game.play(color, move)
                except ValueError as error:
                    raise EngineFailure(f"made an illegal move: {error}") from None
                color, news, passes = color.opponent, f"play {color} {move}", game.passes
                if passes >= 2:
                    self.seats[color].require(news)
                    break
        except EngineFailure as failure:
            self.faulty.add(color)
            how = "T" if isinstance(failure, EngineTimeout) else "F"
            return f"{color.opponent.letter}+{how}", f"{color} {printable(str(failure))}", Marking()
        opinions = map(self.opinion, Color if passes >= 2 else ())
        marking, reason = mark_stones(game, opinions, self.job.conditions, self.pool)
        reason = reason if passes >= 2 else f"stopped after {limit} moves; {reason}"
        return format_score(game.score(*marking)), reason, marking

    def opinion(self, color: Color) -> Marking | None:
        try:
            return marking_by(self.seats[color], self.game)
        except EngineFailure:  # the game is already over, so the referee scores it
            self.faulty.add(color)
            return None

    def release_players(self) -> None:
        for color, seat in self.seats.items():
            try:
                if color not in self.faulty:
                    # Or it might ponder on. Pachi answers kgs-game_over only after five seconds.
                    seat.request("clear_board")
            except EngineFailure:
                self.faulty.add(color)
            self.pool.give_back(seat, color not in self.faulty)


def fingerprint(game: Game) -> str:
    """The same for games that differ only by a rotation or reflection."""
    points = [parse_vertex(vertex, game.size) for _, vertex in game.moves]
    turned = min(view.tobytes() for view in symmetries(game.size)[:, points])
    return hashlib.sha256(turned).hexdigest()[:16]


def play_game(job: Job) -> tuple[Result, str]:
    """Play the game, here or on a cluster's worker, and return its result and SGF."""
    table = Table(job, pool_for(job.run))
    try:
        outcome, reason, marking = table.play()
    finally:
        table.release_players()
    game, black, white = table.game, str(job.black.name), str(job.white.name)
    faulty = [seat for color, seat in table.seats.items() if color in table.faulty]
    result = Result(
        game=job.number,
        black=black,
        white=white,
        winner={"B": black, "W": white}.get(outcome[0]),
        result=outcome,
        reason=reason,
        stderr=[line for seat in faulty for line in seat.client.stderr_tail],
        black_moves=len(table.times[BLACK]),
        black_seconds=round(sum(table.times[BLACK]), 6),
        black_longest=round(max(table.times[BLACK], default=0), 6),
        white_moves=len(table.times[WHITE]),
        white_seconds=round(sum(table.times[WHITE]), 6),
        white_longest=round(max(table.times[WHITE], default=0), 6),
        sgf=f"games/{job.number:05}.sgf",
        fingerprint=fingerprint(game),
        opening=len(job.opening),
        moves=" ".join(vertex for _, vertex in game.moves),
        dead=" ".join(sorted(marking.dead)),
    )
    information = {"PB": black, "PW": white, "RE": outcome, "DT": time.strftime("%Y-%m-%d")}
    return result, format_game(game, information | {"GN": f"Game {job.number}", "GC": reason})
