"""Getting the kernels ready without keeping anyone waiting.

Another process compiles what the cache lacks, which keeps the compiler's memory and its hold on
the GIL out of this one. Meanwhile the rules and priors run as plain Python.
"""

import atexit
import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, cast

from gopher.board import referee
from gopher.board.scoring import count_area
from gopher.book.positions import position_key
from gopher.jit.cache import cache_root, start_sharing_cache
from gopher.jit.kernel import Entry
from gopher.net.inputs import encode, write_inputs
from gopher.policy.survey import run_survey
from gopher.search import tree
from gopher.search.batch import gather, scatter
from gopher.search.simulation import expand, simulate

log = logging.getLogger(__name__)

# Scoring comes first, since the rules can be interpreted and rollouts cannot.
_RULES = (referee.judge_move, referee.make_move, referee.set_stones, count_area)
REFEREE = cast(list[Entry], [run_survey, *_RULES])
GROUPS: dict[str, list[Any]] = {
    "search": [*REFEREE, position_key, tree.list_parents, tree.slide, expand, simulate],
    "network": [encode, write_inputs, gather, scatter],
}


def prepare_referee() -> None:
    """Get ready, in this thread, all that judging and scoring a game takes."""
    for entry in REFEREE:
        entry.build()


def is_ready(entry: Any = simulate) -> bool:
    """Whether an entry would run as machine code; by default, the search by rollouts."""
    return entry.machine_code is not None or not Entry.interpreting.is_set()


def wait_until_ready(entry: Any = simulate, stop: Callable[[], bool] = lambda: False) -> bool:
    """False if `stop` came first."""
    while not is_ready(entry) and not stop():
        time.sleep(0.005)
    return is_ready(entry)


class _Loader(threading.Thread):
    def __init__(self, group: str) -> None:
        super().__init__(name="kernel-loader", daemon=True)
        self.group = group
        self._compiler: subprocess.Popen[bytes] | None = None
        self._cancelled = False
        cache_root()  # its clean-up at exit must come after the loader's
        self.start()
        atexit.register(self.cancel)

    def run(self) -> None:
        try:
            if not all(entry.is_cached() for entry in GROUPS[self.group]):
                log.info("compiling the %s's code; once done, it stays in the cache", self.group)
                self._compiler = start_sharing_cache(__name__, self.group)
            for entry in GROUPS[self.group]:
                if self._compiler and self._compiler.stdout and not self._cancelled:
                    self._compiler.stdout.readline()
                if self._cancelled:
                    break
                entry.build()
        except Exception as error:  # whoever needs the kernel will meet the error again
            log.debug("cannot prepare the kernels: %r", error)
        finally:
            if self._compiler:
                self._compiler.kill()
                self._compiler.communicate()
            if self.group == "search":
                Entry.interpreting.clear()

    def cancel(self) -> None:
        """LLVM must not be running while the interpreter exits."""
        self._cancelled = True
        if self._compiler:
            self._compiler.kill()
        self.join()


@cache
def start_warmup() -> None:
    Entry.interpreting.set()
    _Loader("search")


@cache
def start_network_warmup() -> threading.Thread:
    """Only engines with a network pay for this. The thread ends when its kernels are ready."""
    return _Loader("network")


if __name__ == "__main__":
    for entry in GROUPS[sys.argv[1]]:
        entry.build()
        print(flush=True)
