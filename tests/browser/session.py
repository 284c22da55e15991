"""Chromium on a real lab, for the browser tests, the benchmarks and the docs' screenshots."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.lab import PATIENCE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DESKTOP = {"width": 1440, "height": 900}


@contextmanager
def chromium():
    with sync_playwright() as tool, tool.chromium.launch(executable_path=CHROMIUM) as browser:
        yield browser


def sign_in(browser, lab, **options):
    """A page of the administrator's, in a context with `options`."""
    page = browser.new_page(**{"base_url": lab.url, "viewport": DESKTOP, **options})
    page.set_default_timeout(PATIENCE * 1000)
    page.goto(lab.sign_in_url())
    page.get_by_role("link", name="New experiment").wait_for()
    return page


@contextmanager
def signed_in_page(lab, **options):
    with chromium() as browser:
        yield sign_in(browser, lab, **options)
