"""The record of English. ../record.py explains each of its fields.

This file has the words that mark what is not prose, the words of an opening sentence, and the rules
for a gap in a sentence. grammar.py and visual.py have the record's other parts, and captions.py has
the wording of prompts.
"""

import re

from imagenet_wiki.text.languages.english.grammar import GRAMMAR
from imagenet_wiki.text.languages.english.visual import VISUAL
from imagenet_wiki.text.languages.record import (
    NEVER,
    GapRules,
    Language,
    OpeningWords,
    PageWords,
    Typography,
)
from imagenet_wiki.text.marks import SKIPPED_WORDS
from imagenet_wiki.text.templates import ENGLISH_TEMPLATES

# Articles that were translated from German often keep these.
_GERMAN_HEADINGS = "einzelnachweise|siehe auch|literatur|anmerkungen"
# This matches headings such as "References", "Further reading" and "Sources cited".
_SOURCE_HEADINGS = (
    r"(?:(?:general|other|additional|further|selected?|primary|secondary|cited|online|print"
    r"|explanatory|informational|related|recommended|suggested|external|inline) )?"
    r"(?:references?|(?:foot|end)?notes?|citations?|bibliograph(?:y|ies)|sources?|readings?"
    r"|(?:web ?)?links?|web ?sites?)(?: cited)?"
)
_OTHER_CLOSING_HEADINGS = (
    r"see also|see|(?:works|literature|texts?) cited|cited (?:works|literature|texts?)"
    r"|related (?:articles|pages|topics)|external (?:images|media|resources)|further information"
    r"|(?:reference )?literature|other resources"
    rf"|{_GERMAN_HEADINGS}"
)
_CLOSING = rf"(?:{_SOURCE_HEADINGS}|{_OTHER_CLOSING_HEADINGS})"

_PAGES = PageWords(
    # A heading may join several, as in "Notes and references".
    closing_heading=re.compile(rf"{_CLOSING}(?:(?:,? and |, | & | &amp; | ?/ ?){_CLOSING})*"),
    # A river has a source, a vitamin has sources, and foxes appear in literature.
    also_subjects=frozenset(
        {"source", "sources", "other sources", "literature", "links", "link", "reading"}
    ),
    closing_only_at_top=frozenset({"literature"}),
    # An indented line in italics starts "Main article", "See also" or "For other uses, see".
    hatnote=re.compile(
        r":+ *''+ *(?:(?:Main|Related) (?:articles?|pages?)|See(?: also)?\b|Further information"
        r"|For (?:other|more|the|an?)\b.{0,200}\bsee\b|This (?:article|page) (?:is|deals|refers))"
    ),
    # Only punctuation is left, and words that introduce a pronunciation.
    leftover=re.compile(
        r"(?i)(?:[\W_]|(?:or|and|also|often|sometimes|either|see|cf|in|as|from|listen|locally|local"
        r"|pronounced|pronunciation|pron|IPA|UK|US|British|American|English)\b)*+"
    ),
    disambiguation_template=(
        r"disamb(?:ig(?:uation)?)?(?:[ -]cleanup|-plants)?|dab|dis|geodis|hndis|numberdis"
        r"|mathdab|schooldis|roaddis|[a-z -]{1,40}(?<!italic) disambiguation"
    ),
    set_index_template=(
        r"set[ -]?index(?: article)?|sia|(?:plant|animal|fungus|fish) common name|surname"
        r"|given name|(?:ship|mountain|lake|river|road|sport|storm|chemistry) ?index"
    ),
    may_refer_to=r" refers? to(?: the following)?:",
    overview_title=re.compile("(?i)(?:lists?|glossary|outline|history|index) of "),
    maintenance_category=re.compile(
        r"(?i)\b(?:articles?|pages|stubs|redirects|wikidata|wikipedia|wikiproject|cs1|webarchive)\b"
        r"|^(?:use \w+ (?:dates|english)|engvar|commons category|short description|taxonbars?)"
        r"|\b(?:maint|cleanup|disputes|template errors)\b| (?:from|since) [A-Z]\w+ 20\d\d$"
    ),
)

_OPENINGS = OpeningWords(
    verb=re.compile(
        r" (?:(?P<singular>is|was)|(?P<plural>are|were)|refers? to|comprises?|constitutes?) "
        r"(?!(?:also|or)\b)"
    ),
    # Punctuation, an opening such as "In angling,", or a phrase such as "also known as".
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
    # "one of", or a few words and then "type of" or its like, perhaps several times over.
    kind_of=re.compile(
        r"^(?:(?:any|one) of |(?:(?!of |in |that |for )\S+ ){0,5}?(?:type|kind|form|species|genus"
        r"|genera|breed|variety|varietie|cultivar|group|family|style|class|name|term|piece|sort"
        r"|member|range|category|item)s? (?:of|for|given to) )+"
    ),
    # A preposition, a relative pronoun or a participle ends the phrase that names the kind.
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

# A gap is where a template stood in a sentence. The patterns below tell what the sentence needs
# there. That decides whether an unknown template's argument is kept, and whether a pronunciation
# that we leave out must be shown as "[…]".

# This much of the text before a gap holds the longest phrase that asks for more.
_LOOK_BEHIND_CHARACTERS = 18
_PREPOSITION = (
    "of|in|at|on|by|for|from|to|with|as|near|since|until|during|into|between|than|per|via"
    "|after|before|over|under|above|below|within|about|around|like|including"
)
_AUXILIARY = "is|are|was|were|be|been|has|have|had|can|may|will|would"
_CONJUNCTION = "and|or|but|which|who|that|when|where|while|whereas|because|although|if"
_NAMING_VERB = "pronounced|called|named|spelled|spelt|written|termed|means|meaning|see"
# A number stands before each of these: a unit, a word such as "million", or the rest of a range.
_UNIT = (
    r"%|°|/|[-–][0-9]|(?:[kcm]?m|[km]?g|lb|oz|ft|mi|ha|mph|mya|percent|per cent|times|years?|days"
    r"|hundred|thousand|[mb]illion|trillion|(?:kilo|centi|milli)?(?:met(?:re|er)|gram|lit(?:re|er))s"
    r"|miles|feet|inches|pounds|ton(?:ne)?s|acres|hectares|people|inhabitants)\b"
)
# A number follows each of these.
_BEFORE_AMOUNT = (
    "approximately|roughly|nearly|almost|about|up to|at least|at most|(?:more|less|fewer) than"
    "|weigh(?:s|ed|ing)?|measur(?:es|ed|ing)|costs?|worth|equivalent to"
    "|(?:mass|weight|length|height|width|depth|diameter|radius|area|volume|span|speed|density|total"
    "|temperature|elevation|distance|population|value|cost|price|rating|score|average|age) of"
)

# These three are sought at the end of the text before a gap.
_WANTS_A_NUMBER = re.compile(
    rf"(?:[$£€¥₹] ?|[0-9](?: to | or | ?– ?)|\b(?:{_BEFORE_AMOUNT}) )\Z", re.IGNORECASE
)
_WANTS_A_WORD = re.compile(
    rf"\b(?:(?i:{_PREPOSITION}|{_AUXILIARY}|{_NAMING_VERB}|the|an|its|their|and|or)"
    # A capital A is an article only at the start of a sentence, and not in "vitamin A".
    r"|a|^A|(?<=\. )A) \Z"
)
_STARTS_A_SENTENCE = re.compile(r"(?:\A|[.!?] )\Z")

# These four are matched at the start of the text after a gap.
_ENDS_A_PHRASE = re.compile(
    rf" ?(?:\Z|[,;:.!?)\]](?![0-9])|(?:{_PREPOSITION}|{_AUXILIARY}|{_CONJUNCTION}"
    r"|long|tall|high|wide|deep|old|ago|each|there|here|today)\b)"
)
_STARTS_WITH_UNIT = re.compile(rf" ?(?:{_UNIT})")
_STARTS_WITH_NUMBER = re.compile(r" ?[−~$£€]?[0-9]")
_STARTS_WITH_VERB = re.compile(rf" (?:{_AUXILIARY})\b")

# This is the aside of "The gnu, pronounced …, grazes", with both of its commas.
_PRONUNCIATION_ASIDE = re.compile(rf",(?: \w+)? pronounced {SKIPPED_WORDS}(?:,|(?=[.;]))")


def _needs_words(before: str, after: str) -> bool:
    """Say whether a sentence is broken if nothing stands between `before` and `after`.

    It is between "It is said as " and ".", but not between "The gnu " and " grazes.".
    """
    if _needs_number(before, after):
        return True
    if _STARTS_A_SENTENCE.search(before):
        # The sentence needs its subject if its verb would come first.
        return bool(_STARTS_WITH_VERB.match(after))
    if before.endswith(": ") and (not after or after.startswith((" and ", " or "))):
        return True
    wants_a_word = _WANTS_A_WORD.search(before[-_LOOK_BEHIND_CHARACTERS:])
    return bool(wants_a_word and _ENDS_A_PHRASE.match(after))


def _needs_number(before: str, after: str) -> bool:
    """Say whether an amount is missing between `before` and `after`, as in "It weighs … kg"."""
    if _STARTS_WITH_UNIT.match(after):
        return not before.rstrip()[-1:].isdigit()
    wants_a_number = _WANTS_A_NUMBER.search(before[-_LOOK_BEHIND_CHARACTERS:])
    return bool(wants_a_number) and not _STARTS_WITH_NUMBER.match(after)


ENGLISH = Language(
    pages=_PAGES,
    grammar=GRAMMAR,
    openings=_OPENINGS,
    visual=VISUAL,
    gaps=GapRules(_needs_words, _needs_number, _PRONUNCIATION_ASIDE),
    templates=ENGLISH_TEMPLATES,
    typography=Typography(
        ordinal_ending=re.compile("st|nd|rd|th|e|er|o|a|TM"),
        traceless_drop=NEVER,
        behaviour_switch=NEVER,
    ),
)
