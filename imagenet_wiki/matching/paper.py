"""The matching rule of Bujwid and Sullivan (2021), for comparison: `--method paper`.

A class is matched when exactly one page with one of its names is far from every unwanted category
and lies below a tied category. A tied category is one that rules.toml lists for an ancestor of the
class, such as Category:Animals for "animal".
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.index.graph import CategoryGraph, CategoryPath, category_graph
from imagenet_wiki.index.rows import TitleRow
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.candidates import Hit
from imagenet_wiki.matching.concept import class_and_ancestors
from imagenet_wiki.matching.evidence.ties import best_tie_path, find_tie_paths
from imagenet_wiki.matching.lead import read_lead
from imagenet_wiki.matching.result import Candidate, Match
from imagenet_wiki.matching.rules import Rules, any_of
from imagenet_wiki.text.names import split_qualifier, title_key


def match_as_paper(index: Index, classes: Sequence[ImageClass], rules: Rules) -> dict[str, Match]:
    """Return a match for every class, by its id, as the paper's rule would make it."""
    pages_by_class = _find_pages_by_name(index, classes)
    outlines = index.outlines({page for pages in pages_by_class for page in pages})
    graph = category_graph(index)
    categories_by_class = [
        {category for page in pages for category in outlines[page.title].categories}
        for pages in pages_by_class
    ]
    ties_by_class = [_tied_categories(image_class, rules) for image_class in classes]
    paths_by_class = find_tie_paths(
        graph, ties_by_class, categories_by_class, rules.paper.tie_steps, max_level_width=None
    )
    path_to_unwanted = _make_unwanted_path_finder(graph, rules)

    matches = {}
    for image_class, pages, tie_paths in zip(classes, pages_by_class, paths_by_class, strict=True):
        kept = []
        rejected = []
        for page, hit in pages.items():
            outline = outlines[page.title]
            how = hit.describe(page.title)
            if page.is_disambiguation:
                rejected.append(Candidate(page.title, 0, how, rejected="a disambiguation page"))
                continue
            opening = read_lead(outline, index.site).sentence
            unwanted_paths = [path for path in map(path_to_unwanted, outline.categories) if path]
            if unwanted_paths:
                shortest_path = min(unwanted_paths, key=len)
                reason = f"it is in Category:{' > '.join(shortest_path)}"
                rejected.append(Candidate(page.title, 0, how, opening, rejected=reason))
            else:
                tie = best_tie_path(tie_paths, outline.categories)
                kept.append(Candidate(page.title, 0, how, opening, category_path=tie.path))
        matches[image_class.wnid] = _choose(kept, rejected)
    return matches


def _choose(candidates: list[Candidate], rejected: list[Candidate]) -> Match:
    """Return a match that is automatic if exactly one candidate lies below a tied category."""
    tied = [candidate for candidate in candidates if candidate.category_path]
    untied = [candidate for candidate in candidates if not candidate.category_path]
    # The rule has no confidence, so the candidates that reach a tie share 1 between them.
    tied = [replace(candidate, confidence=round(1 / len(tied), 4)) for candidate in tied]
    verdict = (
        "the paper's rule needs exactly one candidate below a category that suits the class, "
        f"and found {len(tied) or 'none'}"
    )
    return Match((*tied, *untied), tuple(rejected), len(tied) == 1, verdict)


def _find_pages_by_name(index: Index, classes: Sequence[ImageClass]) -> list[dict[TitleRow, Hit]]:
    """Return for each class the pages that its names lead to, each with the first hit that did.

    A title or redirect must be the name exactly, but for its case and a bracketed qualifier.
    """
    rows_by_key = index.by_key(title_key(name) for c in classes for name in c.names)
    targets = index.resolve(row.title for rows in rows_by_key.values() for row in rows)
    pages_by_class = []
    for image_class in classes:
        pages: dict[TitleRow, Hit] = {}
        for name in image_class.names:
            for row in rows_by_key.get(title_key(name), ()):
                is_name = split_qualifier(row.title)[0].casefold() == name.casefold()
                target = targets.get(row.title)
                if is_name and target:
                    hit = Hit("name", name, row.title, is_to_section=target.fragment is not None)
                    pages.setdefault(target.entry, hit)
        pages_by_class.append(pages)
    return pages_by_class


def _tied_categories(image_class: ImageClass, rules: Rules) -> Mapping[str, int]:
    """Return the class's tied categories. Each has the depth 0, since the rule prefers none."""
    keys = [key for a in class_and_ancestors(image_class) for key in (a.wnid, a.names[0])]
    return {category: 0 for key in keys for category in rules.paper.ties.get(key, ())}


def _make_unwanted_path_finder(graph: CategoryGraph, rules: Rules) -> Callable[[str], CategoryPath]:
    """Return a function that gives the path from a category up to an unwanted one, or ()."""
    unwanted = re.compile(rf"\b{any_of(rules.paper.unwanted)}\b", re.IGNORECASE)
    spared = re.compile(rf"\b{any_of(rules.paper.spared)}\b", re.IGNORECASE)

    @cache
    def find_path(category: str, steps: int) -> CategoryPath:
        """Return a path of at most `steps` categories that starts with `category`."""
        if unwanted.search(category) and not spared.search(category):
            return (category,)
        if steps > 1:
            for parent in graph.parents(category):
                if path := find_path(parent, steps - 1):
                    return (category, *path)
        return ()

    return lambda category: find_path(category, rules.paper.unwanted_steps)
