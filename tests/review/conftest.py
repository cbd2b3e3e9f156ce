import pytest

from tests.helpers import require
from tests.review import world
from tests.review.browser import CHROMIUM, chromium, open_page
from tests.review.page import CLOCK


@pytest.fixture
def built(isolated):
    world.build()


@pytest.fixture(scope="package")
def browser():
    require(CHROMIUM, "needs Debian's chromium")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def idle_pages(browser):
    """Keep pages from one test to the next, since a new profile takes longer than most tests."""
    return []


@pytest.fixture
def visit(browser, idle_pages):
    """Yield a function that opens an address in an empty profile. A script error fails the test.

    The page's time stands still, and it sends no ping, until the helpers of page.py say so.
    """
    pages = []

    def open_address(address, width=1280, height=720):
        page = idle_pages.pop() if idle_pages else open_page(browser, "about:blank", clock=CLOCK)
        pages.append(page)
        page.set_viewport_size({"width": width, "height": height})
        page.goto(address)
        return page

    yield open_address
    problems = [problem for page in pages for problem in page.problems]
    for page in pages:
        _empty_profile(page)
        idle_pages.append(page)
    assert problems == []


def _empty_profile(page):
    """Remove all that a test has left in a page's profile."""
    for tab in page.context.pages:
        if tab is not page:
            tab.close()
    page.unroute_all()
    page.evaluate("sessionStorage.clear()")
    page.context.clear_cookies()
    page.problems.clear()
