"""Templates known to hold no prose. They are dropped like unknown ones, but are not reported."""

import re

_PATTERNS = r"""
    # Boxes, figures and tables
    .*(box|sidebar|navigation|labell?ed\ map|\ table|\ timeline|\ topics?).* | .*\ nav
    | (multiple|double|triple|wide|tall|annotated|css|external|plain)\ (images?|media).*
    | (clad(e|ogram)|ahnentafel|family\ ?tree|chart|bar\ |pie\ chart|location\ map|legend).*
    | (image|gallery|largest\ cities|multi-(video|listen)|nutritional\ ?value|fossil\ range).*
    | listen | sound | maplink | historical\ populations | us\ census\ population | track\ ?list.*
    | (history|politics|culture)\ of\ .*
    | dentition | flagicon | flagdeco | increase | decrease | steady | s-.* | fs\ .*

    # Hatnotes and links to other projects
    | (main|see|further|details|about|for|other|redirect|distinguish|confused?|broader)([\ -].*|\d)?
    | (otheruses|seealso|two\ other\ uses|related\ articles|commons|portal|wiktionary).*
    | wiki(species|source|quote|books|news|voyage|data|versity).*
    | hatnote | dablink | selfref | also | crossref(erence)? | technical\ reasons | sister\ .*

    # Citations and footnotes
    | (cite|citation|harv|sfn|efn|notelist|notetag|ref|footnote|eb1911|inflation[-/]fn).*
    | r | rp | note | fn | \#tag: | doi | oclc | issn | pmid | webarchive | wayback | dead\ ?link
    | in\ lang | [a-z]{2}\ icon | authority\ control | taxonbar

    # Pronunciations
    | (ipa|pron|respell|audio|inline\ audio).*

    # Notes to editors
    | .*(stub|needed|citations|footnotes|sources?|inline|section|cleanup|\?).*
    | (use\ |engvar|pp|sprotect|expand|merge|split|update|unref|verif|disput|pov|npov|lead\ ).*
    | (original\ research|clarif|weasel|peacock|copy\ ?edit|globali[sz]e|notability|orphan).*
    | cn | fact | when | who | whom | by\ whom | says\ who | according\ to\ whom | which | where
    | why | how | vague | dubious | or | full | dn | failed\ verification | multiple\ issues
    | advert | tone | confusing | context | technical | worldwide | out\ of\ date | in\ ?use
    | (good|featured)\ article | (dynamic|incomplete)\ list | bots | nobots | cs1\ config
    | link\ [fg]a | short\ pages\ monitor | spoken\ wikipedia | contains\ .* | \^

    # Page properties and layout
    | short\ description | defaultsort.* | displaytitle.* | italic\ ?title | lowercase.*
    | disambig.* | dab | hndis | geodis | surname | given\ name | set\ index.* | sia
    | anchors? | - | clr | clear.* | .*toc | toc.* | col-.* | colend | (end\ )?div\ col.*
    | stack.* | fix\ ?(bunching|html) | end | end\ ?(plain|flat)list | tree\ list/.* | glossary.*
    | coord\ missing | persondata | nowrap\ (begin|end)
"""
_SILENT = re.compile(_PATTERNS, re.VERBOSE)


def is_silent(name: str) -> bool:
    return not name or bool(_SILENT.fullmatch(name))
