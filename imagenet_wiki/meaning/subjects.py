"""What kind of thing an article is about, in WordNet's terms."""

from collections.abc import Iterable
from dataclasses import dataclass

from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.terms.lead import Lead, read_lead
from imagenet_wiki.meaning.bounds import ANIMAL, PHYSICAL, PLANTS, Bounds, words_of
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.languages.english.captions import EVERYDAY_KINDS
from imagenet_wiki.text.names import split_qualifier, words
from imagenet_wiki.text.opening import defining_nouns

_COMMON = 20  # A later meaning of a noun counts if WordNet has this many kinds of it.
_RANKS = {"breed", "breeds", "species", "cultivar", "variety"}  # A cat breed is a cat.
_LIVING = PLANTS | {ANIMAL}


@dataclass(frozen=True)
class ArticleKinds:
    lead: Lead
    defined: tuple[int, ...]  # the meanings of the noun that its first sentence defines it by
    kinds: frozenset[int]  # those, and what its title, description and categories make it
    words: frozenset[str]  # of the same

    def is_within(self, bounds: Bounds, taxonomy: Taxonomy) -> bool | None:
        """None if the article does not show."""
        if any(not bounds.kinds.isdisjoint(taxonomy.lineage(kind)) for kind in self.kinds):
            return True
        are_living = any(_LIVING.intersection(taxonomy.lineage(kind)) for kind in bounds.kinds)
        if self.lead.is_living != are_living and not bounds.by_gloss:
            return False if self.kinds or self.lead.is_living else None
        # A flower's article may define it as a plant, and speak of its flowers later on.
        said = words_of(self.lead.lead) if bounds.by_gloss or are_living else self.words
        if not bounds.words.isdisjoint(said | self.words):
            return True
        return False if self.kinds else None


def read_articles(
    index: Index, titles: Iterable[str], taxonomy: Taxonomy
) -> dict[str, ArticleKinds]:
    outlines = index.choosable(dict.fromkeys(titles))
    return {t: _about(read_lead(page, index.site), taxonomy) for t, page in outlines.items()}


def _about(lead: Lead, taxonomy: Taxonomy) -> ArticleKinds:
    def meanings(phrase: Iterable[str]) -> list[int]:
        last = [
            word for word in phrase if word not in _RANKS and word not in ENGLISH.grammar.stop_words
        ][-2:]
        found = taxonomy.meanings(" ".join(last)) or taxonomy.meanings("".join(last[-1:]))
        if lead.is_living:
            return [m for m in found if _LIVING.intersection(taxonomy.lineage(m))]
        first = [*found[:1], *[m for m in found if PHYSICAL in taxonomy.lineage(m)][:1]]
        return [m for m in found if m in first or taxonomy.size(m) >= _COMMON]

    name, qualifier = split_qualifier(lead.title)
    phrases = [*lead.defining_nouns, *defining_nouns(lead.description, ENGLISH), qualifier.split()]
    heads = (ENGLISH.grammar.head_phrase(category).lower() for category in lead.categories)
    phrases += [head.split() for head in heads if head.endswith(" breeds")]
    if lead.is_living:  # The Pelagic cormorant is a cormorant, whatever else its article says.
        phrases += [lead.latin_name.split(), name.split()]
        phrases += [[word] for word in words(lead.definition[:120]) if word in EVERYDAY_KINDS][:1]
    defined = [m for phrase in lead.defining_nouns[-1:] for m in meanings(phrase)]
    kinds = frozenset(m for phrase in phrases if phrase for m in meanings(phrase))
    said = " ".join([lead.title, lead.definition[:120], lead.description])
    return ArticleKinds(lead, tuple(defined), kinds, words_of(said))
