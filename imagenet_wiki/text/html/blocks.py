"""Gather the elements of a page into paragraphs and lists, under their headings."""

import re
from dataclasses import dataclass, field

from imagenet_wiki.text.html import furniture
from imagenet_wiki.text.html.document import Element
from imagenet_wiki.text.html.inline import (
    BLOCKS,
    HEADINGS,
    LISTS,
    WIKI_ERROR,
    children,
    code,
    inline_text,
    is_formula,
    without_seams,
)
from imagenet_wiki.text.limits import MAX_LINES, MAX_NESTING, enforce
from imagenet_wiki.text.passes.context import Context
from imagenet_wiki.text.passes.layout import finish


@dataclass(frozen=True)
class Block:
    """A paragraph, or a list with a line for each item."""

    text: str
    element: Element | None  # None for words that stand in no element of their own


@dataclass
class HeadedBlocks:
    """What stands under one heading."""

    heading: str
    level: int
    blocks: list[Block] = field(default_factory=list)
    notes: int = 0  # how many footnotes it lists


def read_parts(content: Element, context: Context) -> list[HeadedBlocks]:
    reader = _Reader(context)
    reader.read(content, depth=0)
    return reader.parts


@dataclass
class _Reader:
    context: Context
    parts: list[HeadedBlocks] = field(default_factory=lambda: [HeadedBlocks("", 1)])
    lines: int = 0

    def read(self, container: Element, depth: int) -> None:
        enforce(depth, MAX_NESTING, "levels of nesting in rendered HTML")
        loose: list[str] = []
        for child in children(container):
            if isinstance(child, str) or child.tag not in BLOCKS:
                loose.append(inline_text(child, self.context, depth + 1))
                continue
            self._add_loose("".join(loose), container, depth)
            loose.clear()
            self._read_block(child, depth + 1)
        self._add_loose("".join(loose), container, depth)

    def _read_block(self, element: Element, depth: int) -> None:
        part = self.parts[-1]
        if furniture.is_notes(element):
            # A page that does not place its footnotes gets them under whatever comes last.
            if not (part.blocks and "\n" in part.blocks[-1].text):
                part.notes += len(element.findall(".//li"))
        elif furniture.is_error(element):
            self.context.dropped_templates[WIKI_ERROR] += 1
        elif furniture.is_aside(element) or furniture.is_box(element):
            return
        elif element.tag in HEADINGS:
            if heading := " ".join(self._text(inline_text(element, self.context, depth)).split()):
                self.parts.append(HeadedBlocks(heading, HEADINGS[element.tag]))
        elif element.tag == "pre":
            self._add(code(element, self.context), element)
        elif element.tag == "p" or element.tag in LISTS or is_formula(element):
            if part.blocks or element.tag != "dl" or not furniture.is_hatnote(element):
                self._add(inline_text(element, self.context, depth), element)
        else:
            self.read(element, depth)

    def _add_loose(self, marked: str, container: Element, depth: int) -> None:
        if not re.search(r"\w", marked):
            return
        if container.tag != "div" or depth == 0 or furniture.has_own_text(container):
            self._add(marked, None)

    def _add(self, marked: str, element: Element | None) -> None:
        if text := self._text(marked):
            self.lines += text.count("\n") + 1
            enforce(self.lines, MAX_LINES, "lines outside tables")
            self.parts[-1].blocks.append(Block(text, element))

    def _text(self, marked: str) -> str:
        return finish(without_seams(marked), self.context)
