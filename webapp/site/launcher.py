"""What `neatlab serve` and `neatlab worker` do, once Django is set up."""

import gc
import signal
import socket
import threading
import webbrowser
from contextlib import suppress
from importlib import import_module
from ipaddress import ip_address
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection

from webapp.accounts.credentials import first_administrator, issue_sign_in_link
from webapp.datasets.sample import add_sample
from webapp.site import schema
from webapp.workers.supervisor import supervising


def serve(listener: socket.socket, workers: int, threads: int, *, open_browser: bool) -> None:
    host, port = listener.getsockname()[:2]
    if not (ip_address(host).is_loopback or settings.LAB_URL):
        settings.ALLOWED_HOSTS = ["*"]  # People will come by whatever name the machine has.
    elif host not in settings.ALLOWED_HOSTS:
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]
    address = settings.LAB_URL or _address(host, port)

    schema.migrate()
    with suppress(KeyboardInterrupt), supervising(workers, threads):
        _stop_on_signals()
        server = waitress.create_server(get_wsgi_application(), sockets=[listener], **_options())
        add_sample(first_administrator())
        link = address + issue_sign_in_link(first_administrator())
        connection.close()
        _say(f"NEAT Lab is running at {address} with {_count(workers)}. Ctrl-C stops it.")
        _say(f"Its data is in {_store()}.")
        _say(f"Sign in with this link, which works once:\n\n    {link}\n")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        threading.Thread(target=_preload, daemon=True).start()
        server.run()
        _say("Stopping. Unfinished runs will carry on from here.")


def work(workers: int, threads: int) -> None:
    if connection.vendor != "sqlite" and not settings.REDIS_URL:
        _say("REDIS_URL is not set, so only a lab on the same data folder can reach these workers.")
    with suppress(KeyboardInterrupt):
        _stop_on_signals()
        schema.wait_until_current()
        with supervising(workers, threads):
            connection.close()
            _say(f"Starting {_count(workers)} for the lab in {_store()}. Ctrl-C stops them.")
            threading.Event().wait()


def _options() -> dict[str, Any]:
    # A browser keeps up to six connections open, and the default allows 100 in all.
    options = {"threads": 8, "connection_limit": 1000, "asyncore_use_poll": True, "ident": None}
    if settings.BEHIND_TLS_PROXY:
        # Only the proxy can reach us, and the sign-in throttle needs each visitor's own address.
        return options | {
            "url_scheme": "https",
            "trusted_proxy": "*",
            "trusted_proxy_headers": "x-forwarded-for",
        }
    return options


def _preload() -> None:
    """Do now what would otherwise slow the first page and the first launch."""
    from neatcore.tasks import registered_tasks
    from webapp.site.celery import app
    from webapp.site.plotly_js import compressed_script

    compressed_script()
    registered_tasks()
    app.connection_for_write().get_transport_cls()
    import_module("scipy.stats")  # Last, because only comparisons need it.
    gc.freeze()  # Or each full collection would stop every page while it walks all of this.


def _stop_on_signals() -> None:
    stops = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        stops.append(signal.SIGHUP)

    def stop(*_: Any) -> None:
        for each in stops:  # A second Ctrl-C must not cut the checkpoints short.
            signal.signal(each, lambda *_: None)
        raise KeyboardInterrupt

    for each in stops:
        signal.signal(each, stop)


def _address(host: str, port: int) -> str:
    if ip_address(host).is_unspecified:
        host = "localhost"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _store() -> str:
    if connection.vendor == "sqlite":
        return str(settings.DATA_DIR)
    return f"the {connection.display_name} database {connection.settings_dict['NAME']}"


def _count(workers: int) -> str:
    return "1 worker" if workers == 1 else f"{workers} workers"


def _say(text: str) -> None:
    print(text, flush=True)
