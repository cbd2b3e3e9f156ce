import pytest

from tests.helpers import require
from tests.review import world
from tests.review.browser import CHROMIUM, chromium, open_page


@pytest.fixture
def built(isolated):
    world.build()


@pytest.fixture(scope="module")
def browser():
    require(CHROMIUM, "needs Debian's chromium")
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Yield a function that opens an address in a new profile. A script error fails the test."""
    pages = []

    def open_address(address, **options):
        pages.append(open_page(browser, address, **options))
        return pages[-1]

    yield open_address
    for page in pages:
        page.context.close()
    assert [problem for page in pages for problem in page.problems] == []
