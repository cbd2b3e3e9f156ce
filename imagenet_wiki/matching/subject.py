"""What an article is about, in WordNet's terms. The matcher and meaning/ both go by this.

lead.py reads an article's opening words, in any language. This file looks those words up in
WordNet, and so needs English. A synset is one meaning in WordNet, and goes by its offset.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.lead import Lead, read_lead
from imagenet_wiki.matching.lexicon import Lexicon, lexicon_of
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.languages.english.captions import EVERYDAY_KINDS
from imagenet_wiki.text.names import split_qualifier, words
from imagenet_wiki.text.opening import defining_nouns

# Only the start of a definition says what its subject is. The rest is about other things.
DEFINITION_START_CHARACTERS = 120
# A title's qualifier is a common word in a usual sense, so its rarer meanings are left out.
_MAX_QUALIFIER_MEANINGS = 2


class Subject:
    """The synsets that an article's subject may be, and those that it may be a kind of.

    Take the article "Yawl (vessel)", which starts "A yawl is a ship or sailing boat". Then
    `title_synsets` are the meanings of "yawl", `qualifier_synsets` those of "vessel",
    `defining_synsets` those of "sailing boat", and `other_defining_synsets` those of "ship".
    `latin_synsets` are the meanings of a Latin name in the first sentence.
    """

    def __init__(self, lead: Lead, lexicon: Lexicon):
        self.lead = lead
        self._lexicon = lexicon
        name, qualifier = split_qualifier(lead.title)
        self.title_synsets = lexicon.meanings(name)
        self.latin_synsets = lexicon.meanings(lead.latin_name) if lead.latin_name else ()
        self.qualifier_synsets: tuple[int, ...] = ()
        if qualifier.islower():
            self.qualifier_synsets = lexicon.meanings(qualifier)[:_MAX_QUALIFIER_MEANINGS]
        self.defining_synsets = self._look_up_kinds(lead.defining_nouns[-1:])
        self.other_defining_synsets = self._look_up_kinds(lead.defining_nouns[:-1])

    @cached_property
    def all_kinds(self) -> frozenset[int]:
        """Return every synset that the subject may be a kind of.

        That goes by the first sentence, the short description, the title's qualifier, and any
        category of breeds. For a living thing, its names count too.
        """
        lead = self.lead
        name, qualifier = split_qualifier(lead.title)
        phrases: list[Sequence[str]] = [
            *lead.defining_nouns,
            *defining_nouns(lead.description, ENGLISH),
            qualifier.split(),
        ]
        for category in lead.categories:
            head = ENGLISH.grammar.head_phrase(category).lower()
            if head.endswith(" breeds"):
                phrases.append(head.split())
        if lead.is_living:
            # The pelagic cormorant is a cormorant, whatever else its article says.
            phrases += [lead.latin_name.split(), name.split()]
            definition = words(lead.definition[:DEFINITION_START_CHARACTERS])
            if everyday_kinds := [word for word in definition if word in EVERYDAY_KINDS]:
                phrases.append([everyday_kinds[0]])
        return frozenset(self._look_up_kinds(phrases))

    def _look_up_kinds(self, phrases: Iterable[Sequence[str]]) -> tuple[int, ...]:
        """Return the synsets that these phrases can mean, as kinds that the subject is of."""
        return tuple(
            synset
            for phrase in phrases
            for synset in self._lexicon.kind_meanings(tuple(phrase), self.lead.is_living)
        )


def read_subjects(index: Index, titles: Iterable[str], taxonomy: Taxonomy) -> dict[str, Subject]:
    """Return the subject of each title that is an article that a class can have."""
    lexicon = lexicon_of(taxonomy)
    outlines = index.choosable(dict.fromkeys(titles))
    return {
        title: Subject(read_lead(outline, index.site), lexicon)
        for title, outline in outlines.items()
    }
