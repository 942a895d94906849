"""What a review finds: how each position stands, and what each move lost."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gopher.board.layout import board_points
from gopher.board.notation import VERTICES, Color, Move
from gopher.review.record import Position, Record, Turn
from gopher.search.summary import Summary
from gtp.framing import format_score

MISTAKE, BLUNDER = 2.5, 10.0  # points lost
# In a close game, a smaller loss is a mistake too if it costs so much of the winning rate.
SLIP, SLIP_WINRATE = 1.5, 0.3
LINE_MOVES = 10


class Standing(NamedTuple):
    """A position, as the search sees it. The figures are Black's."""

    winrate: float
    lead: float
    ownership: np.ndarray  # by row from the top, and column
    line: list[Move]  # best play

    @classmethod
    def of(cls, summary: Summary, color: Color, size: int) -> Standing:
        colors, points = (color, color.opponent), summary.variations[0][:LINE_MOVES]
        return cls(
            0.5 + color.sign * (float(summary.winrates[0]) - 0.5),
            color.sign * float(summary.leads[0]),
            color.sign * summary.ownership[board_points(size)],
            [Move(colors[ply % 2], VERTICES[point]) for ply, point in enumerate(points)],
        )

    def __str__(self) -> str:
        return f"Black {self.winrate:.1%}, score {format_score(round(self.lead, 1))}"


@dataclass(frozen=True)
class Verdict:
    number: int
    turn: Turn
    before: Standing
    after: Standing
    chosen: bool  # false for a handicap stone

    @property
    def drop(self) -> float:
        """In the mover's lead. After the search's own choice, it shows what the search missed."""
        return self.turn.move.color.sign * (self.before.lead - self.after.lead) * self.chosen

    @property
    def is_first_choice(self) -> bool:
        return self.turn.move == self.before.line[0]

    @property
    def lost(self) -> float:
        return 0.0 if self.is_first_choice else max(0.0, round(self.drop, 1))

    @property
    def severity(self) -> int:
        """As SGF's BM counts: 1 for a mistake, and 2 for a blunder."""
        fall = self.turn.move.color.sign * (self.before.winrate - self.after.winrate)
        return (self.lost >= (SLIP if fall >= SLIP_WINRATE else MISTAKE)) + (self.lost >= BLUNDER)

    @property
    def instead(self) -> str:
        """The caption of the better line."""
        better, played = self.before.line[0].vertex, self.turn.move.vertex
        return f"{self.before}. {better} is better than {played}."

    def __str__(self) -> str:
        loss = f"lost {self.lost:.1f} points"
        if self.severity:
            kind = "Mistake" if self.severity == 1 else "Blunder"
            return f"{self.after}. {kind}: {loss}; {self.before.line[0].vertex} is better."
        return f"{self.after}. {loss.capitalize()}."


class Performance(NamedTuple):
    """One player's."""

    moves: int
    mean_loss: float
    first_choices: float  # as a share of the moves
    mistakes: list[Verdict]  # the worst first

    @property
    def blunders(self) -> int:
        return sum(verdict.severity == 2 for verdict in self.mistakes)

    def __str__(self) -> str:
        count = len(self.mistakes)
        return f"{self.mean_loss:.1f} points lost a move, {count} mistake{'s' * (count != 1)}"


def verdicts_on(record: Record, standings: Mapping[Position, Standing]) -> list[Verdict]:
    placed = record.handicap_moves
    return [
        Verdict(number, turn, standings[turn.before], standings[turn.after], number > placed)
        for number, turn in enumerate(record.turns, 1)
    ]


def performance_of(color: Color, verdicts: list[Verdict]) -> Performance:
    own = [v for v in verdicts if v.turn.move.color is color and v.chosen]
    return Performance(
        len(own),
        sum(verdict.lost for verdict in own) / max(len(own), 1),
        sum(verdict.is_first_choice for verdict in own) / max(len(own), 1),
        sorted((verdict for verdict in own if verdict.severity), key=lambda v: -v.lost),
    )
