"""Finding the pages that were chosen in one dump again in another.

Neither a title nor a page id is enough alone. A title can pass to another subject, and a page
that is deleted and restored, or imported into another wiki, gets a new id. Where the two
disagree, the opening words that the log kept settle it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from imagenet_wiki.decisions.entries import ChosenPage
from imagenet_wiki.decisions.sections import section_lengths
from imagenet_wiki.index.rows import Outline, Target
from imagenet_wiki.index.store import Index
from imagenet_wiki.text.names import title_key
from imagenet_wiki.text.sections import heading_in

_ALIKE = 0.4  # the share of the old opening's words that the same article still has
_WORD = re.compile(r"\w{4,}")


@dataclass(frozen=True)
class Relinked:
    title: str = ""  # in this dump
    problem: str = ""  # or why it is lost


def relink(index: Index, pages: Iterable[ChosenPage], markup: str) -> dict[ChosenPage, Relinked]:
    relinked = _find_pages(index, set(pages))
    parts = {page: found.title for page, found in relinked.items() if page.section and found.title}
    lengths = section_lengths(index, markup, parts.values()) if parts else {}
    for page, title in parts.items():
        if not heading_in(lengths[title], page.section):
            relinked[page] = Relinked(problem=f"{title} no longer has the section {page.section}")
    return relinked


def _find_pages(index: Index, wanted: set[ChosenPage]) -> dict[ChosenPage, Relinked]:
    index.fetch(page.title for page in wanted)
    targets = index.resolve(page.title for page in wanted)
    by_id = index.by_page_id({page.page_id for page in wanted if page.page_id})
    relinked, doubtful = {}, []
    for page in wanted:
        target = targets.get(page.title)
        if not page.page_id or (target and target.entry == by_id.get(page.page_id)):
            relinked[page] = _by_title(page, target)
        else:
            doubtful.append(page)

    entries = [targets[page.title].entry for page in doubtful if page.title in targets]
    outlines = index.outlines(
        entries + [by_id[page.page_id] for page in doubtful if page.page_id in by_id]
    )
    for page in doubtful:
        target, moved = targets.get(page.title), by_id.get(page.page_id)
        result = _by_title(page, target)
        here = _likeness(page, outlines[result.title]) if result.title else 0
        there = 0.0
        if moved and not moved.is_disambiguation and _is_named(page, outlines[moved.title]):
            there = _likeness(page, outlines[moved.title])
        if moved and there >= _ALIKE and there > here:
            result = Relinked(moved.title)
        elif result.title == page.title and here < _ALIKE:
            result = Relinked(problem=f"another page now has the title {page.title}")
        elif result.title and target and target.fragment:
            result = Relinked(problem=f"{page.title} is now only a section of {result.title}")
        relinked[page] = result
    return relinked


def _by_title(page: ChosenPage, target: Target | None) -> Relinked:
    if target is None:
        return Relinked(problem=f"{page.title} is not in this dump")
    if target.entry.is_disambiguation:
        return Relinked(problem=f"{page.title} is now a disambiguation page")
    return Relinked(target.entry.title)


def _is_named(page: ChosenPage, outline: Outline) -> bool:
    """A page that has moved still gives its old name."""
    return any(title_key(page.title) in title_key(t) for t in (outline.title, outline.opening))


def _likeness(page: ChosenPage, outline: Outline) -> float:
    words = _words(page.opening) - _words(page.title)  # A homonym shares the title's words.
    now = _words(f"{outline.description} {outline.opening}")
    return len(words & now) / len(words) if words else 1


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
