"""Mend the punctuation around what was dropped."""

import re
from functools import partial

from imagenet_wiki.text.languages import Language
from imagenet_wiki.text.marks import GAP, HOLE, UNWANTED
from imagenet_wiki.text.passes.holes import OMISSION, sort_holes

_GAPS = re.compile(f"{GAP}(?: ?{GAP})+")
_BRACKETED = re.compile(r"\(([^()]*+)\)|\[([^\[\]]*+)\]")
_CLAUSE_END = re.compile(r"([;,](?![0-9]))")
_LOST_VALUE = re.compile(rf"[$£€]{GAP}|^[\w ]{{1,40}}: ?{GAP} ?$")
_LOST_LABEL = re.compile(f"(^|[;,] ) ?{GAP} ?: ?")  # "({{odd}}: abaci)"
_MENDS = [
    (re.compile(pattern.replace("@", GAP)), replacement)
    for pattern, replacement in (
        (r'(?<!\S)["“]@["”]', GAP),
        (r" ?\((?:@[ ,;]*+)++$", ""),
        (r"^ ?@[ @]*+(?:[,;:.–—-](?!\w)[ @]*+)++", ""),
        (r"[,;:] ?@ ?(?=[,;:.](?!\w)|[)\]])", GAP),
        (r"\. ?@ ?\.(?![.\w])", "."),
        (r" ?@[ @]{0,9}+(?=[,;:.!?](?!\w)|[)\]])", ""),
        (r"(?<=[(\[])@ ", ""),
        # A drop never joins two words or numbers. Marks 5 and 7 are the edges of a literal.
        (r"(?<=[\w.,;:!?%)\x07])@(?=[\w$£€\x05])|(?<=[0-9])@(?=[.,][0-9])", " "),
    )
]
# Text pasted from other extractors has these without any gap. The space tells them from f().
_EMPTY_BRACKETS = re.compile(r" \([ ,;]*+\)")
_OPENS_ON_COMMA = re.compile(r"\( ?[,;][ ,;]*+(?!\))")


def mend(line: str, language: Language) -> str:
    line = " ".join(line.split())
    if HOLE in line or UNWANTED in line:
        line = sort_holes(line, language)
    if GAP in line:
        line = language.typography.clean_drop.sub("", line)
        for _ in range(2):  # Brackets inside brackets.
            line = _BRACKETED.sub(partial(_mend_brackets, language), _GAPS.sub(GAP, line))
        line = _GAPS.sub(GAP, line)
        for pattern, replacement in _MENDS:
            line = pattern.sub(replacement, line)
        line = " ".join(line.replace(GAP, "").split())
        if not line.strip(" ,;:.–—-"):
            return ""
    if HOLE in line:
        # A line of which no word is left is no sentence.
        line = line.replace(HOLE, OMISSION) if any(map(str.isalnum, line)) else ""
    if "(" in line:
        line = _OPENS_ON_COMMA.sub("(", _EMPTY_BRACKETS.sub("", line))
    return line


def _mend_brackets(language: Language, bracketed: re.Match[str]) -> str:
    whole = bracketed[0]
    if GAP not in whole:
        return whole
    parts = ["", *_CLAUSE_END.split(whole[1:-1])]
    kept = [
        (separator, clause)
        for separator, clause in zip(parts[::2], parts[1::2], strict=True)
        if clause.strip() and not _is_leftover(clause, language)
    ]
    if not kept:
        return GAP
    inside = kept[0][1] + "".join(separator + clause for separator, clause in kept[1:])
    return whole[0] + _LOST_LABEL.sub(r"\1", inside).strip(f" {GAP}") + whole[-1]


def _is_leftover(clause: str, language: Language) -> bool:
    if HOLE in clause:
        return False
    leftover = language.pages.leftover
    return GAP in clause and bool(leftover.fullmatch(clause) or _LOST_VALUE.search(clause))
