"""`neatlab predict`: a champion's answers for the rows of a file."""

from pathlib import Path
from typing import Annotated

import typer

from neatcore.cli.errors import refusing_bad_input


def predict(
    champion: Annotated[Path, typer.Argument(metavar="CHAMPION.json", help="A champion file.")],
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="A CSV, TSV or XLSX file.")],
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="How to read the file: header, first_line, sheet, decimal or encoding.",
        ),
    ] = None,
) -> None:
    """Print a table as CSV, with a champion's predictions added."""
    from neatcore.cli.request import parse_assignment
    from neatcore.exports.json import read_champion
    from neatcore.tables import FileOptions, load_file, predict_table

    with refusing_bad_input():
        options = FileOptions.parse(dict(map(parse_assignment, assignments or [])))
        prediction = predict_table(read_champion(champion), load_file(table), options)
    for note in prediction.notes:
        typer.echo(note, err=True)
    for chunk in prediction.csv():
        typer.echo(chunk.encode(), nl=False)
