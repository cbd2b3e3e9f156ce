"""Matching a variant of a product, such as "Acura RL Sedan 2012" or "737-800", to its model.

A variant seldom has an article of its own, so its model's article is offered as a broader one.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.index import lookups
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Candidate, Match, Relation, candidate_of
from imagenet_wiki.matching.subject import read_subjects
from imagenet_wiki.meaning.infer import ListReading
from imagenet_wiki.text.names import name_key, split_qualifier

_PIECE = re.compile(r"[^\W\d_]+|\d+")
_YEAR = re.compile(r"^(?:19|20)\d\d (?=\D)")
_MOST_PIECES = 12
_LIKELY = 0.6  # Nothing was fitted to these, so none is automatic.


def model_names(name: str) -> Iterator[str]:
    """The name, and then ever less of it. A make alone is no model, and neither is `200`."""
    if not any(map(str.isdigit, name)):
        return
    name = _YEAR.sub("", name)
    for piece in reversed(list(_PIECE.finditer(name))[:_MOST_PIECES]):
        start = name[: piece.end()]
        if (" " in start or any(map(str.isdigit, start))) and len(name_key(start)) > 2:
            yield start


def with_models(
    index: Index, reading: ListReading, matches: Mapping[str, Match], taxonomy: Taxonomy
) -> dict[str, Match]:
    """The matches of the classes that are named like that."""
    names = {
        c.wnid: list(model_names(c.names[0])) for c in reading.classes if c.given and not c.meaning
    }
    keys = {name_key(name) for of in names.values() for name in of}
    whole, ending = index.by_key(keys), lookups.by_last_words(index, keys)
    found = {key: [*(e.title for e in whole.get(key, ())), *ending.get(key, ())] for key in keys}
    targets = index.resolve(title for titles in found.values() for title in titles)
    articles = read_subjects(index, (t.entry.title for t in targets.values()), taxonomy)
    outlines = index.choosable(articles)

    def model_of(wnid: str, name: str) -> str:
        """Only a title with its make needs no kind to tell it from a namesake."""
        bounds, is_whole = reading.bounds[wnid], " " in name and not name[0].isdigit()
        titles = (
            found[name_key(name)] if bounds else [e.title for e in whole.get(name_key(name), ())]
        )
        pages = {targets[t].entry.title for t in titles if t in targets} & articles.keys()
        fitting = [t for t in pages if all(b.admit(articles[t], taxonomy) for b in bounds)]
        return fitting[0] if len(fitting) == 1 and (bounds or is_whole) else ""

    changed = {}
    for c in (c for c in reading.classes if names.get(c.wnid)):
        match = matches[c.wnid]
        ranked = [_related(r, c.names[0]) for r in match.candidates]
        if match.automatic and ranked[0].relation == Relation.SAME:
            continue
        models = ((name, title) for name in names[c.wnid] if (title := model_of(c.wnid, name)))
        if longest_model := next(models, None):
            name, title = longest_model
            model = candidate_of(outlines[title], articles[title].lead.sentence)
            model = replace(model, confidence=_LIKELY, how=f'the model "{name}"')
            ranked = [_related(model, c.names[0]), *(r for r in ranked if r.title != title)]
        if ranked and (ranked[0].confidence >= _LIKELY):
            offers = [r for r in ranked[:1] if r.relation != Relation.SAME]
            changed[c.wnid] = replace(
                match,
                candidates=tuple(ranked),
                automatic=False,
                verdict=f"{ranked[0].title} seems to be its model's article",
                broader=tuple(offers),
            )
    return changed


def _related(candidate: Candidate, name: str) -> Candidate:
    """An article is a variant's own only if its title has all of the variant's name."""
    is_own = name_key(name) in name_key(split_qualifier(candidate.title)[0])
    if is_own or candidate.relation != Relation.SAME:
        return candidate
    return replace(candidate, relation=Relation.BROADER)
