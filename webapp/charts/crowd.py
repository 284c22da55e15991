"""Answering many readers' polls with little work."""

import threading
from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Any
from weakref import WeakValueDictionary

from django.core.cache import cache
from django.db import connection
from django.http import HttpResponse

LONGEST_WAIT_SECONDS = 0.5  # for a turn, so that one slow answer does not hold up every page

# While one poll waits for a database server, others can work.
_turn = threading.Semaphore(1 if connection.vendor == "sqlite" else 3)
_renewing: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()


def in_turn(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Answer polls in turn. Side by side, contending for the GIL makes each dearer."""

    @wraps(view)
    def answer(*arguments: Any, **named: Any) -> HttpResponse:
        has_turn = _turn.acquire(timeout=LONGEST_WAIT_SECONDS)
        try:
            return view(*arguments, **named)
        finally:
            if has_turn:
                _turn.release()

    return answer


def shared[Value](key: tuple[Any, ...], seconds: float, make: Callable[[], Value]) -> Value:
    """What `make` returns, for all who ask with this key in the next `seconds`.

    After that one reader makes it again, and meanwhile the others get it as it was. It must hold
    nothing that any of them may not see.
    """
    name = sha256(repr(key).encode()).hexdigest()
    value, lock = cache.get(name), _renewing.setdefault(name, threading.Lock())
    if not lock.acquire(blocking=value is None):
        return value
    try:
        if not cache.get(f"{name}-fresh") or (value := value or cache.get(name)) is None:
            value = make()
            cache.set(name, value, 3 * seconds)
            cache.set(f"{name}-fresh", True, seconds)
        return value
    finally:
        lock.release()
