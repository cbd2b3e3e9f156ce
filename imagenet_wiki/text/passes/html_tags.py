"""The HTML that MediaWiki allows in wikitext. Any other tag is text, as it is for a reader."""

import re
from collections import defaultdict
from functools import partial

from imagenet_wiki.text.inline import superscript
from imagenet_wiki.text.marks import BREAK, GAP, SEAM, UNWANTED
from imagenet_wiki.text.passes.context import Context

_INLINE = (
    "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|q|rb|rp|rt|rtc|ruby|s|samp"
    "|small|span|strike|strong|sub|sup|time|tt|u|var|wbr|img|link|meta|noinclude|onlyinclude"
    "|ref|references?|nowiki|math|gallery|poem|pre"  # Only their strays get this far.
)
_BLOCKS = "blockquote|center|div|p|hr|h[1-6]|table|caption|ul|ol|dl"
_LINES = "br|li|dt|dd|tr|td|th"
_TAG = re.compile(
    rf"<(/?)(?:({_INLINE})|({_BLOCKS})|({_LINES}))(?=[\s/>]|\Z)([^<>]*+)>", re.IGNORECASE | re.ASCII
)
_CUT_TAG = re.compile(
    rf"</?(?:(?:{_INLINE}|{_BLOCKS}|{_LINES}) [a-z]+=[^<>\n]*+|[a-z]{{1,10}}|(?<=[.,]<)|(?<=/))\Z"
)
_NEEDS_NO_CLOSER = f"{_LINES}|hr|wbr|img|link|meta|p".split("|")
_HIDDEN = re.compile(r"display\s*+:\s*+none|class\s*+=[\s\"']*+(?:thumb|hatnote|dablink|noprint)")
_SUPERSCRIPT = re.compile(r"<sup(?:\s[^<>]*+)?>([^<>]*+)</sup\s*+>", re.IGNORECASE)


def strip_html(text: str, context: Context) -> str:
    if "<" not in text:
        return text
    ending = context.language.typography.raised_ending
    text = _SUPERSCRIPT.sub(partial(_superscript, ending), _CUT_TAG.sub(GAP, text))
    pieces: list[str] = []
    position = 0
    # For each name, the open elements: where each starts in `pieces`, and whether it is hidden.
    opened: defaultdict[str, list[tuple[int, bool]]] = defaultdict(list)
    for tag in _TAG.finditer(text):
        closes, inline, block, line, attributes = tag.groups()
        name = (inline or block or line).lower()
        pieces.append(text[position : tag.start()])
        position = tag.end()
        if closes and opened[name]:
            start, hidden = opened[name].pop()
            if hidden:
                pieces[start:] = [GAP]
        elif not closes and name not in _NEEDS_NO_CLOSER and not attributes.endswith("/"):
            hidden = name in ("table", "rp", "rt") or bool(_HIDDEN.search(attributes))
            opened[name].append((len(pieces), hidden))
        pieces.append('"' if name == "q" else SEAM if inline else "\n\n" if block else BREAK)
    context.count_unclosed(sum(map(len, opened.values())))
    pieces.append(text[position:])
    return "".join(pieces)


def _superscript(ending: re.Pattern[str], tag: re.Match[str]) -> str:
    content = tag[1].replace("&minus;", "−").replace("''", "").strip(f" {GAP}{UNWANTED}{SEAM}")
    if not content or content.startswith(("[", "&#91;")):  # A footnote made by hand.
        return GAP
    return superscript(content, ending)
