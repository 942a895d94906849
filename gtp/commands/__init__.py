"""The command sets. Each translates text to calls on an `Engine`, and back."""

from gtp.commands.analysis import AnalysisCommands
from gtp.commands.clocks import ClockCommands
from gtp.commands.gogui import GoGuiCommands
from gtp.commands.servers import ServerCommands
from gtp.commands.session import Session
from gtp.commands.standard import StandardCommands

__all__ = ["Session", "all_commands"]


def all_commands(session: Session) -> list[object]:
    kinds = StandardCommands, ClockCommands, AnalysisCommands, ServerCommands, GoGuiCommands
    return [kind(session) for kind in kinds]
