"""Gathering candidates from a wiki's API, which finds a title only as it is spelled.

Fifty titles cost one request and a search costs one too. So the names are tried first, and only a
class that is still unsure gets other spellings, then a search. The matcher says which those are.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.proposals import SAME
from imagenet_wiki.index.growing import scratch_index
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.candidates import title_probes, titles_on_list_pages
from imagenet_wiki.matching.concept import Concept, build_concept
from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.result import Match
from imagenet_wiki.matching.rules import MatchSettings
from imagenet_wiki.meaning.infer import as_guessed
from imagenet_wiki.meaning.match_list import guess_with_longer_names, read_list_with_articles
from imagenet_wiki.meaning.variants import model_names
from imagenet_wiki.sources.source import ApiRoute, GatheredTitles, KnownTitles, Pages, Source
from imagenet_wiki.support import Error, join_first_few, progress, say, warn
from imagenet_wiki.text.names import title_key
from imagenet_wiki.text.site import CATEGORY
from imagenet_wiki.wiki.client import TITLES_PER_REQUEST, WikiClient, explaining_failures
from imagenet_wiki.wiki.current import CurrentPages
from imagenet_wiki.wiki.extract import Extract, from_newest

_NAMES = 6  # of a class, that are tried as titles
_BROADER = 5  # titles of its genus, hypernym or head noun
_QUALIFIERS = ("bird", "fish", "plant", "fruit", "food", "animal", "tool", "clothing", "instrument")
_CATEGORY_STEPS = 4
_CATEGORY_SHARE = 0.12  # of the requests
_SHORT_LIST = 100  # classes. Up to so many, every unsure one gets its search.
_TITLES_PER_SEARCH, _CLOSING_REQUESTS = 2, 8  # the latter for redirects and lists
_LIKELY, _MOST_LIKELY = 0.05, 3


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
    route = source.open(known)
    if not isinstance(route, ApiRoute):
        return route

    def fill(extract: Extract) -> Pages:
        with explaining_failures(route.url), client.budget.expecting(route.expected_requests):
            gathering = route.start(extract)
            titles = GatheredTitles()
            if settings and gathering.wnids:
                titles = gather(classes, settings, known, gathering.wiki, gathering.wnids)
            return gathering.finish(titles)

    if route.offline_failure is None:
        return fill(route.extracts[0])
    pages = from_newest(route.extracts, fill)
    if pages is None:
        raise Error(route.offline_failure)
    return pages


def gather(
    classes: Sequence[ImageClass],
    settings: MatchSettings,
    known: KnownTitles,
    wiki: CurrentPages,
    wnids: Sequence[str],
) -> GatheredTitles:
    """Add to `wiki` the pages that these classes may need, within their allowance of requests."""
    wanted, language = set(wnids), wiki.extract.site.language
    guessed = (as_guessed(c, settings.taxonomy) for c in classes if c.wnid in wanted)
    concepts = {c.wnid: build_concept(c, settings.rules, language) for c in guessed}
    proposals = {wnid: known.proposals[wnid] for wnid in concepts if wnid in known.proposals}
    matches: dict[str, Match] = {}
    allowance = known.allowance(list(concepts))

    def look(among: Iterable[Concept]) -> list[Concept]:
        """Follow the disambiguation pages, and match. Gives the classes that are still unsure."""
        among = list(among)
        with TemporaryDirectory() as folder, progress.silenced():
            index = scratch_index(wiki.extract, wiki.known, Path(folder))
            wiki.add(titles_on_list_pages(index, among))
            index = scratch_index(wiki.extract, wiki.known, Path(folder))
            sources = [concept.source for concept in among]
            ranked = replace(settings, method="ranked")
            matches.update(match_classes(index, sources, {}, ranked, 1, proposals=proposals))
        return [concept for concept in among if not matches[concept.source.wnid].automatic]

    def first_titles(concept: Concept) -> Iterable[str]:
        """With a proposal, one name is enough to show whether the matcher has a rival."""
        proposal = proposals.get(concept.source.wnid)
        return (*proposal.titles, concept.source.names[0]) if proposal else _as_named(concept)

    def promise(concept: Concept) -> tuple[bool, float]:
        """Sorted by this, the classes come first whose own article was expected and not found."""
        proposal = proposals.get(concept.source.wnid)
        return bool(proposal and proposal.relation != SAME), _best(matches[concept.source.wnid])

    with progress.bar("Looking up names", len(concepts)) as advance:
        for start in range(0, len(concepts), 500):
            part = list(concepts.values())[start : start + 500]
            wiki.add(title for concept in part for title in first_titles(concept))
            advance(len(part))
    wiki.add(linked := [title for wnid in concepts for title in known.links.get(wnid, ())])
    unsure = look(concepts.values())
    if settings.taxonomy and any(c.given for c in classes):
        # What the first articles show the list to be gives further titles, and other meanings.
        with TemporaryDirectory() as folder:
            index = scratch_index(wiki.extract, wiki.known, Path(folder))
            reading = read_list_with_articles(index, classes, matches, settings.taxonomy)
        bare = [c for c in reading.classes if c.given and not c.meaning and c.wnid in wanted]
        wiki.add(title for c in bare for title in _with_kind(c, reading.kind_words))
        with TemporaryDirectory() as folder:
            index = scratch_index(wiki.extract, wiki.known, Path(folder))
            again = guess_with_longer_names(index, reading, settings.taxonomy)
        concepts |= {
            w: build_concept(c, settings.rules, language) for w, c in again.items() if w in wanted
        }
        unsure = look(concepts.values())
    if failed := [concept for concept in unsure if concept.source.wnid in proposals]:
        wiki.add(name for concept in failed for name in concept.source.names[:_NAMES])
        look(failed)
    # A class that surely has no article of its own is not looked for any further.
    vetoed = {wnid for wnid, p in proposals.items() if p.is_sure and p.relation != SAME}
    unsure = [
        c for c in unsure if not (matches[c.source.wnid].automatic or c.source.wnid in vetoed)
    ]
    if unsure:
        say(f"Trying other spellings, for the classes that are unsure ({len(unsure):,})...")
        # Up to half of the requests that are left go to spellings, and the rest to searches.
        room = (allowance - wiki.requests) * TITLES_PER_REQUEST / 2
        is_short = len(concepts) <= _SHORT_LIST
        titles: dict[str, None] = {}
        for concept in sorted(unsure, key=promise):
            if is_short or len(titles) < room or concept.source.wnid not in proposals:
                titles |= dict.fromkeys([*_as_named(concept), *_otherwise(concept)])
        wiki.add(titles)
        unsure = look(unsure)
    if unsure:
        unsure.sort(key=promise)
        unsearched = _search(wiki, unsure, math.inf if is_short else allowance)
        look(unsure)
        _name_the_unsearched(unsearched, matches)
    with TemporaryDirectory() as folder:
        index = scratch_index(wiki.extract, wiki.known, Path(folder))
        likely = {
            candidate.title: None
            for match in matches.values()
            for place, candidate in enumerate(match.candidates[:_MOST_LIKELY])
            if not place or candidate.confidence >= _LIKELY
        }
        likely |= {c.title: None for match in matches.values() for c in match.broader}
        likely |= {target.entry.title: None for target in index.resolve(linked).values()}
        _add_categories(wiki, index, likely, allowance)
        lists = [t for t, row in index.entries(wiki.pages).items() if row.is_disambiguation]
    return GatheredTitles(sorted(likely), sorted(lists))


def _as_named(concept: Concept) -> Iterator[str]:
    names = concept.source.names
    for name in {*names[:_NAMES], *concept.scientific}:
        yield from (name, name.lower())
        if name == names[0] or " " not in name:
            yield f"{name.lower()} (disambiguation)"


def _with_kind(c: ImageClass, kind_words: Sequence[str]) -> Iterator[str]:
    for word in kind_words:
        yield from (f"{c.names[0]} {word}", f"{c.names[0]} ({word})")
    yield from model_names(c.names[0])


def _otherwise(concept: Concept) -> Iterator[str]:
    """As Wikipedia may write a name, and the titles of broader things."""
    c, grammar = concept.source, concept.language.grammar
    for name in [name for name in c.names if name not in concept.scientific][:3]:
        first, *rest = words = name.lower().replace("-", " ").split() or [name]
        yield from (" ".join(words), " ".join(map(str.capitalize, words)))
        yield from (grammar.singular(name.lower()), *grammar.plurals(name.lower())[:1])
        if rest:
            yield from (f"{first}{joint}{' '.join(rest)}" for joint in ("", "-", "'s "))
            yield f"{' '.join(words[:-1])}-{words[-1]}"
        else:
            kinds = [*concept.hypernyms[:1], *(q for q in _QUALIFIERS if q in concept.lineage)]
            yield from (f"{first} ({kind})" for kind in kinds[:3])
    ways = ("taxon", "head", "hypernym")
    yield from [phrase for way, phrase, _ in title_probes(concept) if way in ways][:_BROADER]
    yield from (ancestor.names[0] for ancestor in c.ancestors[:3])


def _search(wiki: CurrentPages, unsure: Sequence[Concept], allowance: float) -> Sequence[Concept]:
    """Gives those for which no request was left."""
    spare = allowance * (1 - _CATEGORY_SHARE) - wiki.requests - _CLOSING_REQUESTS
    # The searches find further titles, which must be fetched within the same allowance.
    spare /= 1 + _TITLES_PER_SEARCH / TITLES_PER_REQUEST
    searched = unsure[: int(min(max(spare, allowance / 8), len(unsure)))]
    namesakes = []
    with progress.bar(f"Searching ({len(searched):,})", len(searched)) as advance:
        for concept in searched:
            names, plurals = concept.source.names, concept.language.grammar.plurals
            _, titles = wiki.search(min(concept.scientific, default=names[0]), names[0])
            keys = {title_key(form) for name in names for form in (name, *plurals(name))}
            namesakes += [title for title in titles if title_key(title) in keys][:6]
            advance(1)
    wiki.add(namesakes)
    if not wiki.can_search:
        warn(f"{wiki.api.url} does not search its text, so fewer classes have candidates.")
    return unsure[len(searched) :]


def _name_the_unsearched(concepts: Sequence[Concept], matches: Mapping[str, Match]) -> None:
    for has_candidates, how in ((True, "have other candidates"), (False, "have no candidate")):
        classes = (c.source for c in concepts)
        if names := [
            c.names[0] for c in classes if bool(matches[c.wnid].candidates) == has_candidates
        ]:
            warn(
                f"To keep the requests few, these were not searched for, and {how} "
                f"({len(names):,}): {join_first_few(names)}. The review's search asks the wiki."
            )


def _add_categories(
    wiki: CurrentPages, index: Index, titles: Iterable[str], allowance: float
) -> None:
    """Those above the likely articles. Where there are too many, those that most lie under."""
    prefix = index.site.namespaces.get(CATEGORY, "Category")
    most = TITLES_PER_REQUEST * max(1, int(allowance * _CATEGORY_SHARE / _CATEGORY_STEPS))
    outlines = index.outlines(index.entries(titles).values()).values()
    level = Counter(category for page in outlines for category in page.categories)
    for _ in range(_CATEGORY_STEPS):
        new = {c: f"{prefix}:{c}" for c in level if f"{prefix}:{c}" not in wiki.pages}
        taken = sorted(new, key=lambda category: (-level[category], category))[:most]
        wiki.add(new[category] for category in taken)
        pages = {new[c]: page for c in taken if (page := wiki.pages.get(new[c])) and page.xml}
        if not pages:
            return
        with TemporaryDirectory() as folder:
            rows = scratch_index(wiki.extract, pages, Path(folder)).sql("FROM categories")
        above: Counter[str] = Counter()
        for category, parents in rows:
            above.update(dict.fromkeys(parents, level[category]))
        level = above


def _best(match: Match) -> float:
    return match.candidates[0].confidence if match.candidates else 0
