"""From the titles that people type or pick to articles that a decision can name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse
from textwrap import shorten
from urllib.parse import parse_qs, unquote, urlsplit

from imagenet_wiki.decisions.entries import BROADER_MARK, ChosenPage
from imagenet_wiki.decisions.sections import section_lengths
from imagenet_wiki.index.rows import Outline, Target
from imagenet_wiki.index.search import search_titles
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Candidate, Relation, candidate_of
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.support import Error, some
from imagenet_wiki.text import PageTooComplex
from imagenet_wiki.text.renderer import render_page
from imagenet_wiki.text.rough import list_entries
from imagenet_wiki.text.sections import heading_in
from imagenet_wiki.text.site import Site

MAX_CANDIDATES = 10  # one for each digit
OPENING_CHARACTERS = 500
_LOGGED_WORDS = 20
_LISTED = 6  # entries of a disambiguation page
_CATEGORIES = 3
_ADDRESS = re.compile(r"https?://[\w.:-]+/")


def load_candidates(
    index: Index, titles: Iterable[str], ranked: Sequence[Candidate] = (), longer: bool = False
) -> dict[str, Candidate]:
    """The articles with these exact titles, in order, with what the matcher says of `ranked`.

    The matcher keeps an opening's first sentence. With `longer`, it goes on from there.
    """
    by_title, found = {candidate.title: candidate for candidate in ranked}, {}
    for title, page in index.choosable(titles).items():
        c = by_title.get(title, Candidate(title, 0))
        text = _opening(page, index.site) if longer or not c.opening else ""
        found[title] = replace(
            candidate_of(page, text if c.opening.removesuffix("...")[-12:] in text else c.opening),
            confidence=c.confidence,
            how=c.how,
            evidence=c.evidence,
            category_path=for_readers(c.category_path, index.site),
            categories=for_readers(page.categories, index.site)[:_CATEGORIES],
        )
    return found


def for_readers(categories: Iterable[str], site: Site) -> tuple[str, ...]:
    """Without those that a wiki hides, which are about the page and not its subject."""
    return tuple(filterfalse(site.language.pages.maintenance_category.search, categories))


def chosen_page(candidate: Candidate) -> ChosenPage:
    words = candidate.opening.split()[:_LOGGED_WORDS]
    part = Relation(candidate.relation), candidate.section
    return ChosenPage(candidate.title, candidate.page_id, " ".join(words), *part)


def read_written(text: str) -> ChosenPage:
    """The reverse of `written`. The title is still as it was typed, and may be an address."""
    is_broader = (text := text.strip()).lower().endswith(BROADER_MARK)
    title, _, section = (text[: -len(BROADER_MARK)] if is_broader else text).partition("#")
    if _ADDRESS.match(title):
        section = unquote(section.partition(":~:")[0])  # A browser's link to some words has this.
    relation = Relation.BROADER if is_broader else Relation.SAME
    section = section.strip()
    return ChosenPage(title.strip(), 0, "", Relation.SECTION if section else relation, section)


def search_candidates(index: Index, query: str) -> list[Candidate]:
    """The nearest articles. A disambiguation page, which cannot be chosen, gives its entries.

    One that was found by a redirect to a section comes as that section, and then whole.
    """
    found: dict[str, tuple[str, str]] = {}  # by title: how it was found, and in what section
    for target, how in _hits(index, title_of(query)[:255]):
        entry = target.entry
        if not entry.is_disambiguation:
            found.setdefault(entry.title, (how, target.fragment or ""))
        elif len(found) < 2:  # The entries of a page further down would crowd out better titles.
            links = [
                link for link, *_ in list_entries(index.outlines([entry])[entry.title].opening)
            ]
            listed = index.resolve(links[:_LISTED])
            for to in (listed[link] for link in links if link in listed):
                found.setdefault(to.entry.title, (f"listed on {entry.title}", to.fragment or ""))
    candidates = []
    for page in load_candidates(index, found).values():
        how, section = found[page.title]
        if section:
            candidates.append(replace(page, how=how, relation=Relation.SECTION, section=section))
        candidates.append(replace(page, how="the whole of that article" if section else how))
    return candidates[:MAX_CANDIDATES]


def find_titles(index: Index, typed: set[str]) -> dict[str, Target]:
    """The page that each title means. Letter case is forgiven where only one page can be meant."""
    titles = {text: index.site.normalise(title_of(text)) for text in typed}
    index.fetch(titles.values())
    targets = index.resolve_in_any_case(titles.values())
    return {text: targets[title] for text, title in titles.items() if title in targets}


def title_of(text: str) -> str:
    """A title as it was typed, or the one in an address pasted from the browser."""
    if not _ADDRESS.match(text := text.strip()):
        return text
    address = urlsplit(text)
    in_path = unquote(address.path.partition("/wiki/")[2])
    return parse_qs(address.query).get("title", [in_path or text])[0].replace("_", " ")


def _hits(index: Index, query: str) -> Iterator[tuple[Target, str]]:
    for name, target in search_titles(index, query, MAX_CANDIDATES).items():
        how = "" if name == target.entry.title else f"the redirect {name}"
        yield target, how + (f" to the section {target.fragment}" if target.fragment else "")
    if len(words := query.split()) > 1:  # The last word of a name is mostly what it is a kind of.
        for word, target in index.resolve(reversed(words[-3:])).items():
            if len(word) > 2:
                yield target, f"the word “{word}”"


def _opening(page: Outline, site: Site) -> str:
    try:
        text = render_page(page.opening, "", site).text
    except PageTooComplex:
        text = ""
    return shorten(text or page.description, OPENING_CHARACTERS, placeholder=" …")


def articles_meant(
    index: Index, typed: Sequence[ChosenPage], targets: dict[str, Target], origin: Origin
) -> tuple[ChosenPage, ...]:
    """Each with its title and heading as the dump has them. `targets` is from `find_titles`."""
    titles = [page.title for page in typed]
    for title in titles:
        if title in targets and not targets[title].entry.is_disambiguation:
            continue
        problem = "is a disambiguation page" if title in targets else "is not in the dump"
        if len(titles) > 1 and index.resolve([joined := ", ".join(titles)]):
            advice = f'If you mean the one title "{joined}", put it in quotes.'
        elif origin.limitation:
            advice = origin.limitation
        elif nearest := [c.title for c in search_candidates(index, title) if not c.section][:5]:
            advice = f"The nearest: {' | '.join(nearest)}"
        else:
            advice = "No title is like it."
        raise Error(f"{title[:255]!r} {problem}. {advice}")
    meant: dict[tuple[str, str], ChosenPage] = {}
    for page in typed:
        page = _page_meant(index, origin.markup, page, targets[page.title])
        if meant.setdefault((page.title, page.section), page) != page:
            raise Error(f"{page.title} cannot be both the class's own article and a broader one.")
    return tuple(meant.values())


def _page_meant(index: Index, markup: str, typed: ChosenPage, target: Target) -> ChosenPage:
    """Follow a redirect. One that leads to a section means that section, as in the review."""
    page = replace(typed, title=target.entry.title)
    if typed.section:
        return replace(page, section=_heading(index, markup, page.title, typed.section))
    if not target.fragment or typed.relation == Relation.BROADER:
        return page
    headings = section_lengths(index, markup, [page.title])[page.title]
    if heading := heading_in(headings, target.fragment):
        return replace(page, relation=Relation.SECTION, section=heading)
    return replace(page, relation=Relation.BROADER)  # The redirect names a mere anchor.


def _heading(index: Index, markup: str, title: str, typed: str) -> str:
    lengths = section_lengths(index, markup, [title])[title]
    if heading := heading_in(lengths, typed):
        return heading
    headings = some(list(filter(None, lengths)), 30) or "none"
    raise Error(f"{title} has no section {typed[:255]!r}. It has: {headings}.")
