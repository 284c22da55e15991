import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from webapp.charts.crowd import shared


def test_readers_who_come_together_share_one_piece_of_work():
    made = count(1)

    def make():
        time.sleep(0.05)
        return next(made)

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: shared(("key",), 60, make), range(8))) == {1}
    assert shared(("another",), 60, make) == 2


def test_while_one_reader_renews_a_value_the_others_get_the_old_one():
    begun, may_end = threading.Event(), threading.Event()

    def slowly():
        begun.set()
        may_end.wait(10)
        return "new"

    shared(("key",), 0.5, lambda: "old")
    time.sleep(0.55)
    with ThreadPoolExecutor(1) as pool:
        renewing = pool.submit(shared, ("key",), 60, slowly)
        assert begun.wait(10)
        meanwhile = shared(("key",), 60, lambda: "wasted")
        may_end.set()

    assert (meanwhile, renewing.result()) == ("old", "new")
    assert shared(("key",), 60, lambda: "wasted") == "new"


def test_a_failure_is_not_shared():
    with pytest.raises(ZeroDivisionError):
        shared(("key",), 60, lambda: 1 / 0)

    assert shared(("key",), 60, lambda: "fine") == "fine"
