"""Chromium on the real lab.

Any test fails on a console error or a request to the outside, and on a serious axe-core finding
or a sideways scroll in a page as the test leaves it.
"""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.session import CHROMIUM, DESKTOP, chromium, sign_in
from tests.lab import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


# Not for the whole session: while Playwright's event loop runs, Django refuses database queries.
@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def signed_in(browser, lab):
    """The cookies of the administrator, after following a one-time link."""
    with sign_in(browser, lab) as page:
        return page.context.storage_state()


@pytest.fixture
def complaints():
    """What the pages did wrong. A test that provokes an error on purpose takes it out."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def new_page(browser, lab, complaints, faults_of):
    """A function that opens a page for someone new; it takes options of a browser context."""
    contexts = []

    def open_page(**options):
        # Less motion keeps replays from starting by themselves and using up a core.
        usual = {"viewport": DESKTOP, "reduced_motion": "reduce"}
        options = {"base_url": lab.url, **usual, **options}
        context = browser.new_context(**options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE * 1000)
        inside = (f"{options['base_url']}/", "data:", "blob:", "file:")

        def watch_console(message):
            if message.type == "error":
                complaints.append(f"Console: {message.text} at {message.location['url']}")

        def watch_request(request):
            if not request.url.startswith(inside):
                complaints.append(f"Outside request: {request.url}")

        context.on("console", watch_console)
        context.on("request", watch_request)
        context.on("weberror", lambda failure: complaints.append(f"Script: {failure.error}"))
        return context.new_page()

    yield open_page
    for context in contexts:
        for page in context.pages:
            complaints += faults_of(page)
        context.close()


@pytest.fixture
def page(new_page, signed_in):
    """A page of the administrator's. Addresses may be relative: `page.goto("/launch")`."""
    return new_page(storage_state=signed_in)


@pytest.fixture(scope="package")
def faults_of():
    """A function that lists what is seriously wrong with a page as it now stands."""
    axe = Axe()

    def faults(page):
        found = [
            f"{page.url}: {violation['help']}: {node['html']} {node['failureSummary']}"
            for violation in axe.run(page).response["violations"]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append(f"{page.url}: Wider than the screen")
        return found

    return faults


@pytest.fixture
def check_accessibility(faults_of, complaints):
    """A function for a page that the test is about to leave."""
    return lambda page: complaints.extend(faults_of(page))
