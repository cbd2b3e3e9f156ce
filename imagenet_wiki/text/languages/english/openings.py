"""The words by which an English opening sentence is taken apart."""

import re

from imagenet_wiki.text.languages.record import OpeningWords

OPENINGS = OpeningWords(
    verb=re.compile(
        r" (?:(?P<singular>is|was)|(?P<plural>are|were)|refers? to|comprises?|constitutes?) "
        r"(?!(?:also|or)\b)"
    ),
    between_names=re.compile(
        r"[,;()/]|\A(?:In|Within) [^,]+,| (?:[-–—]|or|and)(?![^ ,])"
        r"| (?:(?:also|\w+ly|often|sometimes|better|more|most|otherwise|best|further) )*"
        r"(?:(?:known|referred to) (?:\w+ly )?(?:as|by the (?:\w+ )?names?(?: of)?)|called|named"
        r"|spell(?:ed|t)|abbreviated(?: as| to)?|shortened to|known in [^,]{1,40}? as"
        r"|\w+ed as|(?:\w+ )?name)\b"
    ),
    before_name=re.compile(r"\A[ '\"“]*+(?:(?:[Aa]n?|[Tt]he|or|simply|just) )*+"),
    latin_place=re.compile(
        r"(?:^|[(,;] ?)(?!The |An? )([A-Z][a-z]{2,} [a-z]{3,})(?=[),;]| is a species)"
    ),
    kind_of=re.compile(
        r"^(?:(?:any|one) of |(?:(?!of |in |that |for )\S+ ){0,5}?(?:type|kind|form|species|genus"
        r"|genera|breed|variety|varietie|cultivar|group|family|style|class|name|term|piece|sort"
        r"|member|range|category|item)s? (?:of|for|given to) )+"
    ),
    after_kind=re.compile(
        r"[.;:]| (?:of|in|by|from|on|for|with|about|at|to|that|which|who|whose|where|when|as|used"
        r"|made|found|native|worn|built|known|grown|having|consisting|containing|belonging"
        r"|comprising|designed|endemic|typically|usually|often|commonly|between|within"
        r"|\w+(?:ed|ing)(?= (?:of|in|by|from|on|for|with|at|to|as|an?|the)\b))\b"
    ),
    between_kinds=re.compile(",| or | and "),
    generic=re.compile(r"(?:In [^,]{1,40}, a|A)n? [a-z]"),
    living=re.compile(
        r"\b(?:species|subspecies|genus|genera|breeds?|cultivars?|[A-Z][a-z]+(?:idae|inae|aceae))\b"
    ),
    taxobox=re.compile(r"taxobox|speciesbox|infobox .*(?:breed|cultivar)"),
    role=re.compile(
        r"\b(?:who|whose|person|people|someone|individual|member|m[ae]n|wom[ae]n|occupation"
        r"|profession(?:al)?|worker|officer|official|title|rank|position)s?\b"
    ),
    one_species=re.compile(r"^an? (?:\S+,? ){0,4}(?:sub)?species\b|^the \w+ species [A-Z]"),
    many_species=re.compile(
        r"^(?:an?|the) (?:\S+,? ){0,2}(?:genus|(?:sub|super)?(?:family|order)|group|tribe|class)\b"
        r"|^(?:any|one) of|common name|\b(?:several|various|many|numerous|\d+) (?:\S+ )?species"
    ),
    abstract_endings=("ing", "ism", "logy", "ery", "ics", "theory", "ment", "ure"),
)
