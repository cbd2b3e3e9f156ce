"""Take an article's opening sentence apart: what it calls its subject, and what it says that is.

The scan, the matcher and the prompts all read the sentence here. The words to look for come from
the language's `OpeningWords`.
"""

from dataclasses import dataclass

from imagenet_wiki.text.languages import Language
from imagenet_wiki.text.names import without_brackets, words

# A Latin name stands beside the subject, so only the sentence's start is searched.
_LATIN_NAME_CHARACTERS = 150
# The nouns that say what a thing is come early, so only the definition's start is read.
_DEFINITION_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Opening:
    """A sentence such as "The tench (Tinca tinca) is a fish.", split at its verb."""

    language: Language
    sentence: str
    subject: str  # what stands before the verb
    number: str | None  # "singular" or "plural", if the verb shows it
    definition: str  # what follows the verb

    def names(self) -> list[str]:
        """Return every name in the sentence's subject, such as ["tench", "Tinca tinca"]."""
        patterns = self.language.openings
        names = [
            patterns.before_name.sub("", piece).strip("'\"“” ")
            for piece in patterns.between_names.split(self.subject)
        ]
        return [name for name in names if name]

    def latin_name(self) -> str:
        """Return the two words that stand where a species' Latin name does, or "".

        Trust them only if the subject is a living thing. Otherwise any words may stand there.
        """
        match = self.language.openings.latin_place.search(self.sentence[:_LATIN_NAME_CHARACTERS])
        return match[1] if match else ""


def read_opening(sentence: str, language: Language) -> Opening:
    """Split a sentence at its first verb such as "is". Without one, it is all definition."""
    verb = language.openings.verb.search(sentence)
    if not verb:
        return Opening(language, sentence, subject="", number=None, definition=sentence)
    subject = sentence[: verb.start()]
    definition = sentence[verb.end() :]
    return Opening(language, sentence, subject, verb.lastgroup, definition)


def defining_nouns(definition: str, language: Language) -> tuple[tuple[str, ...], ...]:
    """Return the last two words of each phrase that says what kind of thing is being defined.

    "a type of small boat or raft used for fishing" gives (("small", "boat"), ("raft",)).
    """
    patterns = language.openings
    text = without_brackets(definition[:_DEFINITION_CHARACTERS]).lower()
    kinds = patterns.after_kind.split(patterns.kind_of.sub("", text), maxsplit=1)[0]
    phrases = [words(phrase) for phrase in patterns.between_kinds.split(kinds)]
    return tuple(tuple(phrase[-2:]) for phrase in phrases if phrase)
