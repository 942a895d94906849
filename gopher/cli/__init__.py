"""The `gopher` command, one module a subcommand. Each imports what is heavy only when it runs."""

import os
import sys


def main() -> None:
    # gopher multiplies no large matrices, and a pool of BLAS threads slows the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import click

    from gopher.cli.play import gopher

    try:
        gopher(prog_name="gopher", standalone_mode=False)
    except click.Abort:
        sys.exit(130)
    except (click.ClickException, ValueError, OSError) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"gopher: {' '.join(message.split())}", err=True)
        sys.exit(1 if isinstance(error, OSError) else 2)
