"""Resolving the titles and sections that a person typed to articles that a decision can name.

A `Target` is the page that a title leads to once redirects are followed, in its field `entry`.
Its `fragment` is the section that a redirect on the way named, if any.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from imagenet_wiki.decisions.candidates import search_candidates
from imagenet_wiki.decisions.overlaps import find_overlaps
from imagenet_wiki.decisions.pages import ChosenPage, extract_title, parse_page
from imagenet_wiki.decisions.sections import section_lengths
from imagenet_wiki.index.rows import Target
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Relation
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.support import Error, join_first_few, warn
from imagenet_wiki.text.sections import find_heading

# These three bound the length of a message that refuses a title or a section.
_TITLES_SUGGESTED = 5
_HEADINGS_SUGGESTED = 30
_CHARACTERS_QUOTED = 255


def find_titles(index: Index, typed: set[str]) -> dict[str, Target]:
    """Return the page that each typed title or address leads to, keyed by the text as typed.

    Letter case is forgiven where only one page can be meant. Text that finds no page is left out.
    """
    title_by_text = {text: index.site.normalise(extract_title(text)) for text in typed}
    index.fetch(title_by_text.values())
    targets = index.resolve_in_any_case(title_by_text.values())
    return {text: targets[title] for text, title in title_by_text.items() if title in targets}


def replace_section_sign(index: Index, text: str) -> str:
    """Turn `Emu § Taxonomy`, as the review page writes a section, into `Emu#Taxonomy`.

    The text stays as it is if it is a page's title, as those of some laws are.
    """
    title, sign, heading = text.partition("§")
    if not (title.strip() and sign) or "#" in text or find_titles(index, {parse_page(text).title}):
        return text
    return f"{title.strip()}#{heading.strip()}"


def resolve_typed_pages(
    index: Index, typed: Sequence[ChosenPage], targets: Mapping[str, Target], origin: Origin
) -> tuple[ChosenPage, ...]:
    """Return the articles that were typed for one class, spelled as the dump has them, each once.

    `targets` is what `find_titles` returned for their titles, and `origin` describes the dump.
    A section is left out, with a warning, if another of the pages holds its text.
    Raise Error, with advice, for an unknown title or section, or a disambiguation page.
    """
    titles = [page.title for page in typed]
    for title in titles:
        if title not in targets:
            problem = "is not in the dump"
        elif targets[title].entry.is_disambiguation:
            problem = "is a disambiguation page"
        else:
            continue
        advice = _advice_for_bad_title(index, origin, title, titles)
        raise Error(f"{title[:_CHARACTERS_QUOTED]!r} {problem}. {advice}")

    resolved: dict[tuple[str, str], ChosenPage] = {}
    for typed_page in typed:
        page = _resolve_page(index, origin.markup, typed_page, targets[typed_page.title])
        earlier = resolved.setdefault((page.title, page.section), page)
        if earlier.relation != page.relation:
            raise Error(f"{page.title} cannot be both the class's own article and a broader one.")
    pages = list(resolved.values())
    for overlap in find_overlaps(index, origin.markup, pages):
        warn(f"{overlap.description}. Only the first is taken.")
        pages.remove(overlap.inner)
    return tuple(pages)


def _advice_for_bad_title(
    index: Index, origin: Origin, bad_title: str, all_titles: Sequence[str]
) -> str:
    """Return a sentence that helps to mend `bad_title`, one of `all_titles` typed for a class."""
    rejoined = ", ".join(all_titles)
    if len(all_titles) > 1 and index.resolve([rejoined]):
        return f'If you mean the one title "{rejoined}", put it in quotes.'
    if origin.limitation:
        return origin.limitation
    nearest = [found.title for found in search_candidates(index, bad_title) if not found.section]
    if nearest:
        return f"The nearest: {' | '.join(nearest[:_TITLES_SUGGESTED])}"
    return "No title is like it."


def _resolve_page(index: Index, markup: str, typed: ChosenPage, target: Target) -> ChosenPage:
    """Return a typed page with the title of its `target`, and its heading as the article has it.

    A redirect to a section means that section, unless the person typed a section or `[broader]`.
    `markup` is the form of the dump's pages, such as "wikitext", which is needed to render them.
    """
    page = replace(typed, title=target.entry.title)
    if typed.section:
        return replace(page, section=_require_heading(index, markup, page.title, typed.section))
    if not target.fragment or typed.relation == Relation.BROADER:
        return page
    heading = find_heading(_headings(index, markup, page.title), target.fragment)
    if heading:
        return replace(page, relation=Relation.SECTION, section=heading)
    # The redirect names only an anchor, so the article is on more than the class.
    return replace(page, relation=Relation.BROADER)


def _require_heading(index: Index, markup: str, title: str, typed_heading: str) -> str:
    """Return a heading as the article `title` spells it. Raise Error if it has no such section."""
    headings = _headings(index, markup, title)
    heading = find_heading(headings, typed_heading)
    if not heading:
        raise Error(
            f"{title} has no section {typed_heading[:_CHARACTERS_QUOTED]!r}. "
            f"It has: {join_first_few(headings, _HEADINGS_SUGGESTED) or 'none'}."
        )
    return heading


def _headings(index: Index, markup: str, title: str) -> list[str]:
    """Return the headings of an article's sections that can be chosen."""
    return [heading for heading in section_lengths(index, markup, [title])[title] if heading]
