"""A wiki, its pages, and MediaWiki's rules for titles.

A namespace is a kind of page. It has a number, and a name that starts its pages' titles, as in
"Category:Foxes". A wiki has local names for them, beside the canonical English ones.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote, urlsplit

from imagenet_wiki.text.languages import Language, language_of

# MediaWiki gives the namespaces these numbers.
ARTICLE = 0
CATEGORY = 14
_FILE = 6
_MEDIA = -2
# A link to one of these shows no text in the prose.
_HIDDEN_NAMESPACES = (_FILE, _MEDIA, CATEGORY)

# MediaWiki's canonical names hold on every wiki.
_CANONICAL_NAMESPACES = {
    "media": -2, "special": -1, "talk": 1, "user": 2, "user talk": 3, "project": 4, "wikipedia": 4,
    "wikipedia talk": 5, "file": 6, "image": 6, "file talk": 7, "image talk": 7, "mediawiki": 8,
    "mediawiki talk": 9, "template": 10, "template talk": 11, "help": 12, "help talk": 13,
    "category": 14, "category talk": 15,
}  # fmt: skip
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")


@dataclass(frozen=True)
class Site:
    """A wiki, as a dump's header describes it. The defaults are the English Wikipedia's."""

    name: str = "enwiki"
    base: str = "https://en.wikipedia.org/wiki/Main_Page"  # the address of its main page
    language_code: str = "en"
    namespaces: dict[int, str] = field(default_factory=dict)  # local names, by number
    capitalises: bool = True  # whether a title's first letter is always a capital

    @property
    def language(self) -> Language:
        """Return the word lists and rules of the wiki's language."""
        return language_of(self.language_code)

    def normalise(self, title: str) -> str:
        """Return a title as the wiki stores it: "  red_fox" becomes "Red fox"."""
        if not title.isascii():
            title = unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", title))
        title = " ".join(title.replace("_", " ").split())
        # upper() would change Georgian letters, whose capitals start no title.
        initial = title[:1].title()
        # A letter whose capital is two letters, such as ß, stays as it is.
        return initial + title[1:] if self.capitalises and len(initial) == 1 else title

    def namespace_of(self, title: str) -> int:
        """Return the number of the namespace that a title's prefix names, or else ARTICLE."""
        prefix, colon, _ = title.partition(":")
        if not colon:
            return ARTICLE
        prefix = prefix.strip().lower()
        for number, name in self._local_names:
            if name.lower() == prefix:
                return number
        return _CANONICAL_NAMESPACES.get(prefix, ARTICLE)

    @cached_property
    def category_names(self) -> tuple[str, ...]:
        """Return the local names of the namespace Category."""
        return self._local_names_of(CATEGORY)

    @cached_property
    def hidden_namespaces(self) -> tuple[str, ...]:
        """Return the local names of File, Media and Category, whose links show no text."""
        return tuple(name for number in _HIDDEN_NAMESPACES for name in self._local_names_of(number))

    def _local_names_of(self, namespace: int) -> tuple[str, ...]:
        """Return the local names of the namespace with this number, without repeats."""
        names = (name for number, name in self._local_names if number == namespace)
        return tuple(dict.fromkeys(names))

    @cached_property
    def _local_names(self) -> list[tuple[int, str]]:
        """Return (namespace number, name) pairs: the wiki's own, and then its language's."""
        pairs = list(self.namespaces.items())
        for number, names in self.language.pages.namespaces.items():
            pairs += [(number, name) for name in names]
        return pairs

    def permalink(self, title: str, revision_id: int) -> str:
        """Return the web address of one revision of a page, or of the page if the id is 0."""
        base = urlsplit(self.base)
        script_path = base.path.partition("/index.php")[0] if "/index.php" in base.path else "/w"
        name = quote(title.replace(" ", "_"), safe="/:(),")
        revision = f"&oldid={revision_id}" if revision_id else ""
        return f"{base.scheme}://{base.netloc}{script_path}/index.php?title={name}{revision}"


@dataclass(frozen=True)
class Page:
    """A page at its newest revision, not yet rendered."""

    title: str
    namespace: int
    page_id: int
    revision_id: int
    timestamp: str
    redirect: str | None  # the title that it redirects to
    wikitext: str
