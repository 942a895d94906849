"""Standard error, written so that a client which never reads it cannot stall the engine."""

import contextlib
import logging
import os
import queue
import threading

STDERR = 2
BACKLOG = 1000  # messages; later ones are dropped


class Aside(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._backlog: queue.Queue[str | None] = queue.Queue(BACKLOG)
        self._writer = threading.Thread(target=self._drain, name="gtp-aside", daemon=True)
        self._writer.start()

    def _drain(self) -> None:
        with contextlib.suppress(OSError):
            while (text := self._backlog.get()) is not None:
                os.write(STDERR, f"{text}\n".encode(errors="replace"))

    def write(self, text: str | None) -> None:
        with contextlib.suppress(queue.Full):
            self._backlog.put_nowait(text)

    def emit(self, record: logging.LogRecord) -> None:
        # Lizzie reads both streams as one, and parses any line with an arrow as a variation.
        self.write(self.format(record).replace(" -> ", " to "))

    def close(self) -> None:
        self.write(None)
        self._writer.join(timeout=0.5)
        super().close()
