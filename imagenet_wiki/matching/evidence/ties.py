"""The categories that suit a class, and how far below them its candidate articles lie.

A class is tied to the categories that are named after it or its ancestors, as Category:Wading birds
is after "wading bird", and to those that rules.toml lists for them.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from imagenet_wiki.index.graph import CategoryGraph, CategoryPath
from imagenet_wiki.matching.concept import Concept, class_and_ancestors
from imagenet_wiki.matching.rules import Rules
from imagenet_wiki.text.languages import Language

# These two are set by judgement, since no test wiki has a category graph to fit them to.
# A tie keeps this share of its worth for each category between it and the article.
_DECAY_PER_CATEGORY = 0.75
# It keeps this share for each step from the class up to the ancestor that it is named after.
_DECAY_PER_ANCESTOR = 0.92

# A level below a tied category that has more subcategories than this has drifted from its subject.
_MAX_LEVEL_WIDTH = 40_000
# Only an ancestor's first few names are tried as the names of categories.
_MAX_NAMES_PER_ANCESTOR = 3

Ties = Mapping[str, int]  # each tied category, with its ancestor's depth; 0 for the class itself


class TiePath(NamedTuple):
    """A way from one of an article's categories up to a tied category."""

    closeness: float  # from 0 to 1; higher for a shorter path and for a nearer ancestor
    path: CategoryPath  # empty if there is no way


_NO_PATH = TiePath(0.0, ())


def tied_categories(concept: Concept, rules: Rules) -> Ties:
    """Return the categories that the class is tied to. The wiki need not have them."""
    ties: dict[str, int] = {}
    for ancestor in class_and_ancestors(concept.source):
        first_name = ancestor.names[0]
        categories = [*rules.ties.get(ancestor.wnid, ()), *rules.ties.get(first_name, ())]
        if first_name not in rules.too_general:
            for name in ancestor.names[:_MAX_NAMES_PER_ANCESTOR]:
                # The class's own one-word name is no guide: Category:Cranes has no machines.
                if ancestor.depth > 0 or " " in name:
                    categories += _category_names(name, concept.language)
        for category in categories:
            ties.setdefault(category, ancestor.depth)
    return ties


def find_tie_paths(
    graph: CategoryGraph,
    ties_by_class: Sequence[Ties],
    categories_by_class: Sequence[set[str]],
    max_steps: int,
    max_level_width: int | None = _MAX_LEVEL_WIDTH,
) -> list[dict[str, TiePath]]:
    """Return for each class the best path up to one of its ties, from each category that has one.

    Both sequences have an item for each class. `categories_by_class` has the categories of the
    class's candidates. A path has at most `max_steps` categories.
    """
    # Many classes share a tie, and one walk down from it serves them all.
    classes_by_tie = defaultdict(list)
    for position, ties in enumerate(ties_by_class):
        for tie in ties:
            if tie in graph or tie in categories_by_class[position]:
                classes_by_tie[tie].append(position)

    paths_by_class: list[dict[str, TiePath]] = [{} for _ in ties_by_class]
    for tie, positions in sorted(classes_by_tie.items()):
        starts = set().union(*(categories_by_class[position] for position in positions))
        paths = graph.paths_up(starts, tie, max_steps, max_level_width)
        for position in positions:
            tie_worth = _DECAY_PER_ANCESTOR ** ties_by_class[position][tie]
            best = paths_by_class[position]
            for category in paths.keys() & categories_by_class[position]:
                closeness = tie_worth * _DECAY_PER_CATEGORY ** (len(paths[category]) - 1)
                if category not in best or closeness > best[category].closeness:
                    best[category] = TiePath(closeness, paths[category])
    return paths_by_class


def best_tie_path(paths: Mapping[str, TiePath], categories: Sequence[str]) -> TiePath:
    """Return the best of a class's `paths` that starts at one of an article's `categories`."""
    return max((paths[category] for category in categories if category in paths), default=_NO_PATH)


@lru_cache(maxsize=2**14)
def _category_names(name: str, language: Language) -> list[str]:
    """Return what a category of such things may be called: "Wading birds" and "Wading bird"."""
    return [form[:1].upper() + form[1:] for form in (*language.grammar.plurals(name), name)]
