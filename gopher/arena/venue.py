"""Where games are played: on this machine's threads, or on a Dask cluster's."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

from gopher.arena.pool import close_pool

CONNECT_SECONDS = 15


class Venue(NamedTuple):
    executor: Executor
    jobs: int  # games at a time
    everywhere: Callable[..., list[Any]]  # calls a function once on each machine


@contextmanager
def local_venue(run: str, jobs: int | None) -> Iterator[Venue]:
    with ThreadPoolExecutor(jobs or 1) as executor:
        try:
            yield Venue(executor, jobs or 1, lambda function, *arguments: [function(*arguments)])
        finally:
            close_pool(run)  # which also ends the games in progress


@contextmanager
def cluster_venue(run: str, jobs: int | None, address: str) -> Iterator[Venue]:
    """Dask plays a lost worker's game again on another."""
    try:
        import distributed
    except ImportError:
        raise ValueError('--scheduler needs Dask: pip install "gopher-go[cluster]"') from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        with distributed.Client(address, timeout=CONNECT_SECONDS) as client:
            client.wait_for_workers(1, CONNECT_SECONDS)

            def everywhere(function: Callable[..., Any], *arguments: Any) -> list[Any]:
                # As tasks, since `client.run` would hold up the workers' heartbeats.
                tasks = [
                    client.submit(
                        function, *arguments, workers=[worker], allow_other_workers=True, pure=False
                    )
                    for worker in client.nthreads()
                ]
                return client.gather(tasks)

            try:
                threads = sum(client.nthreads().values())
                yield Venue(client.get_executor(pure=False), jobs or threads, everywhere)
            finally:
                client.run(close_pool, run, on_error="ignore")
    except (OSError, distributed.KilledWorker) as error:
        raise ValueError(f"the cluster at {address} failed: {error}") from None
