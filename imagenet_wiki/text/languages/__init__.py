"""The one place that knows a language. Each has a record: a `Language` of word lists and rules."""

from imagenet_wiki.text.languages.english import ENGLISH
from imagenet_wiki.text.languages.french import FRENCH
from imagenet_wiki.text.languages.german import GERMAN
from imagenet_wiki.text.languages.japanese import JAPANESE
from imagenet_wiki.text.languages.record import Language, PageWords
from imagenet_wiki.text.languages.spanish import SPANISH

__all__ = ["ENGLISH", "LANGUAGES", "Language", "has_record", "language_of"]

LANGUAGES: dict[str, Language] = {
    "en": ENGLISH,
    "simple": ENGLISH,
    "de": GERMAN,
    "es": SPANISH,
    "fr": FRENCH,
    "ja": JAPANESE,
}
# Any other language gets this record. It has only the English names of the templates that mark
# lists of namesakes, since other wikis copy those templates with their names.
_OTHER_LANGUAGE = Language(
    PageWords(
        disambiguation_template=ENGLISH.pages.disambiguation_template,
        set_index_template=ENGLISH.pages.set_index_template,
    )
)


def language_of(code: str) -> Language:
    """Return the record for a code such as "fr" or "en-GB", or one with no rules of grammar."""
    return LANGUAGES.get(code.lower().partition("-")[0], _OTHER_LANGUAGE)


def has_record(code: str) -> bool:
    """Say whether we have rules for the language with this code."""
    return language_of(code) is not _OTHER_LANGUAGE
