"""The `neatlab` command: one module per command, each registered here.

A command imports NumPy, the engine and the like inside its function, so that `--help` is instant.
"""

import atexit
import gc
import os
from typing import Annotated

import typer

from neatcore.cli.export import export
from neatcore.cli.predict import predict
from neatcore.cli.reproduce import reproduce
from neatcore.cli.run import run
from neatcore.version import __version__

app = typer.Typer(
    name="neatlab",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich's help pages take longer to import than all the rest.
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"NEAT Lab {__version__}")
        raise typer.Exit


@app.callback()
def neatlab(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Evolve neural networks with NEAT, in the browser or in the terminal."""
    # Runs share out the cores. NumPy's libraries would each start a thread on every core as well.
    for library in ("OPENBLAS", "MKL", "OMP"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    # Numba's imports leave so many lasting objects that searching them for garbage, on the way and
    # again at exit, is a fifth of a short run.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)


app.command()(run)
app.command()(reproduce)
app.command()(export)
app.command()(predict)
