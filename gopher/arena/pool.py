"""The engines that this process has started, kept running from one game to the next."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from gopher.arena.event import Player
from gopher.arena.seat import Seat, printable
from gtp.client import EngineFailure

MAX_IDLE = 16

_lock = threading.Lock()
_pools: dict[str, Pool] = {}


class Pool:
    def __init__(self) -> None:
        self._idle: list[Seat] = []
        self._busy: set[Seat] = set()
        self._closed = False

    def take(self, player: Player, timeout: float) -> Seat:
        """An idle engine for the player, or a new one that has yet to be greeted."""
        with _lock:
            if self._closed:
                raise EngineFailure("the event has been stopped")
            wanted = (player.command, player.directory)
            index = next((n for n, seat in enumerate(self._idle) if seat.origin == wanted), None)
            if index is None:
                seat = Seat(player.command, player.directory, timeout)
            else:
                seat = self._idle.pop(index)
            self._busy.add(seat)
            return seat

    def give_back(self, seat: Seat, sound: bool) -> None:
        """An engine that is not sound is ended, so that its next game has a fresh one."""
        with _lock:
            self._busy.remove(seat)
            unwanted = None
            if not sound or self._closed:
                unwanted = seat
            else:
                self._idle.append(seat)
                if len(self._idle) > MAX_IDLE:
                    unwanted = self._idle.pop(0)
        if unwanted:
            unwanted.client.close(2 if sound else 0)

    @contextmanager
    def borrow(self, player: Player, timeout: float) -> Iterator[Seat]:
        seat, sound = self.take(player, timeout), False
        try:
            seat.greet()
            yield seat
            sound = True
        except EngineFailure as failure:
            last_words = printable(" ".join(seat.client.stderr_tail[-1:]))
            raise EngineFailure(f"{failure}: {last_words}" if last_words else failure) from None
        finally:
            self.give_back(seat, sound)

    def close(self) -> None:
        with _lock:
            self._closed = True
            idle, self._idle = [seat.client for seat in self._idle], []
            for seat in self._busy:
                seat.client.kill()
        try:
            for client in idle:
                client.write("quit")
            for client in idle:
                client.close(1)
        finally:
            for client in idle:
                client.kill()


def pool_for(run: str) -> Pool:
    """Each run of an event has its own pool, as a cluster's worker may serve several."""
    with _lock:
        return _pools.setdefault(run, Pool())


def close_pool(run: str) -> None:
    pool_for(run).close()
