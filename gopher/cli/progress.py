"""Progress bars on standard error, for the commands that take a while."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import rich.progress
from rich.console import Console
from rich.markup import escape


class Progress(rich.progress.Progress):
    def __init__(self, counting: bool = True) -> None:
        console = Console(stderr=True)
        columns = (*self.get_default_columns(), *[rich.progress.MofNCompleteColumn()] * counting)
        super().__init__(
            *columns,
            console=console,
            disable=not console.is_terminal,
            redirect_stdout=sys.stdout.isatty(),
        )

    def follow[Item](
        self, items: Iterable[Item], description: str, total: int | None
    ) -> Iterable[Item]:
        return self.track(items, total, description=escape(description))

    @contextmanager
    def bar(self, description: str) -> Iterator[Callable[[float], None]]:
        """One that goes when the job is done. It is advanced by shares of the whole."""
        task = self.add_task(escape(description), total=100)
        try:
            yield lambda share: self.advance(task, 100 * share)
        finally:
            self.remove_task(task)

    def warn(self, message: str) -> None:
        self.console.out(f"gopher: {message}", highlight=False)
