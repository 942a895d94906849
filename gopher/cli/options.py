"""What the commands' options share: the engine's settings, and some types."""

from collections.abc import Collection
from dataclasses import fields
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from gopher.board.notation import MAX_SIZE, MIN_SIZE
from gopher.engine.settings import SPECS, Settings, flag

FILE = click.Path(dir_okay=False, path_type=Path)
SIZE = click.IntRange(MIN_SIZE, MAX_SIZE)


def engine_options(without: Collection[str] = (), **helps: str) -> list[click.Parameter]:
    options: list[click.Parameter] = []
    for setting in fields(Settings):
        if setting.name in without:
            continue
        spec = SPECS[setting.name]
        options.append(
            click.Option(
                [flag(setting.name), setting.name],
                type=spec.kind,
                default=setting.default,
                show_default=True,
                help=helps.get(setting.name, spec.help),
                metavar="|".join(spec.choices) or spec.metavar,
            )
        )
    help_text = "Read settings from a TOML file. Options override it."
    return [*options, click.Option(["--config"], type=Path, metavar="FILE", help=help_text)]


def settings_from(context: click.Context) -> Settings:
    given: dict[str, Any] = {
        name: value
        for name, value in context.params.items()
        if name in SPECS and context.get_parameter_source(name) is not ParameterSource.DEFAULT
    }
    config = context.params["config"]
    return (Settings.load(config) if config else Settings()).changed(**given)
