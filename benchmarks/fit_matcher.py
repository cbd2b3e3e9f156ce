"""Fit the shipped weights, and print how they do out of fold.

python -m benchmarks.fit_matcher DATA [--write] [--plot docs/images/calibration.png] [--work DIR]

Nothing of `validation` or mp500 is read. Each class is also seen as other lists would give it.
"""

import argparse
import csv
import re
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from imagenet_wiki.classes import Ancestor, ImageClass
from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.classes.proposals import BUNDLED, load_proposals
from imagenet_wiki.classes.wordnet import taxonomy_for
from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.index.store import Index, open_index
from imagenet_wiki.matching.evaluation import calibration_bands
from imagenet_wiki.matching.evidence.features import FeatureTable, feature_tables
from imagenet_wiki.matching.lexicon import lexicon_of
from imagenet_wiki.matching.plot import draw_calibration
from imagenet_wiki.matching.ranking import complete_proposal_signals
from imagenet_wiki.matching.rules import WEIGHTS_FILE, load_settings
from imagenet_wiki.matching.training import (
    FOLDS,
    WITHHELD_SAMPLE_WEIGHT,
    Example,
    confidences,
    fit_weights,
)
from imagenet_wiki.meaning.context import classes_to_match
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.meaning.senses import guess_meanings
from imagenet_wiki.support import progress

LABELS = Path(__file__).with_name("labels")
# Neither testbed has this evidence as a real dump does, so these weights are set by judgement.
FIXED = {
    "section_redirect": -2.0, "list_entry": 1.0, "set_index": -0.5, "description_fits": 0.5,
    "category_near": 1.5, "category_far": -1.0, "unwanted_category": -1.0, "list_page": -2.0,
    "taken_by_namesake": -2.0,
}  # fmt: skip
# Where the fit of the others starts, and what it falls back on where examples are few.
PRIOR = {
    "baseline": -4.0, "title_or_redirect": 2.0, "own_title": 0.5, "opening_name": 1.0,
    "near_spelling": 1.0, "taxon": 1.0, "first_name": 0.5, "names_agreeing": 1.0,
    "compound_name": 0.5, "scientific_name": 1.5, "only_meaning": 1.0, "rarer_meaning": -1.0,
    "other_capitals": -1.5, "qualifier_fits": 1.0, "qualifier_differs": -1.0,
    "gloss_words": 1.0, "gloss_in_definition": 1.0, "hypernym_in_definition": 0.5,
    "ancestors_in_lead": 0.5, "nothing_shared": -1.0, "not_living": -1.5, "living": -1.5,
    "other_meaning_fits": -2.0, "other_species": -1.5, "individual": -1.0, "reads_unwanted": -2.0,
    "not_a_person": -2.5, "defined_otherwise": -0.5, "defined_as_activity": -1.0,
    "abstract_title": -1.0, "titled_as_ancestor": -1.0, "titled_as_descendant": -1.0,
    "rival_fits_better": -1.0, "group_for_species": -1.5, "qualifier_is_kin": 1.0,
    "only_the_name_fits": -1.0, "defined_as_ancestor": 1.0,
}  # fmt: skip
PROPOSAL_PRIOR = {"matcher_share": 1.0, "proposed": 2.0, "proposed_redirect": -1.0}
STIFFNESS = 1.5
AS_WNID = "as wnids"
OTHER_FORMS = 0.25  # the worth of a class in another form, beside the same as a wnid


@dataclass
class Case:
    group: tuple[str, str]  # the list, and the form of its classes
    wnid: str
    table: FeatureTable
    right: np.ndarray  # for each candidate
    has_article: bool
    worth: float
    articles: tuple[str, ...] = ()  # the right ones
    known: tuple[str, ...] | None = None  # the only candidates of which that is known; None for all

    @property
    def fold(self) -> int:
        return zlib.crc32(self.wnid.encode()) % FOLDS

    def examples(self) -> list[Example]:
        evidence, right = self.table.evidence, self.right
        withheld = Example(evidence[~right], right[~right], self.worth * WITHHELD_SAMPLE_WEIGHT)
        return [Example(evidence, right, self.worth), *[withheld] * bool(right.any())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder with pool/, testbed/ and published/")
    parser.add_argument("--write", action="store_true", help="rewrite weights.toml")
    parser.add_argument("--plot", type=Path, help="draw confidence against the share that is right")
    parser.add_argument("--work", type=Path, help="keep the indexes here between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, progress.silenced():
        cases = all_cases(arguments.data, arguments.work or Path(temporary), Path(temporary))
    weights = out_of_fold(cases)
    report(cases, lambda case: weights[case.fold], load_settings().rules.threshold)
    proposed = with_proposals(cases, weights)
    folds = [fitted_proposals([c for c in proposed if c.fold != fold]) for fold in range(FOLDS)]
    report(proposed, lambda case: folds[case.fold], load_settings().rules.threshold)
    if arguments.plot:
        plot(cases, weights, arguments.plot)
    if arguments.write:
        text = WEIGHTS_FILE.read_text(encoding="utf-8")
        names = [*load_settings().rules.weights, *load_settings().rules.proposal_weights]
        for name, weight in zip(names, [*fitted(cases), *fitted_proposals(proposed)], strict=True):
            text = re.sub(rf"(?m)^{name} = \S+", f"{name} = {weight}", text)
        WEIGHTS_FILE.write_text(text, encoding="utf-8")


def open_testbeds(data: Path, work: Path) -> tuple[Index, Index]:
    """The pool's index, and the testbed's."""
    paths = data / "pool" / "enwiki-pool-openings.xml.bz2", *data.glob("testbed/*stream.xml.bz2")
    pool, testbed = (open_index(open_dump(path), work) for path in paths)
    return pool, testbed


def read_labels(name: str) -> dict[str, tuple[str, str]]:
    """By wnid, a verdict and the article that it is on."""
    with (LABELS / name).open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {row["wnid"]: (row["verdict"], row["article"]) for row in rows}


def all_cases(data: Path, work: Path, scratch: Path) -> list[Case]:
    pool, testbed = open_testbeds(data, work)
    known = {c.wnid: c for c in load_classes("21k", offline=True)}
    cases = []
    for name, index, path, split, worth in [
        ("pool, reference.csv", pool, "pool/reference.csv", "extra", 1),
        ("pool, train", pool, "pool/published.csv", "train", 0.5),
        ("testbed, train", testbed, "published", "train", 0.5),
    ]:
        listed = read_alignment(data / path)
        classes = [c for wnid, c in known.items() if wnid in listed and c.split == split]
        articles = index.articles_of(listed)
        for form, tables in forms_of(classes, index, scratch).items():
            for c, table in zip(classes, tables, strict=True):
                right = np.array([r.title in articles[c.wnid] for r in table.candidates], bool)
                # A title that the pool lacks is sometimes a redirect to the article that it has.
                doubt = 0.5 if listed[c.wnid] and not articles[c.wnid] else 1
                share = worth * doubt * (1 if form == AS_WNID else OTHER_FORMS)
                cases.append(
                    Case(
                        (name, form),
                        c.wnid,
                        table,
                        right,
                        bool(articles[c.wnid]),
                        share,
                        articles[c.wnid],
                    )
                )
    labels = read_labels("fitted.tsv")
    classes = [known[wnid] for wnid in labels]
    for form, tables in forms_of(classes, pool, None).items():
        for c, table in zip(classes, tables, strict=True):
            verdict, article = labels[c.wnid]
            labelled = np.array([r.title == article for r in table.candidates], bool)
            if verdict != "same":  # Nothing is known of its other candidates.
                table = replace(table, evidence=table.evidence[labelled])
                labelled = ~labelled[labelled]
            share = 1 if form == AS_WNID else OTHER_FORMS
            cases.append(
                Case(
                    ("pool, model-labelled", form),
                    c.wnid,
                    table,
                    labelled,
                    verdict == "same",
                    share,
                    *(((article,), None) if verdict == "same" else ((), (article,))),
                )
            )
    return cases


def forms_of(
    classes: list[ImageClass], index: Index, scratch: Path | None
) -> dict[str, list[FeatureTable]]:
    """With no `scratch`, only the forms that say which meaning of a name is meant."""
    rules, lexicon = load_settings().rules, lexicon_of(taxonomy_for(classes))
    in_a_table = [
        ImageClass(
            c.wnid,
            c.names,
            c.gloss,
            c.split,
            ancestors=tuple(Ancestor("", a.names[:1], a.depth) for a in c.ancestors),
        )
        for c in classes
    ]
    forms = {AS_WNID: (classes, lexicon), "without WordNet": (in_a_table, None)}
    if scratch:
        (scratch / "names.txt").write_text("".join(f"{c.names[0]}\n" for c in classes))
        bare = load_classes(scratch / "names.txt", offline=True)
        forms["as bare names"] = (
            classes_to_match(bare, guess_meanings(bare, lexicon.taxonomy), lexicon.taxonomy),
            lexicon,
        )
        unknown = [ImageClass(c.wnid, c.names[:1], "", c.split, None, c.ancestors) for c in classes]
        forms["as names that WordNet lacks"] = unknown, lexicon
    proposals = {AS_WNID: load_proposals(BUNDLED, classes)}
    return {
        form: feature_tables(index, of, rules, 1, words, proposals=proposals.get(form))
        for form, (of, words) in forms.items()
    }


def with_proposals(cases: list[Case], weights: list[np.ndarray]) -> list[Case]:
    """Each with the matcher's score from weights that were fitted without it."""
    found = []
    for case in cases:
        if proposed := case.table.with_proposal:
            titles = [candidate.title for candidate in proposed.candidates]
            known = np.array([case.known is None or t in case.known for t in titles], bool)
            evidence = complete_proposal_signals(proposed, weights[case.fold])[known]
            right = np.array([title in case.articles for title in titles], bool)[known]
            group = case.group[0], "with proposals"
            found.append(
                replace(case, group=group, table=FeatureTable([], evidence, []), right=right)
            )
    return found


def fitted_proposals(cases: list[Case]) -> np.ndarray:
    names = load_settings().rules.proposal_weights
    prior = np.array([PROPOSAL_PRIOR.get(name, 0.0) for name in names])
    return fit_weights([case.examples() for case in cases], prior, np.full(len(prior), STIFFNESS))


def fitted(cases: list[Case]) -> np.ndarray:
    names = load_settings().rules.weights
    prior = np.array([(PRIOR | FIXED).get(name, 0.0) for name in names])
    stiffness = np.array([1e6 if name in FIXED else STIFFNESS for name in names])
    return fit_weights([case.examples() for case in cases], prior, stiffness)


def out_of_fold(cases: list[Case]) -> list[np.ndarray]:
    return [fitted([case for case in cases if case.fold != fold]) for fold in range(FOLDS)]


def report(cases: list[Case], weights: Callable[[Case], np.ndarray], threshold: float) -> None:
    counts: dict[tuple[str, str], np.ndarray] = defaultdict(lambda: np.zeros(7, int))
    for case in cases:
        evidence, right, has = case.table.evidence, case.right, case.has_article
        sureness = confidences(evidence, weights(case))
        first = bool(right[sureness.argmax()]) if len(right) else False
        sure = sureness.max(initial=0) >= threshold
        instead = confidences(evidence[~right], weights(case)).max(initial=0) >= threshold
        counts[case.group] += [
            has,
            first,
            has and sure,
            first and sure,
            has and instead,
            not has,
            sure and not has,
        ]
    for (name, form), (n, first, sure, right, instead, lacking, wrong) in counts.items():
        print(
            f"{name}, {form}: {n:,} classes; top 1 {first / n:.1%}, automatic {sure / n:.1%} at "
            f"{right / sure:.1%}; with the article taken out {instead / n:.1%}; "
            f"automatic with no article {wrong} of {lacking}"
        )


def plot(cases: list[Case], weights: list[np.ndarray], path: Path) -> None:
    firsts = defaultdict(list)
    for case in cases:
        if case.group[1] == AS_WNID and "train" not in case.group[0] and len(case.right):
            sureness = confidences(case.table.evidence, weights[case.fold])
            firsts[case.group[0]].append((sureness.max(), bool(case.right[sureness.argmax()])))
    axes = (figure := Figure(figsize=(5.5, 4.4), dpi=130, layout="constrained")).subplots()
    for name, found in firsts.items():
        draw_calibration(axes, calibration_bands(found), f"{name} ({len(found):,})")
    axes.legend(loc="upper left")
    figure.savefig(path)


if __name__ == "__main__":
    main()
