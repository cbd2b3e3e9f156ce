"""Setting links against the matcher's own choice.

A link is the title that other people have tied to a class, such as through Wikidata. Most links
are right, but not all, so a link is only evidence.
"""

from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.index.rows import TitleRow
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.lead import read_candidates
from imagenet_wiki.matching.result import (
    MAX_CONFIDENCE,
    MAX_KEPT_CANDIDATES,
    Candidate,
    Match,
    Relation,
)
from imagenet_wiki.text.names import title_key

# The share of links that agree with the paper's published list, where both have the class.
_LINK_PRECISION = 0.94


def linked_articles(index: Index, links: Correspondences) -> dict[str, tuple[str, ...]]:
    """Return the titles of the whole articles that each class's links lead to, by class id.

    A link to a missing page, a section, a list page or a broader article is left out, and so is
    a class that has no other link.
    """
    targets = index.resolve(title for titles in links.values() for title in titles)
    pages = {
        title: target.entry
        for title, target in targets.items()
        if not (target.fragment or target.entry.kind)
    }
    pages = _drop_redirects_to_other_subjects(index, pages)
    articles = {}
    for wnid, titles in links.items():
        if article_titles := tuple(pages[title].title for title in titles if title in pages):
            articles[wnid] = article_titles
    return articles


def with_links(
    index: Index, matches: Mapping[str, Match], links: Correspondences, threshold: float
) -> dict[str, Match]:
    """Return the matches, adjusted by the links. Both are keyed by class id.

    A link that agrees raises the confidence, and the class is automatic if that reaches
    `threshold`. A link that disagrees, or leads to no article, leaves the class for review.
    """
    articles = linked_articles(index, links)
    linked_candidates = read_candidates(index, (titles[0] for titles in articles.values()))
    updated = dict(matches)
    for wnid in links.keys() & matches.keys():
        match = matches[wnid]
        linked_titles = articles.get(wnid, ())
        best = match.candidates[0] if match.candidates else None
        if best and best.title in linked_titles and best.relation == Relation.SAME:
            updated[wnid] = _with_agreeing_link(match, threshold)
        elif linked_titles:
            updated[wnid] = _with_disagreeing_link(match, linked_candidates[linked_titles[0]])
        elif match.automatic:
            title = links[wnid][0]
            verdict = f"a link names {title}, which has no article of its own in this source"
            updated[wnid] = replace(match, automatic=False, verdict=verdict, before_links=match)
    return updated


def _drop_redirects_to_other_subjects(
    index: Index, pages: Mapping[str, TitleRow]
) -> dict[str, TitleRow]:
    """Return `pages` without the redirects that may lead to something broader.

    `pages` has the article that each linked title leads to. A redirect is trusted only if the
    article's opening gives that title as one of its subject's names.
    """
    redirect_keys = {
        title: title_key(title) for title, page in pages.items() if title_key(title) != page.key
    }
    wanted = pa.table({"key": pa.array(redirect_keys.values(), pa.string())})
    query = "SELECT key, title FROM names WHERE key IN (FROM wanted)"
    names_in_openings = set(index.sql(query, wanted=wanted))
    return {
        title: page
        for title, page in pages.items()
        if title not in redirect_keys or (redirect_keys[title], page.title) in names_in_openings
    }


def _with_agreeing_link(match: Match, threshold: float) -> Match:
    """Return the match, given that a link names its first candidate.

    That candidate is then wrong only if both the matcher and the link are.
    """
    best, *others = match.candidates
    link_error = 1 - _LINK_PRECISION
    confidence = min(round(1 - (1 - best.confidence) * link_error, 4), MAX_CONFIDENCE)
    best = replace(best, confidence=confidence, how=f"{best.how}, and a link")
    others = [replace(c, confidence=round(c.confidence * link_error, 4)) for c in others]
    automatic = confidence >= threshold
    verdict = "a link agrees" if automatic else "a link agrees, but the threshold is higher still"
    return Match((best, *others), match.rejected, automatic, verdict, before_links=match)


def _with_disagreeing_link(match: Match, article: Candidate) -> Match:
    """Return the match, no longer automatic, given that a link names another `article`.

    Each confidence becomes the mean of the matcher's and the link's.
    """
    linked = replace(article, how="a link")
    others = []
    for candidate in match.candidates:
        if candidate.title == article.title:
            linked = replace(candidate, how=f"{candidate.how}, and a link")
        else:
            others.append(replace(candidate, confidence=round(candidate.confidence / 2, 4)))
    linked = replace(linked, confidence=round((linked.confidence + _LINK_PRECISION) / 2, 4))
    ranked = sorted([linked, *others[: MAX_KEPT_CANDIDATES - 1]], key=lambda c: -c.confidence)
    verdict = f"a link names {linked.title}, but the matcher alone does not choose it"
    return replace(
        match, candidates=tuple(ranked), automatic=False, verdict=verdict, before_links=match
    )
