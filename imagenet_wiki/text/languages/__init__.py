"""The one place that knows a language. `Site.language` chooses among these records."""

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
# Other wikis copy these templates with their names, so they are no rule of English.
_UNKNOWN = Language(
    PageWords(
        disambiguation_template=ENGLISH.pages.disambiguation_template,
        set_index_template=ENGLISH.pages.set_index_template,
    )
)


def language_of(code: str) -> Language:
    return LANGUAGES.get(code.lower().partition("-")[0], _UNKNOWN)


def has_record(code: str) -> bool:
    return language_of(code) is not _UNKNOWN
