"""`gopher bench`."""

from collections.abc import Iterable
from pathlib import Path

import click

from gopher.cli.options import FILE, SIZE
from gopher.parallel import available_cores
from gopher.policy import POLICIES


@click.command()
@click.option(
    "--size",
    "sizes",
    type=SIZE,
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
    help="An engine to time through GTP beside gopher, with {playouts} for its simulations a move"
    " and, if it has them, {threads}.",
)
@click.option(
    "--playouts",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="A move, beside a peer. [default: about --seconds' worth]",
)
@click.option(
    "--evaluator",
    type=click.Choice(["rollout", "net"]),
    help="Time only this one. [default: both, but beside a peer rollout]",
)
@click.option("--network", type=FILE, help="Time this network, in place of gopher's own.")
@click.option("--backups", is_flag=True, help="Compare the backups, not policies and threads.")
@click.option("--waits", is_flag=True, help="Time every feature through every interface instead.")
@click.option("--signature", is_flag=True, help="Print only the signature.")
def bench(
    sizes: tuple[int, ...],
    policies: tuple[str, ...],
    threads: tuple[int, ...],
    seconds: float,
    peer: str | None,
    playouts: int | None,
    evaluator: str | None,
    network: Path | None,
    backups: bool,
    waits: bool,
    signature: bool,
) -> None:
    """Measure speed, and print the search's signature."""
    from gopher.lab import peers, speed

    if peer and "{playouts}" not in peer:
        raise ValueError("the peer's command needs {playouts} where its simulations a move go")
    by_network = network is not None or evaluator == "net"
    by_rollouts = backups or bool(policies) or evaluator == "rollout"
    if by_network and by_rollouts:
        raise ValueError("--network and --evaluator net do not go with the options for rollouts")
    sizes, policies = sizes or (9, 13, 19), policies or POLICIES
    if waits:
        from gopher.lab.waits import wait_table

        _show(wait_table())
    elif not signature:
        counts = threads or tuple(sorted({1, available_cores()}))
        if backups:
            _show(speed.backup_table(sizes, seconds))
        elif not by_network:
            _show(speed.search_table(sizes, policies, counts, seconds))
        if not by_rollouts:
            _show(speed.network_table(network, sizes, counts, seconds))
        if peer:
            ours = {name: ["--rollout", name] for name in policies}
            if by_network:
                ours = {"network": ["--network", str(network)] if network else []}
            counts = counts if "{threads}" in peer else (1,)
            _show(peers.peer_table(peer, ours, sizes, counts, seconds, playouts))
    click.echo(f"signature {speed.signature()}")


def _show(table: Iterable[str]) -> None:
    for line in table:
        click.echo(line)
    click.echo()
