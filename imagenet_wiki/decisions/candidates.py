"""Loading and searching for candidates: the articles that a reviewer is offered for a class.

The index holds the titles of a wiki's pages, and an outline of each page, which has its
categories and the wikitext of its opening.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from textwrap import shorten
from typing import NamedTuple

from imagenet_wiki.decisions.pages import extract_title
from imagenet_wiki.index.rows import Outline, Target, TitleRow
from imagenet_wiki.index.search import search_titles
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Candidate, Relation, candidate_of
from imagenet_wiki.text import PageTooComplex
from imagenet_wiki.text.renderer import render_page
from imagenet_wiki.text.rough import list_entries
from imagenet_wiki.text.site import Site

# The review picks a candidate with one of the ten digit keys.
MAX_CANDIDATES = 10
# These two bound how much of the review's screen one candidate takes.
OPENING_CHARACTERS = 500
_CATEGORIES_SHOWN = 3
# A longer opening continues the matcher's sentence if it holds this many of its last characters.
_SENTENCE_END_CHARACTERS = 12

# MediaWiki allows a title 255 bytes, so the rest of a query cannot help.
_MAX_QUERY_CHARACTERS = 255
# A search offers this many of the articles that a disambiguation page lists.
_DISAMBIGUATION_ENTRIES = 6
# It offers them only until it has this many results, or they would crowd out better titles.
_RESULTS_BEFORE_SKIPPING_DISAMBIGUATION = 2
# A search also tries this many of a query's last words as titles, if they are long enough.
_LAST_WORDS_TRIED = 3
_MIN_WORD_CHARACTERS = 3


class _Hit(NamedTuple):
    """How a search came to an article."""

    how: str  # a few words for the reviewer, or "" if the article's own title matched
    section: str  # the section that a redirect on the way named, or ""


def load_candidates(
    index: Index, titles: Iterable[str], ranked: Sequence[Candidate] = (), longer: bool = False
) -> dict[str, Candidate]:
    """Return a candidate for each of these exact titles that is an article, by title and in order.

    `ranked` are the matcher's candidates. A title that is among them keeps its confidence and its
    evidence. It also keeps the matcher's opening, a single sentence, unless `longer` asks for more.
    """
    ranked_by_title = {candidate.title: candidate for candidate in ranked}
    candidates = {}
    for title, outline in index.choosable(titles).items():
        from_matcher = ranked_by_title.get(title, Candidate(title, confidence=0))
        opening = from_matcher.opening
        if longer or not opening:
            opening = _extend_opening(opening, outline, index.site)
        candidates[title] = replace(
            candidate_of(outline, opening),
            confidence=from_matcher.confidence,
            how=from_matcher.how,
            evidence=from_matcher.evidence,
            category_path=visible_categories(from_matcher.category_path, index.site),
            categories=visible_categories(outline.categories, index.site)[:_CATEGORIES_SHOWN],
        )
    return candidates


def _extend_opening(first_sentence: str, outline: Outline, site: Site) -> str:
    """Return up to OPENING_CHARACTERS of an article's opening, as plain text.

    If that text does not hold the end of `first_sentence`, return the sentence, which may be "".
    """
    try:
        text = render_page(outline.opening, "", site).text
    except PageTooComplex:
        text = ""
    text = shorten(text or outline.description, OPENING_CHARACTERS, placeholder=" …")
    sentence_end = first_sentence.removesuffix("...")[-_SENTENCE_END_CHARACTERS:]
    return text if sentence_end in text else first_sentence


def visible_categories(categories: Iterable[str], site: Site) -> tuple[str, ...]:
    """Leave out the categories that a wiki hides, which are about a page and not its subject."""
    maintenance = site.language.pages.maintenance_category
    return tuple(category for category in categories if not maintenance.search(category))


def search_candidates(index: Index, query: str) -> list[Candidate]:
    """Return the articles whose titles are nearest to `query`, a title or a page's address.

    A disambiguation page cannot be chosen, so the articles that it lists come in its place. An
    article that was found by a redirect to a section comes twice: as that section, and then whole.
    """
    hit_by_title: dict[str, _Hit] = {}
    for target, how in _search_pages(index, extract_title(query)[:_MAX_QUERY_CHARACTERS]):
        page = target.entry
        if not page.is_disambiguation:
            hit_by_title.setdefault(page.title, _Hit(how, target.fragment or ""))
        elif len(hit_by_title) < _RESULTS_BEFORE_SKIPPING_DISAMBIGUATION:
            for listed in _pages_listed_on(index, page):
                hit = _Hit(f"listed on {page.title}", listed.fragment or "")
                hit_by_title.setdefault(listed.entry.title, hit)

    candidates = []
    for article in load_candidates(index, hit_by_title).values():
        how, section = hit_by_title[article.title]
        if section:
            candidates.append(replace(article, how=how, relation=Relation.SECTION, section=section))
            candidates.append(replace(article, how="the whole of that article"))
        else:
            candidates.append(replace(article, how=how))
    return candidates[:MAX_CANDIDATES]


def _search_pages(index: Index, query: str) -> Iterator[tuple[Target, str]]:
    """Yield the pages that a query finds, best first, each with words that say how it was found."""
    for title, target in search_titles(index, query, MAX_CANDIDATES).items():
        how = "" if title == target.entry.title else f"the redirect {title}"
        if target.fragment:
            how += f" to the section {target.fragment}"
        yield target, how

    words = query.split()
    if len(words) > 1:
        # The last word of a name mostly says what it is a kind of, so that one is tried first.
        for word, target in index.resolve(reversed(words[-_LAST_WORDS_TRIED:])).items():
            if len(word) >= _MIN_WORD_CHARACTERS:
                yield target, f"the word “{word}”"


def _pages_listed_on(index: Index, disambiguation_page: TitleRow) -> list[Target]:
    """Return the pages that the first entries of a disambiguation page lead to."""
    outline = index.outlines([disambiguation_page])[disambiguation_page.title]
    links = [link for link, *_ in list_entries(outline.opening)]
    target_by_link = index.resolve(links[:_DISAMBIGUATION_ENTRIES])
    return [target_by_link[link] for link in links if link in target_by_link]
