"""Finding the articles that are worth a closer look for each class.

A strategy is one way to search, such as by the class's name or by its genus. A probe is one thing
that a strategy looks up, and a hit is one title that it found. The best hits make the class's
shortlist. A key is a title without its case, accents, spacing and bracketed qualifier. Each search
serves all the classes at once, so lists here mostly have one item for each class, in their order.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from imagenet_wiki.index import lookups
from imagenet_wiki.index.rows import Outline, Target, TitleRow
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.concept import Concept
from imagenet_wiki.matching.evidence.kinds import KindFilter
from imagenet_wiki.text.names import split_qualifier, title_key, words
from imagenet_wiki.text.rough import list_entries


class Strategy(NamedTuple):
    max_articles: int  # that it may add to a shortlist
    wording: str  # how `show` describes it, with {} for the phrase that was looked up


# The surest strategy comes first.
STRATEGIES = {
    "name": Strategy(16, 'the name "{}"'),
    "plural": Strategy(4, 'the singular or plural of "{}"'),
    "opening": Strategy(6, 'its opening has the name "{}"'),
    "list": Strategy(6, 'listed under "{}"'),
    "spelling": Strategy(3, 'spelled like "{}"'),
    "taxon": Strategy(2, "the taxon {}"),
    "longer": Strategy(5, 'the title contains "{}"'),
    "head": Strategy(3, 'the head noun "{}"'),
    "hypernym": Strategy(3, 'the hypernym "{}"'),
    "words": Strategy(5, 'the title has the words "{}"'),
    "gloss": Strategy(3, '"{}", from the name or gloss'),
    "proposal": Strategy(1, "a proposal"),
}
# These find an article that goes by one of the class's own names.
NAME_STRATEGIES = ("name", "plural", "opening")
# These find a page whose title is one of the class's names.
_TITLE_STRATEGIES = ("name", "plural")
_STRATEGY_ORDER = {strategy: position for position, strategy in enumerate(STRATEGIES)}

# Every article on a shortlist is read, so this bounds the time that a class takes.
_MAX_SHORTLIST_ARTICLES = 32
# Titles such as "Jaguar (film)" are kept only so that `show` can say that they were rejected.
_MAX_UNWANTED_ARTICLES = 6
# More entries of list pages are looked up than a shortlist takes, since some lead nowhere.
_MAX_LIST_ENTRIES = 2 * STRATEGIES["list"].max_articles
# These two bound the number of probes that a long gloss or a long lineage gives.
_MAX_GLOSS_WORDS = 16
_MAX_PROBED_ANCESTORS = 3
# The plural of a shorter name is mostly another word.
_MIN_LETTERS_FOR_PLURAL = 3


class Probe(NamedTuple):
    """Something to look up in the index."""

    strategy: str
    phrase: str  # the name, or other words of the class, as a person would read them
    key: str  # the same in the form that the index is searched by


class Hit(NamedTuple):
    """A title that a strategy found."""

    strategy: str
    phrase: str  # the name, or other words of the class, that was looked for
    title: str  # what was found: the article's own title, or a redirect's
    is_to_section: bool = False  # whether it leads to only a section of the article
    heading: str = ""  # that section's, where a redirect names it

    def describe(self, article_title: str) -> str:
        """Say for a person how this hit led to the article."""
        description = STRATEGIES[self.strategy].wording.format(self.phrase)
        if self.title != article_title:
            description += f", by the redirect {self.title}"
        if self.is_to_section:
            description += ", to a section"
        return description


Shortlist = dict[TitleRow, list[Hit]]  # each article with the hits that lead to it, the best first


def find_shortlists(
    index: Index, concepts: Sequence[Concept], kinds: KindFilter, by_name_only: bool = False
) -> list[Shortlist]:
    """Return a shortlist of articles for each class.

    With `by_name_only`, search only for titles that are a name, and in the list pages so found.
    """
    title_hits = _search_titles(index, concepts, by_name_only)
    targets = _follow_redirects(index, title_hits)
    further_hits = _search_list_pages(index, concepts, title_hits, targets)
    if not by_name_only:
        for search in (_search_openings, _search_title_parts):
            for hits, new_hits in zip(further_hits, search(index, concepts), strict=True):
                hits.extend(new_hits)
    targets |= _follow_redirects(index, further_hits)
    return [
        _choose_shortlist(concept, first + further, targets, kinds)
        for concept, first, further in zip(concepts, title_hits, further_hits, strict=True)
    ]


def titles_on_list_pages(index: Index, concepts: Sequence[Concept]) -> list[str]:
    """Return the best entries of the disambiguation and set-index pages for the classes' names.

    The index need not have these titles, so that a live source can be asked for them.
    """
    title_hits = _search_titles(index, concepts, by_name_only=True)
    targets = _follow_redirects(index, title_hits)
    list_hits = _search_list_pages(index, concepts, title_hits, targets)
    return [hit.title for hits in list_hits for hit in hits[: STRATEGIES["list"].max_articles]]


def title_probes(concept: Concept) -> Iterator[Probe]:
    """Yield a probe for each of the class's phrases that might be a whole title."""
    seen_keys = set()
    for strategy, phrases in _title_phrases(concept).items():
        for phrase in phrases:
            key = title_key(phrase)
            # Every name and hypernym is evidence, even one that repeats an earlier key.
            if key and (key not in seen_keys or strategy in ("name", "hypernym")):
                seen_keys.add(key)
                yield Probe(strategy, phrase, key)

    grammar = concept.language.grammar
    name_keys = set(map(title_key, concept.source.names))
    for name in _common_names(concept):
        forms = [*grammar.plurals(name), grammar.singular(name)]
        for key in dict.fromkeys(map(title_key, forms)):
            if key not in name_keys and len(name) >= _MIN_LETTERS_FOR_PLURAL:
                yield Probe("plural", name, key)


def _title_phrases(concept: Concept) -> dict[str, Sequence[str]]:
    """Return the phrases to try as whole titles, by strategy.

    For "wall clock", "head" has "clock", and "gloss" has "wall" and the words of the gloss.
    """
    image_class = concept.source
    grammar = concept.language.grammar
    heads = []
    modifiers = []
    for name in _common_names(concept):
        name_words = grammar.head_phrase(name).split()
        if len(name_words) > 1:
            heads += [" ".join(name_words[start:]) for start in range(1, len(name_words))]
            modifiers.append(" ".join(name_words[:-1]))
    gloss = words(image_class.gloss)[:_MAX_GLOSS_WORDS]
    gloss_pairs = [" ".join(two) for two in pairwise(gloss) if grammar.stop_words.isdisjoint(two)]
    gloss_words = [grammar.singular(word) for word in gloss if word not in grammar.stop_words]
    genera = sorted(name.split()[0] for name in concept.scientific)
    return {
        "name": image_class.names,
        "taxon": [*image_class.taxa, *genera],
        "head": heads,
        "hypernym": concept.hypernyms,
        "gloss": [*modifiers, *gloss_pairs, *gloss_words],
    }


def _common_names(concept: Concept) -> list[str]:
    """Return the class's names that are not Latin."""
    return [name for name in concept.source.names if name not in concept.scientific]


def _follow_redirects(index: Index, hits_by_class: Iterable[list[Hit]]) -> dict[str, Target]:
    """Return the page that each hit's title leads to, by that title."""
    return index.resolve({hit.title for hits in hits_by_class for hit in hits})


def _search_titles(
    index: Index, concepts: Sequence[Concept], by_name_only: bool
) -> list[list[Hit]]:
    """Return each class's hits among whole titles, which include those spelled like a name."""
    probes_by_class = [
        [p for p in title_probes(concept) if p.strategy in NAME_STRATEGIES or not by_name_only]
        for concept in concepts
    ]
    all_probes = [probe for probes in probes_by_class for probe in probes]
    rows_by_key = index.by_key(probe.key for probe in all_probes)
    name_keys = {probe.key for probe in all_probes if probe.strategy == "name"}
    absent_keys = name_keys - rows_by_key.keys()
    similar_keys = {} if by_name_only else lookups.spelled_alike(index, absent_keys)
    rows_by_key |= index.by_key(key for keys in similar_keys.values() for key in keys)

    hits_by_class = []
    for concept, probes in zip(concepts, probes_by_class, strict=True):
        hits = []
        for strategy, phrase, key in probes + _spelling_probes(concept, probes, similar_keys):
            for row in rows_by_key.get(key, ()):
                if strategy in _TITLE_STRATEGIES or _qualifier_may_fit(
                    row.title, strategy, concept
                ):
                    hits.append(Hit(strategy, phrase, row.title))
        hits_by_class.append(hits)
    return hits_by_class


def _spelling_probes(
    concept: Concept, probes: list[Probe], similar_keys: Mapping[str, list[str]]
) -> list[Probe]:
    """Return probes for the titles that are spelled almost like one of the class's names.

    `similar_keys` has the keys of such titles, by the name's key. A title that the class's
    `probes` already try as a plural is left out.
    """
    plural_keys = {probe.key for probe in probes if probe.strategy == "plural"}
    return [
        Probe("spelling", name, key)
        for name in concept.source.names
        for key in similar_keys.get(title_key(name), ())
        if key not in plural_keys
    ]


def _qualifier_may_fit(title: str, strategy: str, concept: Concept) -> bool:
    """Say whether a title's qualifier, such as the "bird" of "Crane (bird)", may fit the class.

    A common word has hundreds of qualified titles, and only those that may fit are worth reading.
    """
    qualifier = split_qualifier(title)[1]
    if not qualifier:
        return True
    if strategy == "head" and qualifier.isalpha() and qualifier.islower():
        return True
    return not concept.all_stems.isdisjoint(concept.language.grammar.stems(qualifier))


def _search_list_pages(
    index: Index,
    concepts: Sequence[Concept],
    title_hits: list[list[Hit]],
    targets: Mapping[str, Target],
) -> list[list[Hit]]:
    """Return each class's hits on the disambiguation and set-index pages that its names led to.

    `targets` has the page that each of the `title_hits` leads to.
    """
    list_pages = [_list_pages_among(hits, targets) for hits in title_hits]
    outlines = index.outlines({page for pages in list_pages for page in pages})
    return [
        _best_list_entries(index, concept, pages, outlines)
        for concept, pages in zip(concepts, list_pages, strict=True)
    ]


def _list_pages_among(hits: list[Hit], targets: Mapping[str, Target]) -> dict[TitleRow, str]:
    """Return each list page that a name led to, with the first name that did."""
    names_by_page = {}
    for hit in reversed(hits):
        target = targets.get(hit.title)
        if hit.strategy in _TITLE_STRATEGIES and target and target.entry.kind:
            names_by_page[target.entry] = hit.phrase
    return names_by_page


def _best_list_entries(
    index: Index,
    concept: Concept,
    names_by_page: Mapping[TitleRow, str],
    outlines: Mapping[str, Outline],
) -> list[Hit]:
    """Return hits for the lines of these list pages that share the most words with the class."""
    # Every line of such a page has the name, so only the class's other words tell them apart.
    meaning_stems = concept.all_stems.difference(*concept.name_stems)
    entries = []
    for page, name in names_by_page.items():
        lines = list_entries(outlines[page.title].opening)
        for position, (link, is_to_section, line) in enumerate(lines):
            shared = len(meaning_stems & concept.language.grammar.stems(line))
            hit = Hit("list", name, index.site.normalise(link), is_to_section)
            entries.append((-shared, position, hit))
    return [hit for _, _, hit in sorted(entries)[:_MAX_LIST_ENTRIES]]


def _search_openings(index: Index, concepts: Sequence[Concept]) -> list[list[Hit]]:
    """Return each class's hits among the names that articles' openings give their subjects."""
    plurals = index.site.language.grammar.plurals
    probes_by_class = [
        [
            Probe("opening", name, title_key(form))
            for name in concept.source.names
            for form in (name, *plurals(name))
        ]
        for concept in concepts
    ]
    keys = (probe.key for probes in probes_by_class for probe in probes)
    titles_by_key = lookups.by_opening_name(index, keys)
    return [_hits_from(probes, titles_by_key) for probes in probes_by_class]


def _search_title_parts(index: Index, concepts: Sequence[Concept]) -> list[list[Hit]]:
    """Return each class's hits among the titles that contain its name, or two of its words."""
    # These probes are many, so they are made twice and never all held at once.
    keys = (probe.key for concept in concepts for probe in _title_part_probes(concept))
    titles_by_key = lookups.by_parts(index, keys)
    return [_hits_from(_title_part_probes(concept), titles_by_key) for concept in concepts]


def _hits_from(probes: Iterable[Probe], titles_by_key: Mapping[str, list[str]]) -> list[Hit]:
    return [
        Hit(strategy, phrase, title)
        for strategy, phrase, key in probes
        for title in titles_by_key.get(key, ())
    ]


def _title_part_probes(concept: Concept) -> Iterator[Probe]:
    """Yield probes for words that a title might contain.

    First comes each whole name. Then come pairs: a word of a name or of the hypernym, with
    another such word, or with one from the gloss or the nearest ancestors.
    """
    image_class = concept.source
    names = _common_names(concept)
    for name in names:
        without_possessive = re.sub(r"'s\b", "", name)
        yield Probe("longer", name, lookups.word_run(words(without_possessive)))

    main_words = _content_words(" ".join([*names, *concept.hypernyms[:1]]), concept)
    ancestors = " ".join(a.names[0] for a in image_class.ancestors[:_MAX_PROBED_ANCESTORS])
    other_words = _content_words(f"{ancestors} {image_class.gloss}", concept)[:_MAX_GLOSS_WORDS]
    all_words = main_words + other_words
    for position, word in enumerate(main_words):
        for partner in all_words[position + 1 :]:
            yield Probe("words", f"{word}, {partner}", lookups.word_pair(word, partner))


def _content_words(text: str, concept: Concept) -> list[str]:
    """Return the text's distinct words, without stop words such as "the"."""
    stop_words = concept.language.grammar.stop_words
    return [word for word in dict.fromkeys(words(text)) if word not in stop_words]


def _choose_shortlist(
    concept: Concept, hits: list[Hit], targets: Mapping[str, Target], kinds: KindFilter
) -> Shortlist:
    """Keep the most promising articles of each strategy, as far as their titles tell.

    `targets` has the page that each hit's title leads to. `kinds` recognises the titles of films,
    people and the like, which get a small quota of their own.
    """
    allowed_kinds = kinds.allowed_kinds(concept)
    shortlist: Shortlist = {}
    used: dict[str, int] = defaultdict(int)  # how much of each quota is taken
    for hit in sorted(dict.fromkeys(hits), key=lambda hit: _hit_priority(hit, concept)):
        target = targets.get(hit.title)
        if target is None:
            continue
        page = target.entry
        if page not in shortlist:
            sign = kinds.sign_in_title(page.title)
            if page.is_disambiguation or (sign and sign.kind not in allowed_kinds):
                quota = "unwanted"
                limit = _MAX_UNWANTED_ARTICLES if hit.strategy == "name" else 0
            else:
                quota = hit.strategy
                limit = STRATEGIES[hit.strategy].max_articles
            if used[quota] >= limit or len(shortlist) >= _MAX_SHORTLIST_ARTICLES:
                continue
            used[quota] += 1
        if target.fragment:
            hit = hit._replace(is_to_section=True, heading=target.fragment)
        shortlist.setdefault(page, []).append(hit)

    # Within a strategy, a whole article beats a section, and its own title beats a redirect.
    for page, page_hits in shortlist.items():
        page_hits.sort(
            key=lambda h: (_STRATEGY_ORDER[h.strategy], h.is_to_section, h.title != page.title)
        )
    return shortlist


def _hit_priority(hit: Hit, concept: Concept) -> tuple[int, float]:
    """Return a sort key that puts surer strategies first, then titles that fit the class better."""
    order = _STRATEGY_ORDER[hit.strategy]
    if hit.strategy == "list":
        return order, 0  # These are already sorted by how well their lines fit.
    title_stems = concept.language.grammar.stems(hit.title)
    foreign_words = len(title_stems - concept.all_stems)
    fitting_words = len(title_stems & concept.all_stems)
    return order, foreign_words - fitting_words / 2
