"""Positions for a network to learn from: recorded games, excursions from them, and self-play.

Each source is a generator that yields a position and is sent the teacher's opinion of it.
"""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from gopher.board.game import Game
from gopher.board.handicap import fixed_handicap, most_fixed_stones
from gopher.board.layout import EDGE, EMPTY, POINTS, filled_share
from gopher.board.notation import VERTICES
from gopher.board.regions import touching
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
RAIDS, RAID = 0.14, 6.0  # the chance of one from a position with groups to raid; its mean length
HELD, REACH = 0.3, 3  # the ownership of the ground that is raided, and how far a raid spreads
# The chances that a move is pulled into the raid's zone, and that it is pushed out.
RAIDER_GOES, DEFENDER_GOES, PULL = (0.85, 0.0), (0.25, 0.2), 30.0


class Opinion(NamedTuple):
    points: np.ndarray
    logits: np.ndarray  # for those points
    ownership: np.ndarray  # the mover's, for all but the last, which is PASS
    odds: float  # the mover's log odds of winning
    lead: float


type Lesson = Generator[Game, Opinion]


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
        opinion = yield from _consult(game, random)
        if 0.25 < filled_share(game.board) < 0.65 and random.random() < RAIDS:
            yield from raid(game.copy(), opinion, random)
        _play(game, opinion, random)
        if game.passes >= 2:
            return


def raid(game: Game, opinion: Opinion, random: np.random.Generator) -> Lesson:
    """The mover keeps playing in one part of the other's ground, who may be slow to answer.

    Games seldom play out life and death, a race or a seki, but a search has to judge them.
    """
    raider, zone = game.to_move, _eye_space(game, opinion, random)
    for _ in range(random.geometric(1 / RAID)):
        if game.passes >= 2 or not (zone & (game.board["color"] == EMPTY)).any():
            return
        inside, outside = RAIDER_GOES if game.to_move == raider else DEFENDER_GOES
        chance = random.random()
        pull = PULL if chance < inside else -PULL if chance < inside + outside else 0
        _play(game, opinion, random, pull * zone[opinion.points])
        opinion = yield from _consult(game, random)


def _eye_space(game: Game, opinion: Opinion, random: np.random.Generator) -> np.ndarray:
    """A mask of the opponent's ground near one empty point, likely one where it has weaknesses."""
    theirs, empty = np.zeros(POINTS, bool), game.board["color"] == EMPTY
    theirs[opinion.points[:-1]] = opinion.ownership < -HELD
    roomy = theirs & empty & touching(empty)  # not a one-point eye
    on_edge = touching(game.board["color"] == EDGE)
    appeal = opinion.logits / 2 + 2 * on_edge[opinion.points] + PULL * roomy[opinion.points]
    zone = np.arange(POINTS) == opinion.points[np.argmax(appeal + random.gumbel(size=len(appeal)))]
    for _ in range(REACH):
        zone |= touching(zone & empty)
    return zone & theirs


def _consult(game: Game, random: np.random.Generator) -> Generator[Game, Opinion, Opinion]:
    if random.random() < NO_HISTORY:
        game.setup()  # as in a problem
    if random.random() < NEW_RULES:
        game.rules = _any_rules(random)
    opinion = yield game
    if abs(opinion.odds) > DECIDED and random.random() < EVEN_UP:
        komi = game.komi + game.to_move.sign * opinion.lead + random.normal(0, 1.5)
        game.komi = round(2 * np.clip(komi, -3 * game.size, 3 * game.size)) / 2
    return opinion


def _play(
    game: Game, opinion: Opinion, random: np.random.Generator, bias: np.ndarray | int = 0
) -> None:
    heat = list(TEMPERATURES)[random.choice(len(TEMPERATURES), p=list(TEMPERATURES.values()))]
    move = draw_move(game, opinion.points, opinion.logits / heat + bias, random)
    game.play(game.to_move, "pass" if random.random() < STRAY_PASS else move)
