"""The English Wikipedia's silent templates: those known to add no words of their own to the prose.

They are dropped without a report. Each pattern here matches a template's whole name in lower case.
"""

import re

# These show another page's text, or data. They are reported, whatever else their names look like.
_TEXT_FROM_ELSEWHERE = re.compile(
    r"(:|\#(?!tag:)|transclu).* | .*excerpt.* | wikidata | wd | .*[ /]data", re.VERBOSE
)
_NO_PROSE = re.compile(
    r"""
    # Boxes, figures and tables
    .*(box|sidebar|navigation|labell?ed\ map|\ table|\ timeline|\ topics?).* | .*\ nav
    | (multiple|double|triple|wide|tall|annotated|css|external|plain)\ (images?|media).*
    | (clad(e|ogram)|ahnentafel|family\ ?tree|chart|bar\ |pie\ chart|location\ map|legend).*
    | (image|gallery|largest\ cities|multi-(video|listen)|nutritional\ ?value|fossil\ range).*
    | listen | sound | maplink | historical\ populations | us\ census\ population | track\ ?list.*
    | (history|politics|culture)\ of\ .* | osm\ location\ map | chess\ diagram.* | charmap
    | (album|music)\ ratings | video\ game\ reviews | sky | paraphyletic\ group | .*portal
    | dentition | flag\ ?icon.* | flagdeco | increase | decrease | steady | s-.* | fs\ .*

    # Hatnotes and links to other projects
    | (main|see|further|details|about|for|other|redirect|distinguish|confused?|broader)([\ -].*|\d)?
    | (otheruses|seealso|two\ other\ uses|related\ articles|commons|portal|wiktionary).*
    | wiki(species|source|quote|books|news|voyage|data|versity).* | .*hatnote.*
    | dablink | selfref | also | crossref(erence)? | technical\ reasons | sister\ .*

    # Citations and footnotes
    | (cite|citation(?!.*needed)|harv|sfn|efn|notelist|notetag|ref|footnote|eb1911).*
    | r | rp | note | fn | \#tag: | doi | oclc | issn | pmid | webarchive | wayback | dead\ ?link
    | in\ lang | [a-z]{2}\ icon | authority\ control | taxonbar | inflation[-/]fn | listref
    | bibleref2c.*

    # Page properties and layout
    | short\ description | defaultsort.* | displaytitle.* | italic\ ?title | lowercase.*
    | disambig.* | dab | hndis | geodis | surname | given\ name | set\ index.* | sia
    | anchors? | - | clr | clear.* | .*toc | toc.* | col-.* | colend | (end\ )?div\ col.*
    | stack.* | fix\ ?(bunching|html) | end | end\ ?(plain|flat)list | tree\ list/.*
    | glossary(\ ?(start|begin|end))? | hidden\ (begin|end) | collapse\ (top|bottom)
    | coord\ missing | persondata | nowrap\ (begin|end)
    | (use\ |engvar|sprotect).* | pp([\ -].*)? | (good|featured)\ article | bots | nobots
    | cs1\ config | link\ [fg]a | short\ pages\ monitor | spoken\ wikipedia | contains\ .* | \^
    """,
    re.VERBOSE,
)
# These are pronunciations, and references that are written out within a sentence.
_SKIPPED_WORDS = re.compile(r"(ipa|pron|respell|audio|inline audio|cite ).*|citation|doi|oclc|pmid")
# These are notes to editors. Many can wrap the words that they doubt.
_NOTE_TO_EDITORS = re.compile(
    r"""
    .*(stub|needed|citations?|footnotes|sources?|inline|section|cleanup|\?).*
    | (expand|merge|split|update|unref|verif|disput|pov|npov|lead\ |contradict|according\ to).*
    | (original\ research|clarif|weasel|peacock|copy\ ?edit|globali[sz]e|notability|orphan).*
    | cn | fact | when | who | whom | by\ whom | says\ who | which | where | what | why | how
    | vague | dubious | or | full | dn | failed\ verification | multiple\ issues | specify
    | quantify | ambiguous | buzzword | elucidate | explain | request\ quotation | qualify\ evidence
    | how\ (many|much|often) | compared\ to | from\ whom | to\ whom | with\ whom | like\ whom
    | advert | tone | confusing | context | technical | worldwide | out\ of\ date | in\ ?use
    | (dynamic|incomplete)\ list
    """,
    re.VERBOSE,
)


def is_silent(name: str) -> bool:
    """Say whether a template adds no words of its own, and so is dropped without a report."""
    if _TEXT_FROM_ELSEWHERE.fullmatch(name):
        return False
    return not may_hold_prose(name) or bool(_NOTE_TO_EDITORS.fullmatch(name))


def is_skipped_words(name: str) -> bool:
    """Say whether a template is a pronunciation or a citation, which its sentence may miss."""
    return bool(_SKIPPED_WORDS.fullmatch(name))


def may_hold_prose(name: str) -> bool:
    """Say whether any argument of a template could be words of the sentence around it."""
    without_prose = (_TEXT_FROM_ELSEWHERE, _NO_PROSE, _SKIPPED_WORDS)
    return bool(name) and not any(pattern.fullmatch(name) for pattern in without_prose)
