import pytest

from imagenet_wiki.classes import published
from imagenet_wiki.sources import hosts
from imagenet_wiki.support import http
from imagenet_wiki.wiki import client
from tests import made_dumps
from tests.sources.mediawiki import MediaWiki
from tests.sources.server import FileServer, running

PAGES = {
    "Northern cardinal": "The '''northern cardinal''' (''Cardinalis cardinalis'') is a species of "
    "crested finch of North America. The male has bright red plumage.\n[[Category:Finches]]",
    "Cardinal": "'''Cardinal''' may refer to:\n* [[Northern cardinal]], a crested bird\n"
    "* [[Cardinal (Catholic Church)]], a bishop\n{{disambiguation}}",
    "Cardinal (Catholic Church)": "A '''cardinal''' is a senior bishop.",
    "Brewer's blackbird": "'''Brewer's blackbird''' is a species of American blackbird, a bird.",
    "Black-footed albatross": "The '''black-footed albatross''' is a species of albatross, a bird.",
    "Mallard": "The '''mallard''' (''Anas platyrhynchos'') is a species of wild dabbling duck.",
    "Wild duck": "#REDIRECT [[Mallard]]",
    "Eastern whip-poor-will": "The '''eastern whip-poor-will''' or '''whippoorwill''' "
    "(''Caprimulgus vociferus'') is a species of American nocturnal goatsucker with grey plumage.",
    "Blue jay": "The '''blue jay''' (''Cyanocitta cristata'') is a species of American jay.",
    "Category:Finches": "[[Category:Birds]]",
    "Teapot": "A '''teapot''' is a vessel for steeping leaves.",
    "Samovar": "A '''samovar''' is an urn that boils water.",
}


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


@pytest.fixture(scope="session")
def birds_wiki(tmp_path_factory):
    wiki = MediaWiki(tmp_path_factory.mktemp("wiki"))
    pages = "".join(made_dumps.page(title, text, 1) for title, text in PAGES.items())
    wiki.load(made_dumps.header() + pages + made_dumps.FOOTER)
    return wiki


@pytest.fixture(scope="module")
def birds_api(birds_wiki):
    with birds_wiki.serving() as url:
        yield url
