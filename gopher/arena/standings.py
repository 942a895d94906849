"""The running totals of an event, from which the display and the report are drawn."""

from collections import Counter
from dataclasses import dataclass, field

from gopher.arena.event import Event
from gopher.arena.ratings import fit_ratings
from gopher.arena.results import Result
from gopher.arena.statistics import SCORES, Estimate, Sprt, estimate


@dataclass
class Record:
    wins: int = 0
    losses: int = 0
    draws: int = 0

    def add(self, points: float) -> None:
        self.wins += points == 1
        self.losses += points == 0
        self.draws += points == 0.5

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def share(self) -> str:
        return f"{(self.wins + self.draws / 2) / self.games:.1%}" if self.games else "-"

    def __str__(self) -> str:
        return f"{self.wins}-{self.losses}" + (f"-{self.draws}" if self.draws else "")


@dataclass
class Standing:
    name: str
    command: str
    total: Record = field(default_factory=Record)
    black: Record = field(default_factory=Record)
    white: Record = field(default_factory=Record)
    against: dict[str, Record] = field(default_factory=dict)
    faults: Counter[str] = field(default_factory=Counter)  # losses by "F" and by "T"
    moves: int = 0
    seconds: float = 0
    longest: float = 0

    @property
    def move_time(self) -> float:
        return self.seconds / max(self.moves, 1)


class Standings:
    def __init__(self, event: Event) -> None:
        """The event's players have their names by now."""
        self.event = event
        self.players = [Standing(str(player.name), player.command) for player in event.players]
        self._index = {player.name: index for index, player in enumerate(self.players)}
        self.results: dict[int, Result] = {}
        self.black = Record()
        self.duplicates = 0
        self._fingerprints: set[str] = set()
        # For each pairing, how many pairs gave its first player each of SCORES.
        self._counts = {pairing: [0.0] * len(SCORES) for pairing in event.pairings}
        self.sprt = Sprt(*event.sprt) if event.sprt else None
        self._tested_pairs = 0

    def add(self, result: Result) -> None:
        if strangers := {result.black, result.white} - self._index.keys():
            raise ValueError(f"game {result.game} is {min(strangers)!r}'s, who is not in the event")
        self.results[result.game] = result
        self.black.add(result.points(result.black))
        for side, name, rival in (
            ("black", result.black, result.white),
            ("white", result.white, result.black),
        ):
            player, points = self.players[self._index[name]], result.points(name)
            for record in (
                player.total,
                getattr(player, side),
                player.against.setdefault(rival, Record()),
            ):
                record.add(points)
            player.moves += getattr(result, f"{side}_moves")
            player.seconds += getattr(result, f"{side}_seconds")
            player.longest = max(player.longest, getattr(result, f"{side}_longest"))
            if result.is_fault and not points:
                player.faults[result.result[-1]] += 1
        self.duplicates += self.is_duplicate(result)
        if not result.is_fault:
            self._fingerprints.add(result.fingerprint)
        self._count_pair(result)
        # Pairs go into the test in their own order: those that end first are not a fair sample.
        while self.sprt and len(scores := self._pair_scores(self._tested_pairs, 0)) == 2:
            self.sprt.add(sum(scores) / 2)
            self._tested_pairs += 1

    def is_duplicate(self, result: Result) -> bool:
        return not result.is_fault and result.fingerprint in self._fingerprints

    def _pair_scores(self, pair: int, player: int) -> list[float]:
        games = (self.results.get(2 * pair + game) for game in (1, 2))
        return [game.points(self.players[player].name) for game in games if game]

    def _count_pair(self, result: Result) -> None:
        """A game on its own counts as half a pair, until the other comes in."""
        first, second = sorted((self._index[result.black], self._index[result.white]))
        counts, scores = self._counts[first, second], self._pair_scores(result.pair, first)
        if len(scores) == 2:
            counts[SCORES.index(sum(scores) - result.points(self.players[first].name))] -= 0.5
        counts[SCORES.index(sum(scores) / len(scores))] += len(scores) / 2

    def ratings(self) -> list[tuple[Standing, Estimate]]:
        """Best first; but in a match with no anchor, the first player relative to the second."""
        event = self.event
        if len(self.players) == 2 and event.anchor is None:
            return [
                (self.players[0], estimate(self._counts[0, 1])),
                (self.players[1], Estimate(0, 0, 0)),
            ]
        anchor = self._index.get(event.anchor or "")
        fitted = fit_ratings(len(self.players), self._counts, anchor, event.anchor_elo)
        return sorted(zip(self.players, fitted, strict=True), key=lambda row: -row[1].elo)

    def notes(self) -> list[str]:
        notes = [
            f"Black scored {self.black.share} ({self.black})",
            f"Duplicate games: {self.duplicates}",
        ]
        return [*notes, str(self.sprt)] if self.sprt else notes
