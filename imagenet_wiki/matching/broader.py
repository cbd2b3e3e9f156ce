"""For a class that may have no article of its own: a section on it, or the nearest broader one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from imagenet_wiki.classes import Ancestor, ImageClass
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import look_up
from imagenet_wiki.matching.result import Candidate, Match, Relation

_FURTHEST = 3  # ancestors above the class. One that is further says little about it.
_WIDEST = 2000  # synsets below an ancestor. So does one with more, such as `person`.
_SURE = 0.9  # An ancestor is a common word, whose namesakes make for wrong matches.

Matcher = Callable[[Sequence[ImageClass]], Mapping[str, Match]]


def with_broader(
    classes: Sequence[ImageClass],
    matches: Mapping[str, Match],
    match: Matcher,
    too_general: Sequence[str],
    taxonomy: Taxonomy | None,
) -> dict[str, Match]:
    """An ancestor is matched as a class would be, and only a very sure match is offered."""
    # A proposal may have named a broader article already, and it knows more than the tree does.
    unsure = [c for c in classes if not (matches[c.wnid].automatic or matches[c.wnid].broader)]
    above = {c.wnid: list(_kinds_of(c, too_general, taxonomy)) for c in unsure}
    kinds = {kind.wnid: kind for of_class in above.values() for kind in of_class}
    of_kind = {c.meaning: matches[c.wnid] for c in classes if c.synset and c.meaning in kinds}
    of_kind |= match([kind for wnid, kind in kinds.items() if wnid not in of_kind])
    found = dict(matches)
    for c in unsure:
        own = matches[c.wnid]
        sure = (
            (k, of_kind[k.wnid].candidates[0]) for k in above[c.wnid] if of_kind[k.wnid].automatic
        )
        offers = (
            _as_broader(kind, candidate)
            for kind, candidate in sure
            if candidate.confidence >= _SURE
        )
        sections = (s for s in own.candidates[:3] if s.relation == Relation.SECTION)
        if offer := next(sections, None) or next(offers, None):
            # A guess, too, must not pass a broader article off as the class's own.
            ranked = [
                replace(r, relation=offer.relation, section=offer.section)
                if r.title == offer.title and r.evidence.get("own_title") is None
                else r
                for r in own.candidates
            ]
            if any(r.title == offer.title and r.relation == Relation.SAME for r in ranked):
                continue
            found[c.wnid] = replace(own, candidates=tuple(ranked), broader=(offer,))
    return found


def _as_broader(kind: ImageClass, candidate: Candidate) -> Candidate:
    relation = Relation.SECTION if candidate.section else Relation.BROADER
    how = f'the article on "{kind.names[0]}", which the class is a kind of'
    return replace(candidate, relation=relation, how=how, evidence={})


def _kinds_of(
    c: ImageClass, too_general: Sequence[str], taxonomy: Taxonomy | None
) -> Iterator[ImageClass]:
    """Nearest first. A species' genus comes after its hypernym, which may be a species too."""
    near = [a for a in c.ancestors if a.depth <= _FURTHEST and a.names[0] not in too_general]
    genera = [Ancestor("", (taxon,), 1) for taxon in c.taxa[:1]]
    for a in sorted([*near, *genera], key=lambda a: a.depth):
        further = tuple(
            replace(b, depth=b.depth - a.depth) for b in c.ancestors if b.depth > a.depth
        )
        if taxonomy and a.wnid and (s := look_up(taxonomy, a.wnid)):
            if taxonomy.size(int(a.wnid[1:])) <= _WIDEST:
                described = s.names, s.gloss, c.split, None, s.ancestors, s.senses, s.taxa
                yield ImageClass(a.wnid, *described, meaning=a.wnid)
        else:
            key = " > ".join([a.names[0], *(b.names[0] for b in further[:1])])
            yield ImageClass(key, a.names, "", c.split, ancestors=further)
