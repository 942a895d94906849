"""`gopher tune`."""

from pathlib import Path
from typing import Any

import click

from gopher.cli.events import event_from, game_options, play_event, venue_options

GAMES = 16


def _starts(context: click.Context, option: click.Parameter, items: tuple[str, ...]) -> Any:
    from gopher.arena.tuning import Constant

    try:
        pairs = (item.split("=") for item in items)
        return {name: Constant(*map(float, text.split(":", 1))) for name, text in pairs}
    except ValueError:
        raise click.BadParameter("expected NAME=VALUE or NAME=VALUE:MOST") from None


@click.command(params=[*game_options(f"In each step. [default: {GAMES}]"), *venue_options("tune")])
@click.argument("command")
@click.argument("start", metavar="NAME=VALUE...", nargs=-1, required=True, callback=_starts)
@click.option("--steps", type=click.IntRange(1, 9999), default=100, show_default=True)
def tune(command: str, start: dict[str, Any], steps: int, **options: Any) -> None:
    """Tune an engine's constants by games against itself.

    COMMAND has {NAME} where each constant goes, or {NAME:d} for a whole number. It starts at
    VALUE, and NAME=VALUE:MOST also gives it an upper limit.
    """
    from gopher.arena import tuning

    options["games"] = GAMES if options["games"] is None else options["games"]
    event = event_from(options, (command, command), (None, None))
    folder = options["out"] or Path("tune")
    path = tuning.tune(
        event, start, steps, lambda match, step: play_event(match, folder / f"{step:04}", options)
    )
    for step, values in enumerate(path, 1):
        click.echo(f"step {step}: {tuning.fill(command, values)}")
