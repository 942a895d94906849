"""How fast the search is beside another engine's, through GTP."""

import re
import shlex
import statistics
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from gopher.arena.seat import Seat
from gopher.board.game import Game
from gopher.lab.speed import ROUNDS, STAGES, row, sample_game
from gtp.client import EngineFailure

# Simulations times points in about a second, for a fast peer.
ROLLOUT_WORK, NETWORK_WORK = 3_000_000, 40_000
PATIENCE = 1800  # seconds; a large network is converted at its first move


def _rate(seat: Seat, game: Game, playouts: int) -> float:
    seat.greet()
    seat.set_up(game)
    seat.request_listed("clear_cache")
    began = time.perf_counter()
    seat.require(f"genmove {game.to_move}")
    seconds = time.perf_counter() - began
    # Pachi overshoots its count, and says on stderr how far it got.
    counts = re.findall(r"\(\d+/(\d+) games\)", "\n".join(seat.client.stderr_tail))
    return max([playouts, *map(int, counts[-1:])]) / seconds


def peer_table(
    peer: str,
    ours: Mapping[str, list[str]],
    sizes: Sequence[int],
    threads: Sequence[int],
    seconds: float,
    playouts: int | None,
) -> Iterator[str]:
    """`ours` has gopher's options by label. The engines take turns, so drift touches all alike."""
    work = seconds * (NETWORK_WORK if "network" in ours else ROLLOUT_WORK)
    yield "Through GTP, simulations a second"
    yield row("size", "threads", "stage", "gopher's", "gopher", "peer", "ratio")
    for size, count in product(sizes, threads):
        budget, seats = playouts or max(int(work) // size**2, 1), []
        common = f"gopher --no-book --threads {count} --playouts {budget} "
        commands = [common + shlex.join(options) for options in ours.values()]
        commands.append(peer.replace("{playouts}", str(budget)).replace("{threads}", str(count)))
        try:
            for command in commands:
                seats.append(Seat(command, None, PATIENCE))
                _rate(seats[-1], Game(size), budget)
            for stage, filled in STAGES.items():
                games = (sample_game(size, filled, seed) for seed in range(ROUNDS))
                rounds = [[_rate(seat, game, budget) for seat in seats] for game in games]
                *rates, theirs = map(statistics.median, zip(*rounds, strict=True))
                for label, rate in zip(ours, rates, strict=True):
                    ratio = f"{rate / theirs:.2f}"
                    yield row(f"{size}x{size}", count, stage, label, rate, theirs, ratio)
        except EngineFailure as failure:
            raise ValueError(f"cannot time {peer!r}: {failure}") from None
        finally:
            for seat in seats:
                seat.client.close()
