"""How every command turns bad input into one clear message and exit status 2."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer

BAD_INPUT = 2


def refuse(message: str) -> NoReturn:
    typer.echo(f"Error: {message}", err=True)
    raise typer.Exit(BAD_INPUT)


@contextmanager
def refusing_bad_input() -> Iterator[None]:
    """Wrap the part of a command that reads the user's arguments and files."""
    try:
        yield
    except OSError as error:
        refuse(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except ValueError as error:
        refuse(str(error))
