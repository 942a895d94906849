"""Getting a network ready for a board size without keeping anyone waiting."""

import atexit
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING

from gopher.engine import warmup
from gopher.engine.settings import Settings

if TYPE_CHECKING:
    from gopher.net.network import Network


class _Loading(threading.Thread):
    def __init__(self, settings: Settings, size: int) -> None:
        super().__init__(name="network-loader", daemon=True)
        self.settings, self.size = settings, size
        self.result: Future[Network] = Future()
        self._cancelled = False
        self._converter: subprocess.Popen[bytes] | None = None
        self._kernels = warmup.start_network_warmup()
        atexit.register(self._end)
        self.start()

    def run(self) -> None:
        settings = self.settings
        try:
            from gopher.net.loading import load_network  # only now is ONNX Runtime needed

            network = load_network(
                settings.network_file,
                self.size,
                settings.quantise,
                settings.gpu,
                settings.thread_count,
                self._adopt,
            )
            while not self._cancelled and (self._kernels.is_alive() or not warmup.is_ready()):
                time.sleep(0.005)
            self.result.set_result(network)
        except Exception as error:
            self.result.set_exception(error)
        finally:
            atexit.unregister(self._end)

    def _adopt(self, converter: subprocess.Popen[bytes]) -> None:
        self._converter = converter
        if self._cancelled:
            self.cancel()

    def cancel(self) -> None:
        self._cancelled = True
        if self._converter:
            self._converter.kill()

    def _end(self) -> None:
        """ONNX Runtime must not be running while the interpreter exits."""
        self.cancel()
        self.join()


class Networks:
    """Keeps the one that was last asked for."""

    def __init__(self) -> None:
        self._wanted: object = None
        self._loading: _Loading | None = None

    def request(self, settings: Settings, size: int) -> None:
        """Start loading what these settings need on this size, if anything."""
        wanted = settings.uses_network and (settings.network, settings.quantise, settings.gpu, size)
        if wanted != self._wanted:
            if self._loading:
                self._loading.cancel()
            self._wanted, self._loading = wanted, _Loading(settings, size) if wanted else None

    def get(self, settings: Settings, size: int, stop: Callable[[], bool]) -> Network | None:
        """None if no network is needed, or `stop` came before it was ready."""
        self.request(settings, size)
        if not self._loading:
            return None
        result = self._loading.result
        while not result.done():
            if stop():
                return None
            time.sleep(0.005)
        if result.exception():
            self._wanted = None  # the file may be mended by the next time
        return result.result()
