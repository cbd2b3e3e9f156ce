import pytest

from imagenet_wiki.classes import published
from imagenet_wiki.sources import hosts
from imagenet_wiki.sources.mediawiki import client
from imagenet_wiki.support import http
from tests.sources.server import FileServer, running


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that were to be waited, which are not."""
    asked = []
    monkeypatch.setattr(http, "pause", asked.append)
    return asked


@pytest.fixture
def server(monkeypatch, pauses):
    """A file server, in the place of every host that would be asked by default."""
    for option in ("MIRROR", "API", "RELEASE", "CONTACT"):
        monkeypatch.delenv(f"IMAGENET_WIKI_{option}", raising=False)
    with running(FileServer()) as server:
        monkeypatch.setattr(hosts, "WIKIMEDIA_URL", f"{server.url}/wikimedia")
        monkeypatch.setattr(hosts, "ARCHIVE_URL", f"{server.url}/archive")
        monkeypatch.setattr(published, "RELEASE_URL", f"{server.url}/release")
        monkeypatch.setattr(client, "WIKIPEDIA_API", f"{server.url}/{{language}}/api.php")
        yield server
