"""The two passes that remove the tags of wikitext.

`strip_extension_tags` runs first of all passes. It handles comments, and tags such as <ref> and
<nowiki> whose content is not the page's own wikitext. `strip_html_tags` runs after templates are
expanded, and handles the HTML that MediaWiki allows. Any other tag is text, as it is for a reader.

Both leave invisible marks for later passes: DROPPED where something was removed, SEPARATOR where a
tag showed nothing, and LINE_BREAK for a new line within a paragraph.
"""

import re
from collections import defaultdict
from functools import partial

from imagenet_wiki.text.context import RenderContext
from imagenet_wiki.text.inline import decode_entities, superscript
from imagenet_wiki.text.marks import DROPPED, LINE_BREAK, SEPARATOR, SKIPPED_WORDS

# These extension tags are dropped with their content.
_DROPPED_TAGS = (
    "ref|references|gallery|imagemap|timeline|graph|score|hiero|mapframe|maplink|inputbox"
    "|categorytree|templatedata|templatestyles|indicator|includeonly|section|style|script"
)
# The content of these is shown as it was typed.
_LITERAL_TAGS = "nowiki|math|chem|ce|pre|source|syntaxhighlight"
_EXTENSION_TAGS = f"{_DROPPED_TAGS}|{_LITERAL_TAGS}|poem"
# The groups are the tag's name and its attributes. A comment fills neither.
_COMMENT_OR_OPENING_TAG = re.compile(
    rf"<(?:!--|({_EXTENSION_TAGS})(?=[\s/>]|\Z)([^<>]*+)>?)", re.IGNORECASE | re.ASCII
)
_CLOSING_TAGS = {
    name: re.compile(rf"</{name}\s*+>", re.IGNORECASE) for name in _EXTENSION_TAGS.split("|")
}
# Footnotes do not nest: where a second one opens, the first was left unclosed.
_CLOSING_TAGS["ref"] = re.compile(r"<(?:/ref\s*+>|ref[\s>])", re.IGNORECASE)
# An unclosed footnote runs to the next <ref> or to the end of its line. It also takes the lines
# that continue a citation template, which start with `|` or `}`.
_REST_OF_FOOTNOTE = re.compile(r"(?:[^<\n]++|<(?!ref)|\n(?=[ \t]*+[|}]))*+", re.IGNORECASE)
# Another unclosed tag runs to a blank line or a heading.
_REST_OF_BLOCK = re.compile(r"(?:[^\n]++|\n(?![\n=]))*+")
_BLANK_TO_LINE_END = re.compile(r"[ \t]*+\n")

# These HTML tags do not interrupt a line. Of the extension tags, only strays get this far.
_INLINE_TAGS = (
    "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|q|rb|rp|rt|rtc|ruby|s|samp"
    "|small|span|strike|strong|sub|sup|time|tt|u|var|wbr|img|link|meta|noinclude|onlyinclude"
    "|ref|references?|nowiki|math|gallery|poem|pre"
)
# These start a new paragraph.
_BLOCK_TAGS = "blockquote|center|div|p|hr|h[1-6]|table|caption|ul|ol|dl"
# These start a new line.
_LINE_TAGS = "br|li|dt|dd|tr|td|th"
# The groups are the slash of a closing tag, the name in one of its three kinds, and the attributes.
_HTML_TAG = re.compile(
    rf"<(/?)(?:({_INLINE_TAGS})|({_BLOCK_TAGS})|({_LINE_TAGS}))(?=[\s/>]|\Z)([^<>]*+)>",
    re.IGNORECASE | re.ASCII,
)
# The text may have been cut off inside a tag: in its attributes, in its name, or right at its `<`.
_CUT_OFF_TAG = re.compile(
    rf"</?(?:(?:{_INLINE_TAGS}|{_BLOCK_TAGS}|{_LINE_TAGS}) [a-z]+=[^<>\n]*+"
    r"|[a-z]{1,10}|(?<=[.,]<)|(?<=/))\Z"
)
_NEEDS_NO_CLOSING_TAG = f"{_LINE_TAGS}|hr|wbr|img|link|meta|p".split("|")
# <rp> and <rt> hold the reading aids above Chinese and Japanese characters.
_HIDDEN_TAGS = ("table", "rp", "rt")
_HIDDEN_ATTRIBUTES = re.compile(
    r"display\s*+:\s*+none|class\s*+=[\s\"']*+(?:thumb|hatnote|dablink|noprint)"
)
_SUPERSCRIPT = re.compile(r"<sup(?:\s[^<>]*+)?>([^<>]*+)</sup\s*+>", re.IGNORECASE)


def strip_extension_tags(text: str, context: RenderContext) -> str:
    """Remove comments, and replace each element such as <ref> or <nowiki> with what it shows."""
    pieces = []
    position = 0
    # Remembering the tags that have no closing tag further on keeps the time linear.
    never_closed = set()
    while opening := _COMMENT_OR_OPENING_TAG.search(text, position):
        pieces.append(text[position : opening.start()])
        position = opening.end()
        if not opening[1]:
            position = _end_of_comment(text, opening.start())
            continue
        name = opening[1].lower()
        attributes = opening[2]
        if not opening[0].endswith(">"):
            # The tag is cut off or mistyped, so it ends with its line.
            position = opening.start() + len(opening[0].partition("\n")[0])
        if attributes.rstrip().endswith("/"):
            pieces.append(SEPARATOR if name == "nowiki" else DROPPED)
            continue
        closing = None if name in never_closed else _CLOSING_TAGS[name].search(text, position)
        if closing and closing[0].startswith("</"):
            content = text[position : closing.start()]
            pieces.append(_render_extension_element(name, attributes, content, context))
            position = closing.end()
            continue
        if not closing:
            never_closed.add(name)
        context.count_unclosed()
        pieces.append(DROPPED)
        position = _end_of_unclosed_element(name, attributes, text, position)
    pieces.append(text[position:])
    return "".join(pieces)


def _end_of_comment(text: str, start: int) -> int:
    """Return the offset where the text goes on after the comment that opens at `start`."""
    closer = text.find("-->", start + len("<!--"))
    if closer < 0:
        return len(text)
    end = closer + len("-->")
    # A comment on a line of its own takes the line with it, and so does not end a paragraph.
    rest_of_line = _BLANK_TO_LINE_END.match(text, end)
    starts_a_line = text[start - 1 : start] == "\n"
    return rest_of_line.end() if rest_of_line and starts_a_line else end


def _end_of_unclosed_element(name: str, attributes: str, text: str, position: int) -> int:
    """Guess where an element that is never closed was meant to end, and return that offset.

    `position` is the end of its opening tag. What lies between the two offsets is dropped.
    """
    if name in ("nowiki", "poem", "pre"):
        return position
    if name == "ref" and attributes.strip():
        # Before the last line, <ref name=x> is most often a reuse that lacks its slash.
        has_further_line = 0 <= text.find("\n", position) < len(text) - 1
        if has_further_line:
            return position
    pattern = _REST_OF_FOOTNOTE if name in ("ref", "math") else _REST_OF_BLOCK
    content = pattern.match(text, position)
    return content.end() if content else position


def _render_extension_element(
    name: str, attributes: str, content: str, context: RenderContext
) -> str:
    """Return what replaces the element `<name attributes>content</name>`.

    A poem keeps its lines. Code, formulas and <nowiki> become placeholders, which keep their
    content from being read as markup. Any other element is dropped.
    """
    if name == "poem":
        lines = strip_extension_tags(content, context).strip().split("\n")
        return "<p>" + LINE_BREAK.join(line.lstrip(": ") for line in lines) + "</p>"
    if name == "nowiki":
        if not content.strip():
            return SEPARATOR + content[:1] + SEPARATOR
        return context.protect_literal(re.sub(r"\s+", " ", decode_entities(content)))
    if name in ("math", "chem", "ce"):
        return context.protect_literal(" ".join(content.split()))
    if name in ("pre", "source", "syntaxhighlight"):
        code = decode_entities(content) if name == "pre" else content
        placeholder = context.protect_literal(code.strip("\n"))
        return placeholder if "inline" in attributes else f"<p>{placeholder}</p>"
    return DROPPED


def strip_html_tags(text: str, context: RenderContext) -> str:
    """Replace HTML tags with the breaks that they make. Tables and hidden elements go whole."""
    if "<" not in text:
        return text
    text = _CUT_OFF_TAG.sub(DROPPED, text)
    ordinal_ending = context.language.typography.ordinal_ending
    text = _SUPERSCRIPT.sub(partial(_render_superscript, ordinal_ending), text)
    pieces: list[str] = []
    position = 0
    # Each name has a stack of its open elements, as (its start in `pieces`, whether it is hidden).
    open_elements: defaultdict[str, list[tuple[int, bool]]] = defaultdict(list)
    for tag in _HTML_TAG.finditer(text):
        slash, inline_name, block_name, line_name, attributes = tag.groups()
        name = (inline_name or block_name or line_name).lower()
        pieces.append(text[position : tag.start()])
        position = tag.end()
        if slash and open_elements[name]:
            start, is_hidden = open_elements[name].pop()
            if is_hidden:
                pieces[start:] = [DROPPED]
        elif not slash and name not in _NEEDS_NO_CLOSING_TAG and not attributes.endswith("/"):
            is_hidden = name in _HIDDEN_TAGS or bool(_HIDDEN_ATTRIBUTES.search(attributes))
            open_elements[name].append((len(pieces), is_hidden))
        if name == "q":
            pieces.append('"')
        elif inline_name:
            pieces.append(SEPARATOR)
        elif block_name:
            pieces.append("\n\n")
        else:
            pieces.append(LINE_BREAK)
    context.count_unclosed(sum(map(len, open_elements.values())))
    pieces.append(text[position:])
    return "".join(pieces)


def _render_superscript(ordinal_ending: re.Pattern[str], element: re.Match[str]) -> str:
    """Return a matched <sup> element as plain text. `ordinal_ending` matches the "st" of "1st"."""
    content = element[1].replace("&minus;", "−").replace("''", "")
    content = content.strip(f" {DROPPED}{SKIPPED_WORDS}{SEPARATOR}")
    is_typed_footnote = content.startswith(("[", "&#91;"))
    if not content or is_typed_footnote:
        return DROPPED
    return superscript(content, ordinal_ending)
