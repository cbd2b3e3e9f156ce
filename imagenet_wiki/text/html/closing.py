"""Drop the closing sections of a page's HTML, even in a language whose headings we do not know.

A closing section only cites or points elsewhere, as References and See also do. They stand in the
page's tail, which is all that follows the last chapter of prose. A chapter is a main section with
its subsections. From the tail's first chapter that lists footnotes, other sites or books, all goes.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from imagenet_wiki.text.html.document import Element, text_of
from imagenet_wiki.text.html.prose import Block, HtmlSection
from imagenet_wiki.text.languages.record import NEVER, PageWords
from imagenet_wiki.text.passes.non_prose import closing_heading_name

Chapter = list[HtmlSection]

# An article's main sections have headings of this level.
_TOP_LEVEL = 2
# A longer paragraph is prose even without a full stop. Bytes of UTF-8 even out the scripts that
# say more in a character.
_LONG_PARAGRAPH_BYTES = 100
# A chapter with more prose than this is a topic, however much it cites.
_AMPLE_PROSE_CHARACTERS = 300
# In a citation, an author's name of more than this length stands before the title.
_AUTHOR_CHARACTERS = 8
_FULL_STOPS = tuple(".!?。।۔։")
_YEAR = re.compile(r"(?<![0-9])(?:1[5-9]|20)[0-9]{2}(?![0-9])")

# These are XPath expressions. They skip the links inside a footnote's mark.
_NOT_RAISED = "[not(ancestor::sup)]"
# Coordinates link to the map service GeoHack, but belong to the text.
_EXTERNAL_LINK = (
    ".//a[contains(@class, 'external') or contains(@rel, 'mw:ExtLink')]"
    f"[not(contains(@href, 'geohack'))]{_NOT_RAISED}"
)
_CITATION = f".//*[self::cite or contains(@class, 'citation') or @class='ouvrage']{_NOT_RAISED}"


def drop_closing_sections(sections: list[HtmlSection], words: PageWords) -> list[HtmlSection]:
    """Return a page's sections without the closing ones, and without lists of external links.

    `words` has the closing headings of the page's language, if we know them.
    """
    chapters = _group_into_chapters(sections)
    # The lead is never part of the tail.
    tail_start = 1
    for index, chapter in enumerate(chapters):
        if _is_prose(chapter) and not _has_closing_heading(chapter, words):
            tail_start = index + 1
    most_footnotes = max(section.footnote_count for section in sections)
    closing_start = tail_start + _find_first_closing(chapters[tail_start:], most_footnotes, words)
    kept = []
    for chapter in chapters[:closing_start]:
        for section in _drop_by_heading(chapter, words):
            blocks = [block for block in section.blocks if not _most_items(_links_away, [block])]
            kept.append(replace(section, blocks=blocks))
    return kept


def _group_into_chapters(sections: list[HtmlSection]) -> list[Chapter]:
    """Group each main section with its subsections. The lead is a chapter by itself."""
    chapters: list[Chapter] = []
    for section in sections:
        main = chapters[-1][0] if chapters else None
        if main and main.heading and section.level > max(main.level, _TOP_LEVEL):
            chapters[-1].append(section)
        else:
            chapters.append([section])
    return chapters


def _find_first_closing(tail: list[Chapter], most_footnotes: int, words: PageWords) -> int:
    """Return the index in `tail` of the first closing chapter, or its length if there is none.

    `most_footnotes` is the most that any section of the page lists. Where the language's headings
    are unknown, a chapter is also judged by what its lists hold.
    """
    knows_headings = words.closing_heading is not NEVER

    def is_closing(chapter: Chapter) -> bool:
        """Say whether a chapter has a closing heading, the footnotes, or a list of sources."""
        if _has_closing_heading(chapter, words):
            return True
        if most_footnotes and any(section.footnote_count == most_footnotes for section in chapter):
            return True
        return not knows_headings and _most_items(_is_source, _blocks(chapter))

    start = next((index for index, chapter in enumerate(tail) if is_closing(chapter)), len(tail))
    return start if knows_headings else _extend_to_see_also(tail, start)


def _extend_to_see_also(tail: list[Chapter], start: int) -> int:
    """Return where the closing chapters start, once a "See also" just before `start` is included.

    It is known only by being a list of links. A page has one at most, among the closing chapters
    or just before them. A list of links that stands earlier is part of the article.
    """
    for chapter in tail[start:]:
        if any(_most_items(_is_mere_link, section.blocks) for section in chapter):
            return start
    earlier = [index for index in range(start) if _blocks(tail[index])]
    if not earlier:
        return start
    previous = earlier[-1]
    is_see_also = all(
        _most_items(_is_mere_link, section.blocks) for section in tail[previous] if section.blocks
    )
    return previous if is_see_also else start


def _drop_by_heading(chapter: Chapter, words: PageWords) -> Chapter:
    """Remove the sections that have a closing heading and no prose, with their subsections.

    Among the chapters of prose, a heading such as "Notes" may be a topic. Then it holds prose too.
    """
    kept: Chapter = []
    dropped_level = None
    for section in chapter:
        if dropped_level is not None and section.level > dropped_level:
            continue
        if closing_heading_name(section.heading, section.level, words) and not _is_prose([section]):
            dropped_level = section.level
        else:
            dropped_level = None
            kept.append(section)
    return kept


def _has_closing_heading(chapter: Chapter, words: PageWords) -> bool:
    """Say whether a chapter's heading marks it as closing. "Sources" does not if it holds prose."""
    name = closing_heading_name(chapter[0].heading, chapter[0].level, words)
    return bool(name) and not (name in words.also_subjects and _is_prose(chapter))


def _is_prose(chapter: Chapter) -> bool:
    """Say whether a chapter's sentences outweigh the list items that only cite or link."""
    prose_length = 0
    pointer_length = 0
    for block in _blocks(chapter):
        if items := _list_items(block):
            pointers = (item for item in items if _is_source(item) or _is_mere_link(item))
            pointer_length += sum(len(text_of(item)) for item in pointers)
        elif block.element is None or not _links_away(block.element):
            is_long = len(block.text.encode()) > _LONG_PARAGRAPH_BYTES
            if is_long or block.text.endswith(_FULL_STOPS):
                prose_length += len(block.text)
    return prose_length > pointer_length / 2 or prose_length > _AMPLE_PROSE_CHARACTERS


def _blocks(chapter: Chapter) -> list[Block]:
    return [block for section in chapter for block in section.blocks]


def _list_items(block: Block) -> list[Element]:
    return [] if block.element is None else block.element.findall("li")


def _most_items(test: Callable[[Element], bool], blocks: list[Block]) -> bool:
    """Say whether more than half of the list items in these blocks pass the test."""
    items = [item for block in blocks for item in _list_items(block)]
    return sum(map(test, items)) > len(items) / 2


def _is_source(item: Element) -> bool:
    """Say whether a list item links to another site or cites a work."""
    return _links_away(item) or _is_citation(item)


def _links_away(element: Element) -> bool:
    """Say whether an element holds a link to another site."""
    return bool(element.xpath(_EXTERNAL_LINK))


def _is_citation(item: Element) -> bool:
    """Say whether a list item cites a work.

    It does if it has a citation's markup, an ISBN, or a year and a title in italics after a name.
    """
    text = text_of(item)
    if item.xpath(_CITATION) or "ISBN" in text:
        return True
    title = item.find("i")
    if title is None or not _YEAR.search(text):
        return False
    return text.find(text_of(title)) > _AUTHOR_CHARACTERS


def _is_mere_link(item: Element) -> bool:
    """Say whether a list item opens on a link within the wiki, and over a third of it is links.

    A link in italics does not count, since it names a species or a work that the article lists.
    """
    links = item.xpath(f"a{_NOT_RAISED}[not(i)] | span/a | b/a")
    text = text_of(item)
    if not links or _links_away(item) or not text.startswith(text_of(links[0])):
        return False
    return sum(len(text_of(link)) for link in item.iter("a")) > len(text) / 3
