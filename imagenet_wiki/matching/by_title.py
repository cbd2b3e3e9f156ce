"""Matching a list that is not in English, by titles and redirects alone.

The matcher's signals and weights are made for English, so each way to find an article has a
fixed confidence here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.index.rows import Target
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.lead import read_candidates
from imagenet_wiki.matching.result import MAX_KEPT_CANDIDATES, Candidate, Match, Relation
from imagenet_wiki.text.names import split_qualifier, title_key, typed_key
from imagenet_wiki.text.rough import list_entries

# These are set by judgement, since there are no labels in these languages to fit them to.
_OWN_TITLE_CONFIDENCE = 0.9  # The article's title is the name.
_REDIRECT_CONFIDENCE = 0.8  # A redirect to the article is the name.
_NAMESAKE_CONFIDENCE = 0.3  # The title is only like the name, or leads only to a section.
_LIST_ENTRY_CONFIDENCE = 0.15  # A disambiguation page for the name lists the article.


def match_by_title(
    index: Index, classes: Sequence[ImageClass], threshold: float
) -> dict[str, Match]:
    """Return a match for every class, by its id.

    A match is automatic if exactly one article's confidence reaches `threshold`.
    """
    rows_by_key = index.by_key(title_key(name) for c in classes for name in c.names)
    targets = index.resolve(row.title for rows in rows_by_key.values() for row in rows)
    articles_by_list_page = _read_list_pages(index, targets)
    titles = [target.entry.title for target in targets.values()]
    titles += [title for listed in articles_by_list_page.values() for title in listed]
    articles = read_candidates(index, titles)

    matches = {}
    for image_class in classes:
        candidates = []
        rejected = []
        for name in image_class.names:
            for row in rows_by_key.get(title_key(name), ()):
                if row.title not in targets:
                    continue
                target = targets[row.title]
                page_title = target.entry.title
                if page_title in articles_by_list_page:
                    how = f'the name "{name}"'
                    rejected.append(Candidate(page_title, 0, how, rejected="a disambiguation page"))
                    candidates += _score_listed(name, articles_by_list_page[page_title], articles)
                elif page_title in articles:
                    article = articles[page_title]
                    candidates.append(_score_named(image_class, name, row.title, target, article))
        matches[image_class.wnid] = _choose(candidates, rejected, threshold)
    return matches


def _read_list_pages(index: Index, targets: Mapping[str, Target]) -> dict[str, list[str]]:
    """Return the articles that each disambiguation or set-index page among `targets` lists."""
    list_pages = index.outlines({target.entry for target in targets.values() if target.entry.kind})
    links_by_page = {}
    for title, page in list_pages.items():
        entries = list_entries(page.opening)[:MAX_KEPT_CANDIDATES]
        links_by_page[title] = [index.site.normalise(link) for link, _, _ in entries]
    linked = index.resolve(link for links in links_by_page.values() for link in links)
    return {
        title: [linked[link].entry.title for link in links if link in linked]
        for title, links in links_by_page.items()
    }


def _score_listed(name: str, titles: list[str], articles: dict[str, Candidate]) -> list[Candidate]:
    """Return a candidate for each article among the `titles` of the list page for `name`."""
    return [
        replace(articles[title], confidence=_LIST_ENTRY_CONFIDENCE, how=f'listed under "{name}"')
        for title in titles
        if title in articles
    ]


def _score_named(
    image_class: ImageClass, name: str, title: str, target: Target, article: Candidate
) -> Candidate:
    """Return the article with its confidence, given that the class's `name` led to it.

    `title` is what the name was found as: the article's own title, or a redirect's. `target` is
    where that title leads.
    """
    is_own_title = title == article.title
    how = f'the name "{name}"'
    if not is_own_title:
        how += f", by the redirect {title}"
    if target.fragment:
        article = replace(article, relation=Relation.SECTION, section=target.fragment)
        confidence = _NAMESAKE_CONFIDENCE
    elif not _is_exact_title(image_class, name, title, article):
        confidence = _NAMESAKE_CONFIDENCE
    elif is_own_title:
        confidence = _OWN_TITLE_CONFIDENCE
    else:
        confidence = _REDIRECT_CONFIDENCE
    return replace(article, confidence=confidence, how=how)


def _is_exact_title(image_class: ImageClass, name: str, title: str, article: Candidate) -> bool:
    """Say whether `title` spells the name exactly, and the article is of the class's kind."""
    title_name, qualifier = map(typed_key, split_qualifier(title))
    # Accents count here, though the search ignores them: a pêche is no péché.
    if title_name != typed_key(name):
        return False
    entry = image_class.given
    stated_kind = typed_key(entry.bracketed or entry.kind) if entry else ""
    if qualifier:
        ancestors = [ancestor.names[0] for ancestor in image_class.ancestors]
        return qualifier in typed_key(" ".join([stated_kind, image_class.gloss, *ancestors]))
    return stated_kind in typed_key(" ".join([article.opening, *article.categories]))


def _choose(candidates: list[Candidate], rejected: list[Candidate], threshold: float) -> Match:
    """Return a match with each article once, at the highest confidence that it was found with."""
    best_by_title: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.confidence):
        best_by_title.setdefault(candidate.title, candidate)
    ranked = tuple(best_by_title.values())
    automatic = sum(candidate.confidence >= threshold for candidate in ranked) == 1
    if automatic:
        verdict = "exactly one article has the class's name"
    else:
        verdict = "no article, or more than one, has exactly the class's name"
    return Match(ranked[:MAX_KEPT_CANDIDATES], tuple(rejected), automatic, verdict)
