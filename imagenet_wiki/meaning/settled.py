"""Taking a bare name's gloss and ancestors from its article, once that is decided or sure.

A bare name is a class whose list does not say what it means. Its article overrules any guess.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.model import Hypothesis, InferredBy
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.index.rows import Outline
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.lead import Lead, read_lead
from imagenet_wiki.matching.lexicon import lexicon_of
from imagenet_wiki.matching.result import Match, Relation
from imagenet_wiki.matching.subject import Subject
from imagenet_wiki.meaning.bounds import REALMS, kind_meant, of_kind
from imagenet_wiki.meaning.infer import as_given, assuming, kind_of
from imagenet_wiki.text import PageTooComplex
from imagenet_wiki.text.languages.english.captions import plain_definition
from imagenet_wiki.text.marks import LOST_WORDS, OMISSION
from imagenet_wiki.text.names import split_qualifier, without_brackets
from imagenet_wiki.text.opening import read_opening
from imagenet_wiki.text.renderer import render_page
from imagenet_wiki.text.site import Site

_CONFIRMS = 0.5  # the matcher's confidence from which an article is of the meaning that it tried
_LONGEST = 400  # characters of a gloss
_TELLING = 3000  # Two things under a kind with more synsets than this need not be alike.


def with_settled_meanings(
    index: Index,
    classes: Sequence[ImageClass],
    settled: Mapping[str, tuple[str, Relation]],
    matches: Mapping[str, Match],
    taxonomy: Taxonomy | None,
) -> list[ImageClass]:
    """`settled` has the first article of each class that has `given` and a decided or sure one."""
    titles = [title for title, _ in settled.values()]
    pages = index.choosable(titles)

    def following(c: ImageClass) -> ImageClass:
        title, relation = settled.get(c.wnid, ("", Relation.SAME))
        if title not in pages:
            return c
        is_expected = any(
            r.title == title and r.relation == relation and r.confidence >= _CONFIRMS
            for r in [*matches[c.wnid].candidates[:1], *matches[c.wnid].broader]
        )
        if c.meaning and is_expected:
            return c
        lead = read_lead(pages[title], index.site)
        own = as_given(c)
        if relation == Relation.SAME:
            gloss = own.gloss or _definition(lead, pages[title], index.site)
            own = replace(own, gloss=gloss)
        if taxonomy:
            subject = Subject(lead, lexicon_of(taxonomy))
            own = _placed(own, c, subject, relation, is_expected, taxonomy)
        by = InferredBy.ARTICLE if own != as_given(c) else ""
        if taxonomy and c.given and not (is_expected or _is_of(c.given.kind, subject, taxonomy)):
            own = replace(own, given=c.given._replace(kind=""))  # A person has overruled --kind.
        return replace(own, inferred_by=own.inferred_by or by, certainty=1.0, guesses=())

    return list(map(following, classes))


def _is_of(kind: str, about: Subject, taxonomy: Taxonomy) -> bool:
    if not kind:
        return True
    bounds = of_kind(kind, kind_meant(kind, [about.all_kinds], taxonomy), taxonomy)
    return bounds.admit(about, taxonomy) is not False


def _definition(lead: Lead, page: Outline, site: Site) -> str:
    """Nothing if the first sentence is about something else, or was not taken apart."""
    is_of_title = (
        any(stem[:4] in lead.subject_words for stem in lead.title_stems) or lead.latin_name
    )
    if not (is_of_title and lead.defining_nouns and lead.definition.endswith(".")):
        return ""
    definition = lead.definition
    if "{{" in page.opening:  # The lead was read roughly, with no trace of its templates.
        definition = _rendered_definition(page, site)
    definition = without_brackets(definition).strip(". ")
    is_one_sentence = len(definition) <= _LONGEST and "==" not in definition
    return (plain_definition(definition) or definition) if is_one_sentence else ""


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


def _placed(
    own: ImageClass,
    before: ImageClass,
    about: Subject,
    relation: Relation,
    is_expected: bool,
    taxonomy: Taxonomy,
) -> ImageClass:
    """With the ancestors that the article bears out."""
    title = split_qualifier(about.lead.title)[0]
    named = [*taxonomy.meanings(about.lead.latin_name or title), *taxonomy.meanings(title)]
    telling = {kind for kind in about.defining_synsets if taxonomy.size(kind) < _TELLING}
    fitting = {m for m in named if not telling.isdisjoint(taxonomy.lineage(m)[1:])}
    told = before.ancestors if before.inferred_by in (InferredBy.KIND, InferredBy.LIST) else ()
    above = {up for kind in about.all_kinds for up in taxonomy.lineage(kind)}
    told = told if told and (is_expected or int(told[0].wnid[1:]) in above) else ()

    def agrees(offset: int) -> bool:
        return not told or int(told[0].wnid[1:]) in taxonomy.lineage(offset)

    if is_expected:  # The list has already ruled the name's other meanings out.
        guessed = {int(guess.wnid[1:]) for guess in before.guesses}
        fitting = {m for m in fitting if m in guessed or m not in taxonomy.meanings(own.names[0])}
    # WordNet's only bus that is a vehicle is an old car. A crane's meanings are further apart.
    is_distinct = all(m == named[0] or taxonomy.file(m) != taxonomy.file(named[0]) for m in fitting)
    if len(fitting) == 1 and is_distinct and agrees(min(fitting)):
        guess = Hypothesis(f"n{min(fitting):08d}", 1.0, relation == Relation.SAME, "")
        placed = assuming(own, guess, taxonomy)
        return replace(placed, names=own.names, senses=(), gloss=own.gloss or placed.gloss)
    # The noun that defines it counts if it has one meaning, or is that of an animal or a plant.
    noun = about.lead.defining_nouns[-1][-1] if about.lead.defining_nouns else ""
    is_clear = about.lead.is_living or len(taxonomy.meanings(noun)) == 1
    kinds = [k for k in about.defining_synsets if _is_telling(k, taxonomy) and agrees(k)]
    if is_clear and kinds and kinds[0] == about.defining_synsets[0]:
        return replace(own, ancestors=kind_of(kinds[0], taxonomy))
    return replace(
        own, ancestors=told, inferred_by=before.inferred_by if told and not own.gloss else ""
    )


def _is_telling(kind: int, taxonomy: Taxonomy) -> bool:
    return taxonomy.size(kind) < _TELLING or any(kind in realm for realm in REALMS)
