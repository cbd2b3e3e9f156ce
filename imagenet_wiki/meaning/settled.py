"""Taking a bare name's gloss and ancestors from its article, once that is decided or sure.

A bare name is a class whose list does not say what it means. The result depends on the class and
the article alone, so it is the same whether a person or the matcher chose that article.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.model import InferredBy
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import look_up_synset
from imagenet_wiki.index.rows import Outline
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.lead import Lead, read_lead
from imagenet_wiki.matching.lexicon import ANIMAL, LIVING, PLANTS, RANK_WORDS, lexicon_of
from imagenet_wiki.matching.result import Match, Relation
from imagenet_wiki.matching.subject import Subject
from imagenet_wiki.meaning.kinds import REALMS, Kind, all_above, ancestors_under, kind_of_class
from imagenet_wiki.meaning.senses import is_physical
from imagenet_wiki.text import PageTooComplex
from imagenet_wiki.text.languages.english.captions import EVERYDAY_KINDS
from imagenet_wiki.text.marks import LOST_WORDS, OMISSION
from imagenet_wiki.text.names import split_qualifier, without_brackets
from imagenet_wiki.text.opening import read_opening
from imagenet_wiki.text.renderer import render_page
from imagenet_wiki.text.site import Site

_MAX_GLOSS_CHARACTERS = 400
# Two things under a kind with more synsets than this need not be alike.
_MAX_TELLING_KIND_SYNSETS = 3000
# A first sentence is about its title if its subject has this much of one of the title's words.
_TITLE_WORD_LETTERS = 4


def with_settled_meanings(
    index: Index,
    classes: Sequence[ImageClass],
    settled: Mapping[str, tuple[str, Relation]],
    matches: Mapping[str, Match],
    taxonomy: Taxonomy | None,
) -> list[ImageClass]:
    """Return the classes, where each one in `settled` means what its article says.

    `settled` has the first article of each bare name that has a decided or sure one, by class id.
    """
    pages = index.choosable(title for title, _relation in settled.values())
    described = []
    for image_class in classes:
        title, relation = settled.get(image_class.wnid, ("", Relation.SAME))
        if title in pages:
            image_class = _describe(image_class, pages[title], relation, index.site, taxonomy)
        described.append(image_class)
    return described


def _describe(
    listed: ImageClass, page: Outline, relation: Relation, site: Site, taxonomy: Taxonomy | None
) -> ImageClass:
    """Return the class with the gloss and ancestors that this article gives it."""
    lead = read_lead(page, site)
    described = listed
    if relation == Relation.SAME and not listed.gloss:
        described = replace(described, gloss=_definition(lead, page, site))
    if taxonomy:
        subject = Subject(lead, lexicon_of(taxonomy))
        kind = kind_of_class(listed, taxonomy)
        if kind and listed.given and _is_plainly_other(kind, subject, taxonomy):
            # A person has overruled the kind, as with a computer's mouse among rodents.
            given = listed.given._replace(kind="", bracketed="")
            listed = replace(listed, given=given, ancestors=(), inferred_by="")
            described = replace(listed, gloss=described.gloss)
            kind = None
        described = _with_ancestors(described, subject, relation, kind, taxonomy)
    if described == listed:
        return listed
    return replace(described, inferred_by=InferredBy.ARTICLE)


def _is_plainly_other(kind: Kind, subject: Subject, taxonomy: Taxonomy) -> bool:
    """Say whether an article's subject is in another realm than the kind: a device is no bird."""
    if kind.fits(subject, taxonomy) is not False:
        return False
    of_kind = all_above(kind.synsets, taxonomy)
    of_subject = all_above(subject.all_kinds, taxonomy)
    if of_kind & LIVING and not subject.lead.is_living:
        return not of_subject & LIVING
    kind_realms = {realm for realm in REALMS if realm & of_kind}
    subject_realms = {realm for realm in REALMS if realm & of_subject}
    return bool(kind_realms and subject_realms) and kind_realms.isdisjoint(subject_realms)


def _with_ancestors(
    image_class: ImageClass,
    subject: Subject,
    relation: Relation,
    kind: Kind | None,
    taxonomy: Taxonomy,
) -> ImageClass:
    """Return the class with the ancestors that its article bears out, within any stated `kind`."""
    synset = _find_synset(subject, kind, taxonomy)
    if synset is not None and relation == Relation.SAME:
        wnid = f"n{synset:08d}"
        found = look_up_synset(taxonomy, wnid)
        assert found is not None
        gloss = image_class.gloss or found.gloss
        return replace(image_class, gloss=gloss, ancestors=found.ancestors, meaning=wnid)
    if synset is None:
        synset = _find_defining_kind(subject, kind, taxonomy)
    if synset is None:
        synset = _find_kind_by_title(subject, kind, taxonomy)
    if synset is None:
        return image_class
    return replace(image_class, ancestors=ancestors_under(synset, taxonomy))


def _find_synset(subject: Subject, kind: Kind | None, taxonomy: Taxonomy) -> int | None:
    """Return the one meaning of the article's title that its first sentence bears out, or None."""
    title = split_qualifier(subject.lead.title)[0]
    meanings = [*subject.latin_synsets, *taxonomy.meanings(title)]
    defining = [*subject.defining_synsets, *subject.other_defining_synsets]
    for phrase in subject.lead.defining_nouns:
        defining += lexicon_of(taxonomy).kind_meanings(phrase[-1:], subject.lead.is_living)
    telling = {synset for synset in defining if _is_telling(synset, taxonomy)}
    fitting = {
        synset
        for synset in meanings
        if synset in subject.latin_synsets or telling.intersection(taxonomy.lineage(synset)[1:])
        if kind is None or kind.includes(synset, taxonomy)
    }
    if len(fitting) != 1:
        return None
    [synset] = fitting
    if synset == meanings[0]:
        return synset
    # A rarer meaning may fit by chance. WordNet's only bus that is a vehicle is an old car, and its
    # only train that is a series is one of events. A crane's meanings are two distinct things.
    is_distinct = taxonomy.file(synset) != taxonomy.file(meanings[0])
    return synset if is_distinct and is_physical(synset, taxonomy) else None


def _find_defining_kind(subject: Subject, kind: Kind | None, taxonomy: Taxonomy) -> int | None:
    """Return the kind of animal or plant that the first sentence names, or None.

    Of a noun with several such meanings, only what they share is sure: a whistler is an animal.
    Other things' nouns have too many meanings for that.
    """
    lead = subject.lead
    if not (lead.is_living and lead.defining_nouns):
        return None
    phrase = lead.defining_nouns[-1]
    noun = phrase[0] if phrase[-1] in RANK_WORDS else phrase[-1]  # A cat breed is a cat.
    synsets = lexicon_of(taxonomy).kind_meanings((noun,), True)
    if not synsets:
        return None
    if noun in EVERYDAY_KINDS:
        synsets = synsets[:1]
    return _narrowest_shared([taxonomy.lineage(synset) for synset in synsets], kind, taxonomy)


def _find_kind_by_title(subject: Subject, kind: Kind | None, taxonomy: Taxonomy) -> int | None:
    """Return what an article's animal is a kind of, by the animals that its title means, or None.

    This serves a first sentence that names no kind, as in "Squirrels are members of a family".
    """
    above_subject = all_above(subject.all_kinds, taxonomy)
    if not (subject.lead.is_living or ANIMAL in above_subject) or above_subject & PLANTS:
        return None
    living = [s for s in subject.title_synsets if LIVING.intersection(taxonomy.lineage(s))]
    if not living:
        return None
    return _narrowest_shared([taxonomy.lineage(synset)[1:] for synset in living], kind, taxonomy)


def _narrowest_shared(
    lineages: Sequence[Sequence[int]], kind: Kind | None, taxonomy: Taxonomy
) -> int | None:
    """Return the narrowest kind of animal or plant in all the lineages, if it is within `kind`."""
    shared = set.intersection(*map(set, lineages))
    narrowest = min(shared, key=taxonomy.size)
    is_within_kind = kind is None or kind.includes(narrowest, taxonomy)
    return narrowest if is_within_kind and LIVING & shared else None


def _is_telling(synset: int, taxonomy: Taxonomy) -> bool:
    return taxonomy.size(synset) < _MAX_TELLING_KIND_SYNSETS


def _definition(lead: Lead, page: Outline, site: Site) -> str:
    """Return what the first sentence says its subject is, or "" if that cannot be told."""
    names_title = any(stem[:_TITLE_WORD_LETTERS] in lead.subject_words for stem in lead.title_stems)
    is_whole_sentence = lead.defining_nouns and lead.definition.endswith(".")
    if not ((names_title or lead.latin_name) and is_whole_sentence):
        return ""
    definition = lead.definition
    if "{{" in page.opening:  # The lead was read roughly, with no trace of its templates.
        definition = _rendered_definition(page, site)
    definition = without_brackets(definition).strip(". ")
    if len(definition) > _MAX_GLOSS_CHARACTERS or "==" in definition:
        return ""
    return definition


def _rendered_definition(page: Outline, site: Site) -> str:
    """Return what the first sentence says that its subject is, or "" if words are missing there."""
    try:
        text = render_page(page.opening, page.title, site).text
    except PageTooComplex:
        return ""
    opening = read_opening(next(site.language.grammar.sentences(text), ""), site.language)
    # A gap in an aside does no harm, since asides are left out. The mark is itself in brackets.
    is_whole = LOST_WORDS not in without_brackets(opening.definition.replace(OMISSION, LOST_WORDS))
    return opening.definition if opening.subject and is_whole else ""


def note_on_meaning(image_class: ImageClass) -> str:
    """Return a note for `show` and the review, or "" if the class has only what the user said."""
    if image_class.inferred_by == InferredBy.ARTICLE:
        return "its meaning is inferred from its article"
    return ""
