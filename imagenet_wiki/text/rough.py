"""Wikitext read by a few patterns, where there are too many pages to render each."""

import re
from collections.abc import Iterable
from contextlib import suppress
from html import unescape
from urllib.parse import unquote

from imagenet_wiki.text.limits import PageTooComplex
from imagenet_wiki.text.marks import GAP
from imagenet_wiki.text.passes.links import is_hidden, namespace_keys
from imagenet_wiki.text.renderer import render_page
from imagenet_wiki.text.site import Site

_NOT_PROSE = re.compile(
    r"<!--.{0,5000}?-->|<ref\b[^<>]*/>|<(ref|math|gallery)\b[^<>]*>[^<]*</\1>|<[^<>]{1,200}>"
    r"|https?://\S+|^[ \t]*(?:\{\||[|!])[^\n]*?(?=\{\{|\}\}|$)",
    re.DOTALL | re.MULTILINE,
)
# An opening may be cut off inside a template or link, so these end at the end of the text too.
_TEMPLATE = re.compile(r"\{\{[^{}]*+(?:\}\}|$)")
_LINK = re.compile(r"\[\[([^\[\]]*+)(?:\]\]|$)")
_DEEPEST_NESTING = 4
# Each of these starts with a literal, which spares a try at every character.
_EMPHASIS = re.compile("''+")
_JOINED = re.compile(rf"{GAP}(?<=\w{GAP}){GAP}*(?=\w)")
_OPENS_ON_COMMA = re.compile(r"\([\s,;]+")

_LIST_ENTRY = re.compile(r"^[*#:]+[^\[\n]{0,80}\[\[([^\[\]|#\n]+)(#?)[^\n]*", re.MULTILINE)
_PRIMARY_TOPIC = re.compile(r"[^\[\n]{0,20}\[\[([^\[\]|#\n]+)(#?)[^\n]*")
_SEE_ALSO = re.compile(r"^=+ *See also", re.MULTILINE | re.IGNORECASE)


def rough_text(wikitext: str, site: Site) -> str:
    """With links as their labels, and no references, tables, templates, files or categories."""
    hidden = namespace_keys(site.hidden_namespaces)

    def label(link: re.Match[str]) -> str:
        return GAP if is_hidden(link[1], hidden) else link[1].rpartition("|")[2]

    text = _NOT_PROSE.sub(GAP, _EMPHASIS.sub("", wikitext))
    for _ in range(_DEEPEST_NESTING):
        text = _TEMPLATE.sub(GAP, text)
    text = _LINK.sub(label, _LINK.sub(label, text))  # A file's caption may hold links.
    text = _OPENS_ON_COMMA.sub("(", unescape(_JOINED.sub(" ", text).replace(GAP, "")))
    return text.replace(" ()", "").replace("()", "").strip()


def list_entries(wikitext: str) -> list[tuple[str, bool, str]]:
    """Of a disambiguation or set-index page: each link, whether it is to a section, its line."""
    text = _SEE_ALSO.split(wikitext, maxsplit=1)[0]
    entries = filter(None, [_PRIMARY_TOPIC.match(text), *_LIST_ENTRY.finditer(text)])
    return [(entry[1].strip(), bool(entry[2]), entry[0]) for entry in entries]


def redirect_target(site: Site, wikitext: str, words: Iterable[str] = ("#REDIRECT",)) -> str | None:
    any_word = "|".join(map(re.escape, (*words, *site.language.pages.redirect_words)))
    if not (link := re.match(rf"(?i)\s*(?:{any_word})\s*:?\s*\[\[([^\]|\n]+)", wikitext)):
        return None
    return site.normalise(unquote(unescape(link[1])).partition("#")[0].lstrip(": ")) or None


def exact_opening(wikitext: str, site: Site) -> str | None:
    """The rendered first paragraph, if `rough_text` would lose a template of its first sentence."""
    start = wikitext.partition("\n\n")[0]
    if "{{" in start.partition(". ")[0] and start.count("{{") == start.count("}}"):
        with suppress(PageTooComplex):
            return render_page(start, "", site).text
    return None
