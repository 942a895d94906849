"""Scoring a game that was played out."""

from collections.abc import Iterable

from gopher.arena.event import Conditions
from gopher.arena.pool import Pool
from gopher.arena.seat import Seat, printable
from gopher.board.game import Game
from gopher.engine.judgement import Marking, survey_position
from gtp.client import EngineFailure


def marking_by(seat: Seat, game: Game) -> Marking | None:
    """None if the engine will not say, or names points where there is no stone."""
    dead = seat.request_listed("final_status_list dead")
    if dead is None:
        return None
    # Seki matters only to territory, in which its eyes do not count.
    seki = seat.request("final_status_list seki") if game.rules.territory else None
    marking = Marking(*(frozenset((reply or "").upper().split()) for reply in (dead, seki)))
    stones = {*game.stones("black"), *game.stones("white")}
    return marking if marking.dead | marking.seki <= stones else None


def mark_stones(
    game: Game, opinions: Iterable[Marking | None], conditions: Conditions, pool: Pool
) -> tuple[Marking, str]:
    """The stones' status, and whose word was taken for it."""
    if game.rules.all_alive:
        return Marking(), "counted as it stands"
    distinct = set(opinions)
    if len(distinct) == 1 and (agreed := distinct.pop()):
        return agreed, "the players agree on the dead stones"
    note = ""
    if conditions.referee:
        note = ", as the referee gave no list of dead stones"
        try:
            with pool.borrow(conditions.referee, conditions.timeout) as referee:
                referee.set_up(game)
                if marking := marking_by(referee, game):
                    return marking, "scored by the referee"
        except EngineFailure as failure:
            note = f", as the referee failed: {printable(str(failure))}"
    return survey_position(game).marking, f"scored by gopher{note}"
