import os
import signal

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from imagenet_wiki.classes import wordnet
from imagenet_wiki.cli import app
from imagenet_wiki.sources import links
from tests.helpers import REPOSITORY, require

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    # A script's background job starts with Ctrl-C ignored, and so would each command under test.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, with an empty download cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IMAGENET_WIKI_CACHE", str(tmp_path / "download-cache"))
    monkeypatch.delenv("IMAGENET_WIKI_OFFLINE", raising=False)
    monkeypatch.setattr(links, "wikidata_items", dict)  # Only tests/sources/test_links.py asks.


@pytest.fixture(scope="session")
def shared_data():
    """Real data that is other people's, and so is kept beside the repository."""
    folder = REPOSITORY.parent / "shared" / "data"
    if os.environ.get("IMAGENET_WIKI_WITHOUT_DATA"):
        pytest.skip("needs the real data in ../shared/data")
    require(folder.is_dir(), "needs the real data in ../shared/data")
    return folder


@pytest.fixture(scope="session", autouse=True)
def without_wordnet_skip():
    """Where there is none, a test is skipped when it comes to need it, and downloads nothing."""
    with pytest.MonkeyPatch.context() as patch:
        if not wordnet.DEBIAN_FOLDER.is_dir():
            patch.setattr(
                wordnet, "_find_or_download", lambda _: require(False, "needs wordnet-base")
            )
        yield


@pytest.fixture
def cli():
    """Run a command in this process, and check that it exits with `code`."""

    def run(*arguments, code=0, input=None):
        words = [os.fspath(a) if isinstance(a, os.PathLike) else str(a) for a in arguments]
        result = CliRunner().invoke(app, words, input=input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


def pytest_terminal_summary(terminalreporter):
    """One line on what was skipped, and how to get what it needs."""
    reasons = [report.longrepr[2] for report in terminalreporter.stats.get("skipped", ())]
    remedies = {
        "mediawiki": "apt-get install mediawiki php-cli php-sqlite3 php-mbstring php-xml php-intl",
        "chromium": "apt-get install chromium",
        "wordnet": "apt-get install wordnet-base",
        "../shared": "docs/data.md has the layout",
        "cuda": "it needs a GPU",
    }
    found = {need: sum(need in reason.lower() for reason in reasons) for need in remedies}
    said = [f"{count} for {need} ({remedies[need]})" for need, count in found.items() if count]
    if others := len(reasons) - sum(found.values()):
        said.append(f"{others} for other reasons (-rs lists them)")
    if reasons:
        terminalreporter.write_line(f"Skipped tests: {'; '.join(said)}.")
