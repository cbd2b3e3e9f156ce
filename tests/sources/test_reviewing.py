"""The review of a build from a live wiki."""

import re

from tests.sources.conftest import PAGES
from tests.sources.hosting import known
from tests.sources.wikimedia import CONTACT, Wikimedia


def test_a_decided_class_is_offered_its_rivals_after_its_own_article(cli):
    with Wikimedia(PAGES).standing_in() as wiki:
        source = "--dump", "enwiki-live", "--api", wiki.api, "--contact", CONTACT
        cli("build", *source, *known(cardinal="Northern cardinal"), "--render", "local")
        screen = cli("review", "cardinal").stdout
    assert "▸1  Northern cardinal" in screen and re.search(r"\d  Cardinal \(Catholic", screen)
