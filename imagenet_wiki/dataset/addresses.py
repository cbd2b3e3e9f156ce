"""Keeping a private wiki's address out of a dataset.

Whether a wiki is private cannot be told from its address. So only Wikimedia's are recorded, unless
the user says that theirs is public. Any other host is replaced by one that leads nowhere.
"""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlsplit

from imagenet_wiki.dataset.lock import Lock
from imagenet_wiki.text import Article

PRIVATE_HOST = "private.invalid"

_WIKIMEDIA_PROJECTS = (
    "wikipedia", "wikimedia", "wikidata", "wiktionary", "wikibooks", "wikiquote", "wikisource",
    "wikivoyage", "wikinews", "wikiversity", "mediawiki",
)  # fmt: skip
# No host under .invalid exists, so none can be given away.
_PUBLIC_ENDINGS = (*(f".{project}.org" for project in _WIKIMEDIA_PROJECTS), ".invalid")


def is_withheld(url: str) -> bool:
    """Say whether an address has had its host replaced by `PRIVATE_HOST`."""
    return urlsplit(url).netloc == PRIVATE_HOST


def withheld(url: str) -> str:
    """Return a public address as it is. Of any other, only the title and revision are left."""
    parts = urlsplit(url)
    if not parts.netloc or (parts.hostname or "").endswith(_PUBLIC_ENDINGS):
        return url
    last = parts.path.rpartition("/")[2]
    return parts._replace(scheme="https", netloc=PRIVATE_HOST, path=f"/w/{last}").geturl()


def without_private_addresses(lock: Lock) -> Lock:
    """Return the lock with each private address withheld, unless `--public-wiki` was given."""
    if lock.options.get("public_wiki"):
        return lock
    extras = lock.extras
    translations = {
        wnid: {code: name._replace(url=withheld(name.url)) for code, name in by_language.items()}
        for wnid, by_language in extras.translations.items()
    }
    facts = {title: replace(f, picture=withheld(f.picture)) for title, f in extras.facts.items()}
    apis = {code: withheld(url) for code, url in extras.apis.items()}
    return replace(
        lock,
        origin=replace(lock.origin, api=withheld(lock.origin.api)),
        site=replace(lock.site, base=withheld(lock.site.base)),
        extras=replace(extras, translations=translations, facts=facts, apis=apis),
    )


def with_addresses_of(lock: Lock, articles: Mapping[str, Article]) -> dict[str, Article]:
    """Return the articles with their addresses withheld, if the lock withholds their wiki's."""
    if not is_withheld(lock.site.base):
        return dict(articles)
    return {title: replace(a, url=withheld(a.url)) for title, a in articles.items()}
