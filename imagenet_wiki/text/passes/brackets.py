"""Pair the brackets of templates and links, drop the unwanted, and set the rest aside."""

import re
from typing import NamedTuple

from imagenet_wiki.text.limits import MAX_BRACKETS, MAX_NESTING, MAX_RENDERED_NESTING, enforce
from imagenet_wiki.text.marks import GAP, UNWANTED, line_end
from imagenet_wiki.text.passes.context import Context
from imagenet_wiki.text.passes.links import is_hidden
from imagenet_wiki.text.passes.tree import mask
from imagenet_wiki.text.passes.wrappers import may_wrap

_PARAMETER = re.compile(r"\{\{\{[^{}|]*+(?:\|([^{}]*+))?\}\}\}")
_BRACKET = re.compile(r"\{\{(?!\{[^{])|\}\}|\[\[(?!\[)|\]\]")
_HEAD = re.compile(r"\s*+([^|{}\[\]<>\n]{0,255})")
# An unclosed template that holds a sentence but no parameter was never one. Otherwise it takes
# its line, up to a lone brace, and the lines after it that look like parameters.
_UNCLOSED_TEMPLATE = re.compile(
    r"\{\{(?:(?=[^|\n{}.]{0,255}+\.(?:\s|\Z))"
    r"|[^\n{}]{0,2000}+\}"
    r"|[^\n]*+(?:\s*+(?:[|*{}<\x01][^\n]*+|[^\n=]++(?=\n *+\|)))*+)"
)
_UNCLOSED_LINK = re.compile(r"\[\[(?:[^|\n\[\]]{0,255}+\|)?(?:([^\n\[\]]{0,255}+)\](?!\]))?")


class _Span(NamedTuple):
    start: int
    end: int | None  # None if it never closes.
    height: int  # The levels of nesting from here down, its own included.


def defer_brackets(text: str, context: Context) -> str:
    """`text` with a mark for each outermost template or link."""
    text = _PARAMETER.sub(lambda parameter: parameter[1] or GAP, text)
    pieces: list[str] = []
    position = 0
    kept: list[int] = []  # Where the open templates and links end, outermost first.
    source: list[str] = []  # The outermost one so far.

    def close_before(limit: int) -> None:
        nonlocal position
        while kept and kept[-1] <= limit:
            end = kept.pop()
            source.extend((mask(text[position : end - 2]), text[end - 2 : end]))
            position = end
            if not kept:
                pieces.append(context.defer("".join(source)))
                source.clear()

    for start, end, height in _pair(text, context):
        if start < position:
            continue
        close_before(start)
        out = source if kept else pieces
        out.append(mask(text[position:start]) if kept else text[position:start])
        if end is None:
            shown, position = _unclosed(text, start, kept[-1] - 2 if kept else len(text), context)
            out.append(mask(shown) if kept else shown)
        elif stand_in := _stand_in(text, start, end, len(kept) + height, context):
            out.append(stand_in if kept or stand_in in (GAP, UNWANTED) else context.defer(stand_in))
            position = end
        else:
            kept.append(end)
            enforce(len(kept), MAX_RENDERED_NESTING, "levels of nesting in rendered markup")
            source.append(text[start : start + 2])
            position = start + 2
    close_before(len(text))
    pieces.append(text[position:])
    return "".join(pieces)


def _pair(text: str, context: Context) -> list[_Span]:
    """Every `{{` and `[[` in order, with its end."""
    ends: dict[int, int | None] = {}
    heights: dict[int, int] = {}  # Levels closed so far inside an opener.
    stack: list[int] = []
    open_templates = position = 0
    while bracket := _BRACKET.search(text, position):
        kind, position = bracket[0], bracket.end()
        if kind in ("{{", "[["):
            ends[bracket.start()] = None
            enforce(len(ends), MAX_BRACKETS, "templates and links")
            stack.append(bracket.start())
            open_templates += kind == "{{"
            continue
        if kind == "}}" and open_templates:
            while text[stack[-1]] == "[":  # A broken link does not keep its template open.
                stack.pop()
            open_templates -= 1
        elif kind == "]]" and stack and text[stack[-1]] == "[":
            if text.find("\n==", stack[-1], position) >= 0:  # No caption runs over a heading.
                stack.pop()
                continue
            position += _closes_inner_bracket(text, stack[-1] + 2, bracket.start())
        else:
            continue
        start = stack.pop()
        ends[start] = position
        height = heights.get(start, 0) + 1
        enforce(height, MAX_NESTING, "levels of nesting")
        if stack and height > heights.get(stack[-1], 0):
            heights[stack[-1]] = height
    context.count_unclosed(sum(end is None for end in ends.values()))
    return [_Span(start, end, heights.get(start, 0) + 1) for start, end in ends.items()]


def _closes_inner_bracket(text: str, start: int, end: int) -> bool:
    """Whether the first of `]]]` belongs to an external link that ends a caption."""
    return text.startswith("]]]", end) and text.rfind("[", start, end) > text.rfind("]", start, end)


def _head(text: str, start: int) -> str:
    head = _HEAD.match(text, start + 2)
    return head[1] if head else ""


def _stand_in(text: str, start: int, end: int, depth: int, context: Context) -> str | None:
    """What replaces a template or link whose content is not wanted."""
    if text[start] == "[":
        return GAP if is_hidden(_head(text, start), context.hidden_namespaces) else None
    templates = context.language.templates
    name, _ = templates.split_name(_head(text, start))
    if templates.is_rendered(name):
        return None
    is_shallow = depth <= MAX_RENDERED_NESTING
    if is_shallow and templates.may_hold_prose(name) and may_wrap(text[start : end - 2]):
        return None
    if templates.leaves_a_hole(name):
        return UNWANTED
    # An unknown template keeps its name, to be counted if it turns out to stand in the prose.
    return GAP if templates.is_silent(name) else "{{" + mask(name) + "}}"


def _unclosed(text: str, start: int, limit: int, context: Context) -> tuple[str, int]:
    """What an unclosed template or link shows, and where the text goes on."""
    if text[start] == "{":
        template = _UNCLOSED_TEMPLATE.match(text, start, limit)
        return GAP, template.end() if template else start + 2
    if is_hidden(_head(text, start), context.hidden_namespaces):
        return GAP, min(line_end(text, start), limit)
    link = _UNCLOSED_LINK.match(text, start, limit)
    if not link or "{" in link[0]:
        return "", start + 2
    return link[1] or "", link.end()
