"""Reading an article's first sentence, for the scan, the matcher and the prompts alike."""

from dataclasses import dataclass

from imagenet_wiki.text.languages import Language
from imagenet_wiki.text.names import without_brackets, words


@dataclass(frozen=True, slots=True)
class Opening:
    """`The tench (Tinca tinca) is a fish.` If it has no verb, all of it is the definition."""

    language: Language
    sentence: str
    subject: str  # what stands before the verb
    number: str | None  # "singular" or "plural", if the verb shows it
    definition: str  # what follows the verb

    def names(self) -> list[str]:
        """All that the subject calls the thing."""
        said = self.language.openings
        pieces = (said.before_name.sub("", p) for p in said.between_names.split(self.subject))
        return [name for piece in pieces if (name := piece.strip("'\"“” "))]

    def latin_name(self) -> str:
        """If the subject is a living thing. Any two words may stand in that place otherwise."""
        found = self.language.openings.latin_place.search(self.sentence[:150])
        return found[1] if found else ""


def read_opening(sentence: str, language: Language) -> Opening:
    if not (verb := language.openings.verb.search(sentence)):
        return Opening(language, sentence, "", None, sentence)
    subject, definition = sentence[: verb.start()], sentence[verb.end() :]
    return Opening(language, sentence, subject, verb.lastgroup, definition)


def defining_nouns(definition: str, language: Language) -> tuple[tuple[str, ...], ...]:
    """The last words of each phrase that says what kind of thing it is.

    `a type of small boat or raft used for…` gives `small boat` and `raft`.
    """
    said = language.openings
    text = said.kind_of.sub("", without_brackets(definition[:200]).lower())
    phrases = said.between_kinds.split(said.after_kind.split(text, maxsplit=1)[0])
    return tuple(filter(None, (tuple(words(phrase)[-2:]) for phrase in phrases)))
