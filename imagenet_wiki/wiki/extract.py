"""An extract: only the pages that some titles need, kept in the cache as a small dump.

Each page is saved as it comes, so that an interrupted fetch resumes, and a build with a few more
titles fetches only those.
"""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from xml.sax.saxutils import escape, quoteattr

from imagenet_wiki.dumps.dump import Dump, open_dump
from imagenet_wiki.dumps.header import CLOSING_TAG
from imagenet_wiki.support import Error, atomic_write, cache_folder, warn, write_json
from imagenet_wiki.text.site import Page, Site
from imagenet_wiki.wiki.client import Api

T = TypeVar("T")

# This file is a dump without pages. It says which wiki the extract is of.
_HEADER_FILE = "header.xml"
# This one records the API that the pages come from, and when the first was fetched.
_ABOUT_FILE = "about.json"
_DIGEST_HEX_DIGITS = 16


@dataclass(frozen=True)
class Fetched:
    """What stood at a title: a page's XML, or the reason that there is none."""

    xml: str = ""
    redirect: str | None = None  # the title that the page redirects to
    absence: str = ""
    note: str = ""  # what a user should know of a page that is there


# A function that takes titles, and yields each with what stands there in some source.
Fetch = Callable[[list[str]], Iterator[tuple[str, Fetched]]]


@dataclass(frozen=True)
class Extract:
    """A folder with a dump's header, a file for each fetched title, and dumps made of those."""

    folder: Path

    @classmethod
    def of(cls, name: str, route: str, identity: str) -> "Extract":
        """Return the cache's extract for a source's name and route. It need not exist yet.

        `identity` tells apart the files or wikis that go by one name.
        """
        return cls(extracts_folder() / name / f"{route}-{_digest(identity.encode())}")

    @property
    def is_begun(self) -> bool:
        """Say whether the extract has a whole header."""
        header = self.folder / _HEADER_FILE
        return header.exists() and header.read_bytes().endswith(CLOSING_TAG)

    @property
    def api(self) -> str:
        """Return the address of the API that the pages come from, or "" if none is recorded."""
        return self._about.get("api", "")

    @property
    def begun(self) -> float:
        """Return when the extract was begun, in seconds since the epoch."""
        return self._about.get("begun", 0)

    @property
    def day(self) -> str:
        """Return the day on which the extract was begun, in UTC, as YYYY-MM-DD."""
        return datetime.fromtimestamp(self.begun, UTC).date().isoformat()

    @property
    def _about(self) -> dict[str, Any]:
        return _read_json(self.folder / _ABOUT_FILE) or {}

    def begin(self, header: bytes, api: str = "") -> None:
        """Save the XML that comes before the first page, and the address that pages come from."""
        write_json(self.folder / _ABOUT_FILE, {"api": api, "begun": time.time()})
        with atomic_write(self.folder / _HEADER_FILE) as temporary:
            temporary.write_bytes(header + CLOSING_TAG)
            open_dump(temporary)  # This raises Error if it is no dump's header.

    @cached_property
    def site(self) -> Site:
        """Return the wiki's name, language and namespaces, as the header gives them."""
        return open_dump(self.folder / _HEADER_FILE).site

    def collect(self, titles: Iterable[str], fetch: Fetch) -> dict[str, Fetched]:
        """Return the pages at `titles` and those that they redirect to, by normalised title.

        Those that are not saved yet are fetched with `fetch`, and saved. It may yield further
        pages, such as the targets of redirects, which then need no request of their own.
        """
        pages: dict[str, Fetched] = {}
        needed = set(map(self.site.normalise, titles))
        asked: set[str] = set()
        while needed:
            asked |= needed
            for title in needed:
                if saved := self._saved(title):
                    pages[title] = saved
            lacking = sorted(needed - pages.keys())
            if lacking:
                for title, page in fetch(lacking):
                    self.save(title, page)
                    if title in needed:
                        pages[title] = page
            needed = {page.redirect for page in pages.values() if page.redirect} - asked
        return pages

    def save(self, title: str, page: Fetched) -> None:
        """Keep what stands at a title, unless something is kept for it already."""
        if not self._saved(title):
            write_json(self._page_path(title), asdict(page))

    def remembered(self, question: str, ask: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """Return the saved answer to `question`. If there is none, call `ask` and save that."""
        path = self.folder / "answers" / f"{_digest(question.encode())}.json"
        answer = _read_json(path)
        if answer is None:
            answer = ask()
            write_json(path, answer)
        return answer

    def absences(self, titles: Iterable[str], pages: Mapping[str, Fetched]) -> dict[str, str]:
        """Return the reason for each title that leads to no article among `pages`."""
        reasons = {}
        for title in titles:
            visited = [self.site.normalise(title)]
            page = pages[visited[0]]
            while page.redirect and page.redirect not in visited:
                visited.append(page.redirect)
                page = pages[page.redirect]
            if page.redirect:
                reasons[title] = "a redirect loop"
            elif page.absence:
                reasons[title] = page.absence
        return reasons

    def write(self, pages: Mapping[str, Fetched], folder: Path | None = None) -> Dump:
        """Write these pages as a dump, into `folder` or else the extract's own, and open it."""
        header = (self.folder / _HEADER_FILE).read_bytes().removesuffix(CLOSING_TAG)
        # Two spellings of a title may have brought the same page, which is written once.
        body = "".join(dict.fromkeys(pages[title].xml for title in sorted(pages)))
        xml = header + body.encode() + CLOSING_TAG + b"\n"
        # The same pages are the same untouched file, whose index is then still good.
        path = (folder or self.folder) / f"{self.folder.parent.name}-{_digest(xml)}.xml"
        if not path.exists() or path.read_bytes() != xml:
            with atomic_write(path) as temporary:
                temporary.write_bytes(xml)
        return open_dump(path)

    def _page_path(self, title: str) -> Path:
        return self.folder / "pages" / f"{_digest(ascii(title).encode())}.json"

    def _saved(self, title: str) -> Fetched | None:
        """Return what is kept for a title, or None if its file is missing or damaged."""
        record = _read_json(self._page_path(title))
        return Fetched(**record) if record else None


def _read_json(path: Path) -> dict[str, Any] | None:
    """Return what a JSON file holds, or None if it is missing or damaged."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def begin_extract(extract: Extract, api: Api, wiki: str) -> None:
    """Give a new extract its header, once it is clear that `api` is the wiki named `wiki`."""
    if extract.is_begun:
        return
    if api.site.name != wiki and api.site.name == f"{api.site.language_code}wiki":
        raise Error(
            f"{api.url} is the wiki {api.site.name}, and not {wiki}. Name that one in --dump."
        )
    if api.site.name not in ("", wiki):
        warn(f"{api.url} is the wiki {api.site.name}. Taking it for {wiki}.")
    extract.begin(header_xml(replace(api.site, name=wiki)), api.url)


def extracts_folder() -> Path:
    """Return the folder of the cache in which all extracts lie."""
    return cache_folder() / "extracts-v1"


def extracts_of(name: str, route: str) -> list[Extract]:
    """Return the cached extracts of a source's name and route, newest first."""
    headers = (extracts_folder() / name).glob(f"{route}-*/{_HEADER_FILE}")
    return [Extract(header.parent) for header in sorted(headers, key=os.path.getmtime)[::-1]]


def extract_to_fill(name: str, route: str, api: str, max_age_seconds: float) -> Extract:
    """Return the newest extract that came from this API, or a new one if that is too old."""
    now = time.time()
    for extract in extracts_of(name, route):
        if extract.api == api and now - extract.begun < max_age_seconds:
            return extract
    return Extract.of(name, route, f"{api} {now}")


def from_newest(extracts: Sequence[Extract], read: Callable[[Extract], T]) -> T | None:
    """Return what `read` gives for the first extract for which it raises no Error, or None.

    The extracts come newest first, and the user is warned if an older one is taken.
    """
    for extract in extracts:
        with suppress(Error):
            found = read(extract)
            if extract != extracts[0]:
                warn(
                    "The newest pages in the cache are damaged, or lack some that these classes "
                    f"need. --offline takes older ones, fetched on {extract.day}."
                )
            return found
    return None


def header_xml(site: Site) -> bytes:
    """Return the XML with which a dump of this wiki starts, up to its first page."""
    namespaces = "".join(
        f'<namespace key="{number}">{escape(name)}</namespace>'
        for number, name in site.namespaces.items()
    )
    return f"""<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" \
xml:lang={quoteattr(site.language_code)}>
<siteinfo>
<dbname>{escape(site.name)}</dbname>
<base>{escape(site.base)}</base>
<case>{"first-letter" if site.capitalises else "case-sensitive"}</case>
<namespaces>{namespaces}</namespaces>
</siteinfo>
""".encode()


def fetched(page: Page) -> Fetched:
    """Return a page in the form that an extract keeps: as the XML that a dump has for it."""
    target = escape(page.redirect or "", {'"': "&quot;"})
    redirect = f'<redirect title="{target}" />' if target else ""
    xml = f"""<page>
<title>{escape(page.title)}</title><ns>{page.namespace}</ns><id>{page.page_id}</id>{redirect}
<revision><id>{page.revision_id}</id><timestamp>{escape(page.timestamp)}</timestamp>
<text xml:space="preserve">{escape(page.wikitext)}</text>
</revision>
</page>
"""
    return Fetched(xml, page.redirect)


def _digest(data: bytes) -> str:
    """Return a short hash, for use in a file's name."""
    return hashlib.sha256(data).hexdigest()[:_DIGEST_HEX_DIGITS]
