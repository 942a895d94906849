"""Positions for a network to learn from: recorded games, excursions from them, and self-play.

Each source is a generator that yields a position and is sent the teacher's opinion of it.
"""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from gopher.board.game import Game
from gopher.board.handicap import fixed_handicap, most_fixed_stones
from gopher.board.notation import VERTICES
from gopher.net.sampling import draw_move
from gopher.records.collection import PlainGame

RULES = {"chinese": 0.45, "japanese": 0.25, "tromp-taylor": 0.15, "aga": 0.1, "new-zealand": 0.05}
FROM_RECORDS = 0.9  # of the games, where records abound; a self-play game gives far more positions
ENOUGH_RECORDS = 5000
STRIDE = 0.04  # recorded moves between excursions, for each point of the board
EXCURSION = 2.5  # positions, on average
PLAYED_OUT = 0.06  # of the recorded games
# A search meets far worse moves than a game does. By temperature, the chance of drawing at it:
TEMPERATURES = {0.8: 0.66, 1.3: 0.27, 2.5: 0.06, 50.0: 0.01}
HANDICAP, NO_HISTORY, STRAY_PASS, NEW_RULES = 0.1, 0.015, 0.003, 0.1
DECIDED, EVEN_UP = 3.0, 0.12  # past these log odds, komi is set to even the game this often


class Opinion(NamedTuple):
    points: np.ndarray
    logits: np.ndarray  # for those points
    odds: float  # the mover's log odds of winning
    lead: float


Lesson = Generator[Game, Opinion, None]


def lessons(size: int, records: Sequence[PlainGame], random: np.random.Generator) -> Lesson:
    while True:
        game = Game(size, _any_komi(size, random), _any_rules(random))
        if random.random() < FROM_RECORDS * min(len(records) / ENOUGH_RECORDS, 1) ** 0.25:
            yield from _along(game, records[int(random.integers(len(records)))], random)
            continue
        if size >= 9 and random.random() < HANDICAP:
            stones = int(random.integers(2, min(most_fixed_stones(size), size // 2) + 1))
            game.set_handicap(fixed_handicap(size, stones))
            game.komi = 0.5
        yield from _play_on(game, 2 * size**2, random)


def _any_rules(random: np.random.Generator) -> str:
    return list(RULES)[random.choice(len(RULES), p=list(RULES.values()))]


def _any_komi(size: int, random: np.random.Generator) -> float:
    if random.random() < 0.65:
        return float(random.choice([7.5, 7.5, 7.5, 7, 6.5, 6.5, 5.5, 0.5]))
    return round(2 * random.normal(6, size / 2)) / 2


def _along(game: Game, record: PlainGame, random: np.random.Generator) -> Lesson:
    for point in record.points.tolist():
        if random.random() * (1 + STRIDE * game.size**2) < 1:
            yield from _play_on(game.copy(), int(random.geometric(1 / EXCURSION)), random)
        game.play(game.to_move, VERTICES[point], superko=False)
    if random.random() < PLAYED_OUT:
        yield from _play_on(game, game.size**2, random)


def _play_on(game: Game, moves: int, random: np.random.Generator) -> Lesson:
    for _ in range(moves):
        if random.random() < NO_HISTORY:
            game.setup()  # as in a problem
        if random.random() < NEW_RULES:
            game.rules = _any_rules(random)
        opinion, color = (yield game), game.to_move
        if abs(opinion.odds) > DECIDED and random.random() < EVEN_UP:
            komi = game.komi + color.sign * opinion.lead + random.normal(0, 1.5)
            game.komi = round(2 * np.clip(komi, -3 * game.size, 3 * game.size)) / 2
        heat = list(TEMPERATURES)[random.choice(len(TEMPERATURES), p=list(TEMPERATURES.values()))]
        move = draw_move(game, opinion.points, opinion.logits / heat, random)
        game.play(color, "pass" if random.random() < STRAY_PASS else move)
        if game.passes >= 2:
            return
