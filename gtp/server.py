"""Reading commands, running them in order and writing the replies."""

import inspect
import logging
import queue
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, BinaryIO

from gtp import framing
from gtp.framing import MAX_LINE, Color, Command, GtpError, Vertex, format_reply, parse_command

log = logging.getLogger(__name__)


_PARSERS: dict[Any, Callable[[str], Any]] = {
    str: str,
    int: framing.parse_integer,
    float: framing.parse_number,
    Color: framing.parse_color,
    Vertex: framing.parse_vertex,
}


def command[Handler: Callable[..., str | None]](*names: str) -> Callable[[Handler], Handler]:
    """Mark a method as a command, by default under its own name.

    Its annotations say how to parse the arguments. It returns the reply's text, if any, or
    raises ValueError with the text of the failure.
    """

    def mark(method: Handler) -> Handler:
        method.command_names = names or (method.__name__,)  # type: ignore[attr-defined]
        return method

    return mark


def with_parsing(function: Callable[..., Any]) -> Callable[[list[str]], Any]:
    """Make a function take a list of words, which are checked against its signature."""
    parameters = list(inspect.signature(function).parameters.values())
    fixed = [p for p in parameters if p.kind != p.VAR_POSITIONAL]
    parsers = [_PARSERS[p.annotation] for p in parameters]
    least = sum(p.default is p.empty for p in fixed)
    usage = " ".join(p.name if n < least else f"[{p.name}]" for n, p in enumerate(parameters))

    def call(words: list[str]) -> Any:
        if len(words) < least or len(words) > len(fixed) == len(parameters):
            raise GtpError(f"syntax error: expected {usage or 'no arguments'}")
        return function(*(parsers[min(n, len(fixed))](word) for n, word in enumerate(words)))

    return call


@dataclass
class Request:
    """A line of input."""

    command: Command | None
    arrived: float  # by time.monotonic
    too_long: bool = False
    interrupted: bool = False  # GoGui's `# interrupt` has come since


class Server:
    """Serves one client. A thread reads ahead, so that a running command can notice input."""

    def __init__(self, source: BinaryIO, sink: BinaryIO) -> None:
        self._source, self._sink = source, sink
        self._requests: queue.SimpleQueue[Request | None] = queue.SimpleQueue()
        self._handlers: dict[str, Callable[[list[str]], str | None]] = {}
        self._streaming = False
        self.request = Request(None, 0)  # the one being answered
        self.finished = False

    @property
    def command_names(self) -> list[str]:
        return sorted(self._handlers)

    def serve(self, command_sets: Iterable[object]) -> None:
        """Answer until `quit`, the end of input or the client's going away."""
        for commands in command_sets:
            for attribute, function in inspect.getmembers(type(commands), inspect.isfunction):
                for name in getattr(function, "command_names", ()):
                    self._handlers[name] = with_parsing(getattr(commands, attribute))
        threading.Thread(target=self._read, name="gtp-input", daemon=True).start()
        while not self.finished and (request := self._requests.get()):
            self.request = request
            if request.command:
                self._answer(request.command)

    def _read(self) -> None:
        latest = self.request
        try:
            while line := self._source.readline(MAX_LINE):
                text = line.decode("utf-8-sig", "surrogateescape")
                request = Request(parse_command(text), time.monotonic())
                while len(line) == MAX_LINE and not line.endswith(b"\n"):
                    request.too_long = "#" not in text
                    line = self._source.readline(MAX_LINE)
                if text.split() == ["#", "interrupt"]:
                    latest.interrupted = True
                elif request.command:
                    latest = request
                self._requests.put(request)
        finally:
            self._requests.put(None)

    def _answer(self, command: Command) -> None:
        sign = "?"
        try:
            if self.request.too_long:
                raise GtpError(f"a line may have at most {MAX_LINE} bytes")
            if command.name not in self._handlers:
                raise GtpError("unknown command")
            sign, text = "=", self._handlers[command.name](command.arguments) or ""
        except ValueError as error:
            sign, text = "?", " ".join(str(error).split())
            if error.__cause__:  # the protocol fixes the reply's words, so the cause goes here
                log.warning("%s: %s", text, error.__cause__)
            elif self._streaming:  # too late for a failure reply
                log.error("%s failed: %s", command.name, text)
        except Exception as error:
            log.error("%s failed: %r", command.name, error)
            log.debug("", exc_info=True)
            sign, text = "?", f"internal error: {error!r}"
        if self._streaming:
            self._streaming = False
            self._write("\n")
        else:
            self._write(format_reply(sign, command.id, text))

    def begin_stream(self) -> None:
        """Open a successful reply now; `stream` adds lines until the handler returns."""
        assert self.request.command
        self._streaming = True
        self._write(f"={self.request.command.id}\n")

    def stream(self, line: str) -> None:
        self._write(line + "\n")

    def has_input(self) -> bool:
        """Whether anything has come since the running command: even a blank line, or the end."""
        return self.finished or not self._requests.empty()

    def is_interrupted(self) -> bool:
        return self.finished or self.request.interrupted

    def _write(self, text: str) -> None:
        try:
            self._sink.write(text.encode(errors="replace"))
            self._sink.flush()
        except OSError:
            self.finished = True
