"""Learning the move prior, and then the rollouts, from game records."""

import random
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gopher.board.layout import empty_board
from gopher.jit.kernel import new_record
from gopher.parallel import in_parallel
from gopher.policy.learning import KEYS_PER_MOVE, STUDENT, collect_keys, enter_keys, study_game
from gopher.policy.weights import MAX_PATTERNS, WEIGHTS, Weights
from gopher.records.collection import PlainGame
from gopher.train.games import Track, read_games
from gopher.train.rollouts import make_batches, train_rollouts

MIN_SIGHTINGS = 6  # of a pattern at a move that was played
FIRST_RATE, LAST_RATE = 0.25, 0.08
FIRST_SQUARES = 0.3  # AdaGrad's starting sum, which keeps rare patterns' weights modest


class Accuracy(NamedTuple):
    size: int
    moves: int
    first_choice: float
    log_likelihood: float


_threads = threading.local()


def _student() -> Any:
    if not hasattr(_threads, "student"):
        _threads.student = new_record(STUDENT)
    return _threads.student


def _keys_of(game: PlainGame) -> np.ndarray:
    keys = np.zeros(KEYS_PER_MOVE * len(game.points) + 1, np.int64)
    return keys[: collect_keys(empty_board(game.size), game.points, _student(), keys)].astype(
        np.uint32
    )


def _choose_patterns(games: Sequence[PlainGame], track: Track) -> Weights:
    """The most played patterns. One count decides for all, so each comes with those inside it."""
    seen = np.concatenate(list(track(map(_keys_of, games), "Collecting patterns", len(games))))
    keys, counts = np.unique(seen, return_counts=True)
    too_rare = np.sort(counts)[-MAX_PATTERNS] if len(counts) > MAX_PATTERNS else 0
    chosen = np.flatnonzero(counts > max(too_rare, MIN_SIGHTINGS - 1))
    weights = new_record(WEIGHTS)
    # The commonest go in first, and so are found at the first probe.
    enter_keys(weights, keys[chosen[np.argsort(-counts[chosen])]].astype(np.int64))
    return weights


def train_patterns(
    paths: Sequence[Path], most_games: int | None, track: Track, warn: Callable[[str], None]
) -> tuple[Weights, list[Accuracy]]:
    """The weights, and their accuracy by board size on games that they were not fitted to."""
    games, held_out = read_games(paths, most_games, track, warn)
    if not games:
        raise ValueError("there are no even games to learn from")
    random.Random(0).shuffle(games)
    weights = _choose_patterns(games, track)
    squares = np.full(len(weights["logits"]), FIRST_SQUARES, np.float32)

    def study(game: PlainGame, rate: float = 0) -> tuple[int, int, float]:
        return study_game(empty_board(game.size), game.points, _student(), weights, squares, rate)

    # The threads share the weights without a lock; the odd lost update does no harm.
    rates = np.linspace(FIRST_RATE, LAST_RATE, len(games)).tolist()
    for _ in track(in_parallel(study, games, rates), "Fitting the prior", len(games)):
        pass
    batches = make_batches(games)
    weights["rollouts"] = train_rollouts(track(batches, "Fitting the rollouts", len(batches)))
    accuracies = []
    for size in sorted({game.size for game in held_out}):
        results = in_parallel(study, [game for game in held_out if game.size == size])
        moves, hits, likelihood = np.sum(list(results), axis=0)
        if moves:
            accuracies.append(Accuracy(size, int(moves), hits / moves, likelihood / moves))
    return weights, accuracies
