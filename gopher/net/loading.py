"""A network file, ready to run: from the cache, or converted by another process and then cached.

That keeps a conversion's memory and its hold on the GIL out of the engine. The other process is
this module. It writes lines of progress, an empty line, and then the graph or else an error.
"""

import contextlib
import hashlib
import logging
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import onnxruntime
from filelock import FileLock
from llvmlite.binding import get_host_cpu_features

from gopher.files import digest_of, write_atomically
from gopher.jit.cache import cache_root, start_sharing_cache
from gopher.net import CONVERTER
from gopher.net.network import Network
from gopher.net.plans import plan_path

log = logging.getLogger(__name__)

PROGRESS_INTERVAL = 2.0
REFUSED = 2  # the converter's exit status


def load_network(
    path: str | Path,
    size: int,
    quantise: bool = True,
    gpu: bool = False,
    threads: int = 1,
    adopt: Callable[[subprocess.Popen[bytes]], None] = lambda converter: None,
) -> Network:
    """A conversion uses `threads`. Its process is given to `adopt`, which may kill it."""
    quantise = quantise and not gpu
    cached = _cache_path(path, size, quantise)
    if not (graph := _read_cached(cached)):
        with start_sharing_cache(__name__, path, cached, size, int(quantise), threads) as converter:
            adopt(converter)
            graph = _receive(converter, path)
    return Network(graph, gpu=gpu, int8=quantise)


def _cache_path(path: str | Path, size: int, quantise: bool) -> Path:
    processor = get_host_cpu_features().flatten()
    plan = plan_path(Path(path))
    sources = digest_of(path), plan.exists() and digest_of(plan)
    key = (sources, CONVERTER, onnxruntime.__version__, processor, quantise)
    digest = hashlib.sha256(repr(key).encode())
    folder = cache_root() / "networks"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{digest.hexdigest()[:24]}-{size}.graph"


def _read_cached(cached: Path) -> bytes:
    """Nothing, if it is missing or damaged."""
    data = cached.read_bytes() if cached.is_file() else b""
    digest, graph = data[:32], data[32:]
    return graph if hashlib.sha256(graph).digest() == digest else b""


def _receive(converter: subprocess.Popen[bytes], path: str | Path) -> bytes:
    assert converter.stdout
    while line := converter.stdout.readline().strip():
        log.info("converting %s %s", Path(path).name, line.decode())
    result = converter.stdout.read()
    if converter.wait() == REFUSED:
        raise ValueError(result.decode())
    if converter.returncode:
        raise ValueError(f"{path}: its conversion broke off, with status {converter.returncode}")
    return result


def _serve(path: Path, cached: Path, size: int, quantise: int, threads: int) -> bytes:
    from gopher.net.conversion import convert  # onnx is slow to import

    reported = time.monotonic()

    def report(step: str, done: float | None) -> None:
        nonlocal reported
        if done is None or time.monotonic() > reported + PROGRESS_INTERVAL:
            reported = time.monotonic()
            print(f"for {size}x{size}: {step}{'' if done is None else f', {done:.0%}'}", flush=True)

    with FileLock(cached.with_suffix(".lock")):  # a match starts several engines at once
        if not (graph := _read_cached(cached)):
            graph = convert(path, size, bool(quantise), threads, report)
            with contextlib.suppress(ValueError):  # a full disk costs only the next start
                write_atomically(cached, hashlib.sha256(graph).digest() + graph)
    return graph


if __name__ == "__main__":
    network_file, cache_file, *numbers = sys.argv[1:]
    try:
        sys.stdout.buffer.write(
            b"\n" + _serve(Path(network_file), Path(cache_file), *map(int, numbers))
        )
    except ValueError as error:
        sys.stdout.buffer.write(f"\n{error}".encode(errors="replace"))
        sys.exit(REFUSED)
