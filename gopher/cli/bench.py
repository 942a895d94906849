"""`gopher bench`."""

import click

from gopher.board.notation import MAX_SIZE, MIN_SIZE
from gopher.parallel import available_cores
from gopher.policy import POLICIES


@click.command()
@click.option(
    "--size",
    "sizes",
    type=click.IntRange(MIN_SIZE, MAX_SIZE),
    multiple=True,
    metavar="N",
    help="May be repeated. [default: 9, 13, 19]",
)
@click.option(
    "--rollout",
    "policies",
    type=click.Choice(POLICIES),
    multiple=True,
    help="May be repeated. [default: all]",
)
@click.option(
    "--threads",
    type=click.IntRange(1, 256),
    multiple=True,
    metavar="N",
    help="May be repeated. [default: 1, and all cores]",
)
@click.option(
    "--seconds",
    type=click.FloatRange(0.001, 3600),
    default=1.0,
    metavar="S",
    help="For each figure. [default: 1]",
)
@click.option(
    "--peer",
    metavar="COMMAND",
    help="An engine to time through GTP beside gopher, with {playouts} for its simulations a move.",
)
@click.option("--backups", is_flag=True, help="Compare the backups, not policies and threads.")
@click.option("--signature", is_flag=True, help="Print only the signature.")
def bench(
    sizes: tuple[int, ...],
    policies: tuple[str, ...],
    threads: tuple[int, ...],
    seconds: float,
    peer: str | None,
    backups: bool,
    signature: bool,
) -> None:
    """Measure speed, and print the search's signature."""
    from gopher.lab import speed

    if peer and "{playouts}" not in peer:
        raise ValueError("the peer's command needs {playouts} where its simulations a move go")
    sizes, policies = sizes or (9, 13, 19), policies or POLICIES
    if not signature:
        counts = threads or tuple(sorted({1, available_cores()}))
        table = speed.search_table(sizes, policies, counts, seconds)
        for line in speed.backup_table(sizes, seconds) if backups else table:
            click.echo(line)
        if peer:
            click.echo()
            for line in speed.peer_table(peer, sizes, policies, seconds):
                click.echo(line)
        click.echo()
    click.echo(f"signature {speed.signature()}")
