"""A position's book moves as text."""

from collections.abc import Iterator
from string import ascii_lowercase

from gopher.board.game import Game
from gopher.book.book import MAX_KOMI, MIN_KOMI, BookMove, is_served

LETTERS = [letter for letter in ascii_lowercase if letter not in "ox"]  # those look like stones


def draw(game: Game, moves: list[BookMove]) -> Iterator[str]:
    lettered = list(zip(LETTERS + ["*"] * len(moves), moves, strict=False))
    yield game.diagram({vertex: letter for letter, move in lettered for vertex in move.vertices})
    yield ""
    if not is_served(game):
        yield f"The book serves only even games with a komi from {MIN_KOMI} to {MAX_KOMI}."
    elif not moves:
        yield "The book has no move here."
    else:
        yield f"{game.to_move.title()} to move\n   move   games     won  search  chosen"
    for letter, (vertices, games, *rates) in lettered:
        shown = "".join(f"{'-' if rate is None else f'{rate:.1%}':>8}" for rate in rates)
        yield f"{letter}  {vertices[0]:4}{games:8,}{shown}"
