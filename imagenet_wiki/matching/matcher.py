"""Matching a list of classes: gather the evidence, refit its weights, and rank the candidates."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.proposals import Proposals
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.broader import with_broader_offers
from imagenet_wiki.matching.by_title import match_by_title
from imagenet_wiki.matching.evidence.features import FeatureTable, feature_tables
from imagenet_wiki.matching.lexicon import lexicon_of
from imagenet_wiki.matching.paper import match_as_paper
from imagenet_wiki.matching.ranking import rank_candidates
from imagenet_wiki.matching.result import Match
from imagenet_wiki.matching.rules import MatchSettings
from imagenet_wiki.matching.training import FOLDS, refit_weights
from imagenet_wiki.support import progress, say
from imagenet_wiki.support.memory import garbage_collector_paused
from imagenet_wiki.support.proportions import wilson_interval

# By this many points of score, an article must fit one class better than another of the same
# name before it counts as taken. With a smaller lead, both classes keep their chance.
_NAMESAKE_MARGIN = 1.5


@garbage_collector_paused()  # Matching makes millions of objects, and almost no cycles.
def match_classes(
    index: Index,
    classes: Sequence[ImageClass],
    decided: Mapping[str, tuple[str, ...]],
    settings: MatchSettings,
    workers: int | None = None,
    linked: Mapping[str, tuple[str, ...]] | None = None,
    proposals: Proposals | None = None,
) -> dict[str, Match]:
    """Return a match for every class, by its id.

    `decided` has the titles that people chose for some classes, and `linked` those that links
    from Wikidata or a like list give. If there are enough of the two, the weights are refitted to
    them. A class's own answer never affects its own match, and neither does the number of
    `workers`. `proposals` has the titles that some classes' articles are expected to have.
    """
    rules = settings.rules
    if settings.method == "paper":
        return match_as_paper(index, classes, rules)
    if classes and classes[0].language != "en":
        return match_by_title(index, classes, rules.threshold)

    lexicon = lexicon_of(settings.taxonomy) if settings.taxonomy else None
    in_order = feature_tables(index, classes, rules, workers, lexicon, proposals=proposals)
    tables = {c.wnid: table for c, table in zip(classes, in_order, strict=True)}
    del in_order  # Ranking frees each table once it is done with it.
    weights = np.array(list(rules.weights.values()), float)
    if not lexicon:
        column = list(rules.weights).index("taken_by_namesake")
        _mark_taken_by_namesakes(classes, tables, weights, column)

    answers = {**(linked or {}), **decided}
    held_out_weights: dict[str, np.ndarray] = {}
    if len(answers.keys() & tables.keys()) >= rules.refit_from:
        weights, held_out_weights = refit_weights(classes, tables, answers, weights)

    matches = {}
    for image_class in classes:
        wnid = image_class.wnid
        matches[wnid] = rank_candidates(
            tables.pop(wnid), held_out_weights.get(wnid, weights), rules
        )
    if held_out_weights:
        answered = {wnid: matches[wnid] for wnid in held_out_weights}
        _report_refit(answered, answers, linked_count=len(answered.keys() - decided.keys()))

    def match_ancestors(ancestors: Sequence[ImageClass]) -> dict[str, Match]:
        """Match ancestors as if they were classes, but only by their names, and in silence."""
        with progress.silenced():
            ancestor_tables = feature_tables(
                index, ancestors, rules, workers, lexicon, by_name_only=True
            )
        return {
            ancestor.wnid: rank_candidates(table, weights, rules)
            for ancestor, table in zip(ancestors, ancestor_tables, strict=True)
        }

    return with_broader_offers(
        classes, matches, match_ancestors, rules.too_general, settings.taxonomy
    )


def _mark_taken_by_namesakes(
    classes: Sequence[ImageClass],
    tables: Mapping[str, FeatureTable],
    weights: np.ndarray,
    column: int,
) -> None:
    """Flag each candidate that fits another class of the same name clearly better.

    The flag is written in place, to `column` of the evidence in `tables`. This stands in for
    WordNet, which otherwise says what else a name can mean.
    """
    tables_by_name = defaultdict(list)
    for image_class in classes:
        tables_by_name[image_class.names[0].lower()].append(tables[image_class.wnid])
    for namesakes in tables_by_name.values():
        if len(namesakes) == 1:
            continue
        scored = [(table, table.evidence @ weights) for table in namesakes]
        best_score: dict[str, float] = defaultdict(float)  # by title, over all the namesakes
        for table, scores in scored:
            for candidate, score in zip(table.candidates, scores, strict=True):
                best_score[candidate.title] = max(best_score[candidate.title], score)
        for table, scores in scored:
            best = np.array([best_score[candidate.title] for candidate in table.candidates])
            table.evidence[:, column] = best > np.maximum(scores, 0) + _NAMESAKE_MARGIN


def _report_refit(
    matches: Mapping[str, Match], answers: Mapping[str, tuple[str, ...]], linked_count: int
) -> None:
    """Tell the user how the refitted weights do on the classes whose right titles are known.

    `matches` has only those classes, and `answers` has their titles. For `linked_count` of them
    the titles come from a link, and for the rest from a person's decision.
    """
    sources = []
    if len(matches) > linked_count:
        sources.append(f"{len(matches) - linked_count:,} decided")
    if linked_count:
        sources.append(f"{linked_count:,} linked")

    is_right = [
        match.candidates[0].title in answers[wnid]
        for wnid, match in matches.items()
        if match.automatic
    ]
    outcome = f"{len(is_right) / len(matches):.1%} of them are automatic"
    if is_right:
        precision = sum(is_right) / len(is_right)
        low, high = wilson_interval(precision, len(is_right))
        outcome += f", at {precision:.1%} precision (95% interval: {low:.1%} to {high:.1%})"
    say(
        f"Refitted the matcher to {' and '.join(sources)} classes. In {FOLDS}-fold "
        f"cross-validation, {outcome}. That covers only the classes that people chose to answer, "
        "which are no random sample. For the others, run `imagenet-wiki review --audit 100`."
    )
