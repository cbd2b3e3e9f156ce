"""What the matcher needs of a page, cut from its escaped wikitext without parsing it.

This runs on every page of a dump, so it must cost little beside decompression. Every pattern is
bounded or possessive: no page can make one backtrack.
"""

import re
from functools import cache
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from imagenet_wiki.text.languages import Language
from imagenet_wiki.text.names import title_key
from imagenet_wiki.text.opening import read_opening
from imagenet_wiki.text.site import Site

DISAMBIGUATION, SET_INDEX = "disambiguation", "set index"

_OPENING_BYTES = 1000
_LIST_BYTES = 16_000  # The opening of a disambiguation or set-index page is its list of entries.
_PREAMBLE_BYTES = 40_000
_END_BYTES = 1000
_COMMENT_BYTES = 1000  # how far before the first category a comment that hides it may open
_SUBJECT_BYTES = 400


def _nested(opening: bytes, closing: bytes, depth: int) -> bytes:
    """A pattern for doubled brackets that hold their like, down to `depth` levels."""
    inner = _nested(opening, closing, depth - 1) + b"|" if depth else b""
    return rb"%(o)s%(o)s(?:[^%(o)s%(c)s]++|%(inner)s%(o)s(?!%(o)s)|%(c)s(?!%(c)s))*+%(c)s%(c)s" % {
        b"o": opening,
        b"c": closing,
        b"inner": inner,
    }


_TEMPLATE = _nested(rb"\{", rb"\}", 6)
_COMMENT = rb"&lt;!--(?:[^-]++|-(?!-&gt;))*+(?:--&gt;)?"
_REFERENCE = (
    rb"&lt;ref\b(?:[^&/]++|&(?!gt;)|/(?!&gt;))*+"
    rb"(?:/&gt;|(?:[^&]++|&(?!lt;/ref))*+(?:&lt;/ref&gt;)?)"
)
_NOT_PROSE = re.compile(_COMMENT + b"|" + _REFERENCE)
_NOT_MARKUP = re.compile(_COMMENT + rb"|&lt;nowiki&gt;(?:[^&]++|&(?!lt;/nowiki))*+")
_TEMPLATE_NAME = re.compile(rb"\{\{\s*+([^|{}&\n]{0,80})")
_DESCRIPTION = re.compile(rb"[^|]*\|(?:\s*1\s*=)?([^|{}]{0,300})")
_TIDY_LINKS = re.compile(rb"(?:[A-Z0-9][!-%'-Z`-z]*+(?: [!-%'-Z`-z]++)*+(?:\||\Z))++")
_BOLD = re.compile(r"'''++((?:[^'\n]|'(?!')){3,60}+)''++")
_NAME = re.compile(r"[^\d{}|=&:]{3,60}")
# The word after # depends on the language. Without the dump's own tag, only a known one counts.
_REDIRECT_TEXT = re.compile(rb"\s*#([^\[\n]{1,40})\s*\[\[([^\]|\n]*)")


class RawOutline(NamedTuple):
    kind: str | None  # DISAMBIGUATION, SET_INDEX, or None for an ordinary page
    categories: list[str]
    templates: list[bytes]  # the names of those above the lead, such as its infobox
    description: bytes
    opening: bytes
    name_keys: list[str]  # `title_key` of the other names that the opening gives its subject


def outline(site: Site, title: str, text: bytes) -> RawOutline:
    category_link, preamble = _patterns(site.category_names, site.hidden_namespaces)
    categories, end = [], len(text)
    if first := category_link.search(text):
        end = first.start()
        foot = _NOT_MARKUP.sub(b"", text[max(0, end - _COMMENT_BYTES) :])
        categories = _link_targets(site, category_link.findall(foot))

    start, templates, description = 0, [], b""
    while (item := preamble.match(text, start, _PREAMBLE_BYTES)) and item.end() > start:
        start = item.end()
        if item[1] and (name := _TEMPLATE_NAME.match(item[1])):
            templates.append(name[1].strip().lower())
            if templates[-1] == b"short description" and (found := _DESCRIPTION.match(item[1])):
                description = found[1].strip()

    if kind := _kind(title, text, start, end, site.language):
        opening = text[start : start + _LIST_BYTES]
    else:
        lead = text[start : start + 4 * _OPENING_BYTES].partition(b"\n==")[0]
        opening = _NOT_PROSE.sub(b"", lead)[:_OPENING_BYTES]
    name_keys = [] if kind else _name_keys(title, opening, site.language)
    return RawOutline(kind, categories, templates, description, opening.strip(), name_keys)


def link_target(site: Site, link: bytes) -> str:
    """The title in a link. Entities are escaped twice there: by the editor, and by the dump."""
    title = link.decode(errors="replace")
    return site.normalise(unescape(unescape(title)) if "&" in title else title)


def redirect_of(site: Site, text: bytes, is_tagged: bool) -> tuple[str, str | None] | None:
    """The title and section that a redirect's text links to. `is_tagged`: the dump calls it one."""
    if not (link := _REDIRECT_TEXT.match(text)):
        return None
    word = "#" + link[1].strip(b" :").decode(errors="replace").lower()
    if not (is_tagged or word in ("#redirect", *site.language.pages.redirect_words)):
        return None
    target, _, section = unquote(link_target(site, link[2])).partition("#")
    return site.normalise(target.lstrip(":")), section or None


def _link_targets(site: Site, links: list[bytes]) -> list[str]:
    if _TIDY_LINKS.fullmatch(joined := b"|".join(links)):  # Most need no work, and there are many.
        return list(dict.fromkeys(joined.decode().split("|")))
    return list(dict.fromkeys(link_target(site, link) for link in links))


def _name_keys(title: str, opening: bytes, language: Language) -> list[str]:
    """What is bold, and what the first sentence's subject says: `The tench (Tinca tinca) is`."""
    start = opening[:_SUBJECT_BYTES].decode(errors="ignore")
    names = {*_BOLD.findall(start), *filter(_NAME.fullmatch, read_opening(start, language).names())}
    return sorted({title_key(name.strip("' ")) for name in names} - {title_key(title), ""})


@cache
def _patterns(category: tuple[str, ...], hidden: tuple[str, ...]) -> tuple[re.Pattern[bytes], ...]:
    def any_of(*names: str) -> bytes:
        # A pattern over bytes ignores the case of ASCII letters only.
        forms = {re.escape(form).encode() for n in names if n for form in (n, n.lower())}
        return b"(?i:" + b"|".join(sorted(forms)) + b")"

    category_link = rb"\[\[ *+%s *+:([^\]\[|{}\n]{1,255})[\]|]" % any_of("Category", *category)
    picture = rb"(?=\[\[ *+%s *+:)%s" % (
        any_of("File", "Image", *hidden),
        _nested(rb"\[", rb"\]", 3),
    )
    table = rb"\{\|(?:[^|]++|\|(?!\}))*+\|\}"
    # A template that prose follows on its line opens the first sentence: {{nihongo|...}} is a...
    template = rb"(%s)(?=[ \t]*+(?:[\r\n]|\{\{|\[\[|&lt;|'''|[A-Z]|\Z))" % _TEMPLATE
    others = [picture, table, _COMMENT, rb"__[A-Z]++__", rb":[^\n]*+"]
    preamble = rb"\s*+(?:%s)" % b"|".join([template, *others])
    return re.compile(category_link), re.compile(preamble)


@cache
def _list_patterns(language: Language) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    pages = language.pages
    template = (
        rf"\{{\{{ *+(?:({pages.disambiguation_template})|{pages.set_index_template})\s*+[|}}]"
    )
    return re.compile(template.encode()), re.compile(pages.may_refer_to.encode())


def _kind(
    title: str, text: bytes, lead_start: int, categories_start: int, language: Language
) -> str | None:
    if title.endswith(language.pages.disambiguation_suffix):
        return DISAMBIGUATION
    # The marking template stands above the lead, or at the foot of the page near its categories.
    foot = max(categories_start - _END_BYTES, len(text) - 3 * _END_BYTES, 0)
    ends = (text[: min(lead_start, _END_BYTES // 2)] + text[foot:]).lower()
    list_template, may_refer_to = _list_patterns(language)
    if found := list_template.search(ends):
        return DISAMBIGUATION if found[1] else SET_INDEX
    first_line = text[lead_start : lead_start + 300].lstrip().partition(b"\n")[0]
    return DISAMBIGUATION if may_refer_to.search(first_line) else None
