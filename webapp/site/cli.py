"""The `neatlab` program: the engine's commands, and the lab's added to them.

Django is imported only inside a command, so that `--help` and the engine's commands start fast.
"""

import errno
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from neatcore.cli import app
from neatcore.cli.errors import refuse, refusing_bad_input

Workers = Annotated[
    int | None,
    typer.Option(min=0, max=1024, help="Worker processes. [default: one for each core]"),
]
Threads = Annotated[
    int, typer.Option(min=1, max=1024, help="Cores that each worker may use within a run.")
]


@contextmanager
def opened_lab() -> Iterator[None]:
    """Set Django up, and turn a data folder or database that cannot be used into one message."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.site.settings"
    try:
        with refusing_bad_input():
            django.setup()
        yield
    except ImproperlyConfigured as error:
        refuse(str(error))
    except DatabaseError as error:
        refuse(f"The lab's database cannot be used: {error}")


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    workers: Workers = None,
    threads: Threads = 1,
    browser: Annotated[bool, typer.Option(help="Open the sign-in link.")] = True,
) -> None:
    """Start the lab: its pages, its API and its workers."""
    listener = _listen(host, port)
    with opened_lab():
        from webapp.site import launcher

        launcher.serve(listener, _workers(workers, threads), threads, open_browser=browser)


@app.command()
def worker(
    workers: Workers = None,
    threads: Threads = 1,
    check: Annotated[
        bool, typer.Option("--check", help="Start nothing; exit 1 if no worker lives on this host.")
    ] = False,
) -> None:
    """Lend this machine's cores to the lab that DATABASE_URL and REDIS_URL name."""
    with opened_lab():
        from webapp.site import launcher
        from webapp.workers.models import Worker

        if check:
            alive = Worker.objects.live().filter(host=socket.gethostname()).count()
            typer.echo(f"Workers alive on this host: {alive}")
            raise typer.Exit(0 if alive else 1)
        launcher.work(_workers(workers, threads), threads)


@app.command()
def token() -> None:
    """Print a new API token for the first administrator."""
    with opened_lab():
        from webapp.accounts.credentials import first_administrator, issue_token
        from webapp.site import schema

        schema.migrate()
        typer.echo(issue_token(first_administrator(), "neatlab token"))


@app.command()
def sign_in_link(
    username: Annotated[str, typer.Argument(help="[default: the first administrator]")] = "",
    port: Annotated[int, typer.Option(help="The lab's, unless NEATLAB_URL is set.")] = 8000,
) -> None:
    """Print a one-time link that signs somebody in, and lets them choose a new password."""
    with opened_lab():
        from django.conf import settings

        from webapp.accounts.credentials import first_administrator, issue_sign_in_link
        from webapp.accounts.models import User
        from webapp.site import schema

        schema.migrate()
        people = User.objects.filter(is_active=True)
        user = people.filter(username=username).first() if username else first_administrator()
        if user is None:
            refuse(f"Nobody who may sign in is called {username!r}.")
        typer.echo((settings.LAB_URL or f"http://127.0.0.1:{port}") + issue_sign_in_link(user))


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The new file to write.")]) -> None:
    """Copy an embedded lab's whole database to a file, even while the lab runs."""
    with opened_lab(), refusing_bad_input():
        from webapp.site.backup import back_up

        back_up(file)
    typer.echo(f"Backed up to {file}.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="What `neatlab backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Discard what the lab holds.")] = False,
) -> None:
    """Load a backup into the lab's database, SQLite or PostgreSQL. Stop the lab first."""
    with opened_lab(), refusing_bad_input():
        from webapp.site.backup import restore_from

        experiments = restore_from(file, replace=replace)
    typer.echo(f"Restored the lab from {file}. Experiments: {experiments:,}.")


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    add_help_option=False,
)
def manage(context: typer.Context) -> None:
    """Run one of Django's administrative commands, such as `check --deploy`."""
    with opened_lab():
        from django.core.management import execute_from_command_line

        execute_from_command_line(["neatlab manage", *context.args])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            refuse(
                f"Port {port} is in use, perhaps by a lab that is already running. "
                f"Stop that, or choose another port: neatlab serve --port {port % 65535 + 1}"
            )
        refuse(f"Cannot listen on {host}, port {port}: {error.strerror}.")


def _workers(wanted: int | None, threads: int) -> int:
    from joblib import cpu_count  # Unlike os.cpu_count, it respects a container's quota.

    return max(1, cpu_count() // threads) if wanted is None else wanted


def main() -> None:
    app()


if __name__ == "__main__":
    main()
