"""Show where a sentence lost words: "It is {{odd}} edible" must not read "It is edible"."""

import re

from imagenet_wiki.text.languages import Language
from imagenet_wiki.text.marks import GAP, HOLE, UNWANTED

OMISSION = "[…]"

_REACH = 60  # How many characters on each side of a hole are read.
_HOLES = re.compile(f"{HOLE}(?: ?[{HOLE}{GAP}{UNWANTED}])*+")
_PRONUNCIATIONS = re.compile(f"{UNWANTED}(?:(?:,| or| and| ?/)? ?{UNWANTED})++")
_ENDS_A_SENTENCE = re.compile(r"""[.!?。！？।]["'”’»)\]]{0,2}\Z""")
_FIRST_WORD = re.compile(r"\w+")
_CLAUSE_IN_BRACKETS = re.compile(r"\((?:[^()]*[;,])?([^();,]*)\Z")


def sort_holes(line: str, language: Language) -> str:
    """Return the line with a HOLE only where one must be shown, and a GAP at every other drop."""
    line = language.holes.pronunciation_aside.sub("", _PRONUNCIATIONS.sub(UNWANTED, line))

    def context(mark: re.Match[str]) -> tuple[str, str]:
        text = mark.string
        before = text[max(mark.start() - _REACH, 0) : mark.start()]
        return before.replace(GAP, ""), text[mark.end() : mark.end() + _REACH].replace(GAP, "")

    def of_unknown(mark: re.Match[str]) -> str:
        return GAP if _is_between_sentences(*context(mark), language) else HOLE

    def of_unwanted(mark: re.Match[str]) -> str:
        before, after = context(mark)
        clause = _CLAUSE_IN_BRACKETS.search(before)
        if clause and language.pages.leftover.fullmatch(clause[1] + GAP):
            return GAP  # The words that only introduce it go too, as in "(pronounced …)".
        return HOLE if language.holes.is_needed(before, after) else GAP

    return re.sub(UNWANTED, of_unwanted, _HOLES.sub(of_unknown, line))


def _is_between_sentences(before: str, after: str, language: Language) -> bool:
    """Say whether a template stands where a footnote or a box does. In doubt, it does not."""
    if before.strip() and not _ENDS_A_SENTENCE.search(before.rstrip()):
        return False
    if not after.strip():
        return True
    word = _FIRST_WORD.match(after.lstrip(' "“'))
    if not word or word[0][0].islower():
        return False  # The full stop was an abbreviation's, or the template began this sentence.
    if before and not before.endswith(" "):
        return after.startswith(" ") or not word[0][0].isdigit()
    # "{{odd}} Americans died" may have lost its number, but nothing comes before "The" or "It".
    return word[0].lower() in language.grammar.stop_words
