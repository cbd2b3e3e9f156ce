"""Measure the shipped matcher on the testbed and the pool, with no lists or links.

python -m benchmarks.matching DATA [--plot docs/images/matching.png] [--draw FILE] [--work DIR]
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.fit_matcher import open_testbeds, read_labels
from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.classes.proposals import BUNDLED, NONE, load_proposals
from imagenet_wiki.classes.wordnet import taxonomy_for
from imagenet_wiki.cli.matching_output import print_evaluation
from imagenet_wiki.index.graph import CategoryGraph
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.concept import build_concept
from imagenet_wiki.matching.evaluation import Evaluation, evaluate_matches
from imagenet_wiki.matching.evidence.kinds import KindFilter
from imagenet_wiki.matching.plot import plot_precision
from imagenet_wiki.matching.rules import load_settings
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.meaning.match_list import match_list
from imagenet_wiki.support import progress
from imagenet_wiki.support.proportions import wilson_interval

AUDITED = 150


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder with pool/, testbed/ and published/")
    parser.add_argument("--plot", type=Path, help="draw the pool's precision and calibration")
    parser.add_argument("--draw", type=Path, help="write a new sample of 21k's matches, to label")
    parser.add_argument("--work", type=Path, help="keep the indexes here between runs")
    arguments = parser.parse_args()
    data = arguments.data
    with tempfile.TemporaryDirectory() as temporary, progress.silenced():
        pool, testbed = open_testbeds(data, arguments.work or Path(temporary))
        classes, published = load_classes(offline=True), read_alignment(data / "published")
        score("The testbed", testbed, classes, published)
        articles = testbed.articles_of(published)
        decided = {w: titles for w, titles in articles.items() if titles or not published[w]}
        score("The same, refitted to the list, out of fold", testbed, classes, published, decided)
        score("The same, by the paper's rule", testbed, classes, published, method="paper")
        score("The testbed, with proposals", testbed, classes, published, proposals=BUNDLED)
        in_pool = read_alignment(data / "pool" / "published.csv")
        score("The pool", pool, classes, in_pool)
        on_pool = score("The pool, with proposals", pool, classes, in_pool, proposals=BUNDLED)
        if arguments.plot:
            plot_precision(on_pool, arguments.plot)

        audit(pool, data, NONE, "audit.tsv", None)
        audit(pool, data, BUNDLED, "audit-with-proposals.tsv", arguments.draw)
        real_rivals(testbed, classes, published, data / "published")


def matches_of(
    index: Index,
    classes: list[ImageClass],
    decided: dict,
    method: str = "ranked",
    proposals: str = NONE,
) -> dict:
    settings = replace(load_settings(method), taxonomy=taxonomy_for(classes))
    return match_list(
        index, classes, decided, settings, proposals=load_proposals(proposals, classes)
    ).matches


def score(
    heading: str,
    index: Index,
    classes: list[ImageClass],
    reference: dict,
    decided: dict | None = None,
    method: str = "ranked",
    proposals: str = NONE,
) -> Evaluation:
    print(f"\n{heading}")
    matches = matches_of(index, classes, decided or {}, method, proposals)
    print_evaluation(evaluation := evaluate_matches(index, classes, matches, reference))
    return evaluation


def audit(pool: Index, data: Path, proposals: str, labelled: str, draw: Path | None) -> None:
    """All of 21k, against the labels of a random sample of its automatic matches."""
    classes = load_classes("21k", offline=True)
    matches = matches_of(pool, classes, {}, proposals=proposals)
    extra = [c for c in classes if c.split == "extra"]
    sure = {c.wnid: matches[c.wnid].candidates[0] for c in extra if matches[c.wnid].automatic}
    broader = sum(bool(matches[c.wnid].broader) for c in extra)
    print(f"\n21k on the pool, outside the 1,500: {len(sure):,} automatic, {broader:,} broader")
    disputed = sum(matches[c.wnid].is_disputed for c in extra)
    print(f"proposals: {proposals}; {disputed=}; {Counter(c.chosen_by for c in sure.values())}")
    if draw:
        drawn = set(random.Random(2027).sample(sorted(sure), AUDITED))
        rows = (
            [c.wnid, ", ".join(c.names), c.gloss, sure[c.wnid].title, sure[c.wnid].opening]
            for c in extra
            if c.wnid in drawn
        )
        draw.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
        return
    labels = {
        w: v
        for w, (v, title) in read_labels(labelled).items()
        if w in sure and sure[w].title == title
    }
    fitted = {*read_labels("fitted.tsv"), *read_alignment(data / "pool" / "reference.csv")}
    for which, wnids in ("all", labels.keys()), ("never fitted on", labels.keys() - fitted):
        right = sum(labels[wnid] == "same" for wnid in wnids)
        low, high = wilson_interval(right / len(wnids), len(wnids))
        print(f"the audit, {which}: {right} of {len(wnids)} are right ({low:.1%} to {high:.1%})")


def real_rivals(index: Index, classes: list[ImageClass], published: dict, folder: Path) -> None:
    """What the titles alone reject, of the candidates that the paper left on the full dump."""
    rules = load_settings().rules
    kinds = KindFilter(rules, CategoryGraph(index))
    allowed = {
        c.wnid: kinds.allowed_kinds(build_concept(c, rules, index.site.language)) for c in classes
    }
    seen, rejected = Counter(), Counter()
    for line in (folder / "paper_matcher_output.jsonl").read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        wnid = record["wnid"]
        for title in {*(record["candidates"] or ()), *published[wnid]}:
            group = "published" if title in published[wnid] else "rival"
            sign = kinds.sign_in_title(title)
            seen[group] += 1
            rejected[group] += title.endswith("(disambiguation)") or bool(
                sign and sign.kind not in allowed[wnid]
            )
    print("\nTitles of the full dump that are rejected by their qualifier alone")
    for group in sorted(seen):
        print(f"{group}: {rejected[group]:,} of {seen[group]:,}")


if __name__ == "__main__":
    main()
