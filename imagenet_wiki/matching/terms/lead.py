"""What an article's lead says, read cheaply: the matcher looks at hundreds of thousands."""

import re
from typing import NamedTuple

from imagenet_wiki.index.rows import Outline
from imagenet_wiki.matching.terms.words import split_qualifier, stems, stems_of, words
from imagenet_wiki.text.rough import exact_opening, rough_text

SPECIES, GROUP = "species", "group"

_LEAD_CHARACTERS = 600  # The same for all, so that a long article has no more chances to agree.
_SHOWN_CHARACTERS = 300
_SENTENCE_END = re.compile(r"(?<=[\w)\"]{2}[a-z0-9)\"]\.)\s?(?=[A-Z])|\n")
_VERB = re.compile(r" (?:is|are|was|were|refers? to) ")
_LIVING = re.compile(
    r"\b(?:species|subspecies|genus|genera|breeds?|cultivars?|[A-Z][a-z]+(?:idae|inae|aceae))\b"
)
_TAXOBOX = re.compile(r"taxobox|speciesbox|infobox .*(?:breed|cultivar)")
_ROLE = re.compile(
    r"\b(?:who|whose|person|people|someone|individual|member|m[ae]n|wom[ae]n|occupation"
    r"|profession(?:al)?|worker|officer|official|title|rank|position)s?\b"
)
_GENERIC = re.compile(r"(?:In [^,]{1,40}, a|A)n? [a-z]")
_BRACKETS = re.compile(r" ?\([^()]*\)")
_KIND_OF = re.compile(
    r"^(?:(?:any|one) of |(?:(?!of |in |that |for )\S+ ){0,5}?(?:type|kind|form|species|genus"
    r"|genera|breed|variety|varietie|cultivar|group|family|style|class|name|term|piece|sort"
    r"|member|range|category|item)s? (?:of|for|given to) )+"
)
_AFTER_NOUNS = re.compile(
    r"[.;:]| (?:of|in|by|from|on|for|with|about|at|to|that|which|who|whose|where|when|as|used|made"
    r"|found|native|worn|built|known|grown|having|consisting|containing|belonging|comprising"
    r"|designed|endemic|typically|usually|often|commonly|between|within"
    r"|\w+(?:ed|ing)(?= (?:of|in|by|from|on|for|with|at|to|as|an?|the)\b))\b"
)
_LATIN = re.compile(r"(?:^|[(,;] ?)(?!The |An? )([A-Z][a-z]{2,} [a-z]{3,})(?=[),;]| is a species)")
_IN_BRACKETS = re.compile(r"\([A-Z][a-z]{3,} [a-z]{2,}(?:a|ae|i|is|us|um|ns|x)\)")
_OF_A_SPECIES = re.compile(r"^an? (?:\S+,? ){0,4}(?:sub)?species\b|^the \w+ species [A-Z]")
_OF_A_GROUP = re.compile(
    r"^(?:an?|the) (?:\S+,? ){0,2}(?:genus|(?:sub|super)?(?:family|order)|group|tribe|class)\b"
    r"|^(?:any|one) of|common name|\b(?:several|various|many|numerous|\d+) (?:\S+ )?species"
)
_DATED = re.compile(r"\b(?:1[0-9]|20)\d\d\b")


class Lead(NamedTuple):
    title: str
    categories: tuple[str, ...]
    templates: tuple[str, ...]
    description: str
    sentence: str  # the first
    definition: str  # what follows its verb
    lead: str  # lower-case words, with a space on both sides of each
    subject: str  # the same, up to the first sentence's verb
    title_stems: frozenset[str]
    qualifier_stems: frozenset[str]
    definition_stems: frozenset[str]
    description_stems: frozenset[str]
    lead_stems: frozenset[str]
    is_living: bool  # about a taxon or a breed
    is_role: bool  # defined as a kind of person
    is_generic: bool  # `A lake is`, which no one lake's article says
    is_individual: bool  # about one named or dated thing, by the look of its first sentence
    defining_nouns: tuple[tuple[str, ...], ...]  # the phrases that say what it is, as words
    latin_name: str  # of a species, in its first sentence
    rank: str  # SPECIES, GROUP or nothing


def read_openings(outlines: list[Outline]) -> list[tuple[Lead, str]]:
    """Each one's lead, and the first sentence to show."""
    return [(lead := read_lead(o), _shown_sentence(o, lead)) for o in outlines]


def read_lead(outline: Outline) -> Lead:
    lead = rough_text(outline.opening[: 3 * _LEAD_CHARACTERS])[:_LEAD_CHARACTERS]
    sentence = _SENTENCE_END.split(lead, maxsplit=1)[0].strip()
    verb = _VERB.search(sentence)
    definition = sentence[verb.end() :] if verb else sentence
    name, qualifier = split_qualifier(outline.title)
    latin = _LATIN.search(sentence[:150])
    is_living = bool(
        _LIVING.search(lead)
        or _IN_BRACKETS.search(sentence[:100])
        or any(map(_TAXOBOX.search, outline.templates))
    )
    is_dated = _DATED.search(sentence[: (verb.end() if verb else 0) + 40])
    # `A crane is` and `Cranes are`, against `Crane is` and `The Crane was`.
    is_named = verb and verb[0] in (" is ", " was ") and sentence.startswith((name, f"The {name}"))
    is_named = is_named and not is_living and f" {name.lower()}" not in lead
    said = words(lead)
    return Lead(
        outline.title,
        outline.categories,
        outline.templates,
        outline.description,
        _shortened(sentence),
        definition,
        f" {' '.join(said)} ",
        f" {' '.join(words(sentence[: verb.start() if verb else 80]))} ",
        stems(name),
        stems(qualifier),
        stems(definition),
        stems(outline.description),
        stems_of(said),
        is_living,
        bool(_ROLE.search(f"{definition} {outline.description.lower()}")),
        bool(_GENERIC.match(sentence)),
        bool(is_dated or is_named),
        _defining_nouns(definition) if verb else (),
        latin[1] if latin and is_living else "",
        _rank(outline, sentence, definition) if is_living else "",
    )


def _defining_nouns(definition: str) -> tuple[tuple[str, ...], ...]:
    """`a type of small boat or raft used for` gives `small boat` and `raft`."""
    text = _KIND_OF.sub("", _BRACKETS.sub("", definition[:200]).lower())
    phrase = _AFTER_NOUNS.split(text, maxsplit=1)[0]
    parts = (tuple(words(part)[-2:]) for part in re.split(",| or | and ", phrase))
    return tuple(filter(None, parts))


def _rank(outline: Outline, sentence: str, definition: str) -> str:
    if "speciesbox" in outline.templates:
        return SPECIES
    if _OF_A_GROUP.search(definition[:90]) and not _OF_A_SPECIES.search(definition[:60]):
        return GROUP
    is_one = _OF_A_SPECIES.search(definition[:90]) or _LATIN.search(sentence[:150])
    return SPECIES if is_one else ""


def _shown_sentence(outline: Outline, lead: Lead) -> str:
    """The first sentence as a reader sees it. Most need no renderer, which is slow."""
    if (text := exact_opening(outline.opening[: 2 * _SHOWN_CHARACTERS])) is None:
        return lead.sentence
    return _shortened(_SENTENCE_END.split(text, maxsplit=1)[0].strip())


def _shortened(sentence: str) -> str:
    if len(sentence) <= _SHOWN_CHARACTERS:
        return sentence
    return sentence[:_SHOWN_CHARACTERS].rpartition(" ")[0] + "..."
