"""Look up, search for and read the articles that a reviewer can choose for a class.

A candidate is an article in one of three relations to a class: the class's own article, a broader
article, or one section of an article.
"""

from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten

from imagenet_wiki.decisions.candidates import (
    OPENING_CHARACTERS,
    load_candidates,
    search_candidates,
)
from imagenet_wiki.decisions.pages import format_page, parse_page
from imagenet_wiki.decisions.sections import choosable_sections, store_section_lengths
from imagenet_wiki.decisions.status import Choice
from imagenet_wiki.decisions.titles import find_titles
from imagenet_wiki.index.articles import render_pages
from imagenet_wiki.matching.result import Candidate, Match, Relation
from imagenet_wiki.review import Refusal
from imagenet_wiki.support.http import WebError
from imagenet_wiki.text import Article
from imagenet_wiki.text.sections import find_heading
from imagenet_wiki.workspace import Workspace

# A candidate with less confidence than this is a "long shot". It is almost always wrong, so the
# review lists it last and never accepts it by default.
LONG_SHOT_CONFIDENCE = 0.1


def label_of(candidate: Candidate) -> str:
    """Return the candidate as people read and type it: `Dog`, `Dog#Breeds` or `Dog [broader]`.

    The review takes two candidates with the same label for the same answer.
    """
    return format_page(candidate.title, candidate.relation, candidate.section)


def placeholders_for(choice: Choice) -> list[Candidate]:
    """Return a candidate for each chosen article, with only its title, relation and section.

    `look_up_candidates` fills in the rest.
    """
    return [
        Candidate(title, confidence=0, relation=relation, section=section)
        for title, relation, section in choice.parts
    ]


def look_up_candidates(
    workspace: Workspace, candidates: Sequence[Candidate], longer_openings: bool = True
) -> list[Candidate | None]:
    """Complete the candidates with their pages' ids, openings and categories from the index.

    The result has one item for each candidate, in order. An item is None if the dump lacks the
    article. The matcher keeps only the first sentence of an opening; `longer_openings` adds the
    sentences after it.
    """
    titles = [candidate.title for candidate in candidates]
    pages = load_candidates(workspace.index, titles, candidates, longer_openings)
    return [_complete(workspace, candidate, pages.get(candidate.title)) for candidate in candidates]


def _complete(workspace: Workspace, wanted: Candidate, page: Candidate | None) -> Candidate | None:
    """Combine `wanted`'s relation and evidence with `page`, the whole article from the index.

    Return None if there is no page, or if a section is wanted and the page cannot be rendered.
    """
    if page is None:
        return None
    page = replace(page, confidence=wanted.confidence, how=wanted.how, evidence=wanted.evidence)
    if not wanted.section:
        return replace(page, relation=wanted.relation)
    try:
        article = read_article(workspace, wanted.title)
    except Refusal:
        return None
    by_heading = {section.section: section for section in section_candidates(page, article)}
    if heading := find_heading(by_heading, wanted.section):
        return replace(by_heading[heading], confidence=wanted.confidence, how=wanted.how)
    # A redirect can point to an anchor that is no heading. The article then covers the class
    # among other things.
    return replace(page, relation=Relation.BROADER)


def search_articles(workspace: Workspace, query: str) -> list[Candidate]:
    """Return the articles whose titles are nearest to `query`, a title or a pasted address.

    For `Title#Heading`, that section comes first. Raise Refusal if the article lacks the section.
    """
    typed = parse_page(query)
    hits = search_candidates(workspace.index, typed.title or query)
    if typed.section:
        section = _find_section(workspace, typed.title, typed.section)
        if section:
            hits.insert(0, section)
    by_label = {}
    for hit in hits:
        # The search knows only a section's heading, and not its text.
        candidate = look_up_candidates(workspace, [hit])[0] if hit.section else hit
        if candidate:
            by_label[label_of(candidate)] = candidate
    return list(by_label.values())


def rivals_from_wiki(workspace: Workspace, wnid: str) -> list[Candidate]:
    """Return what a search for its name finds, for a class that was decided before a live build.

    Such a build fetched only the class's own articles, and did not match it. Return nothing for any
    other class, or if the wiki cannot be asked.
    """
    if not workspace.origin.api or workspace.matches[wnid] != Match():
        return []
    name = next(c.names[0] for c in workspace.classes if c.wnid == wnid)
    try:
        found = search_candidates(workspace.index, name)
    except WebError:
        return []
    return [replace(rival, how=rival.how or "a search for the class's name") for rival in found]


def _find_section(workspace: Workspace, title: str, heading: str) -> Candidate | None:
    """Return the section that a reviewer typed, or None if no page has the title.

    Raise Refusal if the page exists and has no such heading.
    """
    target = find_titles(workspace.index, {title}).get(title)
    if not target:
        return None
    wanted = Candidate(target.entry.title, confidence=0, relation=Relation.SECTION, section=heading)
    [section] = look_up_candidates(workspace, [wanted])
    if section is None or not section.section:
        raise Refusal(
            f"{wanted.title} has no section “{heading}”. Search for the title alone, "
            "and list its sections with c."
        )
    return section


def read_article(workspace: Workspace, title: str) -> Article:
    """Render the article with this exact title. Raise Refusal if it is missing or unreadable."""
    index = workspace.index
    pages = list(index.choosable([title]).values())
    if not pages:
        raise Refusal(f"{title} is not an article of this dump.")
    rendered = render_pages(index.dump, workspace.origin.markup, pages)
    # Later commands need the sections' lengths, and would have to render the page again.
    store_section_lengths(index, rendered)
    article_or_reason = rendered[title]
    if isinstance(article_or_reason, str):
        raise Refusal(f"{title} cannot be shown: {article_or_reason}")
    return article_or_reason


def section_candidates(page: Candidate, article: Article) -> list[Candidate]:
    """Return a candidate for each section of `article` that can be chosen.

    `page` is the candidate for the whole article. The sections take its title and ids, but not
    the matcher's confidence and evidence, which were about the whole.
    """
    unranked = replace(page, confidence=0, how="", evidence={}, category_path=(), categories=())
    return [
        replace(
            unranked,
            opening=shorten(section.text, OPENING_CHARACTERS, placeholder=" …"),
            relation=Relation.SECTION,
            section=heading,
        )
        for heading, section in choosable_sections(article).items()
    ]


def wiki_address(workspace: Workspace, candidate: Candidate) -> str:
    """Return the permanent link to the revision of the candidate's article that the dump has."""
    return workspace.index.site.permalink(candidate.title, candidate.revision_id)


def is_web_address(address: str) -> bool:
    """Tell whether a browser may be given this address, which a dump's header can make up."""
    return address.startswith(("http://", "https://"))
