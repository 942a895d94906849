"""Progress bars on standard error, for the commands that take a while."""

from collections.abc import Iterable
from typing import TypeVar

import rich.progress
from rich.console import Console
from rich.markup import escape

Item = TypeVar("Item")


class Progress(rich.progress.Progress):
    def __init__(self) -> None:
        console = Console(stderr=True)
        columns = (*self.get_default_columns(), rich.progress.MofNCompleteColumn())
        super().__init__(*columns, console=console, disable=not console.is_terminal)

    def follow(self, items: Iterable[Item], description: str, total: int | None) -> Iterable[Item]:
        return self.track(items, total, description=escape(description))

    def warn(self, message: str) -> None:
        self.console.out(f"gopher: {message}", highlight=False)
