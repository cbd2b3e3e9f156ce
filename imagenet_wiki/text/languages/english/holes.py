"""Cut back a sentence that lost words it cannot do without: "It has a mass of {{odd}}."

The smallest part that reads well without the rest goes: a phrase, a clause or the sentence. Where
any cut would take other facts with it, the place is marked instead.
"""

import re
from dataclasses import dataclass

from imagenet_wiki.text.languages.english.grammar import GRAMMAR
from imagenet_wiki.text.languages.record import HoleRules
from imagenet_wiki.text.marks import GAP, HOLE

OMISSION = "[…]"
_REACH = 60  # How many characters on each side of a hole are read.
_LAST_WORDS = 18  # Characters enough for the longest phrase that asks for more.
_LONGEST_OPENING, _LONGEST_TAIL = 10, 6  # The words that a cut may take before and after a hole.
_LONGEST_CUT = 200  # Characters.

_PREPOSITION = (
    "of|in|at|on|by|for|from|to|with|as|near|since|until|during|into|between|than|per|via"
    "|after|before|over|under|above|below|within|about|around|like|including"
)
_AUXILIARY = "is|are|was|were|be|been|has|have|had|can|may|will|would"
_CONJUNCTION = "and|or|but|which|who|that|when|where|while|whereas|because|although|if"
_NAMING = "pronounced|called|named|spelled|spelt|written|termed|means|meaning|see"
_UNIT = (
    r"%|°|/|[-–][0-9]|(?:[kcm]?m|[km]?g|lb|oz|ft|mi|ha|mph|mya|percent|per cent|times|years?|days"
    r"|hundred|thousand|[mb]illion|trillion|(?:kilo|centi|milli)?(?:met(?:re|er)|gram|lit(?:re|er))s"
    r"|miles|feet|inches|pounds|ton(?:ne)?s|acres|hectares|people|inhabitants)\b"
)
_AMOUNT = (
    "approximately|roughly|nearly|almost|about|up to|at least|at most|(?:more|less|fewer) than"
    "|weigh(?:s|ed|ing)?|measur(?:es|ed|ing)|costs?|worth|equivalent to"
    "|(?:mass|weight|length|height|width|depth|diameter|radius|area|volume|span|speed|density|total"
    "|temperature|elevation|distance|population|value|cost|price|rating|score|average|age) of"
)
_WANTS_A_NUMBER = re.compile(
    rf"(?:[$£€¥₹] ?|[0-9](?: to | or | ?– ?)|\b(?:{_AMOUNT}) )\Z", re.IGNORECASE
)
_WANTS_A_WORD = re.compile(
    rf"\b(?:(?i:{_PREPOSITION}|{_AUXILIARY}|{_NAMING}|the|an|its|their|and|or)|a|^A|(?<=\. )A) \Z"
)
_ENDS_A_PHRASE = re.compile(
    rf" ?(?:\Z|[,;:.!?)\]](?![0-9])|(?:{_PREPOSITION}|{_AUXILIARY}|{_CONJUNCTION}"
    r"|long|tall|high|wide|deep|old|ago|each|there|here|today)\b)"
)
_IS_A_UNIT = re.compile(rf" ?(?:{_UNIT})")
_IS_A_NUMBER = re.compile(r" ?[−~$£€]?[0-9]")
_STARTS_A_SENTENCE = re.compile(r"(?:\A|[.!?] )\Z")
_IS_A_VERB = re.compile(rf" (?:{_AUXILIARY})\b")

_RUN = re.compile(f'["“]{HOLE}["”]|{HOLE}(?:(?:,| or| and| to| ?[–/])? ?["“]?{HOLE}["”]?)++')
_BESIDE_A_GAP = re.compile(f"(?:{GAP} ?)?{HOLE}(?: ?{GAP})?")
_ADJUNCT = re.compile(
    rf" (?:in|at|on|by|near|since|during|until) {HOLE}(?=( (?:in|at|on|by|near|during) )|[,;.])"
)
_HAS_AN_ADJUNCT = re.compile(r"[0-9]| (?:in|at|on|by|near|from) ")
_FIRST_OF_TWO = re.compile(
    rf"\ban? (?:\w+ ){{1,2}}of {HOLE} and (?=an? )|(?<= ){HOLE} or (?!so\b|more\b|less\b)"
)
_JOINT = re.compile(
    rf"([,;]{GAP}? | (?=(?:which|who|while|whereas|with an?|that \w+(?:s|ed)) "
    rf"|(?:and|but|or) (?:{HOLE}|(?:an?|the|its?|they|{_AUXILIARY}|{_AMOUNT}|\w+(?:s|ed)) )))"
)
_DEPENDS = re.compile(
    rf"(?:{_CONJUNCTION}|{_PREPOSITION}|{_AMOUNT}|also|known|\w+(?:ed|ing))\b|[$£€¥₹]?{HOLE}"
)
_OPENS = re.compile(rf"(?:{_PREPOSITION}|{_AMOUNT}|\w+ing)\b", re.IGNORECASE)
_HAS_A_VERB = re.compile(rf"\b(?:{_AUXILIARY}|it|they|he|she|\w+ed)\b|[0-9]", re.IGNORECASE)
_NEEDS_NO_COMMA = re.compile(rf"(?:{_AUXILIARY}|and|or|when)\b")
# Another sentence, half a range, a definition, a figure other than a year, or a further verb.
_SAYS_MORE = re.compile(
    r"\. |\bbetween\b|\b(?:is|are|was|were) an? \w|(?<![0-9/])(?![12][0-9]{3}\b)[0-9]"
    rf"|{HOLE}.*\b(?:{_AUXILIARY})\b"
)


def is_needed(before: str, after: str) -> bool:
    """Whether the sentence is broken if nothing stands between `before` and `after`."""
    if is_a_number(before, after):
        return True
    if _STARTS_A_SENTENCE.search(before):
        return bool(_IS_A_VERB.match(after))
    if before.endswith(": ") and (not after or after.startswith((" and ", " or "))):
        return True
    return bool(_WANTS_A_WORD.search(before[-_LAST_WORDS:]) and _ENDS_A_PHRASE.match(after))


def is_a_number(before: str, after: str) -> bool:
    """Whether what stands between `before` and `after` must be an amount."""
    if _IS_A_UNIT.match(after):
        return not before.rstrip()[-1:].isdigit()
    return bool(_WANTS_A_NUMBER.search(before[-_LAST_WORDS:])) and not _IS_A_NUMBER.match(after)


def narrow(line: str) -> str:
    """`line` with a gap in place of each hole that its sentence can do without."""
    line = _RUN.sub(HOLE, _BESIDE_A_GAP.sub(HOLE, line))

    def hole_or_gap(hole: re.Match[str]) -> str:
        before = line[max(hole.start() - _REACH, 0) : hole.start()].replace(GAP, "")
        return HOLE if is_needed(before, line[hole.end() : hole.end() + _REACH]) else GAP

    return re.sub(HOLE, hole_or_gap, line)


def cut_back(line: str) -> str:
    sentences = GRAMMAR.sentences(line)
    return " ".join(filter(None, (_cut(s) if HOLE in s else s for s in sentences)))


def can_be_cut(clause: str) -> bool:
    """Whether `clause` has a hole, and says nothing without what stood there."""
    opening, hole, tail = clause.partition(HOLE)
    return (
        bool(hole)
        and len(clause) <= _LONGEST_CUT
        and opening.count(" ") <= _LONGEST_OPENING
        and tail.count(" ") <= _LONGEST_TAIL
        and clause.count("(") == clause.count(")")
        and clause.count('"') % 2 == 0
        and not _SAYS_MORE.search(clause)
    )


@dataclass
class _Clause:
    joint: str  # What parts it from the one before.
    words: str


def _cut(sentence: str) -> str:
    sentence = _ADJUNCT.sub(_without_adjunct, _FIRST_OF_TWO.sub("", sentence))
    body = sentence.rstrip(f".!?:{GAP}")
    parts = ["", *_JOINT.split(body)]
    clauses = _without_dependents(list(map(_Clause, parts[::2], parts[1::2])))
    first, *others = clauses
    is_opening = others and others[0].joint.startswith(",") and _OPENS.match(first.words)
    if is_opening and can_be_cut(first.words):
        clauses = [_Clause("", others[0].words[:1].upper() + others[0].words[1:]), *others[1:]]
    rest = "".join(clause.joint + clause.words for clause in clauses)
    if HOLE in clauses[-1].words and can_be_cut(rest):
        return ""
    return rest.replace(HOLE, OMISSION) + sentence[len(body) :]


def _without_adjunct(phrase: re.Match[str]) -> str:
    """The "by …" of "found by … in 1990" can go, but not the "in …" of "it lives in …"."""
    before = phrase.string[max(phrase.start() - _REACH, 0) : phrase.start()]
    return "" if phrase[1] or _HAS_AN_ADJUNCT.search(before) else phrase[0]


def _without_dependents(clauses: list[_Clause]) -> list[_Clause]:
    """Leave out the clauses with a hole that only add to the clause before them."""
    kept = clauses[:1]
    cut = None
    for clause in clauses[1:]:
        if can_be_cut(clause.words) and _adds_to(kept[-1], clause):
            cut = cut or clause
            continue
        if cut and cut.joint[0] == clause.joint[0] == "," and _needs_no_comma(kept, clause):
            clause.joint = " "
        kept.append(clause)
        cut = None
    return kept


def _needs_no_comma(earlier: list[_Clause], clause: _Clause) -> bool:
    """Both commas go from "The gnu, pronounced …, grazes"."""
    first = earlier[0].words[:_LONGEST_CUT]
    is_subject = len(earlier) == 1 and not (_HAS_A_VERB.search(first) or _OPENS.match(first))
    is_aside = _DEPENDS.match(clause.words) or re.match("(?:an?|the) ", clause.words)
    return bool(_NEEDS_NO_COMMA.match(clause.words)) or (is_subject and not is_aside)


def _adds_to(previous: _Clause, clause: _Clause) -> bool:
    if clause.joint[0] != " ":
        return clause.joint[0] == ";" or bool(_DEPENDS.match(clause.words))
    # Neither "Cats and dogs weigh …" nor "between 3 and …" can be parted.
    end = previous.words[-2 * _REACH :]
    is_range = "between" in end or (end[-1:].isdigit() and clause.words.startswith("or"))
    return bool(_HAS_A_VERB.search(end)) and not is_range


HOLES = HoleRules(is_needed, is_a_number, narrow, can_be_cut, cut_back)
