"""`neatlab export`: a champion file in another format."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from neatcore.cli.errors import refuse, refusing_bad_input
from neatcore.exports import FORMATS


def export(
    champion: Annotated[Path, typer.Argument(metavar="CHAMPION.json", help="A champion file.")],
    name: Annotated[
        str, typer.Option("--format", metavar="|".join(FORMATS), help="The format to write.")
    ],
) -> None:
    """Print a champion as code or as a diagram."""
    from neatcore.exports.json import read_champion
    from neatcore.problems import unknown

    if name.lower() not in FORMATS:
        refuse(unknown("format", name, FORMATS))
    chosen = FORMATS[name.lower()]
    if chosen.media_type == "application/octet-stream" and sys.stdout.isatty():
        refuse(f"{chosen.title} is binary. Send it to a file: add `> champion.{chosen.suffix}`.")
    with refusing_bad_input():
        content = chosen.render(read_champion(champion))
    typer.echo(content, nl=False)
