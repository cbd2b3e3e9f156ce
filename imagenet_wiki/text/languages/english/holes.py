"""Whether an English sentence needs the words at some place in it.

This tells when a template's argument is worth keeping, and when a pronunciation, which we leave
out on purpose, leaves a hole that must be shown.
"""

import re

from imagenet_wiki.text.languages.record import HoleRules
from imagenet_wiki.text.marks import UNWANTED

_LAST_WORDS = 18  # Characters enough for the longest phrase that asks for more.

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
# The aside of "The gnu, pronounced …, grazes", with both of its commas.
_PRONUNCIATION_ASIDE = re.compile(rf",(?: \w+)? pronounced {UNWANTED}(?:,|(?=[.;]))")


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


HOLES = HoleRules(is_needed, is_a_number, _PRONUNCIATION_ASIDE)
