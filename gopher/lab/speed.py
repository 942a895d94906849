"""How fast the search is."""

import hashlib
import math
import statistics
import time
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from gopher.board.game import Game
from gopher.board.layout import BOARD
from gopher.engine.engine import Engine
from gopher.jit.kernel import new_record
from gopher.policy import POLICIES
from gopher.policy.learned import learned_gammas
from gopher.policy.playout import repeat_playouts
from gopher.policy.rollout import ROLLOUT
from gopher.search import BACKUPS
from gopher.search.constants import Tuning

ROUNDS = 5  # each figure is the median of so many
FEWEST_EVALUATIONS = 20  # in a round, however large the network
TURN = 0.05  # seconds
STAGES = {"opening": 0.03, "middle": 0.35}  # moves played, for each point


def playout_rate(size: int, policy: str, seconds: float) -> float:
    start, board, rollout = Game(size).board, new_record(BOARD), new_record(ROLLOUT)
    rollout["policy"], gammas = POLICIES.index(policy), learned_gammas(*Tuning().boosts)
    repeat_playouts(start, board, rollout, gammas, 1)
    batch, count, began = 10_000 // size**2, 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds or not count:
        repeat_playouts(start, board, rollout, gammas, batch)
        count += batch
    return count / elapsed


def simulation_rate(engine: Engine, size: int, seconds: float) -> float:
    engine.new_game(size)
    began = time.perf_counter()
    return engine.analyze(seconds=seconds).visits / (time.perf_counter() - began)


def row(*cells: object) -> str:
    return "".join(
        f"{cell:>14,.0f}" if isinstance(cell, float) else f"{cell!s:>14}" for cell in cells
    )


def search_table(
    sizes: Sequence[int], policies: Sequence[str], threads: Sequence[int], seconds: float
) -> Iterator[str]:
    yield "From the empty board, a second: playouts alone, and simulations by threads"
    yield row("size", "policy", "playouts", *(f"{n} thread{'s' * (n > 1)}" for n in threads))
    for policy in policies:
        engines = [Engine(threads=count, rollout=policy) for count in threads]
        for engine in engines:
            engine.analyze(playouts=100)
        for size in sizes:
            slot = max(seconds / ROUNDS, 0.001)
            rounds = [
                [
                    playout_rate(size, policy, slot),
                    *(simulation_rate(e, size, slot) for e in engines),
                ]
                for _ in range(ROUNDS)
            ]
            yield row(f"{size}x{size}", policy, *map(statistics.median, zip(*rounds, strict=True)))


def backup_table(sizes: Sequence[int], seconds: float) -> Iterator[str]:
    """Many brief turns, since the differences are smaller than a machine's drift."""
    yield "Simulations a second on one thread, as a share of the mean backup's"
    yield row("size", *BACKUPS[1:])
    engines = [Engine(threads=1, evaluator="rollout", backup=backup) for backup in BACKUPS]
    for engine in engines:
        engine.analyze(playouts=100)
    turns = range(max(round(seconds / TURN), 1))
    for size in sizes:
        plain, *others = np.transpose(
            [[simulation_rate(engine, size, TURN) for engine in engines] for _ in turns]
        )
        yield row(f"{size}x{size}", *(f"{np.median(rates / plain):.1%}" for rates in others))


def network_table(
    path: Path | None, sizes: Sequence[int], threads: Sequence[int], seconds: float
) -> Iterator[str]:
    yield "In the middle game: simulations a second, and the time spent outside the network"
    yield row("size", "threads", "simulations", "outside")
    for size, count in product(sizes, threads):
        engine = Engine(threads=count, network=path)
        engine.new_game(size)
        network = engine.network()
        assert network
        rates, shares = [], []
        slot = max(seconds / ROUNDS, FEWEST_EVALUATIONS / network.pace, 0.001)
        for seed in range(ROUNDS):
            engine.game = sample_game(size, STAGES["middle"], seed)
            began, before = time.perf_counter(), network.seconds
            visits = engine.analyze(seconds=slot).visits
            elapsed = time.perf_counter() - began
            rates.append(visits / elapsed)
            shares.append(1 - (network.seconds - before) / (elapsed * count))
        outside = f"{statistics.median(shares):.1%}"
        yield row(f"{size}x{size}", count, statistics.median(rates), outside)


@cache
def sample_game(size: int, filled: float, seed: int) -> Game:
    """A quick game, up to so many moves a point. Do not change it."""
    engine = Engine(threads=1, seed=seed, playouts=100, evaluator="rollout", resign=0, memory=32)
    engine.new_game(size)
    for _ in range(math.ceil(filled * size**2)):
        engine.genmove()
    return engine.game


def signature() -> str:
    """A digest of seeded searches. A change that leaves it alone has not changed the search."""
    digest = hashlib.sha256()
    for policy in (*POLICIES, None):  # the last is the network's turn
        playouts = 500 if policy else 100
        engine = Engine(threads=1, seed=1, playouts=playouts, rollout=policy, resign=0, book=False)
        for size, moves in ((9, 40), (19, 6)):
            engine.new_game(size)
            for _ in range(moves):
                engine.genmove()
            digest.update(repr([c[:2] for c in engine.analyze().candidates]).encode())
    return digest.hexdigest()[:12]
