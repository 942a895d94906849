"""`gopher tune`."""

from pathlib import Path
from typing import Any

import click

from gopher.cli.events import event_from, game_options, play_event, venue_options

GAMES = 16


def _starts(context: click.Context, option: click.Parameter, items: tuple[str, ...]) -> Any:
    try:
        return {name: float(value) for name, value in (item.split("=") for item in items)}
    except ValueError:
        raise click.BadParameter("expected NAME=VALUE, such as doubt=0.08") from None


@click.command(params=[*game_options(f"In each step. [default: {GAMES}]"), *venue_options("tune")])
@click.argument("command")
@click.argument("start", metavar="NAME=VALUE...", nargs=-1, required=True, callback=_starts)
@click.option("--steps", type=click.IntRange(1, 9999), default=100, show_default=True)
def tune(command: str, start: dict[str, float], steps: int, **options: Any) -> None:
    """Tune an engine's constants by games against itself.

    COMMAND has {NAME} where each constant goes, and VALUE is where it starts.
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
