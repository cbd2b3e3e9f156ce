"""Reasons to doubt an article that the matcher found for a bare name.

The matcher took the name in its likeliest meaning, which is a guess. Each reason here holds an
article's score down, so that its class waits for review. A synset is one meaning in WordNet.
`python -m benchmarks.meanings` counts what each reason costs and saves.
"""

from dataclasses import dataclass

from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.matching.evidence.wording import explain_signal
from imagenet_wiki.matching.lexicon import ANIMAL, LIVING, PLANTS
from imagenet_wiki.matching.result import Candidate, Match
from imagenet_wiki.matching.subject import Subject
from imagenet_wiki.meaning.context import ListContext, Sort
from imagenet_wiki.meaning.kinds import EVENT, FOODS, all_above, kind_of_class
from imagenet_wiki.meaning.senses import is_photographable, is_usual_name
from imagenet_wiki.meaning.spellings import whole_spellings
from imagenet_wiki.text.languages.english.grammar import singular_key
from imagenet_wiki.text.names import split_qualifier, words

# The reasons, by the names under which they appear among a candidate's evidence.
OTHER_KIND = "other_kind"
PART_OF_NAME = "part_of_name"
UNLIKE_THE_LIST = "unlike_the_list"
ONLY_A_SYNONYM = "only_a_synonym"
AMBIGUOUS_NAME = "ambiguous_name"
DOUBTS = (OTHER_KIND, PART_OF_NAME, UNLIKE_THE_LIST, ONLY_A_SYNONYM, AMBIGUOUS_NAME)

# An activity or a place is foreign to a list in which fewer of the other classes are such.
_MIN_ACTIVITY_SHARE = 0.1
_MIN_PLACE_SHARE = 0.25
# All else is foreign to a list of animals or of activities: this share of its known names are such.
_ANIMAL_LIST_SHARE = 0.75
_ACTIVITY_LIST_SHARE = 0.5
# If WordNet knows fewer of a list's names, they are brands or models, and its few words are too.
_MIN_KNOWN_SHARE = 0.15
# It takes this many other classes to show any of that.
_MIN_OTHER_CLASSES = 4
# A second meaning rivals the likeliest from this share of that one's probability.
_MIN_RIVAL_RATIO = 0.3


@dataclass(frozen=True)
class Doubter:
    """Finds the reason to doubt each candidate of a list's bare names."""

    context: ListContext
    subjects: dict[str, Subject]  # what each candidate is about, by its title
    taxonomy: Taxonomy

    def doubts(self, image_class: ImageClass, match: Match) -> dict[str, str]:
        """Return the gravest reason to doubt each candidate that has one, by its title."""
        doubts = {}
        for candidate in match.candidates:
            subject = self.subjects.get(candidate.title)
            if subject is None:
                continue
            if self._is_of_other_kind(image_class, subject):
                doubts[candidate.title] = OTHER_KIND
            elif self._is_named_by_part(image_class, candidate, subject):
                doubts[candidate.title] = PART_OF_NAME
            elif self._is_unlike_the_list(image_class, subject):
                doubts[candidate.title] = UNLIKE_THE_LIST

        undoubted = [c for c in match.candidates if c.title not in doubts]
        named = self.context.named_articles[image_class.wnid]
        own_articles = {c.title for c in undoubted if c.title in named}
        for candidate in undoubted:
            has_other_article = bool(own_articles - {candidate.title})
            if self._is_only_a_synonym(image_class, candidate, has_other_article):
                doubts[candidate.title] = ONLY_A_SYNONYM
            elif self._is_ambiguous(image_class, candidate.title, has_other_article):
                doubts[candidate.title] = AMBIGUOUS_NAME
        return doubts

    def describe(self, doubt: str, image_class: ImageClass, title: str) -> str:
        """Return a doubt about the article `title` in words, as the verdict on a class."""
        if doubt == AMBIGUOUS_NAME:
            probabilities = self.context.guesses[image_class.wnid].probabilities
            meanings = sorted(probabilities, key=lambda synset: -probabilities[synset])[:2]
            glosses = "; or ".join(map(self.taxonomy.definition, meanings))
            return f'"{image_class.name}" may mean more than one thing: {glosses}'
        return f"{title} is in doubt: {explain_signal(doubt, points=-1)}"

    def is_beyond_photographs(self, doubt: str, image_class: ImageClass) -> bool:
        """Say whether a doubt stands even if the photographs favour the article.

        They do not overrule the user's own words, and cannot tell one goldfinch from another.
        """
        if doubt != AMBIGUOUS_NAME:
            return doubt in (OTHER_KIND, PART_OF_NAME)
        likeliest = self.context.guesses[image_class.wnid].likeliest
        parents = set(self.taxonomy.parents(likeliest))
        return not LIVING.isdisjoint(self.taxonomy.lineage(likeliest)) and any(
            parents.intersection(self.taxonomy.parents(rival))
            for rival in self._rival_meanings(image_class)
        )

    def _is_ambiguous(self, image_class: ImageClass, title: str, has_other_article: bool) -> bool:
        """Say whether the name has a rival meaning, which the wiki does not dismiss.

        It does so by having only one article for the name, under that very name.
        """
        guess = self.context.guesses[image_class.wnid]
        named = self.context.named_articles[image_class.wnid]
        if guess.is_own and not guess.is_sure and has_other_article and title not in named:
            # The guess leads to Microwave oven, and the name itself to another article.
            return True
        rivals = self._rival_meanings(image_class)
        if not rivals:
            return False
        has_name_as_title = title in named.get(title, ())
        # People say "storage tank" because "tank" alone does not tell which is meant.
        has_compound = any(self._has_compound_name(image_class, rival) for rival in rivals)
        return has_other_article or has_compound or not has_name_as_title

    def _rival_meanings(self, image_class: ImageClass) -> list[int]:
        """Return the other things that the name could as well mean, beside its likeliest one."""
        guess = self.context.guesses[image_class.wnid]
        if not guess.is_own or image_class.taxa:
            return []
        likeliest = guess.likeliest
        return [
            synset
            for synset, probability in guess.probabilities.items()
            if synset != likeliest
            and probability >= _MIN_RIVAL_RATIO * guess.probabilities[likeliest]
            and is_photographable(synset, self.taxonomy)
            and is_usual_name(image_class.names[0], synset, self.taxonomy)
            and not self._may_share_article(synset, likeliest)
        ]

    def _has_compound_name(self, image_class: ImageClass, synset: int) -> bool:
        """Say whether a synset also goes by the class's name with another word beside it."""
        name = image_class.names[0].lower()
        return any(name in other.split() and other != name for other in self.taxonomy.names(synset))

    def _may_share_article(self, one: int, other: int) -> bool:
        """Say whether two meanings are like a plant and its fruit, or an animal and its meat."""
        lineages = [set(self.taxonomy.lineage(synset)) for synset in (one, other)]
        if any(lineage & PLANTS for lineage in lineages):
            # Two plants with one parent are two species, and not a plant and its fruit.
            grows = all(lineage & (PLANTS | FOODS) for lineage in lineages)
            return grows and self.taxonomy.parents(one) != self.taxonomy.parents(other)
        has_animal = any(ANIMAL in lineage for lineage in lineages)
        return has_animal and any(lineage & FOODS for lineage in lineages)

    def _is_of_other_kind(self, image_class: ImageClass, subject: Subject) -> bool:
        """Say whether the article is not of the kind that the user stated.

        One that does not show its kind passes only if WordNet has the name as such a thing.
        """
        kind = kind_of_class(image_class, self.taxonomy)
        if kind is None:
            return False
        fits = kind.fits(subject, self.taxonomy)
        if fits is not None:
            return not fits
        guess = self.context.guesses[image_class.wnid]
        if not guess.is_own:
            return not subject.lead.is_living
        # As a food, a salmon is the fish, but a kiwi is not the bird.
        is_animal = ANIMAL in all_above(subject.all_kinds, self.taxonomy)
        return is_animal and not PLANTS.isdisjoint(self.taxonomy.lineage(guess.likeliest))

    def _is_named_by_part(
        self, image_class: ImageClass, candidate: Candidate, subject: Subject
    ) -> bool:
        """Say whether only one piece of the name leads to the article, as to Cheese."""
        if not image_class.parts or self._has_whole_name(image_class, candidate.title):
            return False
        if image_class.taxa:
            # The part is a species' common name, or else its author.
            return not subject.lead.is_living
        titles = self.context.articles_of_parts[image_class.wnid].get(candidate.title, ())
        return len({singular_key(split_qualifier(title)[0]) for title in titles}) < 2

    def _is_unlike_the_list(self, image_class: ImageClass, subject: Subject) -> bool:
        """Say whether the class would be a sport among things, a city among cats, or such.

        What the user says of a class outranks what the other classes seem to be.
        """
        given = image_class.given
        if given is None or given.kind or given.hint or image_class.taxa:
            return False
        above_subject = all_above(subject.all_kinds, self.taxonomy)
        other_count = len(self.context.classes) - 1
        if other_count < _MIN_OTHER_CLASSES or (subject.lead.is_living and above_subject & LIVING):
            return False
        others = self.context.sorts_of_others(image_class.wnid)
        sort = self.context.sorts.get(image_class.wnid)
        known_count = others.total()
        if others[Sort.ANIMAL] >= max(_MIN_OTHER_CLASSES, _ANIMAL_LIST_SHARE * known_count):
            return sort not in (Sort.ANIMAL, None)
        if others[Sort.ACTIVITY] >= max(_MIN_OTHER_CLASSES, _ACTIVITY_LIST_SHARE * known_count):
            if sort is None:
                return bool(above_subject) and EVENT not in above_subject
            return sort != Sort.ACTIVITY
        is_known_word = sort is not None and " " not in image_class.name
        if is_known_word and known_count < _MIN_KNOWN_SHARE * other_count:
            return True
        if sort == Sort.ACTIVITY:
            return others[sort] < _MIN_ACTIVITY_SHARE * other_count
        return sort == Sort.PLACE and others[sort] < _MIN_PLACE_SHARE * other_count

    def _is_only_a_synonym(
        self, image_class: ImageClass, candidate: Candidate, has_own_article: bool
    ) -> bool:
        """Say whether only WordNet's other names for the guessed meaning lead to the article.

        WordNet's synonyms are loose, as blazer and sport coat are. Its Latin names are exact, but
        even they give way to an article that has the name itself.
        """
        guess = self.context.guesses[image_class.wnid]
        if not guess.is_own or self._has_whole_name(image_class, candidate.title):
            return False
        return has_own_article or not (guess.is_sure and "scientific_name" in candidate.evidence)

    def _has_whole_name(self, image_class: ImageClass, title: str) -> bool:
        """Say whether an article's title, a redirect or its opening has all of the class's name."""
        if title in self.context.named_articles[image_class.wnid]:
            return True
        subject = self.subjects.get(title)
        spellings = whole_spellings(image_class)
        if subject is None:
            return False
        return any(f" {' '.join(words(name))} " in subject.lead.subject_words for name in spellings)
