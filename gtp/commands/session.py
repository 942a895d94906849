"""What the command sets share."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gtp.engine import Analysis, Engine, Restriction, Watch
from gtp.framing import GtpError, coordinates
from gtp.server import Server

LIVE_INTERVAL = 0.25


@dataclass
class Session:
    server: Server
    name: str
    version: str
    load_engine: Callable[[], Engine]  # may wait; the handshake never calls it
    write_aside: Callable[[str], None]  # to standard error
    live_graphics: Callable[[Analysis], None] | None = None
    last_move_at: float = 0

    def watch(self) -> Watch:
        return Watch(self.live_graphics, LIVE_INTERVAL, self.server.is_interrupted)

    def genmove(
        self,
        color: str,
        watch: Watch | None = None,
        restrictions: Sequence[Restriction] = (),
        cleanup: bool = False,
    ) -> str:
        # The client's clock has run since it asked, unless it asked before the last answer.
        move = self.load_engine().genmove(
            color,
            cleanup=cleanup,
            restrictions=restrictions,
            watch=watch or self.watch(),
            asked_at=max(self.server.request.arrived, self.last_move_at),
        )
        self.last_move_at = time.monotonic()
        self.clear_graphics()
        return move

    def clear_graphics(self) -> None:
        if self.live_graphics:
            self.write_aside("gogui-gfx: CLEAR")


class CommandSet:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.server = session.server

    @property
    def engine(self) -> Engine:
        return self.session.load_engine()

    def check_on_board(self, *vertices: str) -> None:
        size = self.engine.game.size
        for vertex in vertices:
            if vertex != "pass" and max(coordinates(vertex)) >= size:
                raise GtpError(f"{vertex} is off the {size}x{size} board")

    def play_move(self, color: str, vertex: str) -> None:
        self.check_on_board(vertex)
        try:
            self.engine.play(color, vertex)
        except ValueError as error:
            raise GtpError("illegal move") from error

    def check_empty(self) -> None:
        if self.engine.game.stones("black") or self.engine.game.stones("white"):
            raise GtpError("board not empty")
