"""English: a file for each part of its record, and captions.py for the wording of prompts."""

from imagenet_wiki.text.languages.english.grammar import GRAMMAR
from imagenet_wiki.text.languages.english.holes import HOLES
from imagenet_wiki.text.languages.english.openings import OPENINGS
from imagenet_wiki.text.languages.english.pages import PAGES
from imagenet_wiki.text.languages.english.visual import VISUAL
from imagenet_wiki.text.languages.record import Language

ENGLISH = Language(PAGES, GRAMMAR, OPENINGS, VISUAL, HOLES)
