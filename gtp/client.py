"""Driving an engine in another process, without ever waiting on it for good."""

import contextlib
import math
import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from types import TracebackType
from typing import IO, Self, cast

from gtp.framing import MAX_LINE, GtpError

MAX_REPLY = 2**24  # bytes
MAX_STDERR = 2**23  # bytes during one command; more is a flood
STDERR_KEPT = 4000  # bytes
WATCH_INTERVAL = 0.05


class EngineFailure(Exception):
    """The engine crashed or broke the protocol, and has been killed."""


class EngineTimeout(EngineFailure):
    """The engine did not answer in time, and has been killed."""


class Client:
    """One engine. A refusal raises GtpError; anything worse raises EngineFailure.

    The caller's thread reads the replies itself, which is quickest. A watchdog ends the wait, when
    it must, by killing the engine.
    """

    def __init__(
        self, arguments: Sequence[str], directory: str | None = None, timeout: float = math.inf
    ) -> None:
        pipe = subprocess.PIPE
        try:
            # In a session of its own, a wrapper script can be killed along with its children.
            self.process = subprocess.Popen(
                arguments,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=directory,
                start_new_session=True,
            )
        except OSError as error:
            raise EngineFailure(f"{error.strerror}: {error.filename}") from None
        self.timeout = timeout
        self._input = cast(IO[bytes], self.process.stdin)
        self._output = cast(IO[bytes], self.process.stdout)
        self._stderr, self._stderr_bytes = b"", 0
        self._deadline = math.inf
        self._verdict: EngineFailure | None = None  # why the watchers killed it
        self._closed = threading.Event()
        self._drainer = threading.Thread(target=self._drain, daemon=True)
        self._drainer.start()
        threading.Thread(target=self._watch, daemon=True).start()

    def _drain(self) -> None:
        with cast(IO[bytes], self.process.stderr) as stderr:
            while chunk := os.read(stderr.fileno(), 2**16):
                self._stderr = (self._stderr + chunk)[-STDERR_KEPT:]
                self._stderr_bytes += len(chunk)
                if self._stderr_bytes > MAX_STDERR and self._deadline < math.inf:
                    self._condemn(EngineFailure("flooded standard error"))

    def _watch(self) -> None:
        while not self._closed.wait(WATCH_INTERVAL):
            if time.monotonic() > self._deadline:
                self._condemn(EngineTimeout("did not answer in time"))

    def _condemn(self, verdict: EngineFailure) -> None:
        self._verdict = self._verdict or verdict
        self.kill()

    @property
    def stderr_tail(self) -> list[str]:
        return self._stderr.decode(errors="replace").splitlines()[-20:]

    def send(self, command: str, timeout: float | None = None) -> str:
        """Run a command and return the text of its reply."""
        self.write(command)
        return self.receive(command, timeout)

    def receive(self, command: str, timeout: float | None = None) -> str:
        """The text of the reply to a command already written."""
        return "\n".join(self._reply(command, timeout)).strip()

    def stream(self, command: str, timeout: float | None = None) -> Iterator[str]:
        """Run a command and yield its reply line by line, the first without its `=`."""
        self.write(command)
        return self._reply(command, timeout)

    def write(self, lines: str) -> None:
        """Send without reading a reply. A dead engine is found out by the next read."""
        self._deadline = min(self._deadline, time.monotonic() + self.timeout)  # a pipe can fill
        try:
            self._input.write(f"{lines}\n".encode(errors="surrogateescape"))
            self._input.flush()
        except OSError, ValueError:
            pass

    def _reply(self, command: str, timeout: float | None) -> Iterator[str]:
        self._stderr_bytes = size = 0
        self._deadline = time.monotonic() + min(self.timeout if timeout is None else timeout, 1e9)
        sign, refusal = "", ""
        try:
            while not self._output.closed and (data := self._output.readline(MAX_LINE)):
                size += len(data)
                line = data.decode(errors="replace").rstrip("\r\n")
                if size > MAX_REPLY:
                    raise EngineFailure("flooded standard output")
                if sign and not line:
                    if sign == "?":
                        raise GtpError(refusal.strip())
                    return
                if not sign and line.strip():
                    if line[0] not in "=?":
                        raise EngineFailure(f"printed {line[:80]!r} in place of a reply")
                    sign, line = line[0], line[1:]
                if sign == "=":
                    yield line
                else:
                    refusal += f" {line}"
            with contextlib.suppress(subprocess.TimeoutExpired):
                raise EngineFailure(f"exited with status {self.process.wait(1)}")
            raise EngineFailure("closed its output")
        except EngineFailure as failure:
            self.close(0)
            cause = self._verdict or failure
            raise type(cause)(f"{cause} ({command[:40]})") from None
        finally:
            self._deadline = math.inf

    def kill(self) -> None:
        """Safe from any thread."""
        if not self._closed.is_set():
            with contextlib.suppress(OSError):
                if hasattr(os, "killpg"):
                    os.killpg(self.process.pid, signal.SIGKILL)
                else:
                    self.process.kill()

    def close(self, patience: float = 2) -> None:
        """Ask the engine to quit, and kill whatever is left of it after so many seconds."""
        if patience:
            self.write("quit")
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(patience)
        self.kill()
        self._closed.set()
        self.process.wait()
        self._drainer.join(1)
        for pipe in (self._input, self._output):
            with contextlib.suppress(OSError):
                pipe.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close(0 if error else 2)
