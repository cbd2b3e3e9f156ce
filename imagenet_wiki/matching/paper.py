"""The rule of Bujwid and Sullivan (2021), for comparison.

A class is matched when exactly one page with one of its names is far from every unwanted category
and lies below a category tied to its ancestors.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.index.graph import CategoryGraph, CategoryPath, category_graph
from imagenet_wiki.index.rows import TitleRow
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.candidates import Hit
from imagenet_wiki.matching.concept import lineage_of
from imagenet_wiki.matching.evidence.ties import closest, nearest_ties
from imagenet_wiki.matching.lead import read_lead
from imagenet_wiki.matching.result import Candidate, Match
from imagenet_wiki.matching.rules import Rules, any_of
from imagenet_wiki.text.names import split_qualifier, title_key


def match_as_paper(index: Index, classes: Sequence[ImageClass], rules: Rules) -> dict[str, Match]:
    found = _same_name(index, classes)
    outlines = index.outlines({entry for hits in found for entry in hits})
    graph = category_graph(index)
    categories = [{cat for e in hits for cat in outlines[e.title].categories} for hits in found]
    ties = [_ties(c, rules) for c in classes]
    nearest = nearest_ties(graph, ties, categories, rules.paper.tie_steps, widest=None)
    unwanted_above = _unwanted_finder(graph, rules)

    matches = {}
    for c, hits, near in zip(classes, found, nearest, strict=True):
        kept, rejected = [], []
        for entry, hit in hits.items():
            outline = outlines[entry.title]
            how, opening = hit.describe(entry.title), read_lead(outline, index.site).sentence
            unwanted = min(
                filter(None, map(unwanted_above, outline.categories)), key=len, default=()
            )
            if entry.is_disambiguation:
                rejected.append(Candidate(entry.title, 0, how, rejected="a disambiguation page"))
            elif unwanted:
                reason = f"it is in Category:{' > '.join(unwanted)}"
                rejected.append(Candidate(entry.title, 0, how, opening, rejected=reason))
            else:
                kept.append((entry.title, how, opening, closest(near, outline.categories).path))
        tied = sum(bool(path) for *_, path in kept)
        # The rule has no confidence. Those that reach a tie share 1 between them.
        candidates = tuple(
            Candidate(title, round(1 / tied, 4) if path else 0, how, opening, path)
            for title, how, opening, path in sorted(kept, key=lambda row: not row[-1])
        )
        verdict = f"the paper's rule wants one candidate below a tied category, and found {tied}"
        matches[c.wnid] = Match(candidates, tuple(rejected), tied == 1, verdict)
    return matches


def _same_name(index: Index, classes: Sequence[ImageClass]) -> list[dict[TitleRow, Hit]]:
    """Titles and redirects that are a name, but for case and a qualifier."""
    entries = index.by_key(title_key(name) for c in classes for name in c.names)
    targets = index.resolve(entry.title for same in entries.values() for entry in same)
    found: list[dict[TitleRow, Hit]] = []
    for c in classes:
        found.append({})
        for name in c.names:
            for entry in entries.get(title_key(name), ()):
                is_name = split_qualifier(entry.title)[0].casefold() == name.casefold()
                if is_name and (target := targets.get(entry.title)):
                    hit = Hit("name", name, entry.title, target.fragment is not None)
                    found[-1].setdefault(target.entry, hit)
    return found


def _ties(c: ImageClass, rules: Rules) -> dict[str, int]:
    keys = [key for a in lineage_of(c) for key in (a.wnid, a.names[0])]
    return {category: 0 for key in keys for category in rules.paper.ties.get(key, ())}


def _unwanted_finder(graph: CategoryGraph, rules: Rules) -> Callable[[str], CategoryPath]:
    unwanted, spared = (
        re.compile(rf"\b{any_of(patterns)}\b", re.IGNORECASE)
        for patterns in (rules.paper.unwanted, rules.paper.spared)
    )

    @cache
    def path(category: str, steps: int) -> CategoryPath:
        if unwanted.search(category) and not spared.search(category):
            return (category,)
        above = (path(parent, steps - 1) for parent in graph.parents(category) if steps > 1)
        return next(((category, *found) for found in above if found), ())

    return lambda category: path(category, rules.paper.unwanted_steps)
