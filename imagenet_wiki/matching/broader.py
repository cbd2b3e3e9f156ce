"""Finding a substitute for a class that may have no article of its own.

The substitute is a section that the class's name redirects to, or else the article of the class's
nearest ancestor. It goes in `Match.broader`, which `--broader` and the review offer.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from imagenet_wiki.classes import Ancestor, ImageClass
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import look_up_synset
from imagenet_wiki.matching.result import Candidate, Match, Relation

# An ancestor that is more steps above the class says little about it.
_MAX_ANCESTOR_DEPTH = 3
# So does an ancestor with more of WordNet's synsets below it, such as "person".
_MAX_ANCESTOR_SYNSETS = 2000
# An ancestor's name is a common word, with many namesakes, so its match must be very sure.
_MIN_ANCESTOR_CONFIDENCE = 0.9
# A section is offered only if it is among this many of the class's best candidates.
_MAX_SECTION_RANK = 3

Matcher = Callable[[Sequence[ImageClass]], Mapping[str, Match]]


def with_broader_offers(
    classes: Sequence[ImageClass],
    matches: Mapping[str, Match],
    match_ancestors: Matcher,
    too_general: Sequence[str],
    taxonomy: Taxonomy | None,
) -> dict[str, Match]:
    """Return the matches, with a substitute added to each unsure one for which there is any.

    `match_ancestors` matches ancestors as if they were classes. `too_general` has the names of
    ancestors whose articles are never offered, such as "entity".
    """
    # A proposal may have named a broader article already, and it knows more than WordNet does.
    unsure = [c for c in classes if not (matches[c.wnid].automatic or matches[c.wnid].broader)]
    ancestors_by_class = {
        c.wnid: list(_ancestors_as_classes(c, too_general, taxonomy)) for c in unsure
    }
    all_ancestors = {a.wnid: a for ancestors in ancestors_by_class.values() for a in ancestors}
    # An ancestor that is itself a class of the list has been matched already.
    ancestor_matches = {
        c.meaning: matches[c.wnid] for c in classes if c.synset and c.meaning in all_ancestors
    }
    unmatched = [a for wnid, a in all_ancestors.items() if wnid not in ancestor_matches]
    ancestor_matches |= match_ancestors(unmatched)

    updated = dict(matches)
    for wnid, ancestors in ancestors_by_class.items():
        match = matches[wnid]
        offer = _find_section(match) or _find_ancestors_article(ancestors, ancestor_matches)
        if offer:
            updated[wnid] = _add_offer(match, offer)
    return updated


def _find_section(match: Match) -> Candidate | None:
    """Return the first of the class's best candidates that is a section of an article, if any."""
    best = match.candidates[:_MAX_SECTION_RANK]
    return next((candidate for candidate in best if candidate.relation == Relation.SECTION), None)


def _find_ancestors_article(
    ancestors: Sequence[ImageClass], ancestor_matches: Mapping[str, Match]
) -> Candidate | None:
    """Return the article of the first of `ancestors` whose match is very sure, as a substitute."""
    for ancestor in ancestors:
        match = ancestor_matches[ancestor.wnid]
        if match.automatic and match.candidates[0].confidence >= _MIN_ANCESTOR_CONFIDENCE:
            article = match.candidates[0]
            return replace(
                article,
                relation=Relation.SECTION if article.section else Relation.BROADER,
                how=f'the article on "{ancestor.names[0]}", which the class is a kind of',
                evidence={},
            )
    return None


def _add_offer(match: Match, offer: Candidate) -> Match:
    """Return the match with `offer` as its substitute.

    If the article is also a candidate, that candidate takes the offer's relation, so that
    `--best-guess` cannot pass a broader article off as the class's own. But if its title is one of
    the class's names, it may well be the class's own, and the match is returned unchanged.
    """
    candidates = []
    for candidate in match.candidates:
        if candidate.title == offer.title:
            if "own_title" not in candidate.evidence:
                candidate = replace(candidate, relation=offer.relation, section=offer.section)
            elif candidate.relation == Relation.SAME:
                return match
        candidates.append(candidate)
    return replace(match, candidates=tuple(candidates), broader=(offer,))


def _ancestors_as_classes(
    image_class: ImageClass, too_general: Sequence[str], taxonomy: Taxonomy | None
) -> Iterator[ImageClass]:
    """Yield the class's near ancestors and its genus, nearest first, each as a class to match."""
    ancestors = [
        ancestor
        for ancestor in image_class.ancestors
        if ancestor.depth <= _MAX_ANCESTOR_DEPTH and ancestor.names[0] not in too_general
    ]
    if image_class.taxa:
        # The genus comes after the direct hypernym, which may be a species and so be nearer.
        ancestors.append(Ancestor(wnid="", names=(image_class.taxa[0],), depth=1))
    for ancestor in sorted(ancestors, key=lambda ancestor: ancestor.depth):
        synset = look_up_synset(taxonomy, ancestor.wnid) if taxonomy and ancestor.wnid else None
        if taxonomy is None or synset is None:
            yield _class_outside_wordnet(ancestor, image_class)
        elif taxonomy.size(int(ancestor.wnid[1:])) <= _MAX_ANCESTOR_SYNSETS:
            yield ImageClass(
                wnid=ancestor.wnid,
                names=synset.names,
                gloss=synset.gloss,
                split=image_class.split,
                ancestors=synset.ancestors,
                senses=synset.senses,
                taxa=synset.taxa,
                meaning=ancestor.wnid,
            )


def _class_outside_wordnet(ancestor: Ancestor, descendant: ImageClass) -> ImageClass:
    """Return an ancestor as a class, described only by what lies above it in the class's list."""
    further = tuple(
        replace(other, depth=other.depth - ancestor.depth)
        for other in descendant.ancestors
        if other.depth > ancestor.depth
    )
    # The parent's name in the id keeps namesakes apart: "crane > bird" and "crane > machine".
    class_id = ancestor.names[0]
    if further:
        class_id += f" > {further[0].names[0]}"
    return ImageClass(class_id, ancestor.names, "", descendant.split, ancestors=further)
