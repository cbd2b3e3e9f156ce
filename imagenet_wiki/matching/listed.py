"""Checking an imported list against the dump: a title may have passed to something else."""

from collections.abc import Sequence

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.index.graph import category_graph
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.concept import Concept, describe
from imagenet_wiki.matching.evidence.kinds import KindFilter
from imagenet_wiki.matching.lead import Lead, read_lead
from imagenet_wiki.matching.rules import Rules


def check_listed(
    index: Index, classes: Sequence[ImageClass], listed: Correspondences, rules: Rules
) -> dict[str, str]:
    """By wnid, why a class's listed titles do not hold. One that the dump lacks is no reason."""
    targets = index.resolve(title for titles in listed.values() for title in titles)
    if not targets:
        return {}
    outlines = index.outlines(target.entry for target in targets.values())
    site, kinds, problems = index.site, KindFilter(rules, category_graph(index)), {}
    for c in classes:
        found = {title: targets[title] for title in listed.get(c.wnid, ()) if title in targets}
        whole = {target.entry for target in found.values() if not target.fragment}
        reasons = []
        for title, target in found.items():
            if target.entry.is_disambiguation:
                reasons.append(f"{title} is a disambiguation page")
            elif target.entry not in whole:
                reasons.append(f"{title} leads only to a section of {target.entry.title}")
            elif kind := _wrong_kind(
                describe(c, rules, site.language),
                title,
                read_lead(outlines[target.entry.title], site),
                kinds,
            ):
                reasons.append(f"{title} is about a {kind}")
        if reasons:
            problems[c.wnid] = "; ".join(reasons)
    return problems


def _wrong_kind(concept: Concept, title: str, lead: Lead, kinds: KindFilter) -> str | None:
    """People choose a brand or a place on purpose: Jeep, for the class jeep.

    Such an article still says what the class's gloss or ancestors say, and a namesake does not.
    """
    meaning = (concept.gloss_stems | concept.near_stems).difference(*concept.name_stems)
    if not meaning or kinds.of_title(title):  # The list itself says `Jaguar (film)`.
        return None
    allowed = kinds.allowed(concept)
    signs = [sign.kind for sign in kinds.of_pages([lead])[0] if sign.rejects]
    if not (kind := next((k for k in signs + kinds.of_wording(lead) if k not in allowed), None)):
        return None
    if concept.is_living and kind in signs:
        return None if lead.is_living else kind
    said = lead.lead_stems | lead.description_stems
    return kind if said.isdisjoint(meaning | concept.far_stems) else None
