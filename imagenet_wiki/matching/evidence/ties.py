"""The categories tied to a class's ancestors, and how far below them its candidates lie."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from imagenet_wiki.index.graph import CategoryGraph, CategoryPath
from imagenet_wiki.matching.concept import Concept, lineage_of
from imagenet_wiki.matching.rules import Rules
from imagenet_wiki.text.languages import Language

_PER_STEP = 0.75  # What is left of a tie's worth with each category between it and the article,
_PER_ANCESTOR = 0.92  # and with each ancestor between it and the class.
_WIDEST = 40_000  # Subcategories in one level. A wider level has drifted from the subject.

Ties = Mapping[str, int]  # category: the depth of its ancestor, 0 for the class itself


class Closeness(NamedTuple):
    value: float  # from 0 to 1
    path: CategoryPath


def tied_categories(concept: Concept, rules: Rules) -> dict[str, int]:
    """Those that the rules list, and those that an ancestor's name would be the name of."""
    ties: dict[str, int] = {}
    for a in lineage_of(concept.source):
        tied = [category for key in (a.wnid, a.names[0]) for category in rules.ties.get(key, ())]
        if a.names[0] not in rules.too_general:
            # Not by the class's own one-word name: Category:Cranes has birds, not machines.
            names = [name for name in a.names[:3] if a.depth or " " in name]
            tied += [category for name in names for category in _named(name, concept.language)]
        for category in tied:
            ties.setdefault(category, a.depth)
    return ties


def nearest_ties(
    graph: CategoryGraph,
    ties: Sequence[Ties],
    categories: Sequence[set[str]],
    steps: int,
    widest: int | None = _WIDEST,
) -> list[dict[str, Closeness]]:
    """For each class, the best path to one of its `ties` from each of its `categories`."""
    classes_of = defaultdict(list)
    for number, tied in enumerate(ties):
        for top in tied:
            if top in graph or top in categories[number]:
                classes_of[top].append(number)
    nearest: list[dict[str, Closeness]] = [{} for _ in ties]
    for top, numbers in sorted(classes_of.items()):
        paths = graph.paths_up(set().union(*(categories[n] for n in numbers)), top, steps, widest)
        for number in numbers:
            worth, best = _PER_ANCESTOR ** ties[number][top], nearest[number]
            for category in paths.keys() & categories[number]:
                value = worth * _PER_STEP ** (len(paths[category]) - 1)
                if category not in best or value > best[category].value:
                    best[category] = Closeness(value, paths[category])
    return nearest


def closest(nearest: Mapping[str, Closeness], categories: Sequence[str]) -> Closeness:
    """The best path from any of an article's categories."""
    return max((nearest[c] for c in categories if c in nearest), default=Closeness(0.0, ()))


@lru_cache(maxsize=2**14)
def _named(name: str, language: Language) -> list[str]:
    return [form[:1].upper() + form[1:] for form in (*language.grammar.plurals(name), name)]
