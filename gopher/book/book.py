"""Looking a position up, and choosing among its moves."""

import random
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gopher.board.game import Game
from gopher.board.notation import VERTICES, Color, parse_vertex
from gopher.book.positions import new_views, position_key, real_moves, stored_move
from gopher.book.storage import ENTRY, SHIPPED, UNSEARCHED, read_entries

MIN_KOMI, MAX_KOMI = 5.5, 7.5
SEARCH_GAMES = 6  # a search counts as so many games, which matters only where records are few
RARE = 0.12  # a move with less than this share of the favourite's games is not played
EVEN_GAMES = 60  # virtual games at the position's mean, so that a few lucky wins prove nothing
# How far under the best a move's results, or its value by search, may lie.
RESULT_MARGIN, VALUE_MARGIN = 0.1, 0.06


class BookMove(NamedTuple):
    vertices: list[str]  # several if they are mirror images of each other
    games: int
    winrate: float | None  # in those games
    value: float | None  # the winning rate by search
    chance: float  # that it is chosen


def is_served(game: Game) -> bool:
    """Whether the game is an even one from the empty board, as the book's games were."""
    set_up = game.handicap or game.start.black or game.start.white
    return MIN_KOMI <= game.komi <= MAX_KOMI and not set_up


class Book:
    def __init__(self, entries: np.ndarray) -> None:
        self._keep(entries)

    def _keep(self, entries: np.ndarray) -> None:
        self.entries = entries[np.argsort(entries["key"], kind="stable")]
        self._keys = self.entries["key"].copy()  # contiguous, or each look-up would copy them

    @classmethod
    def load(cls, path: str | Path | None = None) -> Book:
        """The book in a file, or else those that gopher ships."""
        parts = map(read_entries, SHIPPED if path is None else [path])
        return cls(np.concatenate([np.zeros(0, ENTRY), *parts]))

    def _span(self, key: int) -> slice:
        return slice(self._keys.searchsorted(key), self._keys.searchsorted(key, "right"))

    def moves(self, game: Game, color: Color) -> list[BookMove]:
        """The legal moves that the book knows, the likeliest first."""
        if not is_served(game):
            return []
        views = new_views(game.size)
        key = position_key(game.board_for(color), views)
        entries = self.entries[self._span(key)]
        # A key does not tell of a ko.
        choices = [
            [VERTICES[p] for p in real_moves(views, key, move) if game.is_legal(color, VERTICES[p])]
            for move in entries["move"]
        ]
        entries, choices = entries[[bool(c) for c in choices]], list(filter(None, choices))
        moves = [
            BookMove(
                vertices,
                int(entry["games"]),
                float(entry["wins"] / entry["results"]) if entry["results"] else None,
                None if entry["value"] == UNSEARCHED else float(entry["value"]),
                float(chance),
            )
            for vertices, entry, chance in zip(choices, entries, _chances(entries), strict=True)
        ]
        return sorted(moves, key=lambda move: (-move.chance, -move.games))

    def choose(self, game: Game, color: Color, seed: int | None = None) -> str | None:
        moves = [move for move in self.moves(game, color) if move.chance]
        if not moves:
            return None
        rng = random.Random(None if seed is None else f"{seed} {len(game.history)}")
        return rng.choice(rng.choices(moves, [move.chance for move in moves])[0].vertices)

    def note_search(self, game: Game, findings: Iterable[tuple[str, float, float]]) -> None:
        """Enter moves for the side to move, each with its share of the visits and its value."""
        views = new_views(game.size)
        key = position_key(game.board, views)
        span = self._span(key)
        by_move = {entry["move"]: entry for entry in self.entries[span].copy()}
        for vertex, share, value in findings:
            move = stored_move(views, key, parse_vertex(vertex, game.size))
            new = np.array([(key, game.size, move, 0, 0, 0, 0, UNSEARCHED)], ENTRY)[0]
            entry = by_move.setdefault(move, new)
            entry["share"] = min(entry["share"] + share, 1)  # mirror images split their visits
            if entry["value"] == UNSEARCHED:
                entry["value"] = value
        self._keep(np.append(np.delete(self.entries, span), np.array([*by_move.values()], ENTRY)))


def _chances(entries: np.ndarray) -> np.ndarray:
    """In proportion to how often a move was played, among those that nothing speaks against."""
    weights = entries["games"] + SEARCH_GAMES * entries["share"].astype(float)
    usual = (entries["wins"].sum() + 0.5) / (entries["results"].sum() + 1)
    results = (entries["wins"] + EVEN_GAMES * usual) / (entries["results"] + EVEN_GAMES)
    good = weights >= RARE * weights.max(initial=0)
    good &= results >= results.max(initial=0, where=good) - RESULT_MARGIN
    values = entries["value"]
    good &= (values == UNSEARCHED) | (values >= values.max(initial=0, where=good) - VALUE_MARGIN)
    # If search finds something far better than all of these, the book has nothing to offer.
    good &= (values == UNSEARCHED) | (values >= values.max(initial=0) - 2 * VALUE_MARGIN)
    return weights * good / max((weights * good).sum(), 1e-9)
