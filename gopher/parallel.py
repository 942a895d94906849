"""Using all the cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any


def available_cores() -> int:
    return os.process_cpu_count() or 1


def in_parallel(function: Callable[..., Any], *items: Iterable[Any]) -> Iterator[Any]:
    """Like `map`. Threads are enough for kernels, which release the GIL."""
    return _mapped(ThreadPoolExecutor(available_cores()), function, *items)


def in_processes(function: Callable[..., Any], *items: Iterable[Any]) -> Iterator[Any]:
    """The same for plain Python."""
    pool = ProcessPoolExecutor(available_cores(), multiprocessing.get_context("spawn"), _tie)
    return _mapped(pool, function, *items)


def _mapped(pool: Executor, function: Callable[..., Any], *items: Iterable[Any]) -> Iterator[Any]:
    """What has not started is dropped if the caller stops early."""
    try:
        yield from pool.map(function, *items)
    finally:
        pool.shutdown(cancel_futures=True)


def _tie() -> None:
    """Make a worker end with its parent, however that ends, and with no traceback."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
