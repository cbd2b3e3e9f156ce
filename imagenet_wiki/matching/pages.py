"""What a page's opening says, read cheaply: the matcher looks at hundreds of thousands."""

import re
from contextlib import suppress
from dataclasses import dataclass
from html import unescape

from imagenet_wiki.index.store import Summary
from imagenet_wiki.matching.words import split_qualifier, stems, words

_LEAD_CHARACTERS = 600  # The same for all, so that a long article has no more chances to agree.
_SHOWN_CHARACTERS = 300
_TEMPLATE = re.compile(r"\{\{[^{}]*+(?:\}\}|$)")
_LINK = re.compile(r"\[\[(?:[^\[\]|]*+\|)*+([^\[\]|]*+)(?:\]\]|$)")
_MARKUP = re.compile(r"''+|<[^<>]{1,200}>|\[\[(?:File|Image|Category):[^\n]*", re.IGNORECASE)
_EMPTY_BRACKETS = re.compile(r" ?\([\s,;]*\)|(?<=\()[\s,;]+")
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
_DATED = re.compile(r"\b(?:1[0-9]|20)\d\d\b")
_LIST_ENTRY = re.compile(r"^[*#:]+[^\[\n]{0,80}\[\[([^\[\]|#\n]+)(#?)[^\n]*", re.MULTILINE)
_PRIMARY_TOPIC = re.compile(r"[^\[\n]{0,20}\[\[([^\[\]|#\n]+)(#?)[^\n]*")
_SEE_ALSO = re.compile(r"^=+ *See also", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Profile:
    title: str
    categories: tuple[str, ...]
    templates: tuple[str, ...]
    description: str
    sentence: str  # the first
    definition: str  # what follows its verb
    lead: str  # lower-case words, with a space on both sides of each
    title_stems: frozenset[str]
    qualifier_stems: frozenset[str]
    definition_stems: frozenset[str]
    description_stems: frozenset[str]
    lead_stems: frozenset[str]
    is_living: bool  # about a taxon or a breed
    is_role: bool  # defined as a kind of person
    is_generic: bool  # `A lake is`, which no one lake's article says
    is_individual: bool  # about one named or dated thing, by the look of its first sentence


def profile(summary: Summary) -> Profile:
    lead = rough_text(summary.opening[: 3 * _LEAD_CHARACTERS])[:_LEAD_CHARACTERS]
    sentence = _SENTENCE_END.split(lead, maxsplit=1)[0].strip()
    verb = _VERB.search(sentence)
    definition = sentence[verb.end() :] if verb else sentence
    name, qualifier = split_qualifier(summary.title)
    is_living = bool(_LIVING.search(lead) or any(map(_TAXOBOX.search, summary.templates)))
    is_dated = _DATED.search(sentence[: (verb.end() if verb else 0) + 40])
    # `A crane is` and `Cranes are`, against `Crane is` and `The Crane was`.
    is_named = verb and verb[0] in (" is ", " was ") and sentence.startswith((name, f"The {name}"))
    is_named = is_named and not is_living and f" {name.lower()}" not in lead
    return Profile(
        summary.title,
        summary.categories,
        summary.templates,
        summary.description,
        _shortened(sentence),
        definition,
        f" {' '.join(words(lead))} ",
        stems(name),
        stems(qualifier),
        stems(definition),
        stems(summary.description),
        stems(lead),
        is_living,
        bool(_ROLE.search(f"{definition} {summary.description.lower()}")),
        bool(_GENERIC.match(sentence)),
        bool(is_dated or is_named),
    )


def rough_text(wikitext: str) -> str:
    """Links as their labels, and no templates: enough to count words by."""
    for _ in range(3):
        if "{{" in wikitext:
            wikitext = _TEMPLATE.sub("", wikitext)
    text = unescape(_LINK.sub(r"\1", _MARKUP.sub("", wikitext)))
    return _EMPTY_BRACKETS.sub("", text).strip()


def shown_sentence(summary: Summary, page: Profile) -> str:
    """The first sentence as a reader sees it. The renderer is slow, so only templates call it."""
    from imagenet_wiki.text import PageTooComplex, plain_text

    start = summary.opening[: 2 * _SHOWN_CHARACTERS].partition("\n\n")[0]
    if "{{" in start.partition(". ")[0] and start.count("{{") == start.count("}}"):
        with suppress(PageTooComplex):
            return _shortened(_SENTENCE_END.split(plain_text(start), maxsplit=1)[0].strip())
    return page.sentence


def list_entries(summary: Summary) -> list[tuple[str, bool, str]]:
    """Of a disambiguation or set-index page: each link, whether it is to a section, its line."""
    text = _SEE_ALSO.split(summary.opening, maxsplit=1)[0]
    entries = filter(None, [_PRIMARY_TOPIC.match(text), *_LIST_ENTRY.finditer(text)])
    return [(entry[1].strip(), bool(entry[2]), entry[0]) for entry in entries]


def _shortened(sentence: str) -> str:
    if len(sentence) <= _SHOWN_CHARACTERS:
        return sentence
    return sentence[:_SHOWN_CHARACTERS].rpartition(" ")[0] + "..."
