"""A network file, ready to run: from the cache, or converted and then cached."""

import contextlib
import hashlib
import logging
import time
from collections.abc import Callable
from pathlib import Path

import onnxruntime
from filelock import FileLock, Timeout
from llvmlite.binding import get_host_cpu_features

from gopher.files import digest_of, naming, write_atomically
from gopher.jit.cache import cache_root
from gopher.net.network import Network
from gopher.net.reading import read_model

log = logging.getLogger(__name__)

CONVERTER = 1  # raise it with any change to the graphs
PROGRESS_INTERVAL = 2.0


def load_network(
    path: str | Path,
    size: int,
    quantise: bool = True,
    gpu: bool = False,
    threads: int = 1,
    heed: Callable[[], None] = lambda: None,
) -> Network:
    """A conversion uses `threads`, and calls `heed` often, which may raise to cancel it."""
    quantise = quantise and not gpu
    cached = _cache_path(path, size, quantise)
    lock = FileLock(cached.with_suffix(".lock"))  # a match starts several engines at once
    while not lock.is_locked:
        heed()
        with contextlib.suppress(Timeout):
            lock.acquire(timeout=0.1)
    try:
        if not (graph := _read_cached(cached)):
            graph = _convert(path, size, quantise, threads, heed)
            with contextlib.suppress(ValueError):  # a full disk costs only the next start
                write_atomically(cached, hashlib.sha256(graph).digest() + graph)
    finally:
        lock.release()
    return Network(graph, gpu=gpu)


def _cache_path(path: str | Path, size: int, quantise: bool) -> Path:
    processor = get_host_cpu_features().flatten()
    key = (digest_of(path), CONVERTER, onnxruntime.__version__, processor, quantise)
    digest = hashlib.sha256(repr(key).encode())
    folder = cache_root() / "networks"
    folder.mkdir(exist_ok=True)
    return folder / f"{digest.hexdigest()[:24]}-{size}.graph"


def _read_cached(cached: Path) -> bytes:
    """Nothing, if it is missing or damaged."""
    data = cached.read_bytes() if cached.is_file() else b""
    digest, graph = data[:32], data[32:]
    return graph if hashlib.sha256(graph).digest() == digest else b""


def _convert(
    path: str | Path, size: int, quantise: bool, threads: int, heed: Callable[[], None]
) -> bytes:
    from gopher.net.conversion import float_graph, integer_graph  # onnx is slow to import

    job, reported = f"{Path(path).name} for {size}x{size}", time.monotonic()

    def report(step: str, done: float) -> None:
        nonlocal reported
        heed()
        if time.monotonic() > reported + PROGRESS_INTERVAL:
            reported = time.monotonic()
            log.info("converting %s: %s, %.0f%%", job, step, 100 * done)

    log.info("converting %s, on its first use only", job)
    model = read_model(path)
    with naming(path):
        if not quantise:
            return float_graph(model, size)
        graph, outcome = integer_graph(model, size, threads, report)
    log.info("converted %s: %s", job, outcome)
    return graph
