"""Reading a page's title, ids, redirect and text from the bytes of its XML.

This runs for every page of a dump, so it uses regular expressions in place of an XML parser.
"""

import re
from html import escape, unescape
from typing import NamedTuple

from imagenet_wiki.dumps.chunks import DumpFile
from imagenet_wiki.dumps.pages import RawPage, parse_wikitext
from imagenet_wiki.text.outline import read_redirect
from imagenet_wiki.text.site import ARTICLE, CATEGORY, Site

_PAGE_HEAD = re.compile(
    rb"<title>([^<]*)</title>\s*"  # group 1: the title
    rb"(?:<ns>(-?\d+)</ns>\s*)?"  # group 2: the namespace, which the oldest dumps lack
    rb"(?:<id>(\d{1,18})</id>)?"  # group 3: the page's id, if it fits in 64 bits
)
# Group 1 is the redirect's target, where the dump states it.
_REDIRECT_TAG = re.compile(rb'<redirect(?: title="([^"]*)")?')
# Both parts are optional, so this always matches.
_REVISION_START = re.compile(
    rb"(?:<revision>\s*+<id>(\d{1,18}))?"  # group 1: the revision's id
    rb"(?:(?:[^<]*+<)+?timestamp>([ -;=-~]*+))?"  # group 2: the timestamp, as ASCII up to a `<`
)
_TEXT_TAG = re.compile(rb"<text\b[^>]*>")


class PageFields(NamedTuple):
    """What the XML says of an article, a redirect or a category. An id that it lacks is 0."""

    title: str  # for a category, without the `Category:`
    namespace: int
    page_id: int
    revision_id: int
    timestamp: str
    redirect: str | None  # the title that the page redirects to
    fragment: str | None  # the section that it redirects to
    text: bytes  # the wikitext, still XML-escaped


def read_fields(site: Site, file: DumpFile, page: RawPage) -> PageFields | None:
    """Return a page's fields, or None unless it is in the namespace of articles or of categories.

    `file` is the file that the page came from, which is named if the page is corrupt.
    """
    head = _PAGE_HEAD.search(page.head)
    if not head:
        place = file.describe_place(page.location.anchor)
        raise file.corruption_error(place, "a page has no title")
    escaped_title, stated_namespace, page_id = head.groups()
    title = unescape(escaped_title.decode(errors="replace"))
    namespace = int(stated_namespace) if stated_namespace else site.namespace_of(title)
    if namespace == CATEGORY:
        title = title.partition(":")[2]
    elif namespace != ARTICLE:
        return None
    revision_start = _REVISION_START.match(page.revision)
    assert revision_start
    revision_id, timestamp = revision_start.groups(b"")
    text = _escaped_text(file, page)
    redirect, fragment = _redirect_target(site, page.head, text)
    return PageFields(
        title,
        namespace,
        int(page_id or 0),
        int(revision_id or 0),
        timestamp.decode(),
        redirect,
        fragment,
        text,
    )


def _escaped_text(file: DumpFile, page: RawPage) -> bytes:
    """Return the page's wikitext, still XML-escaped. It is empty if the dump withholds it."""
    tag = _TEXT_TAG.search(page.revision)
    if not tag or tag[0].endswith(b"/>"):
        return b""
    end = page.revision.find(b"<", tag.end())
    if page.revision.startswith(b"</text>", end):
        return page.revision[tag.end() : end]
    # Any other `<` is CDATA or damage. An XML parser reads the first, and reports the second.
    return escape(parse_wikitext(file, page.revision, page.location), quote=False).encode()


def _redirect_target(site: Site, head: bytes, text: bytes) -> tuple[str | None, str | None]:
    """Return the title and the section to which a page redirects. Either may be None.

    `head` is the page's XML before its revision, and `text` is its escaped wikitext. A <redirect>
    tag in the head has the last word on the title, but only the wikitext can name a section.
    """
    tag = _REDIRECT_TAG.search(head)
    stated_title = unescape(tag[1].decode(errors="replace")) if tag and tag[1] else ""
    # The first # is that of #REDIRECT, so a text with no second one names no section.
    if stated_title and text.count(b"#") < 2:
        return stated_title, None
    link = read_redirect(site, text, bool(tag))
    if link:
        linked_title, section = link
        return stated_title or linked_title, section
    if tag:
        return stated_title, None
    return None, None
