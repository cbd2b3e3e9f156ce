"""Recognising articles on works, people, places and brands, which are seldom a class's article.

A kind here is one of the [kinds] tables in rules.toml, such as "work" or "person". That file
explains their patterns, which are written for the English Wikipedia. A kind is unwanted unless the
class is itself of that kind. The head of a category's name is the part that ends with its main
noun: "American films" in "American films set in Peru".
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
from imagenet_wiki.matching.subject import DEFINITION_START_CHARACTERS
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.names import split_qualifier

# A category's head ends at a bracket, or at a preposition with or without a participle before it.
# "Films set in Peru" are films, and "Dog breeds originating in Wales" are breeds.
_END_OF_HEAD = re.compile(
    r" \(|(?: (?:\w+(?:ed|ing)|set|shot|written|made))? (?:of|in|by|from|on|for|with|about|at|to) "
)
# Up to seven words may stand before a definition's main noun, as in "a 1999 American film".
# None of them may start a clause or a phrase of its own, as in "a bird in a film".
_BEFORE_MAIN_NOUN = r"(?:(?!(?:of|in|by|from|on|for|with|to|that|which) )\S+ ){0,7}"
# After the main noun comes punctuation, a preposition or a clause. "A film format" is no film.
_AFTER_MAIN_NOUN = (
    r"(?=[,.;]|$| (?:of|in|by|from|on|for|about|and|that|which|who|set|written|\w+ed|\w+ing)\b)"
)
# The label that starts a gloss such as "(trademark) a pocket-sized device".
_GLOSS_LABEL = re.compile(r"^\((.*?)\)")

# This bounds the memory that the categories of a whole wiki take.
_CATEGORY_CACHE_SIZE = 2**18


class KindSign(NamedTuple):
    """Something that shows an article to be of a kind."""

    kind: str
    reason: str  # for a person to read: "it has an infobox album"
    rejects: bool  # If False, the sign only lowers the confidence.
    path: CategoryPath = ()  # up to a category of that kind, if the sign rests on categories alone


class _KindPath(NamedTuple):
    """A way from a category up to one whose name shows a kind."""

    kind: str
    path: CategoryPath


@dataclass(frozen=True)
class _KindPatterns:
    """One kind's rules, compiled."""

    name: str
    exempt_ancestors: frozenset[str]  # the ids and names of ancestors that make a class this kind
    noun: regex.Pattern[str]  # a text that ends in a noun of the kind
    category_head: regex.Pattern[str]  # any other head that its categories have
    certain_category: re.Pattern[str]  # a whole name of a category that leaves no doubt
    infobox: re.Pattern[str]
    definition: re.Pattern[str]  # a definition whose main noun is one of the kind's


class KindFilter:
    """Finds the signs of each kind in articles, by the rules and a wiki's graph of categories."""

    def __init__(self, rules: Rules, graph: CategoryGraph):
        self._kinds = [_compile_kind(name, table) for name, table in rules.kinds.items()]
        self._graph = graph
        self._max_steps = rules.categories.kind_steps
        self._min_share = rules.categories.kind_share
        tables = rules.kinds.values()
        self._any_category_head = _ends_with([c for table in tables for c in table.categories])
        self._any_noun = _ends_with([noun for table in tables for noun in table.nouns])
        # This quick test rules most categories out, before the slow search for a path.
        self._select_suspects = graph.sieve(self._is_named_as_any_kind, self._max_steps)
        self._path_to_kind = lru_cache(_CATEGORY_CACHE_SIZE)(self._find_path_to_kind)
        self._kind_of_qualifier = cache(self._find_kind_of_qualifier)

    def allowed_kinds(self, concept: Concept) -> frozenset[str]:
        """Return the kinds that the class itself is of, such as "person" for a pitcher."""
        image_class = concept.source
        descriptions = [
            *_GLOSS_LABEL.findall(image_class.gloss),
            concept.gloss_head,
            *concept.hypernyms[:1],
            image_class.names[0],
        ]
        return frozenset(
            kind.name
            for kind in self._kinds
            if kind.exempt_ancestors & concept.lineage or any(map(kind.noun.match, descriptions))
        )

    def sign_in_title(self, title: str) -> KindSign | None:
        """Return the sign that a title such as "Jaguar (1967 film)" gives, or None."""
        qualifier = split_qualifier(title)[1]
        if qualifier and (kind := self._kind_of_qualifier(qualifier)):
            return KindSign(kind, f"its title ends in ({qualifier})", rejects=True)
        return None

    def signs_in_pages(self, leads: Sequence[Lead]) -> list[list[KindSign]]:
        """Return for each article the signs in its categories, its infobox and its title."""
        categories = {category for lead in leads for category in lead.categories}
        suspects = self._select_suspects(list(categories))
        return [self._signs_in_page(lead, suspects) for lead in leads]

    def kinds_in_definition(self, lead: Lead) -> list[str]:
        """Return the kinds that the first sentence or short description gives the subject."""
        definition = lead.definition[:DEFINITION_START_CHARACTERS]
        texts = [text for text in (definition, lead.description) if text]
        return [kind.name for kind in self._kinds if any(map(kind.definition.match, texts))]

    def _signs_in_page(self, lead: Lead, suspects: set[str]) -> list[KindSign]:
        """Return an article's signs. Only categories among `suspects` can lead up to a kind."""
        paths_by_kind: dict[str, list[CategoryPath]] = {}
        for category in lead.categories:
            if category in suspects and (found := self._path_to_kind(category, self._max_steps)):
                paths_by_kind.setdefault(found.kind, []).append(found.path)

        signs = []
        for kind in self._kinds:
            if category_name := next(
                filter(kind.certain_category.fullmatch, lead.categories), None
            ):
                signs.append(
                    KindSign(kind.name, f"it is in Category:{category_name}", rejects=True)
                )
            elif kind.name in paths_by_kind:
                signs.append(self._sign_from_paths(kind.name, paths_by_kind[kind.name], lead))
            if infobox := next(filter(kind.infobox.fullmatch, lead.templates), None):
                signs.append(KindSign(kind.name, f"it has an {infobox}", rejects=True))
        if title_sign := self.sign_in_title(lead.title):
            signs.append(title_sign)
        return signs

    def _sign_from_paths(self, kind: str, paths: list[CategoryPath], lead: Lead) -> KindSign:
        """Return the sign that an article's categories give. `paths` has one for each such."""
        has_enough = len(paths) / len(lead.categories) >= self._min_share
        # The article that starts "A lake is" is in Category:Lakes too, and is about no one place.
        rejects = has_enough and not lead.is_generic
        shortest = min(paths, key=len)
        return KindSign(kind, f"it is in Category:{' > '.join(shortest)}", rejects, shortest)

    def _find_kind_of_qualifier(self, qualifier: str) -> str | None:
        return next((kind.name for kind in self._kinds if kind.noun.match(qualifier)), None)

    def _is_named_as_any_kind(self, category: str) -> bool:
        return _is_named_as(*_split_head(category), self._any_category_head, self._any_noun)

    def _find_path_to_kind(self, category: str, max_steps: int) -> _KindPath | None:
        """Return the kind of a category, with a path of at most `max_steps` that shows it, or None.

        A category is of a kind by its own name, or if enough of its parents are of that kind.
        """
        head, singular = _split_head(category)
        for kind in self._kinds:
            if _is_named_as(head, singular, kind.category_head, kind.noun):
                return _KindPath(kind.name, (category,))
        if max_steps <= 1:
            return None
        parents = self._graph.parents(category)
        results = (self._path_to_kind(parent, max_steps - 1) for parent in parents)
        parent_paths = [result for result in results if result]
        if not parent_paths:
            return None
        [(commonest_kind, count)] = Counter(found.kind for found in parent_paths).most_common(1)
        if count < self._min_share * len(parents):
            return None
        shortest = min((path for kind, path in parent_paths if kind == commonest_kind), key=len)
        return _KindPath(commonest_kind, (category, *shortest))


def _split_head(category: str) -> tuple[str, str]:
    """Return the head of a category's name as it is written, and in the singular."""
    head = _END_OF_HEAD.split(category, maxsplit=1)[0]
    return head, ENGLISH.grammar.singular(head)


def _is_named_as(
    head: str, singular: str, category_head: regex.Pattern[str], noun: regex.Pattern[str]
) -> bool:
    """Say whether a category's `head` matches `category_head`, or is the plural of a `noun`.

    Only the plural counts: Category:Films holds films, but Category:Film is about the art.
    """
    return bool(category_head.match(head) or (singular != head and noun.match(singular)))


def _ends_with(patterns: list[str]) -> regex.Pattern[str]:
    """Compile a pattern whose `match` succeeds if a text's last words are any of `patterns`."""
    # Matching backwards from the end spares a try at each of the earlier words.
    return regex.compile(rf"\b{any_of(patterns)}", regex.IGNORECASE | regex.REVERSE)


def _compile_kind(name: str, table: KindRules) -> _KindPatterns:
    """Compile the patterns of one [kinds] table."""
    nouns = any_of(table.nouns)
    # An infobox's name ends in a noun of the kind, or is one that the table lists.
    infobox = rf"infobox[ _](?:(?:.* )?{nouns}|{any_of(table.infoboxes)})"
    return _KindPatterns(
        name=name,
        exempt_ancestors=frozenset(label.lower() for label in table.unless),
        noun=_ends_with(table.nouns),
        category_head=_ends_with(table.categories),
        certain_category=re.compile(any_of(table.certain), re.IGNORECASE),
        infobox=re.compile(infobox, re.IGNORECASE),
        definition=re.compile(_BEFORE_MAIN_NOUN + nouns + _AFTER_MAIN_NOUN, re.IGNORECASE),
    )
