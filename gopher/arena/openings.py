"""The moves that each pair of games starts from."""

import random
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from gopher.arena.event import Conditions
from gopher.board.layout import SIDES, board_points
from gopher.board.notation import VERTICES, coordinates, parse_vertex
from gopher.board.symmetry import symmetries
from gopher.files import naming
from gopher.records.reading import read_records, replay

GENERATED_MOVES = 4
ATTEMPTS = 20  # to find an opening that has not been used

type Opening = tuple[str, ...]  # vertices, by alternate colours


def read_openings(conditions: Conditions) -> list[Opening]:
    """The openings of the conditions' file, if they name one."""
    if conditions.openings is None:
        return []
    openings, start = [], conditions.new_game()
    limit = None if conditions.opening_moves is None else conditions.opening_moves + 1
    with naming(conditions.openings):
        for number, nodes in enumerate(read_records(conditions.openings), 1):
            with naming(f"game {number}"):
                record, game = replay(nodes, limit, 0, conditions.rules), start.copy()
                if record.size != game.size:
                    raise ValueError(f"its size is {record.size}, and the games' {game.size}")
                if record.start[:2] != game.start[:2]:
                    raise ValueError("its set-up stones are not those of the games' handicap")
                for color, vertex in record.moves:
                    if color != game.to_move:
                        raise ValueError(f"{color} plays {vertex} out of turn")
                    game.play(color, vertex)
                if game.passes >= 2:
                    raise ValueError("it is a finished game; opening-moves can cut it short")
                openings.append(tuple(vertex for _, vertex in game.moves))
    return openings


def all_openings(conditions: Conditions, from_file: list[Opening], seed: int) -> Iterator[Opening]:
    return cycle(from_file) if from_file else _generate(conditions, random.Random(seed))


def _generate(conditions: Conditions, rng: random.Random) -> Iterator[Opening]:
    """Stones on the third and fourth lines, none touching; all different while that can be."""
    size = conditions.size
    handicap = [parse_vertex(vertex, size) for vertex in conditions.new_game().start.black]
    lines = (2, 3, 4) if 7 <= size <= 9 else (2, 3) if size > 9 else range(size)
    points = [
        point
        for point in board_points(size).ravel().tolist()
        if min(min(along, size - 1 - along) for along in coordinates(point)) in lines
    ]
    length = GENERATED_MOVES if conditions.opening_moves is None else conditions.opening_moves
    seen: set[bytes] = set()
    while True:
        for _ in range(ATTEMPTS):
            moves: list[int] = []
            taken = set(handicap)
            for point in rng.sample(points, min(len(points), 8 * length)):
                if len(moves) < length and not any(point + step in taken for step in (0, *SIDES)):
                    moves.append(point)
                    taken.add(point)
            sides = (np.sort(symmetries(size)[:, moves[first::2]]) for first in (0, 1))
            position = min(view.tobytes() for view in np.hstack(list(sides)))
            if position not in seen or not moves:
                break
        seen.add(position)
        yield tuple(VERTICES[point] for point in moves)
