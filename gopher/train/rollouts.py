"""Learning the rollouts' weights from game records."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np

from gopher.board.layout import BLACK, EMPTY, WHITE, empty_board
from gopher.parallel import available_cores, in_parallel
from gopher.policy.codes import BASES, CODES, PLACE_VALUES, TURNS
from gopher.policy.imitation import MIMIC, imitate
from gopher.policy.proposals import BESIDE, DIAGONAL, FAR, FEATURES, NOTHING, RISK, TACTICS
from gopher.records.collection import PlainGame

GAMES_PER_SIZE = 10_000  # plenty for so few weights, and small boards keep their say
BATCH = 60  # games
RATE, FIRST_SQUARES = 0.6, 2.0  # AdaGrad's
LEAST_RISK = -3.5  # any self-atari may be the move that kills


def feature_classes() -> np.ndarray:
    """By feature, the one whose weight it shares: a mirror image, or NOTHING."""
    colors = np.arange(CODES)[:, None] // PLACE_VALUES % BASES
    turned = PLACE_VALUES[TURNS] @ colors.T
    classes = np.arange(FEATURES)
    for first, direction in ((BESIDE, 0), (DIAGONAL, 4)):
        alike = first + turned[TURNS[:, direction] == direction].min(axis=0)
        classes[first : first + CODES] = np.where(colors[:, direction] == WHITE, alike, NOTHING)
    for first in (FAR, RISK):
        classes[first : first + CODES] = first + turned.min(axis=0)
    # Filling an eye of either side makes sense only with an atari, which has features of its own.
    empty, own, enemy = ((colors[:, :4] == color).any(axis=1) for color in (EMPTY, BLACK, WHITE))
    classes[:RISK][np.tile(~empty & ~(own & enemy), RISK // CODES)] = NOTHING
    return classes


def make_batches(games: Sequence[PlainGame]) -> list[list[PlainGame]]:
    """Each board size is spread evenly over them."""
    totals, seen = Counter(game.size for game in games), Counter[int]()
    places = {}
    for index, game in enumerate(games):
        seen[game.size] += 1
        if seen[game.size] <= GAMES_PER_SIZE:
            places[index] = seen[game.size] / min(totals[game.size], GAMES_PER_SIZE)
    chosen = [games[index] for index in sorted(places, key=places.__getitem__)]
    return [chosen[first : first + BATCH] for first in range(0, len(chosen), BATCH)]


def train_rollouts(batches: Iterable[list[PlainGame]]) -> np.ndarray:
    """The logit of each feature."""
    classes, mimics = feature_classes(), np.zeros(available_cores(), MIMIC)
    logits, squares = np.zeros(FEATURES), np.full(FEATURES, FIRST_SQUARES)
    logits[:FAR], logits[RISK:TACTICS], logits[TACTICS:], logits[NOTHING] = 2, -2, 4, -np.inf

    def study(thread: int, batch: list[PlainGame], gammas: np.ndarray) -> None:
        for game in batch[thread :: len(mimics)]:
            imitate(empty_board(game.size), game.points, mimics[thread], gammas)

    for batch in batches:
        gammas = np.exp(logits[classes], dtype=np.float32)
        mimics["gradient"] = 0
        list(in_parallel(study, range(len(mimics)), repeat(batch), repeat(gammas)))
        gradient = np.bincount(classes, mimics["gradient"].sum(axis=0), FEATURES)
        squares += gradient**2
        logits += RATE * gradient / np.sqrt(squares)
        logits[RISK:TACTICS] = logits[RISK:TACTICS].clip(LEAST_RISK, 0)
    return logits[classes]
