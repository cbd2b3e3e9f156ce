"""The grammar of prompts, which are English captions whatever the wiki."""

import re
from collections.abc import Iterator

from imagenet_wiki.text.languages.english.grammar import plurals

# The words under which people caption photographs. WordNet's own nearest is often a "chordophone".
_EVERYDAY = """dog cat horse monkey ape whale rodent bird fish shark snake lizard turtle frog
    salamander reptile mammal spider butterfly moth beetle insect crab animal flower tree plant
    fruit vegetable mushroom fungus cake soup salad dessert dish drink food car truck boat ship
    aircraft vehicle shop building clothing furniture tool weapon sport"""
EVERYDAY_KINDS = frozenset([*_EVERYDAY.split(), "musical instrument"])
NOT_IN_A_NAME = re.compile(
    r"\b(the|an?|in|on|to|for|as|by|from|with|among|also|often|sometimes|simply|other|others|its|their|this"
    r"|which|that|names?|terms?|words?|plural|singular|English|family|genus|order|species|\w+ally"
    r"|\w+[^aiofl]ly)\b"
)
# "any of several" and "the common name for" say nothing.
_SEVERAL = r"(?:(?:a number of|several|various|numerous|many|certain|different) )"
_PADDING = re.compile(
    r"^(?:(?:an?|the) (?:(?:common|general|generic|vernacular) )?(?:name|term) "
    rf"(?:given to|applied to|used for|describing|of|for) |defined as )?"
    rf"(?:any (?:one )?of {_SEVERAL}+)?"
)
_TAXONOMY = re.compile(
    r",? (?:(?:that|which) )?(?:in|(?:(?<=, )part )?of|from|within|belonging to|belongs? to"
    r"|comprising|composing|constituting)"
    r" the (?:[\w-]+ ){0,3}(?:(?:sub|super)?family|genus|genera|(?:sub)?order|tribe)"
    r",? [A-Z]\w+(?: and [A-Z]\w+)?(?:, (?:sub)?(?:family|order|tribe) [A-Z]\w+)*"
)
_SAYS_NOTHING = re.compile(
    r"(an? |any |the )?(species|([\w-]+ ){0,3}members?|(sub)?family|genus|)(,|$| th| wh)|[a-z]+s$"
    r"|(\w+ly |often |sometimes |better |best )*(known (as|by the)|referred to|called) "
)
# Where a definition can stop. Not at "and", nor at a bare comma: those would cut a list in two.
_CLAUSE = re.compile(
    r"[;:] | [-–—] |—|, (?=(?:\w{4,}ly|often|sometimes|and (?:is|are|has)) )"
    r"|,? (?=(?:but|that|(?:\w+ )?which|who|whose|where|while|with|having|such as|including"
    r"|consisting|composed|comprising|(?:\w{4,}ly |often )?(?:\w{3,}ed|used|made|worn|found)"
    r" (?:to|for|in|by|as|of|from|on|with|at)) )"
)
# What is left must not end in a word that wants more, or hold a clause that may lack its verb.
_UNFINISHED = re.compile(
    r"(?:,|\b(?:a|an|the|of|to|as|on|in|for|by|from|with|at|through|into|and|or|but|that|which|is"
    r"|are|be|been|has|have|it|its|both|either|also|often|more|most|so|such|made|known|worn"
    r"|\w{3,}(?:ly|ed)))$"
    r"|\b(?:(?:in|on|by|to|through|from) which|where|when|while|if|because|either|between)\b[^;]*$"
    r"|\b(?:that|which)(?: \w+){1,2}$|;(?: \w+){1,2}$"
)


def indefinite_article(name: str) -> str:
    if re.match(r"[A-Z]{1,3}(?![^\W\d_])", name):  # It is spelt out, as in "an LCD" and "a UFO".
        return "an" if name[0] in "AEFHILMNORSX" else "a"
    vowel = r"(?i)(?!eu|ewe|one\b|u[bkrst][aeiou]|uni)[aeiouéèáä]|hour|heir|hors d"
    return "an" if re.match(vowel, name) else "a"


def is_counted(name: str, text: str) -> bool:
    name = name.lower()
    plural = "|".join(map(re.escape, plurals(name)))
    uses = rf"\b(?:(?:{plural})\b|an? {re.escape(name)}(?:[,.]| is| can| has| may| with))"
    return len(re.findall(uses, text.lower())) > 1


def plain_definition(phrase: str) -> str:
    """Without padding, or the names of genus and family."""
    plain = _TAXONOMY.sub("", _PADDING.sub("", phrase)).strip(". ")
    is_empty = _SAYS_NOTHING.match(plain)
    return "" if is_empty or plain.count("(") != plain.count(")") else plain


def shorter_forms(phrase: str) -> Iterator[str]:
    """Without its last clause, then without its last two, and so on."""
    cuts = (phrase[: found.start()] for found in reversed(list(_CLAUSE.finditer(phrase))))
    return (kept for kept in cuts if kept.count(" ") > 1 and not _UNFINISHED.search(kept))


from imagenet_wiki.text.languages.english.grammar import singular_key as same  # noqa  # ALIAS
