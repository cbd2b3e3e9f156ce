"""Cut a page's outline out of its wikitext: the little that the matcher needs to know of it.

The wikitext is bytes straight from a dump's XML, in which `<` is still `&lt;`. It is not parsed.
This runs on every page of a dump, so it must cost little beside decompression. Every pattern is
bounded or possessive, so no page can make one backtrack.

A page's preamble is what stands above its first sentence: hatnotes, infoboxes and pictures.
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

# These two kinds of page list the things that share a name, and describe none of them.
DISAMBIGUATION = "disambiguation"
SET_INDEX = "set index"

# The sizes below bound the scan's time on each page, and the size of the index.
# So much of an article's opening is kept.
_OPENING_BYTES = 1000
# So much is read to get it, since footnotes and comments are then taken out.
_RAW_OPENING_BYTES = 4 * _OPENING_BYTES
# The opening of a disambiguation or set-index page is its list of entries, so more is kept.
_LIST_BYTES = 16_000
# The search for the end of the preamble stops here.
_PREAMBLE_BYTES = 40_000
# A comment that hides the first category may open so far before it.
_COMMENT_BYTES = 1000
# The subject's other names are sought in this much of the opening.
_SUBJECT_BYTES = 400
# The template that marks a list of namesakes is sought in the page's first bytes,
_MARKER_TOP_BYTES = 500
# and from so far before its categories,
_MARKER_BEFORE_CATEGORIES_BYTES = 1000
# but no further than this from its end.
_MARKER_FOOT_BYTES = 3000
# "may refer to:" is sought in this much of the first line.
_FIRST_LINE_BYTES = 300
# A regular expression cannot count brackets, so it follows nesting only to a fixed depth.
_TEMPLATE_DEPTH = 6
_PICTURE_DEPTH = 3


def _nested_brackets(opener: bytes, closer: bytes, depth: int) -> bytes:
    """Return a pattern for `{{…}}` or `[[…]]` that may hold its like, `depth` levels deep.

    `opener` and `closer` are single brackets, escaped for a regular expression.
    """
    inner = _nested_brackets(opener, closer, depth - 1) + b"|" if depth else b""
    # Between the doubled brackets stand plain text, an inner pair, or a lone bracket.
    pattern = rb"%(o)s%(o)s(?:[^%(o)s%(c)s]++|%(inner)s%(o)s(?!%(o)s)|%(c)s(?!%(c)s))*+%(c)s%(c)s"
    return pattern % {b"o": opener, b"c": closer, b"inner": inner}


_TEMPLATE = _nested_brackets(rb"\{", rb"\}", _TEMPLATE_DEPTH)
# A comment or a footnote that is never closed runs to the end of the text.
_COMMENT = rb"&lt;!--(?:[^-]++|-(?!-&gt;))*+(?:--&gt;)?"
_FOOTNOTE = (
    rb"&lt;ref\b(?:[^&/]++|&(?!gt;)|/(?!&gt;))*+"
    rb"(?:/&gt;|(?:[^&]++|&(?!lt;/ref))*+(?:&lt;/ref&gt;)?)"
)
_COMMENT_OR_FOOTNOTE = re.compile(_COMMENT + b"|" + _FOOTNOTE)
_COMMENT_OR_NOWIKI = re.compile(_COMMENT + rb"|&lt;nowiki&gt;(?:[^&]++|&(?!lt;/nowiki))*+")
_TEMPLATE_NAME = re.compile(rb"\{\{\s*+([^|{}&\n]{0,80})")
_FIRST_ARGUMENT = re.compile(rb"[^|]*\|(?:\s*1\s*=)?([^|{}]{0,300})")
# This matches titles, joined by `|`, that need no normalising: they start with a capital or a
# digit, and are ASCII with single spaces and no `&` or `_`.
_NORMAL_TITLES = re.compile(rb"(?:[A-Z0-9][!-%'-Z`-z]*+(?: [!-%'-Z`-z]++)*+(?:\||\Z))++")
_BOLD_TEXT = re.compile(r"'''++((?:[^'\n]|'(?!')){3,60}+)''++")
_PLAUSIBLE_NAME = re.compile(r"[^\d{}|=&:]{3,60}")
# The groups are the word after `#`, which depends on the language, and the link's target.
_REDIRECT_TEXT = re.compile(rb"\s*#([^\[\n]{1,40})\s*\[\[([^\]|\n]*)")


class RawOutline(NamedTuple):
    """What the scan keeps of a page. The fields in bytes are still escaped wikitext."""

    kind: str | None  # DISAMBIGUATION, SET_INDEX, or None for an ordinary page
    categories: list[str]
    templates: list[bytes]  # the lower-case names of those in the preamble, such as the infobox
    description: bytes  # the text of {{short description}}
    opening: bytes  # the start of the text after the preamble
    name_keys: list[str]  # `title_key` of the other names that the opening gives its subject


def read_outline(site: Site, title: str, text: bytes) -> RawOutline:
    """Return the outline of a page, given its wikitext as it stands in the dump's XML."""
    category_link, preamble_item = _site_patterns(site.category_names, site.hidden_namespaces)
    categories, categories_start = _read_categories(site, text, category_link)
    lead_start, templates, description = _read_preamble(text, preamble_item)
    kind = _page_kind(title, text, lead_start, categories_start, site.language)
    if kind:
        opening = text[lead_start : lead_start + _LIST_BYTES]
        name_keys = []
    else:
        lead = text[lead_start : lead_start + _RAW_OPENING_BYTES].partition(b"\n==")[0]
        opening = _COMMENT_OR_FOOTNOTE.sub(b"", lead)[:_OPENING_BYTES]
        name_keys = _other_name_keys(title, opening, site.language)
    return RawOutline(kind, categories, templates, description, opening.strip(), name_keys)


def link_target(site: Site, link: bytes) -> str:
    """Return the normalised title that a link names, given what stands between its brackets."""
    title = link.decode(errors="replace")
    # A character reference is escaped twice: by the editor, and by the dump.
    return site.normalise(unescape(unescape(title)) if "&" in title else title)


def read_redirect(site: Site, text: bytes, is_tagged: bool) -> tuple[str, str | None] | None:
    """Return the (title, section) that a page redirects to, or None if it is no redirect.

    The section is None for a whole page. `is_tagged` says that the dump's XML calls the page a
    redirect. Any word after `#` will then do, and otherwise only one that we know.
    """
    link = _REDIRECT_TEXT.match(text)
    if not link:
        return None
    word = "#" + link[1].strip(b" :").decode(errors="replace").lower()
    if not (is_tagged or word in ("#redirect", *site.language.pages.redirect_words)):
        return None
    target, _, section = unquote(link_target(site, link[2])).partition("#")
    return site.normalise(target.lstrip(":")), section or None


def _read_categories(
    site: Site, text: bytes, category_link: re.Pattern[bytes]
) -> tuple[list[str], int]:
    """Return a page's categories, without repeats, and the offset of the first link to one.

    The offset is the text's length if there is no such link.
    """
    first_link = category_link.search(text)
    if not first_link:
        return [], len(text)
    foot = _COMMENT_OR_NOWIKI.sub(b"", text[max(0, first_link.start() - _COMMENT_BYTES) :])
    links = category_link.findall(foot)
    # Most names need no normalising, and one match over all of them shows that quickly.
    joined = b"|".join(links)
    if _NORMAL_TITLES.fullmatch(joined):
        names = joined.decode().split("|")
    else:
        names = [link_target(site, link) for link in links]
    return list(dict.fromkeys(names)), first_link.start()


def _read_preamble(text: bytes, item_pattern: re.Pattern[bytes]) -> tuple[int, list[bytes], bytes]:
    """Step over all that stands above a page's first sentence.

    Return the offset where the prose starts, the lower-case names of the templates that were
    passed, and the page's short description. `item_pattern` matches one thing to step over.
    """
    position = 0
    template_names = []
    description = b""
    while (item := item_pattern.match(text, position, _PREAMBLE_BYTES)) and item.end() > position:
        position = item.end()
        template = item[1]
        if template and (name := _TEMPLATE_NAME.match(template)):
            template_names.append(name[1].strip().lower())
            is_description = template_names[-1] == b"short description"
            if is_description and (argument := _FIRST_ARGUMENT.match(template)):
                description = argument[1].strip()
    return position, template_names, description


def _other_name_keys(title: str, opening: bytes, language: Language) -> list[str]:
    """Return the sorted keys of the names that an opening gives its subject, except the title's.

    A name is bold, or stands before the first verb, as in "The tench (Tinca tinca) is".
    """
    start = opening[:_SUBJECT_BYTES].decode(errors="ignore")
    subject_names = filter(_PLAUSIBLE_NAME.fullmatch, read_opening(start, language).names())
    names = {*_BOLD_TEXT.findall(start), *subject_names}
    return sorted({title_key(name.strip("' ")) for name in names} - {title_key(title), ""})


@cache
def _site_patterns(
    category_names: tuple[str, ...], hidden_namespaces: tuple[str, ...]
) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    """Compile the two patterns that depend on what a wiki calls its namespaces.

    The first matches a link to a category, and its group is the category's name. The second
    matches one item of a preamble, and its group is filled if that item is a template.
    """
    category = _any_name_pattern("Category", *category_names)
    category_link = rb"\[\[ *+%s *+:([^\]\[|{}\n]{1,255})[\]|]" % category
    picture = rb"(?=\[\[ *+%s *+:)%s" % (
        _any_name_pattern("File", "Image", *hidden_namespaces),
        _nested_brackets(rb"\[", rb"\]", _PICTURE_DEPTH),
    )
    table = rb"\{\|(?:[^|]++|\|(?!\}))*+\|\}"
    # A template that a word in lower case follows is the first sentence's own subject, as in
    # "{{nihongo|Akita}} is a dog". So markup, a capital or the line's end must follow.
    template = rb"(%s)(?=[ \t]*+(?:[\r\n]|\{\{|\[\[|&lt;|'''|[A-Z]|\Z))" % _TEMPLATE
    behaviour_switch = rb"__[A-Z]++__"
    indented_line = rb":[^\n]*+"
    items = [template, picture, table, _COMMENT, behaviour_switch, indented_line]
    return re.compile(category_link), re.compile(rb"\s*+(?:%s)" % b"|".join(items))


def _any_name_pattern(*names: str) -> bytes:
    """Return a pattern over bytes that matches any of the names, whatever its case."""
    # A pattern over bytes ignores the case of ASCII letters only, so both forms are listed.
    forms = {re.escape(form).encode() for name in names if name for form in (name, name.lower())}
    return b"(?i:" + b"|".join(sorted(forms)) + b")"


@cache
def _namesake_list_patterns(language: Language) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    """Compile the two patterns by which a language's lists of namesakes are known.

    The first matches a template that marks such a page. Its group is filled for a disambiguation
    page, and not for a set index. The second matches the language's "may refer to:".
    """
    pages = language.pages
    template = (
        rf"\{{\{{ *+(?:({pages.disambiguation_template})|{pages.set_index_template})\s*+[|}}]"
    )
    return re.compile(template.encode()), re.compile(pages.may_refer_to.encode())


def _page_kind(
    title: str, text: bytes, lead_start: int, categories_start: int, language: Language
) -> str | None:
    """Return DISAMBIGUATION, SET_INDEX, or None for an ordinary page.

    `lead_start` and `categories_start` are the offsets of the prose and the categories in `text`.
    """
    if title.endswith(language.pages.disambiguation_suffix):
        return DISAMBIGUATION
    marker_template, may_refer_to = _namesake_list_patterns(language)
    # The marking template stands above the lead, or at the foot of the page near its categories.
    top = text[: min(lead_start, _MARKER_TOP_BYTES)]
    foot_start = max(
        categories_start - _MARKER_BEFORE_CATEGORIES_BYTES, len(text) - _MARKER_FOOT_BYTES, 0
    )
    if marker := marker_template.search((top + text[foot_start:]).lower()):
        return DISAMBIGUATION if marker[1] else SET_INDEX
    first_line = text[lead_start : lead_start + _FIRST_LINE_BYTES].lstrip().partition(b"\n")[0]
    return DISAMBIGUATION if may_refer_to.search(first_line) else None
