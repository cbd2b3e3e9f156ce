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

_HEADER, _ABOUT = "header.xml", "about.json"


@dataclass(frozen=True)
class Fetched:
    """What stood at a title: a page's XML, or the reason that there is none."""

    xml: str = ""
    redirect: str | None = None
    absence: str = ""
    note: str = ""  # what a user should know of a page that is there


Fetch = Callable[[list[str]], Iterator[tuple[str, Fetched]]]


@dataclass(frozen=True)
class Extract:
    folder: Path

    @classmethod
    def of(cls, name: str, route: str, identity: str) -> "Extract":
        """`identity` tells apart the files or wikis that go by one name."""
        return cls(extracts_folder() / name / f"{route}-{_digest(identity.encode())}")

    @property
    def is_begun(self) -> bool:
        header = self.folder / _HEADER
        return header.exists() and header.read_bytes().endswith(CLOSING_TAG)

    @property
    def api(self) -> str:
        return self._about.get("api", "")

    @property
    def begun(self) -> float:
        return self._about.get("begun", 0)

    @property
    def day(self) -> str:
        return datetime.fromtimestamp(self.begun, UTC).date().isoformat()

    @property
    def _about(self) -> dict[str, Any]:
        return _loaded(self.folder / _ABOUT) or {}

    def begin(self, header: bytes, api: str = "") -> None:
        """Take the XML that comes before the first page, and the address that pages come from."""
        write_json(self.folder / _ABOUT, {"api": api, "begun": time.time()})
        with atomic_write(self.folder / _HEADER) as temporary:
            temporary.write_bytes(header + CLOSING_TAG)
            open_dump(temporary)

    @cached_property
    def site(self) -> Site:
        return open_dump(self.folder / _HEADER).site

    def collect(self, titles: Iterable[str], fetch: Fetch) -> dict[str, Fetched]:
        """The pages at `titles`, and those that they redirect to. `fetch` brings the unsaved."""
        pages: dict[str, Fetched] = {}
        needed = set(map(self.site.normalise, titles))
        asked: set[str] = set()
        while needed:
            asked |= needed
            pages.update({title: page for title in needed if (page := self._saved(title))})
            if lacking := sorted(needed - pages.keys()):
                for title, page in fetch(lacking):
                    self.save(title, page)
                    pages[title] = page
            needed = {page.redirect for page in pages.values() if page.redirect} - asked
        return pages

    def save(self, title: str, page: Fetched) -> None:
        if not self._saved(title):
            write_json(self._path(title), asdict(page))

    def remembered(self, question: str, ask: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        path = self.folder / "answers" / f"{_digest(question.encode())}.json"
        if (answer := _loaded(path)) is None:
            write_json(path, answer := ask())
        return answer

    def absences(self, titles: Iterable[str], pages: Mapping[str, Fetched]) -> dict[str, str]:
        """Why each of the titles that lead to no article does not."""
        reasons = {}
        for title in titles:
            trail = [self.site.normalise(title)]
            while (target := pages[trail[-1]].redirect) and target not in trail:
                trail.append(target)
            if reason := "a redirect loop" if target else pages[trail[-1]].absence:
                reasons[title] = reason
        return reasons

    def write(self, pages: Mapping[str, Fetched], folder: Path | None = None) -> Dump:
        header = (self.folder / _HEADER).read_bytes().removesuffix(CLOSING_TAG)
        body = "".join(dict.fromkeys(pages[title].xml for title in sorted(pages)))
        xml = header + body.encode() + CLOSING_TAG + b"\n"
        # The same pages are the same untouched file, whose index is then still good.
        path = (folder or self.folder) / f"{self.folder.parent.name}-{_digest(xml)}.xml"
        if not path.exists() or path.read_bytes() != xml:
            with atomic_write(path) as temporary:
                temporary.write_bytes(xml)
        return open_dump(path)

    def _path(self, title: str) -> Path:
        return self.folder / "pages" / f"{_digest(ascii(title).encode())}.json"

    def _saved(self, title: str) -> Fetched | None:
        return ((record := _loaded(self._path(title))) and Fetched(**record)) or None


def _loaded(path: Path) -> dict[str, Any] | None:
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
    return cache_folder() / "extracts-v1"


def extracts_of(name: str, route: str) -> list[Extract]:
    """Those in the cache, newest first."""
    headers = (extracts_folder() / name).glob(f"{route}-*/{_HEADER}")
    return [Extract(header.parent) for header in sorted(headers, key=os.path.getmtime)[::-1]]


def extract_to_fill(name: str, route: str, api: str, most_seconds: float) -> Extract:
    """The newest that came from this API, unless it is older than that: then a new one."""
    now = time.time()
    kept = (e for e in extracts_of(name, route) if e.api == api and now - e.begun < most_seconds)
    return next(kept, None) or Extract.of(name, route, f"{api} {now}")


def from_newest(extracts: Sequence[Extract], read: Callable[[Extract], T]) -> T | None:
    """What the first of them that needs no request gives. If it is an older one, that is said."""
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
    return hashlib.sha256(data).hexdigest()[:16]
