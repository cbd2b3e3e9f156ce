"""The English words that say what a thing looks like, and those that show another topic.

A thing's range is where it lives or is found.
"""

import re

from imagenet_wiki.text.languages.english.grammar import plurals
from imagenet_wiki.text.languages.record import LONGEST_SENTENCE, VisualWords

_VISUAL_HEADING = re.compile(
    r"\b(description|appearance|characteristics|morphology|anatomy|identification|physical"
    r"|plumage|coat|colou?r\w*|size|shapes?|design|construction|structure|components|parts"
    r"|features|materials?)\b",
    re.IGNORECASE,
)
_UNRELATED_HEADING = re.compile(
    r"\b(history|etymology|taxonomy|culture|cultural|mythology|folklore|fiction|media|notable"
    r"|distribution|habitat|range|origins?|evolution|diet|reproduction|conservation|health"
    r"|references|notes|sources|bibliography|reading|links|see also)\b",
    re.IGNORECASE,
)
_COLOURS = """black blackish blue bluish bronze brown brownish buff chestnut color colour
    coloration colouration colored coloured cream crimson dark fawn golden gray grayish green
    greenish grey greyish maroon olive orange pale pink pinkish purple purplish red reddish rufous
    scarlet silver silvery tan tawny violet white whitish yellow yellowish bright darker paler"""
_SURFACES = """banded barred blotch blotches brindle curly dotted feathered fluffy furry glossy
    hairy iridescent marking mottled opaque patch patches patterned rough scaly shaggy shiny silky
    smooth speckled spiny spot spotted streak streaked stripe striped texture translucent
    transparent wiry woolly wrinkled"""
_SHAPES = """appearance arched broad bulky circular concave cone conical convex curved cylinder
    cylindrical diameter disc dome elongated erect flat flattened height hollow hooked horizontal
    length narrow oblong oval pointed rectangular resemble resembling round rounded shape shaped
    slender slim spherical spiral stocky stout tall tapered tapering thick thin triangular tubular
    upright vertical cm mm inches long short"""
_PARTS = """abdomen antennae beak belly bill blade body breast claw coat crest ear eye face
    feather feet fin flank flower frame fur hair handle head horn knob leaf leaves leg lid limb
    mane muzzle neck nose petal plumage rim roof rump shaft shell skin sleeve snout stalk stem
    strap tail tentacle throat tube tusk underparts underside upperparts wall wheel wing"""
_MATERIALS = """aluminium aluminum brass brick canvas ceramic cloth concrete cotton fabric glass
    leather metal plastic rubber steel stone wire wood wooden wool"""
# These plurals often mean something else: bodies of water, a pair of glasses, a breed of dog.
_MISLEADING_PLURALS = {"bodies", "glasses", "curlies"}
# This matches the start of a clause on where the subject lives or where it came from: any linking
# words, such as "and is", and then a word such as "native" or "invented". A word such as "bred"
# counts only before a place or a year.
_RANGE_OR_HISTORY = re.compile(
    r"[,;]? (?:(?:and|that|which|who|is|are|was|were|it|has|been|can|be|first|now|\w+ly) )*"
    r"(?:native|endemic|indigenous|found (?:in|on|from|th\w+|across|along|a\w+|o\w+|w\w+)"
    r"|distributed|widespread|originat\w+|introduced|inhabit\w*|occur(?:s|ring)? (?:in|on|from)"
    r"|invented|patented|discovered|described (?:by|in)|named|dat(?:es?|ing) (?:back|from)"
    r"|(?:developed|bred|breeds|breeding|lives|living|ranging) (?:in|from|across|throughout)"
    r" (?:the )?(?:\w+ern )?[A-Z0-9])"
)
# These are years, and words of history, range, naming and diet.
_OTHER_TOPIC = re.compile(
    r"\b(1\d{3}s?|20[0-2]\ds?|centur(y|ies)|BCE?|ancient|histor\w+|habitats?|migrat\w+|populations?"
    r"|distribution|its range|name[sd]?|words?|terms?|derive[sd]|genes?|fossils?|eggs?|feeds?"
    r"|antiquity|diet|prey|eats?|stud(y|ies)|records?|recorded|was|were)\b"
)


def _without_range(sentence: str) -> str:
    """Cut a sentence where it turns to range or history, unless no sentence would be left.

    "The tench is a fish that is found throughout Eurasia." becomes "The tench is a fish.".
    """
    for clause in _RANGE_OR_HISTORY.finditer(sentence[:LONGEST_SENTENCE]):
        kept = sentence[: clause.start()]
        has_verb_and_more = re.search(r"\b(is|are|was|were|has|have) .*\w{3}", kept)
        is_cut_short = re.search(r"\b(an?|the|of|most|\w+est)$", kept)
        if has_verb_and_more and not is_cut_short and kept.count("(") == kept.count(")"):
            return kept + "."
    return sentence


def _with_plurals(words: str) -> frozenset[str]:
    """Return the words of a list that is separated by white space, and the plurals of each."""
    forms = {form for word in words.split() for form in (word, *plurals(word))}
    return frozenset(forms - _MISLEADING_PLURALS)


VISUAL = VisualWords(
    looks=_with_plurals(f"{_COLOURS} {_SURFACES} {_SHAPES} {_MATERIALS}"),
    parts=_with_plurals(_PARTS),
    visual_heading=_VISUAL_HEADING,
    unrelated_heading=_UNRELATED_HEADING,
    other_topic=re.compile(f"{_OTHER_TOPIC.pattern}|{_RANGE_OR_HISTORY.pattern}"),
    without_range=_without_range,
)
