"""gopher, a Go engine. `Game` knows the rules and `Engine` plays by them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gopher.board.game import Game, IllegalMove
    from gopher.board.notation import BLACK, WHITE
    from gopher.engine.engine import Engine
    from gopher.engine.settings import Settings

# Lizzie reads the second number as Leela Zero's, and warns if it is below 15.
__version__ = "0.18.0"
__all__ = ["BLACK", "WHITE", "Engine", "Game", "IllegalMove", "Settings"]

_HOMES = {
    "BLACK": "gopher.board.notation",
    "WHITE": "gopher.board.notation",
    "Engine": "gopher.engine.engine",
    "Game": "gopher.board.game",
    "IllegalMove": "gopher.board.game",
    "Settings": "gopher.engine.settings",
}


def __getattr__(name: str) -> Any:
    # Importing numba takes longer than the GTP handshake may.
    if name not in _HOMES:
        raise AttributeError(f"module 'gopher' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
