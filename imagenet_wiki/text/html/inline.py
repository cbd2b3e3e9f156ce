"""The text of what stands within a line of HTML, with the marks that wikitext's passes use."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from imagenet_wiki.text.html import furniture
from imagenet_wiki.text.html.document import Element, classes_of
from imagenet_wiki.text.inline import superscript
from imagenet_wiki.text.languages.record import UNSPACED
from imagenet_wiki.text.limits import MAX_NESTING, enforce
from imagenet_wiki.text.marks import BREAK, CONTROLS, GAP, HOLE, SEAM, UNWANTED
from imagenet_wiki.text.passes.context import Context

WIKI_ERROR = "(an error of the wiki)"  # counted among the dropped templates
HEADINGS = {f"h{level}": level for level in range(1, 7)}
LISTS = {"ul", "ol", "dl"}
BLOCKS = {
    *HEADINGS, *LISTS, "li", "dt", "dd", "p", "div", "section", "blockquote", "center", "pre", "hr",
    "table", "tbody", "tr", "td", "th", "figure", "nav", "aside", "footer", "form", "main",
}  # fmt: skip

_STYLED_TEX = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)
# An old revision may call a template that has since been deleted, and shows a red link to it.
_LOST = re.compile(r"[^\W\d]{2,}:(\S.*)")
# A drop never joins two words, in a script that has spaces.
_JOINS = re.compile(rf"(?<=[\w.,;:!?%)])(?<![{UNSPACED}]){SEAM}++(?![{UNSPACED}])(?=[^\W_])")


def children(element: Element) -> Iterator[Element | str]:
    """Its text and its elements in order, with a mark for each template of pronunciation."""
    yield CONTROLS.sub("", element.text or "")
    # Parsoid gives the same `about` to all that one template made.
    for about, group in groupby(element, key=lambda child: child.get("about")):
        call = list(group)
        is_inline = about and not any(child.tag in BLOCKS for child in call)
        is_note = is_inline and call[0].tag == "sup" and len(call) == 1
        if is_inline and not is_note and furniture.is_only_pronunciation(call):
            yield from (UNWANTED, CONTROLS.sub("", call[-1].tail or ""))
            continue
        for child in call:
            yield from (child, CONTROLS.sub("", child.tail or ""))


def inline_text(node: Element | str, context: Context, depth: int) -> str:
    """A block that stands in it, such as a nested list, starts a new line."""
    if isinstance(node, str):
        return node
    if is_formula(node):
        return context.literal(_formula(node))
    if node.tag == "a" and "new" in classes_of(node) and (lost := _LOST.fullmatch(node.text or "")):
        context.dropped_templates[lost[1].lower()] += 1
        return HOLE
    if furniture.is_error(node):
        context.dropped_templates[WIKI_ERROR] += 1
        return HOLE
    if furniture.is_aside(node):
        return SEAM if node.tag == "sup" else ""
    if furniture.is_picture(node):
        return GAP
    if furniture.is_pronunciation(node):
        return UNWANTED
    is_block = node.tag in BLOCKS
    if node.tag == "br" or (is_block and (furniture.is_box(node) or furniture.is_notes(node))):
        return BREAK
    if node.tag == "pre":
        return BREAK + code(node, context) + BREAK
    enforce(depth, MAX_NESTING, "levels of nesting in rendered HTML")
    text = "".join([inline_text(child, context, depth + 1) for child in children(node)])
    if node.tag == "sup" and node.getparent().tag != "abbr" and not _is_fraction(node):
        content = text.strip().strip(GAP + SEAM)
        return superscript(content, context.language.typography.raised_ending)
    if node.tag == "q":
        return f'"{text}"'
    return BREAK + text + BREAK if is_block else text


def without_seams(text: str) -> str:
    """A seam stands where a footnote's mark did."""
    return _JOINS.sub(" ", text).replace(SEAM, "")


def code(element: Element, context: Context) -> str:
    return context.literal("".join(element.itertext()).strip("\n"))


def is_formula(element: Element) -> bool:
    return element.tag == "math" or "mwe-math-element" in classes_of(element)


def _is_fraction(numerator: Element) -> bool:
    return (numerator.tail or "").startswith("⁄") or "frac" in classes_of(numerator.getparent())


def _formula(element: Element) -> str:
    """Its TeX: as typed where Parsoid kept that, and otherwise as MediaWiki tidied it."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        return " ".join(json.loads(element.get("data-mw", ""))["body"]["extsrc"].split())
    places = "descendant-or-self::math/@alttext | .//annotation/text() | .//img/@alt"
    tex = " ".join(next(iter(element.xpath(places)), "".join(element.itertext())).split())
    styled = _STYLED_TEX.fullmatch(tex)
    return styled[1].strip() if styled else tex
