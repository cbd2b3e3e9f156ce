"""Gathering candidates from a wiki's API, which finds a title only as it is spelled.

Fifty titles cost one request, and so does one search. The gathering therefore goes in steps, from
the likeliest titles to a search. After each step the matcher says which classes are still unsure,
and only those take the next. A class that people have decided takes none.

A *proposal* is the title that a class's article is expected to have. A *concept* is a class in the
form that the matcher reads. The *allowance* is the number of requests that a list may take.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.curated import nearest_titles
from imagenet_wiki.classes.proposals import SAME, Proposal
from imagenet_wiki.index.growing import ScratchIndex
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.candidates import title_probes, titles_on_list_pages
from imagenet_wiki.matching.concept import Concept, build_concept
from imagenet_wiki.matching.listed import check_listed_titles
from imagenet_wiki.matching.result import Match, best_confidence
from imagenet_wiki.matching.rules import MatchSettings
from imagenet_wiki.meaning.context import read_context, titles_with_kinds
from imagenet_wiki.meaning.match_list import match_list
from imagenet_wiki.meaning.variants import model_names
from imagenet_wiki.sources.source import (
    ApiRoute,
    GatheredTitles,
    Gathering,
    KnownTitles,
    Pages,
    Source,
)
from imagenet_wiki.support import Error, join_first_few, progress, warn
from imagenet_wiki.text.names import title_key
from imagenet_wiki.text.site import CATEGORY
from imagenet_wiki.wiki.client import TITLES_PER_REQUEST, WikiClient, explaining_failures
from imagenet_wiki.wiki.current import CurrentPages, SearchResult
from imagenet_wiki.wiki.extract import Extract, from_newest

# A list of up to so many classes has no limit on its requests, since they take a minute at most.
_SHORT_LIST_CLASSES = 100
# Where the wiki lacks a proposed title, the allowance grows by about three titles for that class.
_REQUESTS_PER_MISSING_PROPOSAL = 0.06
# A step leaves the rest of the allowance to the later ones, and to the pages that its own lead to.
_SHARE_FOR_ONE_STEP = 0.75
# This share of the allowance is kept for categories, of which so many levels are fetched.
_SHARE_FOR_CATEGORIES = 0.08
_CATEGORY_LEVELS = 4

# These bound the titles that are tried for one class, so that they fit into about one request.
_NAMES_TRIED = 6
_NAMES_RESPELLED = 3
_QUALIFIERS_TRIED = 3
_BROADER_TITLES_TRIED = 5
_ANCESTORS_TRIED = 3
# Wikipedia most often puts these in brackets after the name of a thing, as in "Crane (bird)".
_QUALIFIERS = ("bird", "fish", "plant", "fruit", "food", "animal", "tool", "clothing", "instrument")
# Of a search's results, the first few are fetched, and a few more that have the class's name.
_TOP_RESULTS_FETCHED = 3
_NAMESAKES_FETCHED = 6

# A class's likely candidates are its first, and those among its best few with this confidence.
_LIKELY_CANDIDATES = 3
_MIN_LIKELY_CONFIDENCE = 0.05


def pages_from(
    source: Source,
    known: KnownTitles,
    client: WikiClient,
    classes: Sequence[ImageClass] = (),
    settings: MatchSettings | None = None,
) -> Pages:
    """Open a source, and return its pages as a dump on disk.

    If it has only a wiki's API, the candidates of `classes` are gathered from that. With no
    `settings` nothing is going to be matched, so only the known titles are fetched.
    """
    known = replace(known, nearest=nearest_titles(classes))
    route = source.open(known)
    if not isinstance(route, ApiRoute):
        return route

    def fill(extract: Extract) -> Pages:
        with explaining_failures(route.url), client.budget.expecting(route.expected_requests):
            gathering = route.start(extract)
            titles = GatheredTitles()
            if settings and (gathering.wnids or gathering.wiki.pages):
                titles = gather(gathering, classes, known, settings)
            return gathering.finish(titles)

    if route.offline_failure is None:
        return fill(route.extracts[0])
    pages = from_newest(route.extracts, fill)
    if pages is None:
        raise Error(route.offline_failure)
    return pages


def gather(
    gathering: Gathering, classes: Sequence[ImageClass], known: KnownTitles, settings: MatchSettings
) -> GatheredTitles:
    """Add to the gathering's wiki the pages that the undecided classes may need."""
    wiki = gathering.wiki
    with TemporaryDirectory() as folder:
        scratch = ScratchIndex(wiki, Path(folder))
        # A listed title may have become a disambiguation page, or have passed to a film.
        lapsed = check_listed_titles(scratch.updated(), classes, known.published, settings.rules)
        wanted = set(gathering.wnids) | (lapsed.keys() - known.reviewed.keys())
        undecided = [c for c in classes if c.wnid in wanted]
        if not undecided:
            return GatheredTitles()

        gatherer = _Gatherer(wiki, scratch, known, settings, classes, undecided)
        for fetch_more in (
            gatherer.fetch_first_titles,
            gatherer.fetch_other_names,
            gatherer.fetch_other_spellings,
            gatherer.search,
        ):
            unsure = gatherer.unsure_concepts()
            if not unsure:
                break
            gatherer.revise_estimate(len(unsure))
            fetch_more(unsure)
            gatherer.match_again(unsure)
        gatherer.fetch_categories()
        return gatherer.result()


@dataclass
class _Gatherer:
    """The steps of the gathering, with what they have found so far. Mappings are by class id."""

    wiki: CurrentPages
    scratch: ScratchIndex  # of the pages that `wiki` holds
    known: KnownTitles
    settings: MatchSettings
    whole_list: Sequence[ImageClass]
    classes: Sequence[ImageClass]  # those that are undecided
    matches: dict[str, Match] = field(default_factory=dict)

    def __post_init__(self) -> None:
        wnids = [c.wnid for c in self.classes]
        self.allowance = self.known.allowance(wnids)
        # The known titles have been fetched already, and do not count against the allowance.
        self._requests_before = self.wiki.requests
        self._pages_at_last_match = -1
        self._concepts: dict[str, Concept] = {}
        # These are titles such as "Bombay cat", which follow from what the rest of the list is.
        self._titles_from_context: dict[str, list[str]] = {}
        self._take_meanings(self.scratch.updated())

    def unsure_concepts(self) -> list[Concept]:
        """Return the classes that need more pages, first those for which that promises most."""
        unsure = [
            wnid
            for wnid in self._concepts
            if wnid not in self.matches
            or _needs_more(self.matches[wnid], self.known.proposals.get(wnid))
        ]

        def promise(wnid: str) -> tuple[bool, float]:
            """Put first the classes whose own article was expected, and was not found."""
            proposal = self.known.proposals.get(wnid)
            expects_no_article = proposal is not None and proposal.relation != SAME
            return expects_no_article, best_confidence(self.matches.get(wnid, Match()))

        return [self._concepts[wnid] for wnid in sorted(unsure, key=promise)]

    def revise_estimate(self, unsure_classes: int) -> None:
        """Tell the budget how many more requests to expect: at most one for each unsure class."""
        for_categories = _CATEGORY_LEVELS * self._requests_per_category_level()
        requests = min(self._requests_left(), unsure_classes) + for_categories
        self.wiki.api.client.budget.revise(math.ceil(requests))

    def fetch_first_titles(self, concepts: Sequence[Concept]) -> None:
        """Fetch each class's links, and its proposal's first title, or else its names."""
        titles: list[str] = []
        proposed: list[str] = []
        for concept in concepts:
            wnid = concept.source.wnid
            titles += self.known.links.get(wnid, ())
            if wnid in self.known.proposals:
                proposed += self.known.proposals[wnid].titles[:1]
            else:
                titles += _names_as_titles(concept)
        self.wiki.add(titles + proposed, "Looking up titles")
        found = self.scratch.updated().resolve(proposed)
        missing = sum(title not in found for title in proposed)
        self.allowance += missing * _REQUESTS_PER_MISSING_PROPOSAL
        self._follow_list_pages(concepts)

    def fetch_other_names(self, concepts: Sequence[Concept]) -> None:
        """Fetch each class's second proposed title and its names."""
        titles: list[str] = []
        for concept in concepts:
            wnid = concept.source.wnid
            if wnid in self.known.proposals:
                titles += self.known.proposals[wnid].titles
                titles += concept.source.names[:_NAMES_TRIED]
            else:
                titles += _names_as_titles(concept)
                titles += self._titles_from_context.get(wnid, ())
        self._fetch_within_allowance(titles, "Trying other names")
        self._follow_list_pages(concepts)

    def fetch_other_spellings(self, concepts: Sequence[Concept]) -> None:
        """Fetch other ways to write each class's names, and the titles of broader things."""
        titles: list[str] = []
        for concept in concepts:
            titles += _names_as_titles(concept)
            titles += _other_spellings(concept)
            titles += _broader_titles(concept)
        self._fetch_within_allowance(titles, "Trying other spellings")
        self._follow_list_pages(concepts)

    def search(self, concepts: Sequence[Concept]) -> None:
        """Search the wiki for as many classes as the allowance covers, and fetch the best finds."""
        requests_per_class = 1 + (_TOP_RESULTS_FETCHED + 1) / TITLES_PER_REQUEST
        affordable = self._requests_left() * _SHARE_FOR_ONE_STEP / requests_per_class
        searched = concepts[: int(min(affordable, len(concepts)))]
        if searched:
            titles: list[str] = []
            with progress.bar(f"Searching ({len(searched):,})", len(searched)) as advance:
                for concept in searched:
                    name = concept.source.names[0]
                    result = self.wiki.search(min(concept.scientific, default=name), name)
                    titles += _worth_fetching(result, concept)
                    advance(1)
            self.wiki.add(titles, "Fetching what was found")
            self._follow_list_pages(searched)
        if not self.wiki.can_search:
            warn(f"{self.wiki.api.url} does not search its text, so fewer classes have candidates.")
        _warn_of_unsearched(concepts[len(searched) :], self.matches)

    def match_again(self, concepts: Sequence[Concept]) -> None:
        """Match these classes among the pages so far, unless no page has come since last time."""
        index = self.scratch.updated()
        if self.scratch.page_count == self._pages_at_last_match:
            return
        self._pages_at_last_match = self.scratch.page_count
        ranked = replace(self.settings, method="ranked")
        wanted = {concept.source.wnid for concept in concepts}
        with progress.silenced():
            self.matches |= match_list(
                index, self.whole_list, {}, ranked, 1, proposals=self.known.proposals, only=wanted
            ).matches
        if any(c.given for c in self.classes):
            self._take_meanings(index)

    def fetch_categories(self) -> None:
        """Fetch the categories above the likely candidates, or those that most of them lie under.

        A class that its proposal has settled needs no such evidence.
        """
        index = self.scratch.updated()
        prefix = index.site.namespaces.get(CATEGORY, "Category")
        titles = _likely_titles(
            match
            for wnid, match in self.matches.items()
            if not (match.automatic and wnid in self.known.proposals)
        )
        outlines = index.outlines(index.entries(titles).values()).values()
        # For each category of the present level, this counts the candidates that lie under it.
        level = Counter(category for outline in outlines for category in outline.categories)
        most = TITLES_PER_REQUEST * self._requests_per_category_level()
        for _ in range(_CATEGORY_LEVELS):
            new = [name for name in level if f"{prefix}:{name}" not in self.wiki.pages]
            taken = set(sorted(new, key=lambda name: (-level[name], name))[:most])
            self.wiki.add(f"{prefix}:{name}" for name in taken)
            above: Counter[str] = Counter()
            for name, parents in self.scratch.updated().sql("FROM categories"):
                if name in taken:
                    above.update(dict.fromkeys(parents, level[name]))
            level = above

    def result(self) -> GatheredTitles:
        """Return the classes that were gathered for, and the titles that bear on them."""
        index = self.scratch.updated()
        linked = [title for c in self.classes for title in self.known.links.get(c.wnid, ())]
        likely = _likely_titles(self.matches.values())
        likely |= {target.entry.title for target in index.resolve(linked).values()}
        rows = index.entries(self.wiki.pages)
        lists = [title for title, row in rows.items() if row.is_disambiguation]
        return GatheredTitles(frozenset(self.matches), sorted(likely), sorted(lists))

    def _take_meanings(self, index: Index) -> None:
        """Keep each class with its spellings and in its likeliest meaning, by the pages so far."""
        guessed = self.classes
        taxonomy = self.settings.taxonomy
        if taxonomy and any(c.given for c in self.classes):
            context = read_context(index, self.whole_list, taxonomy)
            undecided = {c.wnid for c in self.classes}
            guessed = [c for c in context.classes if c.wnid in undecided]
            self._titles_from_context = {
                c.wnid: [*titles_with_kinds(c, context.kind_words), *model_names(c.names[0])]
                for c in self.classes
                if c.given
            }
        language = self.wiki.extract.site.language
        self._concepts = {c.wnid: build_concept(c, self.settings.rules, language) for c in guessed}

    def _follow_list_pages(self, concepts: Sequence[Concept]) -> None:
        """Fetch the fitting entries of the disambiguation pages for these classes' names."""
        titles = titles_on_list_pages(self.scratch.updated(), concepts)
        self._fetch_within_allowance(titles, "Following disambiguation pages")

    def _fetch_within_allowance(self, titles: Iterable[str], activity: str) -> None:
        """Fetch as many of the first titles as one step may. `activity` names the progress bar."""
        new = self.wiki.not_yet_added(titles)
        if not self._is_short_list:
            requests = math.ceil(self._requests_left() * _SHARE_FOR_ONE_STEP)
            new = new[: requests * TITLES_PER_REQUEST]
        self.wiki.add(new, activity)

    @property
    def _is_short_list(self) -> bool:
        return len(self.known.wnids) <= _SHORT_LIST_CLASSES

    def _requests_left(self) -> float:
        """Return how many requests the steps may still make."""
        if self._is_short_list:
            return math.inf
        spent = self.wiki.requests - self._requests_before
        return max(0, self.allowance * (1 - _SHARE_FOR_CATEGORIES) - spent)

    def _requests_per_category_level(self) -> int:
        return max(1, int(self.allowance * _SHARE_FOR_CATEGORIES / _CATEGORY_LEVELS))


def _needs_more(match: Match, proposal: Proposal | None) -> bool:
    """Say whether further pages could give a class an article."""
    if match.automatic:
        return False
    if proposal and proposal.is_sure and proposal.relation != SAME:
        # The class surely has no article of its own, so only the proposed substitute is wanted.
        return bool(proposal.titles) and not match.broader
    return True


def _names_as_titles(concept: Concept) -> Iterator[str]:
    """Yield a class's names as they are and in lower case, and their disambiguation pages."""
    names = concept.source.names
    for name in (*names[:_NAMES_TRIED], *sorted(concept.scientific)):
        yield name
        yield name.lower()
        if name == names[0] or " " not in name:
            yield f"{name.lower()} (disambiguation)"


def _other_spellings(concept: Concept) -> Iterator[str]:
    """Yield other ways in which Wikipedia may write a class's common names."""
    grammar = concept.language.grammar
    common_names = [name for name in concept.source.names if name not in concept.scientific]
    for name in common_names[:_NAMES_RESPELLED]:
        words = name.lower().replace("-", " ").split() or [name]
        yield " ".join(words)
        yield " ".join(word.capitalize() for word in words)
        yield grammar.singular(name.lower())
        yield from grammar.plurals(name.lower())[:1]
        first, *rest = words
        if rest:
            for joint in ("", "-", "'s "):
                yield f"{first}{joint}{' '.join(rest)}"
            yield f"{' '.join(words[:-1])}-{words[-1]}"
        else:
            kinds = [*concept.hypernyms[:1], *(q for q in _QUALIFIERS if q in concept.lineage)]
            for kind in kinds[:_QUALIFIERS_TRIED]:
                yield f"{first} ({kind})"


def _broader_titles(concept: Concept) -> list[str]:
    """Return the names of a class's genus, its head noun and its nearest ancestors."""
    probes = [p for p in title_probes(concept) if p.strategy in ("taxon", "head", "hypernym")]
    titles = [probe.phrase for probe in probes[:_BROADER_TITLES_TRIED]]
    return titles + [ancestor.names[0] for ancestor in concept.source.ancestors[:_ANCESTORS_TRIED]]


def _worth_fetching(result: SearchResult, concept: Concept) -> list[str]:
    """Return those of a search's titles that may become the class's article."""
    plurals = concept.language.grammar.plurals
    keys = {title_key(form) for name in concept.source.names for form in (name, *plurals(name))}
    namesakes = [target for title, target, _ in result.redirects if title_key(title) in keys]
    namesakes += [title for title in result.completions if title_key(title) in keys]
    namesakes += [title for title in result.articles if any(k in title_key(title) for k in keys)]
    distinct_namesakes = list(dict.fromkeys(namesakes))
    return result.articles[:_TOP_RESULTS_FETCHED] + distinct_namesakes[:_NAMESAKES_FETCHED]


def _likely_titles(matches: Iterable[Match]) -> set[str]:
    """Return the titles of these matches' likely candidates, and of their broader articles."""
    titles = set()
    for match in matches:
        for rank, candidate in enumerate(match.candidates[:_LIKELY_CANDIDATES]):
            if rank == 0 or candidate.confidence >= _MIN_LIKELY_CONFIDENCE:
                titles.add(candidate.title)
        titles.update(candidate.title for candidate in match.broader)
    return titles


def _warn_of_unsearched(concepts: Sequence[Concept], matches: Mapping[str, Match]) -> None:
    """Name the classes for which no search was left, apart by whether they have any candidate."""
    classes = [concept.source for concept in concepts]
    names_by_outcome = {
        "have other candidates": [c.name for c in classes if matches[c.wnid].candidates],
        "have no candidate": [c.name for c in classes if not matches[c.wnid].candidates],
    }
    for outcome, names in names_by_outcome.items():
        if names:
            warn(
                f"To keep the requests few, these were not searched for, and {outcome} "
                f"({len(names):,}): {join_first_few(names)}. The review's search asks the wiki."
            )
