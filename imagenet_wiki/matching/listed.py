"""Checking an imported list of titles against the dump.

Since the list was made, a title may have become a disambiguation page or a redirect to a section,
or have passed to a film or a brand.
"""

from collections.abc import Sequence

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.index.graph import category_graph
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.concept import Concept, build_concept
from imagenet_wiki.matching.evidence.kinds import KindFilter
from imagenet_wiki.matching.lead import Lead, read_lead
from imagenet_wiki.matching.rules import Rules


def check_listed_titles(
    index: Index, classes: Sequence[ImageClass], listed: Correspondences, rules: Rules
) -> dict[str, str]:
    """Return what is wrong with each class's `listed` titles, by id, for the classes with a fault.

    A title that the dump lacks is no fault.
    """
    targets = index.resolve(title for titles in listed.values() for title in titles)
    if not targets:
        return {}
    outlines = index.outlines(target.entry for target in targets.values())
    kinds = KindFilter(rules, category_graph(index))
    faults_by_class = {}
    for image_class in classes:
        titles = listed.get(image_class.wnid, ())
        own_targets = {title: targets[title] for title in titles if title in targets}
        whole_pages = {target.entry for target in own_targets.values() if not target.fragment}
        faults = []
        for title, target in own_targets.items():
            page = target.entry
            if page.is_disambiguation:
                faults.append(f"{title} is a disambiguation page")
            elif page not in whole_pages:
                faults.append(f"{title} leads only to a section of {page.title}")
            else:
                concept = build_concept(image_class, rules, index.site.language)
                lead = read_lead(outlines[page.title], index.site)
                if kind := _find_wrong_kind(concept, title, lead, kinds):
                    faults.append(f"{title} is about a {kind}")
        if faults:
            faults_by_class[image_class.wnid] = "; ".join(faults)
    return faults_by_class


def _find_wrong_kind(concept: Concept, title: str, lead: Lead, kinds: KindFilter) -> str | None:
    """Return the unwanted kind, such as "brand", that the listed article is about, or None.

    People choose some brands and places on purpose, such as Jeep for the class jeep. Such an
    article still has words of the class's gloss or ancestors, and a mere namesake has not.
    """
    meaning_stems = (concept.gloss_stems | concept.near_stems).difference(*concept.name_stems)
    if not meaning_stems:
        return None  # There is nothing to compare the article with.
    if kinds.sign_in_title(title):
        return None  # The list itself says "Jaguar (film)", so that is what its author meant.

    allowed = kinds.allowed_kinds(concept)
    [signs] = kinds.signs_in_pages([lead])
    sure_kinds = [sign.kind for sign in signs if sign.rejects]
    unwanted = [
        kind for kind in sure_kinds + kinds.kinds_in_definition(lead) if kind not in allowed
    ]
    if not unwanted:
        return None
    kind = unwanted[0]
    if concept.is_living and kind in sure_kinds:
        # The article on Jaguar cars may mention the cat, so shared words prove nothing here.
        return None if lead.is_living else kind
    article_stems = lead.stems | lead.description_stems
    return kind if article_stems.isdisjoint(meaning_stems | concept.far_stems) else None
