"""A record to review: its text, and the position before and after each move."""

from dataclasses import dataclass
from typing import NamedTuple

from gopher.board.game import Game
from gopher.board.notation import BLACK, Color, Move
from gopher.board.rules import KOMI
from gopher.records.properties import header_of, komi_of, stated_handicap
from gopher.records.reading import pauses
from gopher.records.sgf_text import Node, is_go, main_line, parse_tree, text_of

HANDICAP_KOMI = 0.5  # where the record gives none


class Position(NamedTuple):
    line: Game  # set-up stones in mid-game begin another
    played: int  # of the line's moves
    color: Color

    def game(self) -> Game:
        game = self.line.copy()
        game.rewind(self.played)
        return game


class Turn(NamedTuple):
    move: Move
    node: int  # its index in the main line
    before: Position
    after: Position


@dataclass(frozen=True)
class Record:
    text: str
    nodes: list[Node]  # the main line
    header: Node
    turns: list[Turn]

    @classmethod
    def parse(cls, text: str, rules: str) -> Record:
        """`rules` apply if it names none."""
        nodes = main_line(parse_tree(text))
        header = header_of(nodes)
        if not is_go(header):
            raise ValueError("it is not a game of Go")
        komi = HANDICAP_KOMI if stated_handicap(header) else KOMI
        turns = []
        for game, node, move in pauses(nodes, komi, rules):
            if move:
                before = Position(game, len(game.history), move.color)
                after = Position(game, before.played + 1, move.color.opponent)
                turns.append(Turn(move, node, before, after))
        if not turns:
            raise ValueError("it has no moves")
        return cls(text, nodes, header, turns)

    @property
    def game(self) -> Game:
        """For its size, komi, rules and handicap."""
        return self.turns[0].before.line

    @property
    def handicap_moves(self) -> int:
        """The first moves, where they only place handicap stones."""
        blacks = [n for n, turn in enumerate(self.turns, 1) if turn.move.color is BLACK]
        return 0 if self.game.start.black else max(blacks[: self.game.handicap], default=0)

    @property
    def states_komi(self) -> bool:
        return komi_of(self.header) is not None

    def player(self, color: Color) -> str:
        name = text_of(self.header, f"P{color.letter}") or color.title()
        return f"{name} {text_of(self.header, f'{color.letter}R')}".strip()
