"""The articles worth a look for each class, and by which strategies they were found."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from imagenet_wiki.index import lookups
from imagenet_wiki.index.rows import Target, TitleRow
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.concept import Concept
from imagenet_wiki.matching.evidence.kinds import KindFilter
from imagenet_wiki.text.names import split_qualifier, title_key, words
from imagenet_wiki.text.rough import list_entries

# Ways to find a title, the surest first: how many articles each may bring, and what `show` says.
STRATEGIES = {
    "name": (16, 'the name "{}"'),
    "plural": (4, 'the singular or plural of "{}"'),
    "opening": (6, 'its opening has the name "{}"'),
    "list": (6, 'listed under "{}"'),
    "spelling": (3, 'spelled like "{}"'),
    "taxon": (2, "the taxon {}"),
    "longer": (5, 'the title contains "{}"'),
    "head": (3, 'the head noun "{}"'),
    "hypernym": (3, 'the hypernym "{}"'),
    "words": (5, 'the title has the words "{}"'),
    "gloss": (3, '"{}", from the name or gloss'),
    "proposal": (1, "a proposal"),
}
BY_NAME = ("name", "plural", "opening")
_ORDER = {strategy: number for number, strategy in enumerate(STRATEGIES)}
_MOST_ARTICLES = 32
_MOST_UNWANTED = 6  # Titles such as `Jaguar (film)` are kept only to show that they were seen.
_GLOSS_WORDS = 16


class Hit(NamedTuple):
    strategy: str
    phrase: str  # the name, or other words of the class, that was looked for
    title: str  # what was found: the article's own title, or a redirect's
    section: bool = False  # whether it leads to only a section of the article
    heading: str = ""  # of that section, where a redirect names it

    def describe(self, article: str) -> str:
        how = STRATEGIES[self.strategy][1].format(self.phrase)
        if self.title != article:
            how += f", by the redirect {self.title}"
        return how + (", to a section" if self.section else "")


Shortlist = dict[TitleRow, list[Hit]]  # each article with its hits, the best first


def shortlists(
    index: Index, concepts: Sequence[Concept], kinds: KindFilter, by_name_only: bool = False
) -> list[Shortlist]:
    hits = _by_title(index, concepts, by_name_only)
    targets = _resolve(index, hits)
    more = _from_lists(index, concepts, hits, targets)
    for search in () if by_name_only else (_by_opening, _by_parts):
        for found, further in zip(more, search(index, concepts), strict=True):
            found += further
    targets |= _resolve(index, more)
    return [
        _shortlist(concept, first + second, targets, kinds)
        for concept, first, second in zip(concepts, hits, more, strict=True)
    ]


def listed_titles(index: Index, concepts: Sequence[Concept]) -> list[str]:
    """The fitting entries of the list pages that the names lead to, whether the index has them."""
    hits = _by_title(index, concepts, by_name_only=True)
    listed = _from_lists(index, concepts, hits, _resolve(index, hits))
    return [hit.title for found in listed for hit in found[: STRATEGIES["list"][0]]]


def _resolve(index: Index, hits: Iterable[list[Hit]]) -> dict[str, Target]:
    return index.resolve({hit.title for found in hits for hit in found})


def _by_title(index: Index, concepts: Sequence[Concept], by_name_only: bool) -> list[list[Hit]]:
    probes = [[p for p in title_probes(c) if p[0] in BY_NAME or not by_name_only] for c in concepts]
    entries = index.by_key(key for found in probes for _, _, key in found)
    absent = {key for found in probes for strategy, _, key in found if strategy == "name"} - set(
        entries
    )
    alike = {} if by_name_only else lookups.spelled_alike(index, absent)
    entries |= index.by_key(key for keys in alike.values() for key in keys)
    hits = []
    for concept, found in zip(concepts, probes, strict=True):
        tried = {key for strategy, _, key in found if strategy == "plural"}
        found += [
            ("spelling", name, key)
            for name in concept.source.names
            for key in alike.get(title_key(name), ())
            if key not in tried
        ]
        hits.append(
            [
                Hit(strategy, phrase, entry.title)
                for strategy, phrase, key in found
                for entry in entries.get(key, ())
                if strategy in ("name", "plural") or _may_fit(entry.title, strategy, concept)
            ]
        )
    return hits


def title_probes(concept: Concept) -> Iterator[tuple[str, str, str]]:
    """Strategy, phrase and key of everything that might be a whole title."""
    c, grammar = concept.source, concept.language.grammar
    english = [name for name in c.names if name not in concept.scientific]
    compounds = [parts for name in english if len(parts := grammar.head_phrase(name).split()) > 1]
    gloss = words(c.gloss)[:_GLOSS_WORDS]
    phrases = {
        "name": c.names,
        "taxon": [*c.taxa, *sorted(name.split()[0] for name in concept.scientific)],
        "head": [" ".join(parts[n:]) for parts in compounds for n in range(1, len(parts))],
        "hypernym": concept.hypernyms,
        "gloss": [
            *(" ".join(parts[:-1]) for parts in compounds),
            *(" ".join(two) for two in pairwise(gloss) if grammar.stop_words.isdisjoint(two)),
            *(grammar.singular(word) for word in gloss if word not in grammar.stop_words),
        ],
    }
    seen = {""}
    for strategy, found in phrases.items():
        for phrase in found:
            key = title_key(phrase)
            if key and (key not in seen or strategy in ("name", "hypernym")):
                seen.add(key)
                yield strategy, phrase, key
    keys = set(map(title_key, c.names))
    for name in english:
        for key in dict.fromkeys(map(title_key, [*grammar.plurals(name), grammar.singular(name)])):
            if key not in keys and len(name) > 2:
                yield "plural", name, key


def _may_fit(title: str, strategy: str, concept: Concept) -> bool:
    """A common word has hundreds of qualified titles. Keep those whose qualifier may fit."""
    qualifier = split_qualifier(title)[1]
    if not qualifier or (strategy == "head" and qualifier.isalpha() and qualifier.islower()):
        return True
    return not concept.context.isdisjoint(concept.language.grammar.stems(qualifier))


def _from_lists(
    index: Index, concepts: Sequence[Concept], hits: list[list[Hit]], targets: Mapping[str, Target]
) -> list[list[Hit]]:
    """The entries of the list pages that a name led to, if their lines fit the class."""
    lists = [
        {
            target.entry: hit.phrase
            for hit in reversed(found)
            if hit.strategy in ("name", "plural")
            and (target := targets.get(hit.title))
            and target.entry.kind
        }
        for found in hits
    ]
    outlines = index.outlines({entry for found in lists for entry in found})
    listed = []
    for concept, found in zip(concepts, lists, strict=True):
        meaning = concept.context.difference(*concept.name_stems)
        lines = [
            (
                -len(meaning & concept.language.grammar.stems(line)),
                place,
                Hit("list", name, index.site.normalise(link), part),
            )
            for entry, name in found.items()
            for place, (link, part, line) in enumerate(list_entries(outlines[entry.title].opening))
        ]
        listed.append([hit for *_, hit in sorted(lines)[: 2 * STRATEGIES["list"][0]]])
    return listed


def _by_opening(index: Index, concepts: Sequence[Concept]) -> list[list[Hit]]:
    plurals = index.site.language.grammar.plurals
    probes = [
        [(name, title_key(form)) for name in c.source.names for form in (name, *plurals(name))]
        for c in concepts
    ]
    titles = lookups.by_opening_name(index, (key for found in probes for _, key in found))
    return [
        [Hit("opening", name, title) for name, key in found for title in titles.get(key, ())]
        for found in probes
    ]


def _by_parts(index: Index, concepts: Sequence[Concept]) -> list[list[Hit]]:
    titles = lookups.by_parts(index, (part for c in concepts for _, _, part in _part_probes(c)))
    return [
        [
            Hit(strategy, phrase, title)
            for strategy, phrase, part in _part_probes(concept)
            for title in titles.get(part, ())
        ]
        for concept in concepts
    ]


def _part_probes(concept: Concept) -> Iterator[tuple[str, str, str]]:
    """A whole name; or a word of a name or the hypernym, with another word that fits the class."""
    c = concept.source
    english = [name for name in c.names if name not in concept.scientific]
    for name in english:
        yield "longer", name, lookups.run(words(re.sub(r"'s\b", "", name)))
    anchors = _content_words(" ".join([*english, *concept.hypernyms[:1]]), concept)
    nearest = " ".join(a.names[0] for a in c.ancestors[:3])
    others = [*anchors, *_content_words(f"{nearest} {c.gloss}", concept)[:_GLOSS_WORDS]]
    for number, anchor in enumerate(anchors):
        for other in others[number + 1 :]:
            yield "words", f"{anchor}, {other}", lookups.pair(anchor, other)


def _content_words(text: str, concept: Concept) -> list[str]:
    stop_words = concept.language.grammar.stop_words
    return [word for word in dict.fromkeys(words(text)) if word not in stop_words]


def _shortlist(
    concept: Concept, hits: list[Hit], targets: Mapping[str, Target], kinds: KindFilter
) -> Shortlist:
    """The most promising articles of each strategy, as far as their titles tell."""

    def promise(hit: Hit) -> tuple[int, float]:
        if hit.strategy == "list":
            return _ORDER[hit.strategy], 0  # Their lines have put these in order.
        found = concept.language.grammar.stems(hit.title)
        return _ORDER[hit.strategy], len(found - concept.context) - len(found & concept.context) / 2

    allowed = kinds.allowed(concept)
    shortlist: Shortlist = {}
    brought: dict[str, int] = defaultdict(int)
    for hit in sorted(dict.fromkeys(hits), key=promise):
        if (target := targets.get(hit.title)) is None:
            continue
        entry = target.entry
        if entry not in shortlist:
            sign = kinds.of_title(entry.title)
            if entry.is_disambiguation or (sign and sign.kind not in allowed):
                group, room = "unwanted", (_MOST_UNWANTED if hit.strategy == "name" else 0)
            else:
                group, room = hit.strategy, STRATEGIES[hit.strategy][0]
            if brought[group] >= room or len(shortlist) >= _MOST_ARTICLES:
                continue
            brought[group] += 1
        if target.fragment:
            hit = hit._replace(section=True, heading=target.fragment)
        shortlist.setdefault(entry, []).append(hit)
    for entry, found in shortlist.items():
        found.sort(key=lambda hit: (_ORDER[hit.strategy], hit.section, hit.title != entry.title))
    return shortlist
