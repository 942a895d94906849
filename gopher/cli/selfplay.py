"""`gopher selfplay`."""

from dataclasses import replace
from typing import Any

import click

from gopher.cli.events import event_from, game_options, run, venue_options
from gopher.cli.options import engine_options, settings_from

_SHARED = ("rules", "seed")  # one option serves both the games and the engine
REPLAYS = 2


@click.command(
    params=[
        *(option for option in game_options() if option.name not in _SHARED),
        *venue_options("selfplay"),
        *engine_options(),
    ]
)
@click.pass_context
def selfplay(context: click.Context, /, **options: Any) -> None:
    """Play gopher against itself.

    Each side has one thread unless told otherwise, so use --jobs to fill the cores.
    """
    settings = settings_from(context)
    first = settings.changed(threads=settings.threads or 1)
    # With one seed, the two games of a pair would be the same game.
    second = first if first.seed is None else first.changed(seed=first.seed + 1)
    commands = first.command(), second.command()
    options |= {name: getattr(settings, name) for name in _SHARED}
    event = event_from(options, commands, ("gopher A", "gopher B"))
    # With a seed, a game would only come out the same again.
    run(replace(event, replays=REPLAYS if first.seed is None else 0), options, "selfplay")
