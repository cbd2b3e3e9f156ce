"""The one place that knows a language. `Site.language` chooses among these records."""

import re
from dataclasses import replace

from imagenet_wiki.text.languages.english import ENGLISH
from imagenet_wiki.text.languages.english.pages import GERMAN_HEADINGS
from imagenet_wiki.text.languages.record import Language, PageWords

__all__ = ["ENGLISH", "LANGUAGES", "Language", "language_of"]

# Other wikis copy these templates with their names, so they are no rule of English.
_TEMPLATES = PageWords(
    disambiguation_template=ENGLISH.pages.disambiguation_template,
    set_index_template=ENGLISH.pages.set_index_template,
)
LANGUAGES = {
    "en": ENGLISH,
    "simple": ENGLISH,
    "de": Language(replace(_TEMPLATES, closing_heading=re.compile(GERMAN_HEADINGS))),
}
_UNKNOWN = Language(_TEMPLATES)


def language_of(code: str) -> Language:
    return LANGUAGES.get(code.lower().partition("-")[0], _UNKNOWN)
