"""Telling articles on works, people, places and brands from those on kinds of thing.

It applies the patterns of rules.toml, which are written for the English Wikipedia.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from imagenet_wiki.index.graph import CategoryGraph, CategoryPath
from imagenet_wiki.matching.concept import Concept
from imagenet_wiki.matching.lead import Lead
from imagenet_wiki.matching.rules import KindRules, Rules, any_of
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.names import split_qualifier

# `Films set in Peru` are films, and `Dog breeds originating in Wales` are breeds.
_AFTER_HEAD = re.compile(
    r" \(|(?: (?:\w+(?:ed|ing)|set|shot|written|made))? (?:of|in|by|from|on|for|with|about|at|to) "
)
# The noun that ends `is a 1999 American film`, and not the one inside `is a film format`.
_AFTER_NOUN = (
    r"(?=[,.;]|$| (?:of|in|by|from|on|for|about|and|that|which|who|set|written|\w+ed|\w+ing)\b)"
)
_LABEL = re.compile(r"^\((.*?)\)")  # of a gloss: `(trademark) a pocket-sized device`


class Sign(NamedTuple):
    kind: str
    reason: str
    rejects: bool  # or only lowers the confidence
    path: CategoryPath = ()  # to the unwanted category, where the sign rests on categories alone


@dataclass(frozen=True)
class _Kind:
    name: str
    unless: frozenset[str]
    noun: regex.Pattern[str]
    category: regex.Pattern[str]
    certain: re.Pattern[str]
    infobox: re.Pattern[str]
    definition: re.Pattern[str]


class KindFilter:
    def __init__(self, rules: Rules, graph: CategoryGraph):
        self._kinds = [_compile(name, table) for name, table in rules.kinds.items()]
        self._graph = graph
        self._steps, self._share = rules.categories.kind_steps, rules.categories.kind_share
        self._any_category = _ending([c for t in rules.kinds.values() for c in t.categories])
        self._any_noun = _ending([noun for t in rules.kinds.values() for noun in t.nouns])
        self._sift = graph.sieve(self._is_named_as_a_kind, self._steps)
        self._path_to_kind = lru_cache(maxsize=2**18)(self._find_path_to_kind)
        self._qualifier_kind = cache(self._find_qualifier_kind)

    def allowed(self, concept: Concept) -> frozenset[str]:
        """The kinds that the class itself is of."""
        label = _LABEL.findall(concept.source.gloss)
        own = [*label, concept.gloss_head, *concept.hypernyms[:1], concept.source.names[0]]
        return frozenset(
            kind.name
            for kind in self._kinds
            if kind.unless & concept.lineage or any(map(kind.noun.match, own))
        )

    def of_title(self, title: str) -> Sign | None:
        qualifier = split_qualifier(title)[1]
        kind = self._qualifier_kind(qualifier) if qualifier else None
        return Sign(kind, f"its title ends in ({qualifier})", True) if kind else None

    def of_pages(self, pages: Sequence[Lead]) -> list[list[Sign]]:
        """What shows each page to be of an unwanted kind, the plainest sign first."""
        suspect = self._sift(list({category for page in pages for category in page.categories}))
        return [self._signs(page, [c for c in page.categories if c in suspect]) for page in pages]

    def _signs(self, page: Lead, suspect: list[str]) -> list[Sign]:
        signs = []
        paths = [found for c in suspect if (found := self._path_to_kind(c, self._steps))]
        counts = Counter(kind for kind, _ in paths)
        for kind in self._kinds:
            path = min((p for name, p in paths if name == kind.name), key=len, default=())
            if certain := next(filter(kind.certain.fullmatch, page.categories), None):
                signs.append(Sign(kind.name, f"it is in Category:{certain}", True))
            elif path:
                # The article on lakes as such is in Category:Lakes too.
                share = counts[kind.name] / len(page.categories)
                rejects = share >= self._share and not page.is_generic
                reason = f"it is in Category:{' > '.join(path)}"
                signs.append(Sign(kind.name, reason, rejects, path))
            if box := next(filter(kind.infobox.fullmatch, page.templates), None):
                signs.append(Sign(kind.name, f"it has an {box}", True))
        if by_title := self.of_title(page.title):
            signs.append(by_title)
        return signs

    def of_wording(self, page: Lead) -> list[str]:
        """The kinds that the first sentence or the short description speaks of."""
        texts = [text for text in (page.definition[:120], page.description) if text]
        return [k.name for k in self._kinds if any(map(k.definition.match, texts))]

    def _find_qualifier_kind(self, qualifier: str) -> str | None:
        return next((kind.name for kind in self._kinds if kind.noun.match(qualifier)), None)

    def _is_named_as_a_kind(self, category: str) -> object:
        head, one = _head(category)
        return self._any_category.match(head) or (one != head and self._any_noun.match(one))

    def _find_path_to_kind(self, category: str, steps: int) -> tuple[str, CategoryPath] | None:
        """A category is of a kind by its name, or if most of its parents are of that kind."""
        head, one = _head(category)
        for kind in self._kinds:
            if kind.category.match(head) or (one != head and kind.noun.match(one)):
                return kind.name, (category,)
        parents = self._graph.parents(category) if steps > 1 else []
        above = [found for parent in parents if (found := self._path_to_kind(parent, steps - 1))]
        if not above:
            return None
        [(name, count)] = Counter(name for name, _ in above).most_common(1)
        if count < self._share * len(parents):
            return None
        return name, (category, *min((p for n, p in above if n == name), key=len))


def _head(category: str) -> tuple[str, str]:
    """Its name up to the head noun, and the same in the singular."""
    head = _AFTER_HEAD.split(category, maxsplit=1)[0]
    return head, ENGLISH.grammar.singular(head)


def _ending(patterns: list[str]) -> regex.Pattern[str]:
    """It matches a text's last words. Reading backwards spares a try at each of the others."""
    return regex.compile(rf"\b{any_of(patterns)}", regex.IGNORECASE | regex.REVERSE)


def _compile(name: str, table: KindRules) -> _Kind:
    nouns = any_of(table.nouns)
    noun, category = _ending(table.nouns), _ending(table.categories)
    patterns = [
        any_of(table.certain),
        rf"infobox[ _](?:(?:.* )?{nouns}|{any_of(table.infoboxes)})",
        rf"(?:(?!(?:of|in|by|from|on|for|with|to|that|which) )\S+ ){{0,7}}{nouns}{_AFTER_NOUN}",
    ]
    unless = frozenset(label.lower() for label in table.unless)
    return _Kind(
        name, unless, noun, category, *(re.compile(pattern, re.IGNORECASE) for pattern in patterns)
    )
