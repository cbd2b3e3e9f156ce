"""Matching a variant of a product, such as "Acura RL Sedan 2012" or "737-800", to its model.

A variant seldom has an article of its own, so its model's article is offered as a broader one.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.index import lookups
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.lead import read_candidates
from imagenet_wiki.matching.result import Candidate, Match, Relation
from imagenet_wiki.matching.subject import read_subjects
from imagenet_wiki.meaning.context import ListContext
from imagenet_wiki.meaning.kinds import kind_of_class
from imagenet_wiki.text.names import name_key, title_key

_LETTERS_OR_DIGITS = re.compile(r"[^\W\d_]+|\d+")
_LEADING_YEAR = re.compile(r"^(?:19|20)\d\d (?=\D)")
# This bounds the look-ups for a long name.
_MAX_SHORTER_NAMES = 12
_MIN_MODEL_CHARACTERS = 3
# Nothing was fitted to these offers, so their confidence is under the threshold.
_MODEL_CONFIDENCE = 0.6


def model_names(name: str) -> Iterator[str]:
    """Yield a name that has digits, and then ever less of it. A make alone is no model."""
    if not any(map(str.isdigit, name)):
        return
    name = _LEADING_YEAR.sub("", name)
    for piece in reversed(list(_LETTERS_OR_DIGITS.finditer(name))[:_MAX_SHORTER_NAMES]):
        start = name[: piece.end()]
        is_more_than_a_make = " " in start or any(map(str.isdigit, start))
        if is_more_than_a_make and len(name_key(start)) >= _MIN_MODEL_CHARACTERS:
            yield start


def offer_models(
    index: Index,
    bare_names: Sequence[ImageClass],
    context: ListContext,
    matches: Mapping[str, Match],
    taxonomy: Taxonomy,
) -> dict[str, Match]:
    """Return a new match, by class id, for each variant whose model has an article."""
    variants = [
        c
        for c in bare_names
        if any(model_names(c.names[0]))
        and not context.guesses[c.wnid].is_own
        and not _has_own_article(c, matches[c.wnid])
    ]
    if not variants:
        return {}
    models = _find_models(index, variants, taxonomy)
    changed = {}
    for variant in variants:
        match = matches[variant.wnid]
        ranked = list(match.candidates)
        if model := models.get(variant.wnid):
            ranked = [model, *(other for other in ranked if other.title != model.title)]
        if ranked and ranked[0].confidence >= _MODEL_CONFIDENCE:
            ranked = [_with_relation(candidate, variant) for candidate in ranked]
            changed[variant.wnid] = replace(
                match,
                candidates=tuple(ranked),
                automatic=False,
                verdict=f"{ranked[0].title} seems to be its model's article",
                broader=() if ranked[0].relation == Relation.SAME else (ranked[0],),
            )
    return changed


def _find_models(
    index: Index, variants: Sequence[ImageClass], taxonomy: Taxonomy
) -> dict[str, Candidate]:
    """Return the article of each variant's longest model name that has just one, by class id.

    "737" finds "Boeing 737" only under a stated kind, which tells it from "Route 737".
    """
    keys = {name_key(name) for variant in variants for name in model_names(variant.names[0])}
    whole_titles = {key: [row.title for row in rows] for key, rows in index.by_key(keys).items()}
    titles_with_make = lookups.by_last_words(index, keys)
    found = [*whole_titles.values(), *titles_with_make.values()]
    targets = index.resolve(title for titles in found for title in titles)
    subjects = read_subjects(index, (target.entry.title for target in targets.values()), taxonomy)
    candidates = read_candidates(index, subjects)

    models = {}
    for variant in variants:
        kind = kind_of_class(variant, taxonomy)
        for name in model_names(variant.names[0]):
            titles = whole_titles.get(name_key(name), [])
            if kind:
                titles = [*titles, *titles_with_make.get(name_key(name), ())]
            elif " " not in name or name[0].isdigit():
                continue
            articles = {targets[t].entry.title for t in titles if t in targets} & subjects.keys()
            fitting = [t for t in articles if kind is None or kind.fits(subjects[t], taxonomy)]
            if len(fitting) == 1:
                models[variant.wnid] = replace(
                    candidates[fitting[0]], confidence=_MODEL_CONFIDENCE, how=f'the model "{name}"'
                )
                break
    return models


def _has_own_article(variant: ImageClass, match: Match) -> bool:
    return (
        match.automatic and _with_relation(match.candidates[0], variant).relation == Relation.SAME
    )


def _with_relation(candidate: Candidate, variant: ImageClass) -> Candidate:
    """Return the candidate as a broader article, unless its title has the variant's whole name."""
    is_own = name_key(variant.names[0]) in title_key(candidate.title)
    if is_own or candidate.relation != Relation.SAME:
        return candidate
    return replace(candidate, relation=Relation.BROADER)
