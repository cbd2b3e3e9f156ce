"""Matching a list in another language than English: by titles and redirects, and by no grammar."""

from collections.abc import Sequence
from dataclasses import replace

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.index.rows import Target
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.lead import read_openings
from imagenet_wiki.matching.ranking import KEPT
from imagenet_wiki.matching.result import Candidate, Match, Relation, candidate_of
from imagenet_wiki.text.names import as_typed, split_qualifier, title_key
from imagenet_wiki.text.rough import list_entries

# Set by judgement, since there are no labels in these languages to fit them to.
_OWN_TITLE, _REDIRECT, _NAMESAKE, _LISTED = 0.9, 0.8, 0.3, 0.15


def match_by_title(
    index: Index, classes: Sequence[ImageClass], threshold: float
) -> dict[str, Match]:
    rows = index.by_key(title_key(name) for c in classes for name in c.names)
    named = {
        c.wnid: [(name, row.title) for name in c.names for row in rows.get(title_key(name), ())]
        for c in classes
    }
    targets = index.resolve(title for found in named.values() for _, title in found)
    lists = index.outlines({t.entry for t in targets.values() if t.entry.kind})
    listed = {
        title: [index.site.normalise(link) for link, _, _ in list_entries(page.opening)][:KEPT]
        for title, page in lists.items()
    }
    targets |= index.resolve(title for titles in listed.values() for title in titles)
    outlines = index.choosable(dict.fromkeys(t.entry.title for t in targets.values()))
    read = read_openings(index.site, list(outlines.values()))
    pages = {lead.title: candidate_of(outlines[lead.title], shown) for lead, shown in read}

    def match(c: ImageClass) -> Match:
        found, rejected = [], []
        for name, title in named[c.wnid]:
            if (target := targets.get(title)) and target.entry.title in listed:
                how = f'listed under "{name}"'
                rejected.append(
                    Candidate(
                        target.entry.title,
                        0,
                        f'the name "{name}"',
                        rejected="a disambiguation page",
                    )
                )
                entries = (
                    targets[t].entry.title for t in listed[target.entry.title] if t in targets
                )
                found += [
                    replace(pages[t], confidence=_LISTED, how=how) for t in entries if t in pages
                ]
            elif target and target.entry.title in pages:
                found.append(_weighed(c, name, title, target, pages[target.entry.title]))
        found.sort(key=lambda r: -r.confidence)
        ranked = [
            next(r for r in found if r.title == t) for t in dict.fromkeys(r.title for r in found)
        ]
        is_sure = [r.confidence >= threshold for r in ranked[:2]] in ([True], [True, False])
        verdict = "one article has its very name" if is_sure else "no one article has its very name"
        return Match(tuple(ranked[:KEPT]), tuple(rejected), is_sure, verdict)

    return {c.wnid: match(c) for c in classes}


def _weighed(c: ImageClass, name: str, title: str, target: Target, page: Candidate) -> Candidate:
    """Accents count, though keys ignore them: a pêche is no péché."""
    written, qualifier = map(as_typed, split_qualifier(title))
    order = as_typed((c.given.bracketed or c.given.kind) if c.given else "")
    described = as_typed(" ".join([order, c.gloss, *(a.names[0] for a in c.ancestors)]))
    if qualifier:
        fits = qualifier in described
    else:
        fits = order in as_typed(" ".join([page.opening, *page.categories]))
    is_own = title == page.title
    how = f'the name "{name}"' + ("" if is_own else f", by the redirect {title}")
    if target.fragment:
        return replace(
            page, confidence=_NAMESAKE, how=how, relation=Relation.SECTION, section=target.fragment
        )
    is_exact = fits and written == as_typed(name)
    return replace(
        page, confidence=(_OWN_TITLE if is_own else _REDIRECT) if is_exact else _NAMESAKE, how=how
    )
