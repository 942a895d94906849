"""What `match`, `selfplay` and `tournament` share."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gopher.board.rules import KOMI, RULES

if TYPE_CHECKING:
    from gopher.arena.event import Event
    from gopher.arena.standings import Standings

SPRT_GAMES = 20_000


def _option(name: str, kind: Any, metavar: str, text: str, **more: Any) -> click.Option:
    return click.Option([name], type=kind, metavar=metavar, help=text, **more)


def venue_options(default_out: str) -> list[click.Parameter]:
    jobs = click.IntRange(1, 1024)
    return [
        _option(
            "--out",
            Path,
            "DIR",
            f"The folder for results; run again to resume. [default: {default_out}]",
        ),
        _option("--jobs", jobs, "N", "Games side by side. [default: 1, or a cluster's threads]"),
        _option("--scheduler", str, "ADDRESS", "Play on the Dask cluster at this address."),
    ]


def game_options(games: str = "How many. [default: 100]") -> list[click.Parameter]:
    return [
        _option("--games", int, "N", games),
        _option("--size", int, "N", "[default: 19]"),
        _option("--komi", float, "X", f"[default: {KOMI}]"),
        _option("--rules", str, "|".join(RULES), "[default: chinese]"),
        _option("--handicap", int, "N", "Black's stones, on the star points."),
        _option(
            "--time",
            str,
            "CLOCK",
            "'absolute MAIN', 'byoyomi MAIN PERIOD COUNT', 'canadian MAIN PERIOD STONES' or"
            " 'fischer MAIN INCREMENT', in seconds. [default: none]",
        ),
        _option(
            "--timeout",
            float,
            "S",
            "The longest wait for a reply that is on no clock. [default: 120]",
        ),
        _option("--openings", str, "FILE", "An SGF collection of openings. [default: generated]"),
        _option(
            "--opening-moves", int, "N", "At most. [default: 4 if generated; all those in a file]"
        ),
        _option(
            "--referee",
            str,
            "COMMAND",
            "Marks dead stones when the players differ. [default: gopher]",
        ),
        _option("--seed", int, "N", "Makes the openings the same every time."),
    ]


def event_from(options: dict[str, Any], commands: tuple[str, str], names: tuple[Any, Any]) -> Event:
    from dataclasses import fields

    from gopher.arena.event import Conditions, Event, Player

    given = {item.name: options[item.name] for item in fields(Conditions)}
    given["referee"] = Player(given["referee"]) if given["referee"] else None
    conditions = Conditions(**{name: value for name, value in given.items() if value is not None})
    sprt, games = options.get("sprt"), options["games"]
    if games is None:
        games = SPRT_GAMES if sprt else Event.games
    return Event(
        tuple(map(Player, commands, names, strict=True)),
        conditions,
        games,
        seed=options["seed"],
        sprt=sprt,
    )


def run(event: Event, options: dict[str, Any], default_out: str | Path) -> None:
    from gopher.arena.display import print_standings

    out = options["out"] or Path(default_out)
    print_standings(play_event(event, out, options))
    click.echo(f"Report: {out / 'report.html'}")


def play_event(event: Event, out: Path, options: dict[str, Any]) -> Standings:
    from gopher.arena.runner import run_event

    for name in ("SIGTERM", "SIGHUP"):  # end the engines on these as on Ctrl-C
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        return run_event(event, out, options["jobs"], options["scheduler"])
    except KeyboardInterrupt:
        click.echo("gopher: stopped; the same command resumes", err=True)
        raise
