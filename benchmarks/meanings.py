"""Measure the matcher on lists of bare names, and fit the weights of the photographs.

python -m benchmarks.meanings DATA [--seed N] [--images] [--write] [--work DIR]

Each seed gives fresh lists, from the half of the classes that nothing was fitted to.
"""

import argparse
import re
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import name_lists
from benchmarks.name_lists import NameList
from imagenet_wiki.classes.wordnet import open_wordnet
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.evidence.photographs import (
    Photographs,
    compare_with_photographs,
    photograph_signals,
)
from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.result import Match, score_of
from imagenet_wiki.matching.rules import WEIGHTS_FILE, MatchSettings, load_settings
from imagenet_wiki.matching.training import WITHHELD_SAMPLE_WEIGHT, Example, fit_weights
from imagenet_wiki.meaning.context import read_context
from imagenet_wiki.meaning.doubts import DOUBTS
from imagenet_wiki.meaning.match_list import match_list
from imagenet_wiki.support import progress

MIXED_LISTS = 10
# The precision of each weight's prior, which is 0. A weight that is not to move gets the second.
PRIOR_PRECISION = 0.3
FIXED_PRECISION = 1e6
# A wiki that seems to lack a class's article often has it under another title.
ABSENT_SAMPLE_WEIGHT = 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder with suite/, zsl/ and class-lists/")
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--families", type=int, default=80, help="how many to draw")
    parser.add_argument("--images", action="store_true", help="measure with photographs instead")
    parser.add_argument("--write", action="store_true", help="with --images, refit their weights")
    parser.add_argument("--work", type=Path, help="keep the index and the vectors here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, progress.silenced():
        work = arguments.work or Path(temporary)
        index = name_lists.open_suite_wiki(arguments.data, work)
        if arguments.images:
            measure_photographs(index, arguments.data, work, arguments.write)
        else:
            measure_names(index, arguments.data, arguments.families, arguments.seed)


@cache
def settings() -> MatchSettings:
    return replace(load_settings(), taxonomy=open_wordnet(offline=True))


def measure_names(index: Index, data: Path, family_count: int, seed: int) -> None:
    """Print the scores of each sort of list, and what each reason for doubt has held back."""
    lists_by_heading = {
        "Families": name_lists.families(index, family_count, seed, for_fitting=False),
        "Mixed lists": name_lists.mixed_lists(index, MIXED_LISTS, seed, for_fitting=False),
        "ILSVRC": [name_lists.ilsvrc_names(index, data)],
        "CUB": [name_lists.cub_names(index, data)],
    }
    held: Counter[tuple[str, bool]] = Counter()
    for heading, lists in lists_by_heading.items():
        outcomes = []
        for names in lists:
            matches = match_list(index, names.classes, {}, settings(), workers=1).matches
            outcomes += [(matches[wnid], right) for wnid, right in names.articles.items()]
        report(heading, outcomes)
        for match, right in outcomes:
            held.update(held_back(match, right))
    for doubt in DOUBTS:
        print(f"Held back by {doubt}: {held[doubt, False]} wrong, {held[doubt, True]} right")


def held_back(match: Match, right: Sequence[str]) -> list[tuple[str, bool]]:
    """Return each doubt that kept an article from being sure, and whether that one is right."""
    threshold = settings().rules.threshold
    sure_score = np.log(threshold / (1 - threshold))
    return [
        (doubt, candidate.title in right)
        for candidate in match.candidates
        for doubt in DOUBTS
        if doubt in candidate.evidence
        and score_of(candidate) - candidate.evidence[doubt] >= sure_score
    ]


def report(heading: str, outcomes: Sequence[tuple[Match, Sequence[str]]]) -> None:
    """Print the share of classes with the right article, and with another. Each has its answers."""
    present = [(match, right) for match, right in outcomes if right]
    is_right = [match.candidates[0].title in right for match, right in present if match.automatic]
    absent = [match.automatic for match, right in outcomes if not right]
    print(
        f"{heading}: of {len(present):,} with an article, {sum(is_right) / len(present):.1%} right "
        f"and {is_right.count(False) / len(present):.1%} another ({is_right.count(False)}); "
        f"automatic where it is absent: {sum(absent)} of {len(absent):,}",
        flush=True,
    )


def measure_photographs(index: Index, data: Path, work: Path, write: bool) -> None:
    """Print the scores of three lists without their photographs, and with them."""
    from imagenet_wiki.api.photographs import read_photographs  # It imports torch.

    siglip = data / "zsl" / "siglip.npz"
    for heading, names, path in [
        ("ILSVRC", name_lists.ilsvrc_names(index, data), siglip),
        ("Novel classes", name_lists.novel_names(index, data), siglip),
        ("CUB", name_lists.cub_names(index, data), data / "suite" / "cub200" / "features.npz"),
    ]:
        photographs = read_photographs(path, names.classes, work, offline=False)
        if write and heading == "ILSVRC":
            write_weights(fit_photographs(index, names, photographs))
        for label, given in ("without photographs", None), ("with them", photographs):
            matches = match_list(index, names.classes, {}, settings(), 1, photographs=given).matches
            outcomes = {wnid: (matches[wnid], right) for wnid, right in names.articles.items()}
            report(f"{heading}, {label}", list(outcomes.values()))
            if heading == "ILSVRC":
                unfitted = [w for w in outcomes if not name_lists.is_for_fitting(names.wnids[w])]
                report("  its half that is not fitted", [outcomes[wnid] for wnid in unfitted])


def fit_photographs(index: Index, names: NameList, photographs: Photographs) -> dict[str, float]:
    """Return the weights of the photographs' signals, fitted to one half of the list."""
    context = read_context(index, names.classes, open_wordnet(offline=True))
    matches = match_classes(index, context.classes, {}, settings(), workers=1)
    signal_names = list(settings().rules.photograph_weights)
    groups = []
    for wnid, fits in compare_with_photographs(photographs, names.classes, matches).items():
        if wnid not in names.articles or not name_lists.is_for_fitting(names.wnids[wnid]):
            continue
        candidates = [c for c in matches[wnid].candidates if c.title in fits]
        signals = [photograph_signals(c, fits[c.title], is_bare_name=True) for c in candidates]
        # The first column is the score so far, whose weight stays 1.
        evidence = np.array(
            [
                [score_of(candidate), *(row[name] for name in signal_names)]
                for candidate, row in zip(candidates, signals, strict=True)
            ]
        )
        is_right = np.array([c.title in names.articles[wnid] for c in candidates])
        group = [Example(evidence, is_right, 1 if names.articles[wnid] else ABSENT_SAMPLE_WEIGHT)]
        if is_right.any():
            group.append(Example(evidence[~is_right], is_right[~is_right], WITHHELD_SAMPLE_WEIGHT))
        groups.append(group)
    prior = np.array([1.0, *[0.0] * len(signal_names)])
    precision = np.array([FIXED_PRECISION, *[PRIOR_PRECISION] * len(signal_names)])
    return dict(zip(signal_names, fit_weights(groups, prior, precision)[1:], strict=True))


def write_weights(weights: Mapping[str, float]) -> None:
    """Put these weights into weights.toml, in the place of those with the same names."""
    text = WEIGHTS_FILE.read_text(encoding="utf-8")
    for name, weight in weights.items():
        text = re.sub(rf"(?m)^{name} = \S+", f"{name} = {weight}", text)
    WEIGHTS_FILE.write_text(text, encoding="utf-8")
    settings.cache_clear()


if __name__ == "__main__":
    main()
