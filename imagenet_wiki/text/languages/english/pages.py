"""How the English Wikipedia marks what is not an article's prose."""

import re

from imagenet_wiki.text.languages.record import PageWords

_GERMAN_HEADINGS = "einzelnachweise|siehe auch|literatur|anmerkungen"  # Translations keep these.
_KINDS = (
    r"(?:(?:general|other|additional|further|selected?|primary|secondary|cited|online|print"
    r"|explanatory|informational|related|recommended|suggested|external|inline) )?"
    r"(?:references?|(?:foot|end)?notes?|citations?|bibliograph(?:y|ies)|sources?|readings?"
    r"|(?:web ?)?links?|web ?sites?)(?: cited)?"
)
_OTHERS = (
    r"see also|see|(?:works|literature|texts?) cited|cited (?:works|literature|texts?)"
    r"|related (?:articles|pages|topics)|external (?:images|media|resources)|further information"
    r"|(?:reference )?literature|other resources"
    rf"|{_GERMAN_HEADINGS}"
)
_ONE = rf"(?:{_KINDS}|{_OTHERS})"

PAGES = PageWords(
    closing_heading=re.compile(rf"{_ONE}(?:(?:,? and |, | & | &amp; | ?/ ?){_ONE})*"),
    # A river's source, a vitamin's sources, foxes in literature.
    also_subjects=frozenset(
        {"source", "sources", "other sources", "literature", "links", "link", "reading"}
    ),
    closing_only_at_top=frozenset({"literature"}),
    hatnote=re.compile(
        r":+ *''+ *(?:(?:Main|Related) (?:articles?|pages?)|See(?: also)?\b|Further information"
        r"|For (?:other|more|the|an?)\b.{0,200}\bsee\b|This (?:article|page) (?:is|deals|refers))"
    ),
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
