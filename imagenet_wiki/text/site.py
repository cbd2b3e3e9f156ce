"""A wiki, its pages, and MediaWiki's rules for titles."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote, urlsplit

from imagenet_wiki.text.languages import Language, language_of

ARTICLE, CATEGORY = 0, 14  # namespace numbers
HIDDEN = (6, -2, CATEGORY)  # Links to files, media and categories show no text.

# MediaWiki's canonical names, which hold on every wiki beside the local ones.
_CANONICAL_NAMESPACES = {
    "media": -2, "special": -1, "talk": 1, "user": 2, "user talk": 3, "project": 4, "wikipedia": 4,
    "wikipedia talk": 5, "file": 6, "image": 6, "file talk": 7, "image talk": 7, "mediawiki": 8,
    "mediawiki talk": 9, "template": 10, "template talk": 11, "help": 12, "help talk": 13,
    "category": 14, "category talk": 15,
}  # fmt: skip
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")


@dataclass(frozen=True)
class Site:
    """What a dump's header says of its wiki."""

    name: str = "enwiki"
    base: str = "https://en.wikipedia.org/wiki/Main_Page"
    language_code: str = "en"
    namespaces: dict[int, str] = field(default_factory=dict)
    capitalises: bool = True  # the first letter of a title

    @property
    def language(self) -> Language:
        return language_of(self.language_code)

    def normalise(self, title: str) -> str:
        """The title that a link or a person means: `  red_fox` is `Red fox`."""
        if not title.isascii():
            title = unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", title))
        title = " ".join(title.replace("_", " ").split())
        first = title[:1].title()  # Georgian has capitals, which no title starts with.
        return first + title[1:] if self.capitalises and len(first) == 1 else title

    def namespace_of(self, title: str) -> int:
        prefix, colon, _ = title.partition(":")
        if not colon:
            return ARTICLE
        prefix = prefix.strip().lower()
        local = (number for number, name in self._local_names if name.lower() == prefix)
        return next(local, _CANONICAL_NAMESPACES.get(prefix, ARTICLE))

    @cached_property
    def category_names(self) -> tuple[str, ...]:
        return self._names_of(CATEGORY)

    @cached_property
    def hidden_namespaces(self) -> tuple[str, ...]:
        """Local names of the namespaces whose links show no text."""
        return tuple(name for number in HIDDEN for name in self._names_of(number))

    def _names_of(self, namespace: int) -> tuple[str, ...]:
        """Its local names: the wiki's own, then those in the record of its language."""
        return tuple(dict.fromkeys(name for n, name in self._local_names if n == namespace))

    @cached_property
    def _local_names(self) -> list[tuple[int, str]]:
        known = self.language.pages.namespaces.items()
        return [*self.namespaces.items(), *((n, name) for n, names in known for name in names)]

    def permalink(self, title: str, revision_id: int) -> str:
        """The address of this very revision; of the page, where the revision is not known."""
        base = urlsplit(self.base)
        script = base.path.partition("/index.php")[0] if "/index.php" in base.path else "/w"
        name = quote(title.replace(" ", "_"), safe="/:(),")
        revision = f"&oldid={revision_id}" if revision_id else ""
        return f"{base.scheme}://{base.netloc}{script}/index.php?title={name}{revision}"


@dataclass(frozen=True)
class Page:
    """A page at its newest revision."""

    title: str
    namespace: int
    page_id: int
    revision_id: int
    timestamp: str
    redirect: str | None
    wikitext: str
