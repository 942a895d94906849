"""Using all the cores. Threads are enough, since kernels release the GIL."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(function: Callable[..., Any], *items: Iterable[Any]) -> Iterator[Any]:
    """Like `map`. What has not started is dropped if the caller stops early."""
    pool = ThreadPoolExecutor(available_cores())
    try:
        yield from pool.map(function, *items)
    finally:
        pool.shutdown(cancel_futures=True)
