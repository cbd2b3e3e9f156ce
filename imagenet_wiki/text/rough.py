"""Read wikitext quickly and roughly, by a few patterns, where there are too many pages to render.

DROPPED is an invisible mark that holds the place of removed markup until the end.
"""

import re
from collections.abc import Iterable
from html import unescape
from urllib.parse import unquote

from imagenet_wiki.text.limits import PageTooComplex
from imagenet_wiki.text.marks import DROPPED
from imagenet_wiki.text.passes.links import is_hidden_link, namespace_keys
from imagenet_wiki.text.renderer import render_page
from imagenet_wiki.text.site import Site
from imagenet_wiki.text.variants import resolve_variant_rules

_NOT_PROSE = re.compile(
    # A comment, a footnote, a formula, a gallery, or any other tag.
    r"<!--.{0,5000}?-->|<ref\b[^<>]*/>|<(ref|math|gallery)\b[^<>]*>[^<]*</\1>|<[^<>]{1,200}>"
    # An address, or a line of a table up to any template's brackets.
    r"|https?://\S+|^[ \t]*(?:\{\||[|!])[^\n]*?(?=\{\{|\}\}|$)",
    re.DOTALL | re.MULTILINE,
)
# An opening may be cut off inside a template or a link, so these two also end where the text does.
_INNERMOST_TEMPLATE = re.compile(r"\{\{[^{}]*+(?:\}\}|$)")
_INNERMOST_LINK = re.compile(r"\[\[([^\[\]]*+)(?:\]\]|$)")
# Each level of nested templates costs one more pass over the text.
_TEMPLATE_LEVELS = 4
# A file's caption may hold links.
_LINK_LEVELS = 2
# Each of these three starts with a literal, which spares the engine a try at every character.
_EMPHASIS = re.compile("''+")
_DROPPED_BETWEEN_WORDS = re.compile(rf"{DROPPED}(?<=\w{DROPPED}){DROPPED}*(?=\w)")
_OPENS_ON_COMMA = re.compile(r"\([\s,;]+")

# In these two, the groups are the first link's title, and the `#` if that link is to a section.
_LIST_ENTRY = re.compile(r"^[*#:]+[^\[\n]{0,80}\[\[([^\[\]|#\n]+)(#?)[^\n]*", re.MULTILINE)
# This is a first line such as "A [[crane]] is a bird.", which gives the name's usual meaning.
_PRIMARY_TOPIC = re.compile(r"[^\[\n]{0,20}\[\[([^\[\]|#\n]+)(#?)[^\n]*")
_SEE_ALSO = re.compile(r"^=+ *See also", re.MULTILINE | re.IGNORECASE)


def rough_text(wikitext: str, site: Site) -> str:
    """Return wikitext roughly as plain text, much faster than the renderer would.

    Links become their labels. Footnotes, tables, files, categories and all templates go.
    """
    hidden_namespaces = namespace_keys(site.hidden_namespaces)

    def label(link: re.Match[str]) -> str:
        return DROPPED if is_hidden_link(link[1], hidden_namespaces) else link[1].rpartition("|")[2]

    text = _NOT_PROSE.sub(DROPPED, _EMPHASIS.sub("", wikitext))
    text = resolve_variant_rules(text, site.language_code)
    for _ in range(_TEMPLATE_LEVELS):
        text = _INNERMOST_TEMPLATE.sub(DROPPED, text)
    for _ in range(_LINK_LEVELS):
        text = _INNERMOST_LINK.sub(label, text)
    text = _DROPPED_BETWEEN_WORDS.sub(" ", text).replace(DROPPED, "")
    text = _OPENS_ON_COMMA.sub("(", unescape(text))
    return text.replace(" ()", "").replace("()", "").strip()


def list_entries(wikitext: str) -> list[tuple[str, bool, str]]:
    """Return the entries of a disambiguation or set-index page, down to its "See also".

    Each is (the title that it links to, whether the link is to a section, its line of wikitext).
    """
    text = _SEE_ALSO.split(wikitext, maxsplit=1)[0]
    entries = filter(None, [_PRIMARY_TOPIC.match(text), *_LIST_ENTRY.finditer(text)])
    return [(entry[1].strip(), bool(entry[2]), entry[0]) for entry in entries]


def redirect_target(site: Site, wikitext: str, words: Iterable[str] = ("#REDIRECT",)) -> str | None:
    """Return the title that a page redirects to, without any section, or None for another page.

    `words` may start a redirect, as may those of the site's language.
    """
    any_word = "|".join(map(re.escape, (*words, *site.language.pages.redirect_words)))
    link = re.match(rf"(?i)\s*(?:{any_word})\s*:?\s*\[\[([^\]|\n]+)", wikitext)
    if not link:
        return None
    title = unquote(unescape(link[1])).partition("#")[0]
    return site.normalise(title.lstrip(": ")) or None


def exact_opening(wikitext: str, site: Site) -> str | None:
    """Render the first paragraph fully, if its first sentence has a template. Else return None.

    `rough_text` would lose that template's words. None also means that the paragraph is cut off
    inside a template, or is too complex to render.
    """
    paragraph = wikitext.partition("\n\n")[0]
    first_sentence = paragraph.partition(". ")[0]
    if "{{" not in first_sentence or paragraph.count("{{") != paragraph.count("}}"):
        return None
    try:
        return render_page(paragraph, "", site).text
    except PageTooComplex:
        return None
