"""Matching a list of classes: their evidence, a refit to what people decided, and the ranking."""

from collections.abc import Mapping, Sequence

import numpy as np

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.proposals import Proposals
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.broader import with_broader
from imagenet_wiki.matching.by_title import match_by_title
from imagenet_wiki.matching.evidence.features import feature_tables
from imagenet_wiki.matching.evidence.namesakes import mark_taken
from imagenet_wiki.matching.lexicon import lexicon_of
from imagenet_wiki.matching.paper import match_as_paper
from imagenet_wiki.matching.ranking import rank
from imagenet_wiki.matching.result import Match
from imagenet_wiki.matching.rules import MatchSettings
from imagenet_wiki.matching.training import FOLDS, anchors, fit, fit_folds, training_examples
from imagenet_wiki.support import progress, say
from imagenet_wiki.support.garbage import collector_paused
from imagenet_wiki.support.shares import wilson_interval

_STIFFNESS = 4.0  # how hard a refit pulls each weight towards the shipped one


@collector_paused()  # It makes millions of objects, and almost no cycles.
def match_classes(
    index: Index,
    classes: Sequence[ImageClass],
    decided: Mapping[str, tuple[str, ...]],
    settings: MatchSettings,
    workers: int | None = None,
    linked: Mapping[str, tuple[str, ...]] | None = None,
    proposals: Proposals | None = None,
) -> dict[str, Match]:
    """A match for every class. It learns from the articles that were `decided` or `linked`.

    No class's match depends on what was chosen or linked for it, nor on `workers`.
    """
    rules = settings.rules
    if settings.method == "paper":
        return match_as_paper(index, classes, rules)
    if classes and classes[0].language != "en":
        return match_by_title(index, classes, rules.threshold)
    lexicon = lexicon_of(settings.taxonomy) if settings.taxonomy else None
    gathered = feature_tables(index, classes, rules, workers, lexicon, proposals=proposals)
    tables = dict(zip((c.wnid for c in classes), gathered, strict=True))
    weights = np.array(list(rules.weights.values()), float)
    if not lexicon:
        mark_taken(classes, tables, weights, list(rules.weights).index("taken_by_namesake"))
    held_out: dict[str, np.ndarray] = {}
    answers = {**(linked or {}), **decided}
    known = training_examples(classes, tables, answers)
    if len(known) >= rules.refit_from:
        examples, stiffness = list(known.values()), np.full(len(weights), _STIFFNESS)
        others = anchors([tables[w] for w in sorted(tables) if w not in known], weights, len(known))
        held_out = dict(zip(known, fit_folds(examples, weights, stiffness, others), strict=True))
        weights = fit([others, *examples], weights, stiffness)
    matches = {
        c.wnid: rank(tables.pop(c.wnid), held_out.get(c.wnid, weights), rules) for c in classes
    }
    if held_out:
        _report_refit(
            {wnid: matches[wnid] for wnid in known}, answers, len(known.keys() - decided.keys())
        )

    def match_kinds(kinds: Sequence[ImageClass]) -> dict[str, Match]:
        with progress.silenced():
            found = feature_tables(index, kinds, rules, workers, lexicon, by_name_only=True)
        return {k.wnid: rank(table, weights, rules) for k, table in zip(kinds, found, strict=True)}

    return with_broader(classes, matches, match_kinds, rules.too_general, settings.taxonomy)


def _report_refit(
    matches: Mapping[str, Match], answers: Mapping[str, tuple[str, ...]], linked: int
) -> None:
    right = [m.candidates[0].title in answers[wnid] for wnid, m in matches.items() if m.automatic]
    precision = ""
    if right:
        low, high = wilson_interval(share := sum(right) / len(right), len(right))
        precision = f", at {share:.1%} precision (95% interval: {low:.1%} to {high:.1%})"
    which = f"{len(matches) - linked:,} decided" + (f" and {linked:,} linked" if linked else "")
    say(
        f"Refitted the matcher to {which} classes. In {FOLDS}-fold cross-validation, "
        f"{len(right) / len(matches):.1%} of them are automatic{precision}. That covers only the "
        "classes that people chose to answer, which are no random sample. For the others, run "
        "`imagenet-wiki review --audit 100`."
    )
