"""`gopher match`."""

from typing import Any

import click

from gopher.cli.events import event_from, game_options, run, venue_options


def _hypotheses(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    if text is None:
        return None
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise click.BadParameter("expected two Elo figures, such as 0,35") from None
    return low, high


_GAMES = "How many. [default: 100, or until --sprt is settled]"


@click.command(params=[*game_options(_GAMES), *venue_options("match")])
@click.argument("first")
@click.argument("second")
@click.option("--names", nargs=2, metavar="A B", help="[default: what the engines call themselves]")
@click.option(
    "--sprt",
    is_flag=False,
    flag_value="0,35",
    metavar="[LOW,HIGH]",
    callback=_hypotheses,
    help="Stop once it is clear whether FIRST is LOW or HIGH Elo stronger. [default: 0,35]",
)
def match(first: str, second: str, names: tuple[str, str] | None, **options: Any) -> None:
    """Play two GTP engines against each other.

    FIRST and SECOND are their commands, each in quotes.
    """
    run(event_from(options, (first, second), names or (None, None)), options, "match")
