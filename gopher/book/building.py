"""Counting the openings of recorded games."""

from collections.abc import Iterable

import numpy as np

from gopher.board.layout import new_board
from gopher.board.notation import PASS
from gopher.book.book import MAX_KOMI, MIN_KOMI, Book
from gopher.book.positions import key_opening, new_views
from gopher.book.storage import ENTRY, UNSEARCHED
from gopher.records.collection import PlainGame

GAMES_PER_SIGHTING = 2500  # by default a move must be seen once more for each so many games


def count_openings(games: Iterable[PlainGame], depth: int, min_games: int | None) -> Book:
    """A book of the moves, among each game's first `depth`, that were played often enough."""
    by_size: dict[int, list[PlainGame]] = {}
    for game in games:
        points = game.points[:depth]
        end = np.append(points, PASS).argmin()
        by_size.setdefault(game.size, []).append(game._replace(points=points[:end].copy()))
    parts = [np.zeros(0, ENTRY)]
    for size, openings in by_size.items():
        entries = _merge(_list_moves(size, openings))
        least = min_games or 1 + len(openings) // GAMES_PER_SIGHTING
        parts.append(entries[entries["games"] >= least])
    return Book(np.concatenate(parts))


def _list_moves(size: int, games: list[PlainGame]) -> np.ndarray:
    """An entry for each move of each game."""
    lengths = np.array([len(game.points) for game in games])
    starts = np.cumsum(lengths) - lengths
    keys, moves = np.zeros(lengths.sum(), np.int64), np.zeros(lengths.sum(), np.int16)
    views = new_views(size)
    for game, start in zip(games, starts.tolist(), strict=True):
        key_opening(new_board(size), game.points, views, keys[start:], moves[start:])
    black_wins = np.repeat([_black_wins(game) for game in games], lengths)
    by_white = (np.arange(len(keys)) - np.repeat(starts, lengths)) % 2
    entries = np.zeros(len(keys), ENTRY)
    entries["key"], entries["size"], entries["move"] = keys, size, moves
    entries["games"], entries["results"], entries["value"] = 1, ~np.isnan(black_wins), UNSEARCHED
    entries["wins"] = np.nan_to_num(abs(black_wins - by_white))
    return entries


def _black_wins(game: PlainGame) -> float:
    """Who won at another komi says little about an even game."""
    even = game.komi is None or MIN_KOMI <= game.komi <= MAX_KOMI
    return game.black_wins if even and game.black_wins is not None else np.nan


def _merge(entries: np.ndarray) -> np.ndarray:
    entries = entries[np.lexsort((entries["move"], entries["key"]))]
    firsts = np.flatnonzero(
        np.diff(entries["key"], prepend=-1) | np.diff(entries["move"], prepend=-1)
    )
    merged = entries[firsts]
    for name in ("games", "results", "wins"):
        merged[name] = np.add.reduceat(entries[name], firsts)
    return merged
