"""Extending and checking a book by search, the positions likeliest to arise first."""

import heapq
from collections.abc import Iterator

from gopher.board.game import Game
from gopher.board.notation import VERTICES, point_at
from gopher.book.book import Book
from gopher.book.positions import new_views, position_key
from gopher.engine.engine import Engine
from gtp.engine import Restriction

# What a move needs to be entered, beside the most visited one.
MIN_VISITS, MAX_LOSS = 0.25, 0.015
CHECK_SHARE = 8  # a book move that the search slighted gets its own search, so many times shorter
DEPTH_COST = 0.8  # an opponent may leave the book at any move
STRANGER = 0.04  # the chance of a first move that the book would not play itself


def extend_book(book: Book, engine: Engine, size: int, playouts: int) -> Iterator[Game]:
    """Search one position after another that no search has seen, yielding each when it is done."""
    # The start and the usual first moves come before all else, however unlikely.
    queue: list[tuple[float, tuple[str, ...], float]] = [(-2, (), 1)]
    queue += [(-1, (vertex,), STRANGER) for vertex in sorted(usual_first_moves(size))]
    seen, views = dict[int, float](), new_views(size)
    while queue:
        _, line, reach = heapq.heappop(queue)
        game = Game(size)
        for vertex in line:
            game.play(game.to_move, vertex)
        key = position_key(game.board, views)
        if seen.get(key, 0) >= reach:
            continue
        seen[key] = reach
        if all(move.value is None for move in book.moves(game, game.to_move)):
            _search(book, engine, game, playouts)
            yield game
        for move in book.moves(game, game.to_move):
            if onward := reach * move.chance * DEPTH_COST:
                heapq.heappush(queue, (-onward, (*line, move.vertices[0]), onward))


def usual_first_moves(size: int) -> list[str]:
    """Up to symmetry: from the third line to the seventh, and on the centre line."""
    centre = (size - 1) // 2
    lines = sorted({*range(min(2, centre), min(7, centre)), centre})
    return [VERTICES[point_at(column, row)] for column in lines for row in lines if row <= column]


def _search(book: Book, engine: Engine, game: Game, playouts: int) -> None:
    engine.new_game(game.size)
    engine.game = game
    analysis = engine.analyze(playouts=playouts)
    best, brief = analysis.candidates[0], max(playouts // CHECK_SHARE, 1)
    good = [
        (c.move, c.visits / analysis.visits, c.winrate)
        for c in analysis.candidates
        if c.visits >= MIN_VISITS * best.visits and c.winrate >= best.winrate - MAX_LOSS
    ]
    findings = [finding for finding in good if finding[0] != "pass"]
    for move in book.moves(game, game.to_move):
        known = next((c for c in analysis.candidates if c.move in move.vertices), None)
        if move.chance and known:
            if known.visits < brief:
                only = Restriction(game.to_move, [known.move], only=True)
                known = engine.analyze(playouts=brief, restrictions=[only]).candidates[0]
            findings.append((known.move, 0, known.winrate))
    book.note_search(game, findings)
