"""Gathering candidates from a wiki's API, which finds a title only as it is spelled.

Fifty titles cost one request and a search costs one too. So the names are tried first, and only a
class that is still unsure gets other spellings, then a search. The matcher says which those are.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.index.growing import scratch_index
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.candidates import listed_titles, title_probes
from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.result import Match
from imagenet_wiki.matching.rules import MatchSettings
from imagenet_wiki.matching.terms.concept import Concept, describe
from imagenet_wiki.sources.mediawiki.current import TITLES_PER_REQUEST, CurrentPages
from imagenet_wiki.sources.source import Gathered
from imagenet_wiki.support import progress, some, warn
from imagenet_wiki.text.names import title_key
from imagenet_wiki.text.site import CATEGORY

_NAMES = 6  # of a class, that are tried as titles
_BROADER = 5  # titles of its genus, hypernym or head noun
_QUALIFIERS = ("bird", "fish", "plant", "fruit", "food", "animal", "tool", "clothing", "instrument")
_CATEGORY_STEPS = 4
_CATEGORY_SHARE = 0.12  # of the requests
_SHORT_LIST = 100  # classes. Up to so many, every unsure one gets its search.
_TITLES_PER_SEARCH, _CLOSING_REQUESTS = 2, 8  # the latter for redirects and lists
_LIKELY, _MOST_LIKELY = 0.05, 3


def gather(
    classes: Sequence[ImageClass],
    settings: MatchSettings,
    links: Correspondences,
    wiki: CurrentPages,
    wnids: Sequence[str],
) -> Gathered:
    """Add to `wiki` the pages that these classes may need, in at most a request for each."""
    wanted, language = set(wnids), wiki.extract.site.language
    concepts = {c.wnid: describe(c, settings.rules, language) for c in classes if c.wnid in wanted}
    matches: dict[str, Match] = {}

    def look(among: Iterable[Concept]) -> list[Concept]:
        """Follow the disambiguation pages, and match. Gives the classes that are still unsure."""
        among = list(among)
        with TemporaryDirectory() as folder, progress.silenced():
            index = scratch_index(wiki.extract, wiki.known, Path(folder))
            wiki.add(listed_titles(index, among))
            index = scratch_index(wiki.extract, wiki.known, Path(folder))
            sources = [concept.source for concept in among]
            matches.update(match_classes(index, sources, {}, replace(settings, method="ranked"), 1))
        return [concept for concept in among if not matches[concept.source.wnid].automatic]

    with progress.bar("Looking up names", len(concepts)) as advance:
        for start in range(0, len(concepts), 500):
            part = list(concepts.values())[start : start + 500]
            wiki.add(title for concept in part for title in _as_named(concept))
            advance(len(part))
    wiki.add(linked := [title for wnid in concepts for title in links.get(wnid, ())])
    if unsure := look(concepts.values()):
        progress.say(
            f"Trying other spellings, for the classes that are unsure ({len(unsure):,})..."
        )
        wiki.add(title for concept in unsure for title in _otherwise(concept))
        unsure = look(unsure)
    if unsure:
        unsure.sort(key=lambda concept: _best(matches[concept.source.wnid]))
        unsearched = _search(wiki, unsure, len(concepts))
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
        _add_categories(wiki, index, likely, len(concepts))
        lists = [t for t, row in index.entries(wiki.pages).items() if row.is_disambiguation]
    return Gathered(sorted(likely), sorted(lists))


def _as_named(concept: Concept) -> Iterator[str]:
    names = concept.source.names
    for name in {*names[:_NAMES], *concept.scientific}:
        yield from (name, name.lower())
        if name == names[0] or " " not in name:
            yield f"{name.lower()} (disambiguation)"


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


def _search(wiki: CurrentPages, unsure: Sequence[Concept], classes: int) -> Sequence[Concept]:
    """Gives those for which no request was left."""
    allowed = int(classes * (1 - _CATEGORY_SHARE))
    # The searches find further titles, which must be fetched within the same allowance.
    for_titles = _CLOSING_REQUESTS + len(unsure) * _TITLES_PER_SEARCH // TITLES_PER_REQUEST
    spare = allowed - wiki.requests - for_titles
    searched = unsure if classes <= _SHORT_LIST else unsure[: max(spare, classes // 4)]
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
                f"To keep to a request a class, these were not searched for, and {how} "
                f"({len(names):,}): {some(names)}. The review's search asks the wiki."
            )


def _add_categories(wiki: CurrentPages, index: Index, titles: Iterable[str], classes: int) -> None:
    """Those above the likely articles. Where there are too many, those that most lie under."""
    prefix = index.site.namespaces.get(CATEGORY, "Category")
    most = TITLES_PER_REQUEST * max(1, int(classes * _CATEGORY_SHARE / _CATEGORY_STEPS))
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
