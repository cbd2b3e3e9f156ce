import pytest

from tests.review import world


@pytest.fixture
def built(isolated):
    world.build()
