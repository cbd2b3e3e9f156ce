"""Walk a page's HTML, and gather its prose into paragraphs and lists under their headings.

Text is first collected with the invisible marks that the wikitext passes use, and is then finished
by the same code. DROPPED stands for a picture, SKIPPED_WORDS for a pronunciation, LOST_WORDS for
words that the wiki failed to render, SEPARATOR for a footnote's mark, and LINE_BREAK for a new
line. Code and formulas are set aside behind placeholders, so that finishing leaves them alone.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

from imagenet_wiki.text.context import RenderContext
from imagenet_wiki.text.html import non_prose
from imagenet_wiki.text.html.document import Element, classes_of
from imagenet_wiki.text.inline import superscript
from imagenet_wiki.text.languages.record import UNSPACED_SCRIPTS
from imagenet_wiki.text.limits import MAX_LINES, MAX_NESTING, enforce_limit
from imagenet_wiki.text.marks import (
    CONTROLS,
    DROPPED,
    LINE_BREAK,
    LOST_WORDS,
    SEPARATOR,
    SKIPPED_WORDS,
)
from imagenet_wiki.text.passes.layout import finish_text
from imagenet_wiki.text.sections import DEEPEST_LEVEL

# An error message of the wiki is counted among the dropped templates, under this name.
WIKI_ERROR = "(an error of the wiki)"

_HEADING_LEVELS = {f"h{level}": level for level in range(1, DEEPEST_LEVEL + 1)}
_LIST_TAGS = {"ul", "ol", "dl"}
_BLOCK_TAGS = {
    *_HEADING_LEVELS, *_LIST_TAGS, "li", "dt", "dd", "p", "div", "section", "blockquote", "center",
    "pre", "hr", "table", "tbody", "tr", "td", "th", "figure", "nav", "aside", "footer", "form",
    "main",
}  # fmt: skip

_STYLED_TEX = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)
# An old revision may call a template that has since been deleted. The wiki then shows a red link
# that reads "Template:Name", and the group is that name.
_MISSING_TEMPLATE = re.compile(r"[^\W\d]{2,}:(\S.*)")
# Removing a footnote's mark must not join two words, in a script that has spaces.
_SEPARATOR_BETWEEN_WORDS = re.compile(
    rf"(?<=[\w.,;:!?%)])(?<![{UNSPACED_SCRIPTS}]){SEPARATOR}++(?![{UNSPACED_SCRIPTS}])(?=[^\W_])"
)


@dataclass(frozen=True)
class Block:
    """A paragraph, or a list with a line for each item."""

    text: str
    element: Element | None  # None for words that stand in no element of their own


@dataclass
class HtmlSection:
    """The blocks under one heading, which still have their elements. The lead's heading is ""."""

    heading: str
    level: int
    blocks: list[Block] = field(default_factory=list)
    footnote_count: int = 0  # how many footnotes are listed here


def read_sections(content: Element, context: RenderContext) -> list[HtmlSection]:
    """Return every section within an element, the lead first. Some may have no blocks."""
    reader = _SectionReader(context)
    reader.read_children(content, depth=0)
    return reader.sections


@dataclass
class _SectionReader:
    """Collects sections. Each method's `depth` is how far its element lies below the content."""

    context: RenderContext
    sections: list[HtmlSection] = field(default_factory=lambda: [HtmlSection("", 1)])
    line_count: int = 0

    def read_children(self, container: Element, depth: int) -> None:
        """Read a container's block elements, and the loose text between them, in order."""
        enforce_limit(depth, MAX_NESTING, "levels of nesting in rendered HTML")
        loose_pieces: list[str] = []
        for child in _children(container):
            if isinstance(child, str) or child.tag not in _BLOCK_TAGS:
                loose_pieces.append(_marked_text(child, self.context, depth + 1))
                continue
            self._add_loose_text("".join(loose_pieces), container, depth)
            loose_pieces.clear()
            self._read_block(child, depth + 1)
        self._add_loose_text("".join(loose_pieces), container, depth)

    def _read_block(self, element: Element, depth: int) -> None:
        """Start a section at a heading, keep a paragraph or a list, and skip what is not prose."""
        section = self.sections[-1]
        if non_prose.is_footnote_list(element):
            # A page that does not place its footnotes gets them under whatever comes last. So
            # they say nothing of a section that ends in a list of its own.
            ends_in_a_list = section.blocks and "\n" in section.blocks[-1].text
            if not ends_in_a_list:
                section.footnote_count += len(element.findall(".//li"))
        elif non_prose.is_error(element):
            self.context.dropped_templates[WIKI_ERROR] += 1
        elif non_prose.is_aside(element) or non_prose.is_box(element):
            return
        elif element.tag in _HEADING_LEVELS:
            heading = " ".join(self._finish(_marked_text(element, self.context, depth)).split())
            if heading:
                self.sections.append(HtmlSection(heading, _HEADING_LEVELS[element.tag]))
        elif element.tag == "pre":
            self._add_block(_protect_code(element, self.context), element)
        elif element.tag == "p" or element.tag in _LIST_TAGS or _is_formula(element):
            may_be_hatnote = not section.blocks and element.tag == "dl"
            if not (may_be_hatnote and non_prose.is_hatnote(element)):
                self._add_block(_marked_text(element, self.context, depth), element)
        else:
            self.read_children(element, depth)

    def _add_loose_text(self, marked: str, container: Element, depth: int) -> None:
        """Keep text that stands directly in a container as a paragraph, unless it is a notice."""
        if not re.search(r"\w", marked):
            return
        if container.tag != "div" or depth == 0 or non_prose.holds_loose_prose(container):
            self._add_block(marked, None)

    def _add_block(self, marked: str, element: Element | None) -> None:
        """Finish text that has marks, and add it to the current section if any of it is left."""
        text = self._finish(marked)
        if text:
            self.line_count += text.count("\n") + 1
            enforce_limit(self.line_count, MAX_LINES, "lines outside tables")
            self.sections[-1].blocks.append(Block(text, element))

    def _finish(self, marked: str) -> str:
        """Return text as a reader sees it, with its marks resolved."""
        spaced = _SEPARATOR_BETWEEN_WORDS.sub(" ", marked).replace(SEPARATOR, "")
        return finish_text(spaced, self.context)


def _children(element: Element) -> Iterator[Element | str]:
    """Yield an element's pieces of text and its child elements, in order.

    All that one template of pronunciation made, label included, comes as a single SKIPPED_WORDS.
    """
    yield CONTROLS.sub("", element.text or "")
    # Parsoid gives the same `about` to all the elements that one template made.
    for template_id, group in groupby(element, key=lambda child: child.get("about")):
        siblings = list(group)
        if template_id and _is_pronunciation_template(siblings):
            yield SKIPPED_WORDS
            yield CONTROLS.sub("", siblings[-1].tail or "")
            continue
        for child in siblings:
            yield child
            yield CONTROLS.sub("", child.tail or "")


def _is_pronunciation_template(output: list[Element]) -> bool:
    """Say whether the elements that one template made are a pronunciation within a line."""
    has_a_block = any(element.tag in _BLOCK_TAGS for element in output)
    is_footnote_mark = len(output) == 1 and output[0].tag == "sup"
    return not has_a_block and not is_footnote_mark and non_prose.is_only_pronunciation(output)


def _marked_text(node: Element | str, context: RenderContext, depth: int) -> str:
    """Return all the text within a node, with marks in the place of what is not prose.

    A block within it, such as a nested list, starts a new line. `depth` is how far the node lies
    below the page's content.
    """
    if isinstance(node, str):
        return node
    replacement = _replacement(node, context)
    if replacement is not None:
        return replacement
    enforce_limit(depth, MAX_NESTING, "levels of nesting in rendered HTML")
    text = "".join([_marked_text(child, context, depth + 1) for child in _children(node)])
    if node.tag == "sup" and node.getparent().tag != "abbr" and not _is_numerator(node):
        content = text.strip().strip(DROPPED + SEPARATOR)
        return superscript(content, context.language.typography.ordinal_ending)
    if node.tag == "q":
        return f'"{text}"'
    if node.tag in _BLOCK_TAGS:
        return LINE_BREAK + text + LINE_BREAK
    return text


def _replacement(element: Element, context: RenderContext) -> str | None:
    """Return the mark or placeholder that stands for a whole element, or None if it is prose.

    A missing template or an error message is also counted in `context`.
    """
    if _is_formula(element):
        return context.protect_literal(_formula_tex(element))
    is_red_link = element.tag == "a" and "new" in classes_of(element)
    if is_red_link and (template := _MISSING_TEMPLATE.fullmatch(element.text or "")):
        context.dropped_templates[template[1].lower()] += 1
        return LOST_WORDS
    if non_prose.is_error(element):
        context.dropped_templates[WIKI_ERROR] += 1
        return LOST_WORDS
    if non_prose.is_aside(element):
        return SEPARATOR if element.tag == "sup" else ""
    if non_prose.is_picture(element):
        return DROPPED
    if non_prose.is_pronunciation(element):
        return SKIPPED_WORDS
    if element.tag == "br":
        return LINE_BREAK
    is_block = element.tag in _BLOCK_TAGS
    if is_block and (non_prose.is_box(element) or non_prose.is_footnote_list(element)):
        return LINE_BREAK
    if element.tag == "pre":
        return LINE_BREAK + _protect_code(element, context) + LINE_BREAK
    return None


def _protect_code(element: Element, context: RenderContext) -> str:
    """Set the text of a <pre> element aside, with its spacing, and return its placeholder."""
    return context.protect_literal("".join(element.itertext()).strip("\n"))


def _is_formula(element: Element) -> bool:
    return element.tag == "math" or "mwe-math-element" in classes_of(element)


def _is_numerator(raised: Element) -> bool:
    """Say whether a <sup> element is the top of a fraction, and not an exponent."""
    return (raised.tail or "").startswith("⁄") or "frac" in classes_of(raised.getparent())


def _formula_tex(formula: Element) -> str:
    """Return a formula's TeX: as typed if the HTML kept that, or else as MediaWiki tidied it."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        return " ".join(json.loads(formula.get("data-mw", ""))["body"]["extsrc"].split())
    sources = formula.xpath(
        "descendant-or-self::math/@alttext | .//annotation/text() | .//img/@alt"
    )
    tex = sources[0] if sources else "".join(formula.itertext())
    tex = " ".join(tex.split())
    styled = _STYLED_TEX.fullmatch(tex)
    return styled[1].strip() if styled else tex
