"""Setting other people's links against the matcher's own choice."""

from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.lead import read_openings
from imagenet_wiki.matching.ranking import KEPT
from imagenet_wiki.matching.result import Candidate, Match, Relation, candidate_of
from imagenet_wiki.text.names import title_key

_RIGHT = 0.94  # the share of links that agree with the published list, where both have a class


def linked_articles(index: Index, links: Correspondences) -> dict[str, tuple[str, ...]]:
    """Of the classes whose links lead to a whole article of this source."""
    targets = index.resolve(title for titles in links.values() for title in titles)
    whole = {t: to.entry for t, to in targets.items() if not (to.fragment or to.entry.kind)}
    # A redirect may lead to something broader. It is the same thing if the article has its name.
    moved = {t: title_key(t) for t, entry in whole.items() if title_key(t) != entry.key}
    wanted = pa.table({"key": pa.array(moved.values(), pa.string())})
    named = set(index.sql("SELECT key, title FROM names WHERE key IN (FROM wanted)", wanted=wanted))
    whole = {t: e for t, e in whole.items() if t not in moved or (moved[t], e.title) in named}
    found = {w: tuple(whole[t].title for t in titles if t in whole) for w, titles in links.items()}
    return {wnid: titles for wnid, titles in found.items() if titles}


def with_links(
    index: Index, matches: Mapping[str, Match], links: Correspondences, threshold: float
) -> dict[str, Match]:
    """Agreement settles a class, and disagreement puts it to review."""
    articles = linked_articles(index, links)
    outlines = index.choosable(dict.fromkeys(titles[0] for titles in articles.values()))
    read = read_openings(index.site, list(outlines.values()))
    pages = {lead.title: candidate_of(outlines[lead.title], shown) for lead, shown in read}
    found = dict(matches)
    for wnid in links.keys() & matches.keys():
        match, linked = matches[wnid], articles.get(wnid, ())
        ranked = list(match.candidates)
        if ranked and ranked[0].title in linked and ranked[0].relation == Relation.SAME:
            found[wnid] = _agreed(match, ranked, threshold)
        elif linked:
            found[wnid] = _disputed(match, ranked, pages[linked[0]])
        elif match.automatic:
            verdict = (
                f"a link names {links[wnid][0]}, which has no article of its own in this source"
            )
            found[wnid] = replace(match, automatic=False, verdict=verdict, before_links=match)
    return found


def _agreed(match: Match, ranked: list[Candidate], threshold: float) -> Match:
    best, *others = ranked
    sure = min(round(1 - (1 - best.confidence) * (1 - _RIGHT), 4), 0.9999)
    best = replace(best, confidence=sure, how=f"{best.how}, and a link")
    others = [replace(c, confidence=round(c.confidence * (1 - _RIGHT), 4)) for c in others]
    automatic = sure >= threshold
    verdict = "a link agrees" + ("" if automatic else ", but the threshold is higher still")
    return Match((best, *others), match.rejected, automatic, verdict, before_links=match)


def _disputed(match: Match, ranked: list[Candidate], page: Candidate) -> Match:
    """The link and the matcher each have half of the say."""
    own = next((c for c in ranked if c.title == page.title), None)
    others = [c for c in ranked if c is not own]
    link = replace(own, how=f"{own.how}, and a link") if own else replace(page, how="a link")
    others = [replace(c, confidence=round(c.confidence / 2, 4)) for c in others[: KEPT - 1]]
    link = replace(link, confidence=round((link.confidence + _RIGHT) / 2, 4))
    ranked = sorted([link, *others], key=lambda c: -c.confidence)
    verdict = f"a link names {link.title}, which the matcher alone does not take for its own"
    return replace(
        match, candidates=tuple(ranked), automatic=False, verdict=verdict, before_links=match
    )
