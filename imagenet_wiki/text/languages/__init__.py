"""The one place that knows a language. `Site.language` chooses among these records."""

import re

from imagenet_wiki.text.languages.english import ENGLISH
from imagenet_wiki.text.languages.english.pages import GERMAN_HEADINGS
from imagenet_wiki.text.languages.record import Language, PageWords

__all__ = ["ENGLISH", "LANGUAGES", "Language", "language_of"]

LANGUAGES = {
    "en": ENGLISH,
    "simple": ENGLISH,
    "de": Language(PageWords(closing_heading=re.compile(GERMAN_HEADINGS))),
}
_UNKNOWN = Language()


def language_of(code: str) -> Language:
    return LANGUAGES.get(code.lower().partition("-")[0], _UNKNOWN)
