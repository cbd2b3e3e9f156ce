"""Finding the pages that were chosen in one dump again in another.

Neither a title nor a page id is enough alone. A title can pass to another subject, and a page
that is deleted and restored, or imported into another wiki, gets a new id. Where the two
disagree, the opening words that the decision log kept settle it.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from imagenet_wiki.decisions.pages import ChosenPage
from imagenet_wiki.decisions.sections import section_lengths
from imagenet_wiki.index.rows import Outline, Target, TitleRow
from imagenet_wiki.index.store import Index
from imagenet_wiki.text.names import title_key
from imagenet_wiki.text.sections import find_heading

# A page is the same article if it still has this share of the logged opening's words. A higher
# share would lose articles that were reworded, and a lower one would take homonyms for them.
_MIN_SHARED_WORDS = 0.4
# Shorter words, such as "the" and "of", are in every opening.
_LONG_WORD = re.compile(r"\w{4,}")


@dataclass(frozen=True)
class RelinkResult:
    """What became of a chosen page in this dump. One of the two fields is set."""

    title: str = ""  # the article's title in this dump, if it was found
    problem: str = ""  # why it was not found, for the user to read


def relink(
    index: Index, pages: Iterable[ChosenPage], markup: str
) -> dict[ChosenPage, RelinkResult]:
    """Find each chosen page in the dump that `index` holds. Return its title there, or a problem.

    A chosen section must still exist too. `markup` is the form of the dump's pages, such as
    "wikitext", which is needed to render them and see their sections.
    """
    results = _find_articles(index, set(pages))
    title_by_section_page = {
        page: result.title for page, result in results.items() if page.section and result.title
    }
    if title_by_section_page:
        lengths_by_title = section_lengths(index, markup, title_by_section_page.values())
        for page, title in title_by_section_page.items():
            if not find_heading(lengths_by_title[title], page.section):
                problem = f"{title} no longer has the section {page.section}"
                results[page] = RelinkResult(problem=problem)
    return results


def _find_articles(index: Index, pages: set[ChosenPage]) -> dict[ChosenPage, RelinkResult]:
    """Find each page's article by its title and its page id, without regard to its section."""
    index.fetch(page.title for page in pages)
    target_by_title = index.resolve(page.title for page in pages)
    row_by_page_id = index.by_page_id({page.page_id for page in pages if page.page_id})

    results = {}
    conflicts = []
    rows_to_compare = []
    for page in pages:
        target = target_by_title.get(page.title)
        with_same_id = row_by_page_id.get(page.page_id)
        if not page.page_id or (target and target.entry == with_same_id):
            results[page] = _result_by_title(page, target)
            continue
        conflicts.append((page, target, with_same_id))
        if target:
            rows_to_compare.append(target.entry)
        if with_same_id:
            rows_to_compare.append(with_same_id)

    outlines = index.outlines(rows_to_compare)
    for page, target, with_same_id in conflicts:
        results[page] = _settle_by_opening(page, target, with_same_id, outlines)
    return results


def _result_by_title(page: ChosenPage, target: Target | None) -> RelinkResult:
    """Judge a chosen page by its title alone. `target` is where that title leads, if anywhere."""
    if target is None:
        return RelinkResult(problem=f"{page.title} is not in this dump")
    if target.entry.is_disambiguation:
        return RelinkResult(problem=f"{page.title} is now a disambiguation page")
    return RelinkResult(target.entry.title)


def _settle_by_opening(
    page: ChosenPage,
    target: Target | None,
    with_same_id: TitleRow | None,
    outlines: Mapping[str, Outline],
) -> RelinkResult:
    """Judge a chosen page whose title and page id do not lead to the same article in this dump.

    `target` is where its title leads, and `with_same_id` is the page that has its id. Either may
    be None. `outlines` has the openings of both, by title.
    """
    by_title = _result_by_title(page, target)
    shared_by_title = 0.0
    if by_title.title:
        shared_by_title = _shared_words(page, outlines[by_title.title])

    if with_same_id and not with_same_id.is_disambiguation:
        outline = outlines[with_same_id.title]
        shared_by_id = _shared_words(page, outline)
        is_better = shared_by_id >= _MIN_SHARED_WORDS and shared_by_id > shared_by_title
        if is_better and _mentions_old_title(page, outline):
            return RelinkResult(with_same_id.title)

    if by_title.title == page.title and shared_by_title < _MIN_SHARED_WORDS:
        return RelinkResult(problem=f"another page now has the title {page.title}")
    if by_title.title and target and target.fragment:
        return RelinkResult(problem=f"{page.title} is now only a section of {by_title.title}")
    return by_title


def _mentions_old_title(page: ChosenPage, outline: Outline) -> bool:
    """Say whether an article's title or opening has the chosen page's name, as a moved one does.

    The name is the title without a trailing qualifier such as "(bird)". It may lie inside a word,
    and case, accents, punctuation and spaces are ignored.
    """
    old_name = title_key(page.title)
    return old_name in title_key(outline.title) or old_name in title_key(outline.opening)


def _shared_words(page: ChosenPage, outline: Outline) -> float:
    """Return the share of a chosen page's logged opening words that an article has, from 0 to 1.

    The title's own words do not count, since a homonym has them too. With no others, return 1.
    """
    old_words = _long_words(page.opening) - _long_words(page.title)
    if not old_words:
        return 1.0
    new_words = _long_words(f"{outline.description} {outline.opening}")
    return len(old_words & new_words) / len(old_words)


def _long_words(text: str) -> set[str]:
    return set(_LONG_WORD.findall(text.casefold()))
