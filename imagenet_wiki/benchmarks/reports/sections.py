"""One section of a report: the runs that can be compared, and the analyses of them.

Each *row* is one set-up's result over its seeds. A plot's files are named after a `stem`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from imagenet_wiki.benchmarks.reports import analyses, paper, plots, tables
from imagenet_wiki.benchmarks.reports.analyses import ClassResult
from imagenet_wiki.benchmarks.reports.page import Block, Plot, Prose, Table
from imagenet_wiki.benchmarks.reports.result import Result

Analysis = Literal["groups", "overlap", "confusion", "length"]

# How much of the digests of the dataset and the features a page shows.
_DIGEST_CHARACTERS_SHOWN = 8


@dataclass(frozen=True)
class ReportOptions:
    """What a report shows besides each run's accuracy."""

    analyses: Sequence[Analysis] = ()
    around: Sequence[str] = ()  # the ids or names of the classes whose confusions are shown
    against: str | None = None  # part of the label of the run that the others are compared with
    apart: tables.ClassSubset | None = None  # classes to be scored separately too

    def matching_rows(self, rows: list[Result]) -> list[Result]:
        """Return the rows whose label is `against` or, failing that, contains it, in any case.

        Without `against`, every row matches.
        """
        text = (self.against or "").lower()
        exact = [row for row in rows if row.label.lower() == text]
        return exact or [row for row in rows if text in row.label.lower()]

    def baseline(self, rows: list[Result]) -> Result:
        """Return the row to compare the others with: the best that matches, or else the best."""
        return max(self.matching_rows(rows) or rows, key=Result.mean)


def section_blocks(rows: list[Result], stem: str, options: ReportOptions) -> Iterator[Block]:
    """Yield the prose, tables and plots of a section whose rows share their data and split."""
    setup = rows[0].setup
    title = f"{setup.eval}, generalised" if setup.generalized else setup.eval
    yield from _accuracy_blocks(rows, title)
    if len(rows) > 1 and not options.analyses:
        yield Plot(f"{stem}-top5", f"Top-5 on {title}", plots.plot_top5(rows))

    baseline = options.baseline(rows)
    differences = tables.differences_table(rows, baseline)
    if differences["run"]:
        heading = f"Against {baseline.label} (95% intervals, paired by class)"
        yield from _titled_table(heading, differences)
    subset = options.apart
    if subset and subset.is_scored_in(rows):
        yield from _titled_table(f"Apart: {subset.name}", tables.subset_table(rows, subset))

    if "groups" in options.analyses:
        yield from _titled_table("Top-5 by group (classes with text)", tables.groups_table(rows))
        yield Plot(f"{stem}-groups", "Top-5 by group", plots.plot_top5(rows, tables.GROUPS))
    if "overlap" in options.analyses:
        yield from _titled_table("Top-5 without overlap (classes left)", tables.overlap_table(rows))
        figure = plots.plot_top5(rows, ("unseen", *tables.OVERLAP_SUBSETS))
        yield Plot(f"{stem}-overlap", "Top-5 without overlap", figure)
    if "confusion" in options.analyses or "length" in options.analyses:
        # These two are made for the best run alone.
        best = max(rows, key=Result.mean)
        classes = analyses.read_class_results(best.folder, best.records)
        if "confusion" in options.analyses:
            yield from _confusion_blocks(classes, options.around, best.label, stem)
        if "length" in options.analyses:
            yield from _length_blocks(classes, best.label, stem)


def _accuracy_blocks(rows: list[Result], title: str) -> Iterator[Block]:
    """Yield a section's heading, what its data are, its warnings, and its table of accuracies."""
    dataset = rows[0].setup.dataset
    features = rows[0].setup.features
    method = _describe_method(rows)
    caveats = _caveats(rows)
    notes = paper.comparison_notes([row.records[0] for row in rows])
    yield Prose(title, "##")
    yield Prose(
        f"Dataset {dataset.name} ({dataset.digest[:_DIGEST_CHARACTERS_SHOWN]}), "
        f"features {features.name} ({features.digest[:_DIGEST_CHARACTERS_SHOWN]}), {method}"
    )
    for caveat in caveats:
        yield Prose(caveat, ">")
    caption = " ".join([f"On {title}, {method}", *caveats, *notes])
    yield Table(tables.accuracy_table(rows), caption)
    for note in notes:
        yield Prose(note)


def _describe_method(rows: list[Result]) -> str:
    """Return the sentences that say how many classes were scored, and how to read the figures."""
    first = rows[0].records[0]
    # In cross-validation, all the seeds together score more classes than the first alone.
    class_count = max(first.scores["unseen"].classes, *(len(row.by_class("top5")) for row in rows))
    images_per_class = first.setup.images_per_class
    limit = f", at most {images_per_class} images a class" if images_per_class else ""
    return (
        f"{class_count} unseen classes{limit}. Mean per-class "
        "accuracy in percent, ± the standard deviation over seeds. Intervals are of 95%, over "
        "classes. A class without text counts as 0."
    )


def _caveats(rows: list[Result]) -> list[str]:
    """Return each of the rows' warnings once. One that holds of only some rows names them."""
    notes = []
    for caveat in dict.fromkeys(caveat for row in rows for caveat in row.caveats):
        labels = [row.label for row in rows if caveat in row.caveats]
        notes.append(caveat if len(labels) == len(rows) else f"{'; '.join(labels)}: {caveat}")
    return notes


def _titled_table(title: str, columns: tables.Columns) -> Iterator[Block]:
    yield Prose(title, "###")
    yield Table(columns, title)


def _confusion_blocks(
    classes: dict[str, ClassResult], around: Sequence[str], run_label: str, stem: str
) -> Iterator[Block]:
    """Yield a confusion table and plot around each class of `around`, or the most confused ones."""
    for number, centre in enumerate(analyses.confusion_centres(classes, around), 1):
        names, percentages = analyses.confusion_matrix(classes, centre)
        title = f"Confusion around {centre.name} ({run_label})"
        # The rows are numbered, so that the columns need only a number as their heading.
        columns = {"% predicted as": [f"{i}. {name}" for i, name in enumerate(names, 1)]}
        for i, column in enumerate(percentages.T, 1):
            columns[str(i)] = [f"{percent:.0f}" for percent in column]
        yield from _titled_table(title, columns)
        yield Plot(f"{stem}-confusion-{number}", title, plots.plot_confusion(names, percentages))


def _length_blocks(classes: dict[str, ClassResult], run_label: str, stem: str) -> Iterator[Block]:
    """Yield a table and a plot of how a class's accuracy goes with the length of its text."""
    points = analyses.length_points(classes)
    if not points:
        return
    correlations = [analyses.correlation(x, y) for x, y in points.values()]
    title = f"Text length against top-5 ({run_label})"
    columns = {
        "group": list(points),
        "classes": [str(len(x)) for x, _ in points.values()],
        "Pearson's r": ["–" if r is None else f"{r:z.2f}" for r in correlations],
    }
    yield from _titled_table(title, columns)
    yield Plot(f"{stem}-length", title, plots.plot_length(points))
