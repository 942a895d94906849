"""`gopher` with no subcommand: a GTP engine on standard input and output."""

import logging
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any

import click

from gopher import __version__
from gopher.cli.options import engine_options, settings_from
from gopher.engine.settings import Settings
from gtp.aside import Aside
from gtp.commands import Session, all_commands
from gtp.engine import Engine
from gtp.server import Server

SUBCOMMANDS = ("review", "match", "selfplay", "tournament", "tune", "book", "train", "lab", "bench")
GREETING = f"""\
gopher {__version__} is waiting for GTP commands, such as:
  boardsize 9    play black E5    genmove white    showboard    list_commands    quit
To play on a graphical board, add this command as an engine in Sabaki, GoGui or Lizzie."""


class Subcommands(click.Group):
    """Imports a subcommand only when it is named, so that none slows the handshake."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in SUBCOMMANDS:
            ctx.fail(f"no such command {cmd_name!r}; there are {', '.join(SUBCOMMANDS)}")
        return getattr(import_module(f"gopher.cli.{cmd_name}"), cmd_name)


@click.group(
    cls=Subcommands,
    params=engine_options(),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def gopher(context: click.Context, /, **options: Any) -> None:
    """A Go engine. With no command, it speaks GTP on standard input and output."""
    settings = settings_from(context)
    if context.invoked_subcommand is None:
        serve(settings)
    elif settings != Settings():
        raise click.UsageError(f"engine options do not go before {context.invoked_subcommand!r}")


def _load_engine(settings: Settings) -> Engine:
    from gopher.engine.engine import Engine

    return Engine(settings)


def serve(settings: Settings) -> None:
    # Refuse bad files now, while an error can still end the program.
    settings.check_network()
    if settings.book_file:
        from gopher.book.storage import read_entries

        read_entries(settings.book_file)
    # The replies get standard output to themselves: whatever else prints there goes to stderr.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    aside = Aside()
    logging.basicConfig(handlers=[aside], format="gopher: %(message)s")
    logging.captureWarnings(True)
    logging.getLogger("gopher").setLevel(logging.INFO)
    if sys.stdin and sys.stdin.isatty():
        aside.write(GREETING)
    # A reader of its own, since Python cannot exit while a thread is reading sys.stdin.
    server = Server(os.fdopen(os.dup(0), "rb"), replies)
    engine = ThreadPoolExecutor(1).submit(_load_engine, settings)
    server.serve(all_commands(Session(server, "gopher", __version__, engine.result, aside.write)))
