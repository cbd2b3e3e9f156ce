"""Leave out the sections that only cite or point elsewhere, also where their headings are unknown.

They stand after the last section of prose. From the first of those that lists the footnotes,
other sites or books, all goes.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from imagenet_wiki.text.html.blocks import Block, HeadedBlocks
from imagenet_wiki.text.html.document import Element, text_of
from imagenet_wiki.text.languages.record import NEVER, PageWords
from imagenet_wiki.text.passes.apparatus import closing_name

Chapter = list[HeadedBlocks]  # a section with its subsections

_PROSE_BYTES = 100  # UTF-8 evens out the scripts that say more in a character.
_FULL_STOPS = tuple(".!?。।۔։")
_OUTSIDE_NOTES = "[not(ancestor::sup)]"
_TO_ANOTHER_SITE = (
    ".//a[contains(@class, 'external') or contains(@rel, 'mw:ExtLink')]"
    f"[not(contains(@href, 'geohack'))]{_OUTSIDE_NOTES}"
)
_CITATION = f".//*[self::cite or contains(@class, 'citation') or @class='ouvrage']{_OUTSIDE_NOTES}"
_YEAR = re.compile(r"(?<![0-9])(?:1[5-9]|20)[0-9]{2}(?![0-9])")


def without_closing(parts: list[HeadedBlocks], words: PageWords) -> list[HeadedBlocks]:
    chapters = _chapters(parts)
    is_subject = [_is_prose(c) and not _is_named(c, words) for c in chapters]
    tail = max((n + 1 for n, subject in enumerate(is_subject) if subject), default=1)
    start = tail + _first_closing(chapters[tail:], max(part.notes for part in parts), words)
    return [
        replace(part, blocks=[b for b in part.blocks if not _mostly(_leads_away, [b])])
        for chapter in chapters[:start]
        for part in _without_named(chapter, words)
    ]


def _chapters(parts: list[HeadedBlocks]) -> list[Chapter]:
    chapters: list[Chapter] = []
    for part in parts:
        if chapters and chapters[-1][0].heading and part.level > max(chapters[-1][0].level, 2):
            chapters[-1].append(part)
        else:
            chapters.append([part])
    return chapters


def _first_closing(tail: list[Chapter], most_notes: int, words: PageWords) -> int:
    knows_headings = words.closing_heading is not NEVER

    def closes(chapter: Chapter) -> bool:
        if _is_named(chapter, words) or any(0 < p.notes == most_notes for p in chapter):
            return True
        blocks = _blocks(chapter)
        return not knows_headings and _mostly(lambda i: _leads_away(i) or _cites(i), blocks)

    start = next((n for n, chapter in enumerate(tail) if closes(chapter)), len(tail))
    if knows_headings:
        return start
    # "See also" stands among the closing sections or just before them, and a page has only one.
    # A list of links that stands earlier is part of the subject.
    if any(_mostly(_only_links, part.blocks) for chapter in tail[start:] for part in chapter):
        return start
    before = [n for n, chapter in enumerate(tail[:start]) if _blocks(chapter)]
    last = [part.blocks for n in before[-1:] for part in tail[n] if part.blocks]
    return before[-1] if last and all(_mostly(_only_links, blocks) for blocks in last) else start


def _without_named(chapter: Chapter, words: PageWords) -> Chapter:
    """Among the sections of prose, "Notes" may be a subject. Then it holds prose too."""
    kept: Chapter = []
    dropped_level = 7
    for part in chapter:
        if part.level > dropped_level:
            continue
        is_dropped = closing_name(part.heading, part.level, words) and not _is_prose([part])
        dropped_level = part.level if is_dropped else 7
        kept += [] if is_dropped else [part]
    return kept


def _is_named(chapter: Chapter, words: PageWords) -> bool:
    name = closing_name(chapter[0].heading, chapter[0].level, words)
    return bool(name) and not (name in words.also_subjects and _is_prose(chapter))


def _is_prose(chapter: Chapter) -> bool:
    """Whether its sentences outweigh what it cites and points to."""
    said = cited = 0
    for block in _blocks(chapter):
        if items := _items(block):
            pointers = (i for i in items if _leads_away(i) or _cites(i) or _only_links(i))
            cited += sum(len(text_of(item)) for item in pointers)
        elif block.element is None or not _leads_away(block.element):
            is_long = len(block.text.encode()) > _PROSE_BYTES
            said += len(block.text) if is_long or block.text.endswith(_FULL_STOPS) else 0
    return said > 0 and (said > cited / 2 or said > 3 * _PROSE_BYTES)


def _blocks(chapter: Chapter) -> list[Block]:
    return [block for part in chapter for block in part.blocks]


def _items(block: Block) -> list[Element]:
    return [] if block.element is None else block.element.findall("li")


def _mostly(holds: Callable[[Element], bool], blocks: list[Block]) -> bool:
    """Of the items of their lists."""
    items = [item for block in blocks for item in _items(block)]
    return 2 * sum(map(holds, items)) > len(items)


def _leads_away(item: Element) -> bool:
    return bool(item.xpath(_TO_ANOTHER_SITE))


def _cites(item: Element) -> bool:
    """By a citation's markup, a book's number, or a title in italics between a name and a year."""
    text = text_of(item)
    if item.xpath(_CITATION) or "ISBN" in text:
        return True
    title = item.find("i")
    return title is not None and bool(_YEAR.search(text)) and text.find(text_of(title)) > 8


def _only_links(item: Element) -> bool:
    """It opens on a link, and says little more. A name in italics is a species or a work."""
    links = item.xpath(f"a{_OUTSIDE_NOTES}[not(i)] | span/a | b/a")
    text = text_of(item)
    if not links or _leads_away(item) or not text.startswith(text_of(links[0])):
        return False
    return 3 * sum(len(text_of(link)) for link in item.iter("a")) > len(text)
