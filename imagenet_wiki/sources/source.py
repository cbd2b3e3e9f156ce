"""What every source is given, and what it gives.

A source is one way to get a wiki's pages: a dump on disk, a download, the wiki's API. Whichever it
is, the pages end up as a dump on disk, with an `Origin` that says where they are from.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from imagenet_wiki.classes import DEFAULT_SET
from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.classes.proposals import Proposals
from imagenet_wiki.dumps.dump import Dump
from imagenet_wiki.options import NONE, SCAN, BuildOptions
from imagenet_wiki.support.download import DownloadBatch
from imagenet_wiki.support.http import Web
from imagenet_wiki.text.site import Site
from imagenet_wiki.wiki.client import WikiClient
from imagenet_wiki.wiki.current import CurrentPages
from imagenet_wiki.wiki.extract import Extract

# A class with a proposal is granted this many requests for its candidates, and any other one. That
# is one and a half titles: most such classes need only the proposed one, which many share.
_REQUESTS_WITH_A_PROPOSAL = 0.029
# Each step of the gathering takes a whole request, however few classes are left for it.
_REQUESTS_FOR_ANY_LIST = 4

ONLY_CHOSEN = (
    "This build holds only the articles that were chosen before: others need a whole dump."
)
MADE_UP = "**The articles are made up.**"  # in a card, where `publish` looks for it
FROM_DUMP = "The text is from the dump $source of $wiki$as_of."
BY_WIKIPEDIANS = """\
The text is by Wikipedia's contributors, under
[CC BY-SA $version](https://creativecommons.org/licenses/by-sa/$version/).
It was changed from wikitext to plain text. Each article's URL is {url}, whose
history names the authors. What you make from the text must be shared alike."""


@dataclass(frozen=True)
class SourceContext:
    """What a source works with: the user's options, the network, and hooks into the index."""

    options: BuildOptions
    client: WikiClient
    indexed: frozenset[str] = frozenset()  # fingerprints of the dumps that need no new scan
    # The first is run during a dump's download, and the second is given the dump when it is whole.
    while_downloading: Callable[[DownloadBatch], None] = lambda _: None
    when_downloaded: Callable[[Dump], None] = lambda _: None

    @property
    def web(self) -> Web:
        return self.client.web

    @property
    def dump_dir(self) -> Path | None:
        """Return the folder that `--dump-dir` names, or None."""
        return None if self.options.dump_dir is None else Path(self.options.dump_dir)

    def for_whole_dump(self) -> "SourceContext":
        """Return the same context, as if the user had asked for `--route scan`."""
        return replace(self, options=replace(self.options, route=SCAN))


@dataclass(frozen=True)
class KnownTitles:
    """The titles that people have chosen for a build's classes, in a list or in review."""

    wnids: Sequence[str] = ()
    published: Correspondences = field(default_factory=dict)
    reviewed: Correspondences = field(default_factory=dict)
    by_authors: bool = False  # whether `published` is Bujwid and Sullivan's list
    links: Correspondences = field(default_factory=dict)  # only evidence, which decides nothing
    links_from: str | Path = NONE  # their source, for the lock file
    proposals: Proposals = field(default_factory=dict)  # the same
    # For a class that the list gives no article, this has the title that `--broader` takes.
    nearest: Mapping[str, str] = field(default_factory=dict)
    has_audit: bool = False  # whether some reviews are answers of `review --audit`

    @property
    def titles(self) -> list[str]:
        """Return every title that the list, a review or `nearest` gives a class, sorted.

        A listed title that a review overrode is among them, since an undo needs it again.
        """
        titles = set(self.nearest.values())
        for wnid in self.wnids:
            titles.update(self.published.get(wnid, ()), self.reviewed.get(wnid, ()))
        return sorted(titles)

    def allowance(self, wnids: Sequence[str]) -> float:
        """Return how many requests gathering these classes' candidates from an API may take."""
        by_class = (_REQUESTS_WITH_A_PROPOSAL if wnid in self.proposals else 1 for wnid in wnids)
        return _REQUESTS_FOR_ANY_LIST + sum(by_class)

    def undecided(self, absent: Collection[str] = ()) -> list[str]:
        """Return the ids of the classes left to the matcher, if the `absent` titles are gone."""
        return [wnid for wnid in self.wnids if not self._is_decided(wnid, absent)]

    def _is_decided(self, wnid: str, absent: Collection[str]) -> bool:
        """Say whether all of a class's reviewed titles hold, or else any of its listed ones.

        An entry with no titles holds too: it says that the class has no article.
        """
        if wnid in self.reviewed:
            return all(title not in absent for title in self.reviewed[wnid])
        if wnid not in self.published:
            return False
        titles = self.published[wnid]
        return not titles or any(title not in absent for title in titles)


@dataclass(frozen=True)
class Origin:
    """All that later stages may know of a source. The work folder keeps it."""

    name: str
    kind: str = "dump"  # a word for the source, which the card records as `route`
    date: str = ""  # YYYY-MM-DD, where it is known
    # Two paragraphs of Markdown and the Hub's id of the licence, for the card. They may hold
    # $source, $wiki, $date, $as_of (", as of DATE") and $version (of CC BY-SA on that date).
    description: str = FROM_DUMP
    attribution: str = BY_WIKIPEDIANS.format(url="the permalink of its revision")
    licence: str = "cc-by-sa-$version"
    markup: str = "wikitext"  # how to render a page: a key of index.articles.MARKUPS
    limitation: str = ""  # for a reviewer, if it has only the known titles and no others to offer
    is_on_the_web: bool = True  # whether an article's address leads anywhere
    api: str = ""  # the api.php that its pages came from, and that can give more

    def pictures_api(self, site: Site) -> str | None:
        """Return the api.php that knows the articles' pictures, or None for a made-up wiki."""
        usual = site.permalink("", 0).partition("/index.php")[0] + "/api.php"
        return (self.api or usual) if self.is_on_the_web else None


@dataclass(frozen=True)
class Pages:
    """What a source gives: a dump on disk, with all of a wiki's pages or only some."""

    dump: Dump
    origin: Origin
    correspondences: Correspondences | None = None  # the paper's list, if the source brings it
    # Of a partial source: the one to open if some class needs more, or else what to tell the user.
    whole: "Source | None" = None
    advice: Callable[[], str] | None = None
    gathered_for: Collection[str] | None = None  # the classes that an extract has candidates of

    @property
    def is_whole_dump(self) -> bool:
        return self.gathered_for is None


@dataclass(frozen=True)
class GatheredTitles:
    """The titles of today that the gathering of candidates found to bear on some classes."""

    wnids: frozenset[str] = frozenset()  # the ids of those classes
    likely: Sequence[str] = ()  # the best few candidates of each class
    lists: Sequence[str] = ()  # the disambiguation pages


@dataclass(frozen=True)
class Gathering:
    """A source's request that its caller gather candidates, before it can give its pages."""

    wiki: CurrentPages  # The caller adds to this the pages that the classes may need.
    # These are the ids of those classes. The caller adds any whose listed page in `wiki` is wrong.
    wnids: Sequence[str]
    finish: Callable[[GatheredTitles], Pages]  # The caller then gives this what it found.


@dataclass(frozen=True)
class ApiRoute:
    """What a source returns in place of pages when it has no dump, but only a wiki's API.

    An API gives a page only when it is asked for by title, and it takes the matcher to know which
    titles to ask for. So the caller runs `start`, gathers the candidates, and finishes.
    """

    url: str  # of the API
    # This is the one extract to fill, unless there is an `offline_failure`.
    extracts: Sequence[Extract]
    start: Callable[[Extract], Gathering]
    expected_requests: int = 0
    # If this is set, `extracts` are those in the cache, to be tried newest first, and this is the
    # message for when none of them has all that is needed.
    offline_failure: str | None = None


class Source(Protocol):
    """One way to get pages. Its module's `recognise` makes it from the value of `--dump`."""

    classes: str | Path = DEFAULT_SET  # those of a build that names none
    has_links: bool = True  # whether Wikidata's titles or our proposals could be of use with it
    is_on_the_web: bool = True  # whether its wiki is a real one

    @property
    def wiki(self) -> str:
        """Return the wiki's name, such as `enwiki`, which is also that of its decision log."""

    @property
    def language(self) -> str:
        """Return the code of the wiki's language, as far as that is known before it is opened."""
        found = re.fullmatch(r"([a-z]{2,3}(?:_[a-z_]+)?)wiki", self.wiki)
        return found[1].replace("_", "-") if found else "en"

    def open(self, known: KnownTitles) -> Pages | ApiRoute:
        """Fetch what is needed and return it as a dump on disk, or return the way to fetch it."""

    def list_to_use(self, correspondences: str | Path) -> str | Path:
        """Return the list of titles to import, given the value of `--correspondences`."""
        return correspondences
