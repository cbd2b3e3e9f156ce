"""English: a file for each part of its record, and captions.py for the wording of prompts."""

import re

from imagenet_wiki.text.languages.english.grammar import GRAMMAR
from imagenet_wiki.text.languages.english.holes import HOLES
from imagenet_wiki.text.languages.english.openings import OPENINGS
from imagenet_wiki.text.languages.english.pages import PAGES
from imagenet_wiki.text.languages.english.visual import VISUAL
from imagenet_wiki.text.languages.record import NEVER, Language, Typography
from imagenet_wiki.text.templates import ENGLISH_TEMPLATES

_TYPOGRAPHY = Typography(re.compile("st|nd|rd|th|e|er|o|a|TM"), clean_drop=NEVER, switch=NEVER)
ENGLISH = Language(PAGES, GRAMMAR, OPENINGS, VISUAL, HOLES, ENGLISH_TEMPLATES, _TYPOGRAPHY)
