"""The English that prompts are written in.

A prompt is a short caption for an image-text model, such as "a photo of an okapi, a mammal".
"""

import re
from collections.abc import Iterator

from imagenet_wiki.text.languages.english.grammar import head_phrase, plurals

# People caption photographs with these kinds. WordNet's nearest kind is often a word such as
# "chordophone".
_EVERYDAY = """dog cat horse monkey ape whale rodent bird fish shark snake lizard turtle frog
    salamander reptile mammal spider butterfly moth beetle insect crab animal flower tree plant
    fruit vegetable mushroom fungus cake soup salad dessert dish drink beverage food car truck boat
    ship aircraft vehicle shop building clothing furniture tool weapon sport"""
EVERYDAY_KINDS = frozenset([*_EVERYDAY.split(), "musical instrument"])
# Whatever is of one of these kinds can be counted, and so takes "a". A plant or a food may not.
_COUNTABLE = """person pet dog cat bird fish insect butterfly tree flower vehicle conveyance car
    aircraft boat ship device implement tool weapon container building garment seat table"""
COUNTABLE_KINDS = frozenset([*_COUNTABLE.split(), "musical instrument"])
# "Jeans" and "bananas" end as plurals do, but "glass", "octopus" and "iris" do not.
_PLURAL_ENDING = re.compile(r"(?i)(?<![sui'’])s$|men$|\b(?:mice|geese|teeth|feet|people|cattle)$")
# These end the names of what cannot be counted: "clothing", "underwear", "cutlery", "glassware".
_MASS_ENDING = re.compile(r"(?i)(?:\w{3}ing|wear|ware|\w{3}ery|ment)$")
_SEVERAL = r"(?:(?:a number of|several|various|numerous|many|certain|different) )"
# This matches openings that say nothing, such as "the common name for" and "any of several".
_PADDING = re.compile(
    r"^(?:(?:an?|the) (?:(?:common|general|generic|vernacular) )?(?:name|term) "
    rf"(?:given to|applied to|used for|describing|of|for) |defined as )?"
    rf"(?:any (?:one )?of {_SEVERAL}+)?"
)
# This matches a phrase such as "belonging to the genus Tinca, family Cyprinidae".
_TAXONOMY = re.compile(
    r",? (?:(?:that|which) )?(?:in|(?:(?<=, )part )?of|from|within|belonging to|belongs? to"
    r"|comprising|composing|constituting)"
    r" the (?:[\w-]+ ){0,3}(?:(?:sub|super)?family|genus|genera|(?:sub)?order|tribe)"
    r",? [A-Z]\w+(?: and [A-Z]\w+)?(?:, (?:sub)?(?:family|order|tribe) [A-Z]\w+)*"
)
# This matches a definition that is only a word such as "a species", only a plural, or only
# another name, as in "commonly known as…".
_SAYS_NOTHING = re.compile(
    r"(an? |any |the )?(species|([\w-]+ ){0,3}members?|(sub)?family|genus|)(,|$| th| wh)|[a-z]+s$"
    r"|any \w+$|(\w+ly |often |sometimes |better |best )*(known (as|by the)|referred to|called) "
)
# A definition can stop before any of these: strong punctuation, a comma before an adverb, a word
# such as "which", or a participle such as "used for". "and" or a bare comma could split a list.
_CLAUSE_START = re.compile(
    r"[;:] | [-–—] |—|, (?=(?:\w{4,}ly|often|sometimes|and (?:is|are|has)) )"
    r"|,? (?=(?:but|that|(?:\w+ )?which|who|whose|where|while|with|having|such as|including"
    r"|consisting|composed|comprising|(?:\w{4,}ly |often )?(?:\w{3,}ed|used|made|worn|found)"
    r" (?:to|for|in|by|as|of|from|on|with|at)) )"
)
# This finds that a phrase is unfinished: it ends in a word that wants more, or its last clause
# may have lost its verb.
_UNFINISHED = re.compile(
    r"(?:,|\b(?:a|an|the|of|to|as|on|in|for|by|from|with|at|through|into|and|or|but|that|which|is"
    r"|are|be|been|has|have|it|its|both|either|also|often|more|most|so|such|each|made|known"
    r"|worn|spread|\w{3,}(?:ly|ed)))$"
    r"|\b(?:(?:in|on|by|to|through|from) which|where|when|while|if|because|either|between)\b[^;]*$"
    r"|\b(?:that|which)(?: \w+){1,2}$|;(?: \w+){1,2}$"
)
# The name of each of these letters starts with a vowel's sound, as in "an LCD".
_LETTERS_SAID_WITH_A_VOWEL = "AEFHILMNORSX"
# This is a vowel, but not one that sounds as in "ewe", "one" or "unicycle", or else a silent h.
_VOWEL_SOUND = re.compile(r"(?i)(?!eu|ewe|one\b|u[bkrst][aeiou]|uni)[aeiouéèáä]|hour|heir|hors d")
# A shortened definition of fewer words says too little.
_MIN_DEFINITION_WORDS = 3


def indefinite_article(name: str) -> str:
    """Return "a" or "an", whichever goes before the name when it is spoken."""
    is_spelt_out = re.match(r"[A-Z]{1,3}(?![^\W\d_])", name)
    if is_spelt_out:
        return "an" if name[0] in _LETTERS_SAID_WITH_A_VOWEL else "a"
    return "an" if _VOWEL_SOUND.match(name) else "a"


def may_be_plural_or_mass(name: str, is_animal: bool = False) -> bool:
    """Say whether a name's ending suggests that "a" would be wrong before it.

    An animal is never a mass noun, whatever its ending: a bunting and a starling can be counted.
    """
    noun = head_phrase(name)
    return bool(_PLURAL_ENDING.search(noun) or (not is_animal and _MASS_ENDING.search(noun)))


def is_countable(name: str, text: str) -> bool:
    """Say whether a text uses a noun as a countable one, at least twice.

    A use is its plural, or the noun after "a" or "an" at the end of a phrase, as in "a bow is".
    """
    name = name.lower()
    plural = "|".join(map(re.escape, plurals(name)))
    use = rf"\b(?:(?:{plural})\b|an? {re.escape(name)}(?:[,.]| is| can| has| may| with))"
    return len(re.findall(use, text.lower())) > 1


def plain_definition(phrase: str) -> str:
    """Return a definition without padding such as "any of several", and without genus or family.

    Return "" if what is left says nothing, or has a bracket without its partner.
    """
    plain = _TAXONOMY.sub("", _PADDING.sub("", phrase)).strip(". ")
    if _SAYS_NOTHING.match(plain) or plain.count("(") != plain.count(")"):
        return ""
    return plain


def shorter_forms(phrase: str) -> Iterator[str]:
    """Yield a phrase without its last clause, then without its last two, and so on.

    A form that is very short, or that reads as unfinished, is skipped.
    """
    for clause in reversed(list(_CLAUSE_START.finditer(phrase))):
        kept = phrase[: clause.start()]
        word_count = kept.count(" ") + 1
        if word_count >= _MIN_DEFINITION_WORDS and not _UNFINISHED.search(kept):
            yield kept
