"""How fast the search is: alone, and beside another engine."""

import hashlib
import re
import statistics
import time
from collections.abc import Iterator, Sequence

import numpy as np

from gopher.arena.seat import Seat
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
from gtp.client import EngineFailure

ROUNDS = 5  # each figure is the median of so many
TURN = 0.05  # seconds
PEER_WORK = 3_000_000  # simulations times points for one second, about, of a fast peer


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


def _row(*cells: object) -> str:
    return "".join(
        f"{cell:>14,.0f}" if isinstance(cell, float) else f"{cell!s:>14}" for cell in cells
    )


def search_table(
    sizes: Sequence[int], policies: Sequence[str], threads: Sequence[int], seconds: float
) -> Iterator[str]:
    yield "From the empty board, a second: playouts alone, and simulations by threads"
    yield _row("size", "policy", "playouts", *(f"{n} thread{'s' * (n > 1)}" for n in threads))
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
            yield _row(f"{size}x{size}", policy, *map(statistics.median, zip(*rounds, strict=True)))


def backup_table(sizes: Sequence[int], seconds: float) -> Iterator[str]:
    """Many brief turns, since the differences are smaller than a machine's drift."""
    yield "Simulations a second on one thread, as a share of the mean backup's"
    yield _row("size", *BACKUPS[1:])
    engines = [Engine(threads=1, backup=backup) for backup in BACKUPS]
    turns = range(max(round(seconds / TURN), 1))
    for size in sizes:
        plain, *others = np.transpose(
            [[simulation_rate(engine, size, TURN) for engine in engines] for _ in turns]
        )
        yield _row(f"{size}x{size}", *(f"{np.median(rates / plain):.1%}" for rates in others))


def _gtp_rate(seat: Seat, size: int, playouts: int) -> float:
    for command in (f"boardsize {size}", "clear_board", "komi 7.5"):
        seat.require(command)
    began = time.perf_counter()
    seat.require("genmove black")
    seconds = time.perf_counter() - began
    # Pachi overshoots its count, and says on stderr how far it got.
    counts = re.findall(r"\(\d+/(\d+) games\)", "\n".join(seat.client.stderr_tail))
    return max([playouts, *map(int, counts[-1:])]) / seconds


def peer_table(
    peer: str, sizes: Sequence[int], policies: Sequence[str], seconds: float
) -> Iterator[str]:
    """The engines take turns, so that a drift in the machine's speed touches all alike."""
    commands = [
        f"gopher --threads 1 --no-book --rollout {name} --playouts {{playouts}}"
        for name in policies
    ]
    yield "Through GTP, simulations a second: gopher on one thread, and the peer"
    yield _row("size", "policy", "gopher", "peer", "ratio")
    for size in sizes:
        playouts, seats = max(int(PEER_WORK * seconds) // size**2, 1), []
        try:
            for command in (*commands, peer):
                seats.append(Seat(command.replace("{playouts}", str(playouts)), None, 600))
            rounds = [
                [_gtp_rate(seat, size, playouts) for seat in seats] for _ in range(1 + ROUNDS)
            ]
        except EngineFailure as failure:
            raise ValueError(f"cannot time {peer!r}: {failure}") from None
        finally:
            for seat in seats:
                seat.client.close()
        *ours, theirs = map(statistics.median, zip(*rounds[1:], strict=True))
        for policy, rate in zip(policies, ours, strict=True):
            yield _row(f"{size}x{size}", policy, rate, theirs, f"{rate / theirs:.2f}")


def signature() -> str:
    """A digest of seeded searches. A change that leaves it alone has not changed the search."""
    digest = hashlib.sha256()
    for policy in POLICIES:
        engine = Engine(threads=1, seed=1, playouts=500, rollout=policy, resign=0, book=False)
        for size, moves in ((9, 40), (19, 6)):
            engine.new_game(size)
            for _ in range(moves):
                engine.genmove()
            digest.update(repr([c[:2] for c in engine.analyze().candidates]).encode())
    return digest.hexdigest()[:12]
