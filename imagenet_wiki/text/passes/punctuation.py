"""Mend a line from which things were removed, and show where its sentences lack words.

Earlier passes leave one of three invisible marks for each removal:

- DROPPED, for what was not prose. Only the punctuation is mended: "Eland (…; plural elands)"
  becomes "Eland (plural elands)".
- LOST_WORDS, for a template that we could not render. Within a sentence it becomes "[…]", since
  "It is {{odd}} edible" must not read "It is edible".
- SKIPPED_WORDS, for a pronunciation or a citation. It becomes "[…]" only if the sentence needs it.
"""

import re
from functools import partial

from imagenet_wiki.text.languages import Language
from imagenet_wiki.text.marks import (
    DROPPED,
    LITERAL_START,
    LOST_WORDS,
    OMISSION,
    PLACEHOLDER_END,
    SKIPPED_WORDS,
)

# So much text on each side of a mark is read to judge it.
_NEARBY_CHARACTERS = 60
# Brackets are mended twice, for those that stand inside others.
_BRACKET_LEVELS = 2

_RUN_OF_DROPPED = re.compile(f"{DROPPED}(?: ?{DROPPED})+")
_RUN_OF_LOST_WORDS = re.compile(f"{LOST_WORDS}(?: ?[{LOST_WORDS}{DROPPED}{SKIPPED_WORDS}])*+")
_RUN_OF_SKIPPED_WORDS = re.compile(f"{SKIPPED_WORDS}(?:(?:,| or| and| ?/)? ?{SKIPPED_WORDS})++")
_ENDS_A_SENTENCE = re.compile(r"""[.!?。！？।]["'”’»)\]]{0,2}\Z""")
_FIRST_WORD = re.compile(r"\w+")
# The text ends inside round brackets, and the group is their last clause so far.
_OPEN_CLAUSE_IN_BRACKETS = re.compile(r"\((?:[^()]*[;,])?([^();,]*)\Z")
_INNERMOST_BRACKETS = re.compile(r"\(([^()]*+)\)|\[([^\[\]]*+)\]")
# A comma within a number ends no clause.
_CLAUSE_END = re.compile(r"([;,](?![0-9]))")
# A currency sign has lost its amount, or a label such as "Dutch:" has lost its value.
_LOST_VALUE = re.compile(rf"[$£€]{DROPPED}|^[\w ]{{1,40}}: ?{DROPPED} ?$")
# A value has lost its label, as in "({{odd}}: abaci)".
_LOST_LABEL = re.compile(f"(^|[;,] ) ?{DROPPED} ?: ?")
# Each repair is a pattern and its replacement, applied in this order. `@` stands for DROPPED.
_REPAIRS = [
    (re.compile(pattern.replace("@", DROPPED)), replacement)
    for pattern, replacement in (
        # Quotation marks hold nothing.
        (r'(?<!\S)["“]@["”]', DROPPED),
        # The line ends in an open bracket that holds nothing.
        (r" ?\((?:@[ ,;]*+)++$", ""),
        # The line would start with punctuation.
        (r"^ ?@[ @]*+(?:[,;:.–—-](?!\w)[ @]*+)++", ""),
        # A comma or its like would stand just before other punctuation.
        (r"[,;:] ?@ ?(?=[,;:.](?!\w)|[)\]])", DROPPED),
        # A full stop would be doubled.
        (r"\. ?@ ?\.(?![.\w])", "."),
        # A space would stand before punctuation.
        (r" ?@[ @]{0,9}+(?=[,;:.!?](?!\w)|[)\]])", ""),
        # A space would follow an opening bracket.
        (r"(?<=[(\[])@ ", ""),
        # Two words, numbers or pieces of literal text would be joined.
        (
            rf"(?<=[\w.,;:!?%){PLACEHOLDER_END}])@(?=[\w$£€{LITERAL_START}])"
            r"|(?<=[0-9])@(?=[.,][0-9])",
            " ",
        ),
    )
]
# Text that was pasted from other extractors has these two faults without any mark. The space tells
# empty brackets from "f()".
_EMPTY_BRACKETS = re.compile(r" \([ ,;]*+\)")
_OPENS_ON_COMMA = re.compile(r"\( ?[,;][ ,;]*+(?!\))")


def mend_line(line: str, language: Language) -> str:
    """Return a line with its marks of removal resolved, and its punctuation and spacing mended.

    The result is "" if only punctuation is left after a removal.
    """
    line = " ".join(line.split())
    if LOST_WORDS in line or SKIPPED_WORDS in line:
        line = _decide_omissions(line, language)
    if DROPPED in line:
        line = _remove_dropped_marks(line, language)
        if not line.strip(" ,;:.–—-"):
            return ""
    if LOST_WORDS in line:
        if not any(map(str.isalnum, line)):
            return ""
        line = line.replace(LOST_WORDS, OMISSION)
    if "(" in line:
        line = _OPENS_ON_COMMA.sub("(", _EMPTY_BRACKETS.sub("", line))
    return line


def _decide_omissions(line: str, language: Language) -> str:
    """Return the line with LOST_WORDS only where "[…]" must show, and DROPPED at other removals."""
    line = _RUN_OF_SKIPPED_WORDS.sub(SKIPPED_WORDS, line)
    line = language.gaps.pronunciation_aside.sub("", line)
    line = _RUN_OF_LOST_WORDS.sub(partial(_decide_lost_words, language), line)
    return re.sub(SKIPPED_WORDS, partial(_decide_skipped_words, language), line)


def _decide_lost_words(language: Language, mark: re.Match[str]) -> str:
    """Return DROPPED for an unrendered template between sentences, and LOST_WORDS within one."""
    before, after = _text_around(mark)
    return DROPPED if _is_between_sentences(before, after, language) else LOST_WORDS


def _decide_skipped_words(language: Language, mark: re.Match[str]) -> str:
    """Return LOST_WORDS if the sentence is broken without this pronunciation, or else DROPPED."""
    before, after = _text_around(mark)
    clause = _OPEN_CLAUSE_IN_BRACKETS.search(before)
    if clause and language.pages.leftover.fullmatch(clause[1] + DROPPED):
        # The words that only introduce it will go too, as in "(pronounced …)".
        return DROPPED
    return LOST_WORDS if language.gaps.needs_words(before, after) else DROPPED


def _text_around(mark: re.Match[str]) -> tuple[str, str]:
    """Return the text just before a matched mark and just after it, without DROPPED marks."""
    before = mark.string[max(mark.start() - _NEARBY_CHARACTERS, 0) : mark.start()]
    after = mark.string[mark.end() : mark.end() + _NEARBY_CHARACTERS]
    return before.replace(DROPPED, ""), after.replace(DROPPED, "")


def _is_between_sentences(before: str, after: str, language: Language) -> bool:
    """Say whether a template with this text on each side stands outside any sentence.

    That is where a footnote or a box stands. In doubt, the answer is no.
    """
    if before.strip() and not _ENDS_A_SENTENCE.search(before.rstrip()):
        return False
    if not after.strip():
        return True
    match = _FIRST_WORD.match(after.lstrip(' "“'))
    if not match:
        return False
    next_word = match[0]
    if next_word[0].islower():
        # The full stop was an abbreviation's, or the template began this sentence.
        return False
    if before and not before.endswith(" "):
        # The template touches the full stop, as a footnote does, unless that is a decimal point.
        return after.startswith(" ") or not next_word[0].isdigit()
    # "{{odd}} Americans died" may have lost its number, but nothing comes before "The" or "It".
    return next_word.lower() in language.grammar.stop_words


def _remove_dropped_marks(line: str, language: Language) -> str:
    """Remove the DROPPED marks, with the brackets and punctuation that they leave stranded."""
    line = language.typography.traceless_drop.sub("", line)
    for _ in range(_BRACKET_LEVELS):
        line = _RUN_OF_DROPPED.sub(DROPPED, line)
        line = _INNERMOST_BRACKETS.sub(partial(_mend_brackets, language), line)
    line = _RUN_OF_DROPPED.sub(DROPPED, line)
    for pattern, replacement in _REPAIRS:
        line = pattern.sub(replacement, line)
    return " ".join(line.replace(DROPPED, "").split())


def _mend_brackets(language: Language, match: re.Match[str]) -> str:
    """Return matched brackets without the clauses that a removal has left meaningless.

    If no clause is left, return DROPPED in the place of the brackets too.
    """
    bracketed = match[0]
    if DROPPED not in bracketed:
        return bracketed
    parts = _CLAUSE_END.split(bracketed[1:-1])
    clauses = parts[::2]
    punctuation_before = ["", *parts[1::2]]
    kept: list[str] = []
    for punctuation, clause in zip(punctuation_before, clauses, strict=True):
        if clause.strip() and not _is_leftover(clause, language):
            kept.append(punctuation + clause if kept else clause)
    if not kept:
        return DROPPED
    content = _LOST_LABEL.sub(r"\1", "".join(kept)).strip(f" {DROPPED}")
    return bracketed[0] + content + bracketed[-1]


def _is_leftover(clause: str, language: Language) -> bool:
    """Say whether a clause only introduced something that was dropped, as "pronounced" does."""
    if LOST_WORDS in clause or DROPPED not in clause:
        return False
    return bool(language.pages.leftover.fullmatch(clause) or _LOST_VALUE.search(clause))
