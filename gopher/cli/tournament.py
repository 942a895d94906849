"""`gopher tournament`."""

from pathlib import Path
from typing import Any

import click

from gopher.cli.events import run, venue_options


@click.command(params=venue_options("FILE without its .toml"))
@click.argument("file", type=Path)
def tournament(file: Path, **options: Any) -> None:
    """Play the round robin or gauntlet that a TOML file describes."""
    from gopher.arena.event import load_tournament

    event = load_tournament(file)
    run(event, options, file.with_suffix("" if file.suffix else ".results"))
