"""One section of a report: the runs that can be compared, and the analyses of them.

Each *row* is one set-up's result over its seeds.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from matplotlib.figure import Figure

from imagenet_wiki.benchmarks.reports import analyses, baselines, grid, labels, paper, plots, tables
from imagenet_wiki.benchmarks.reports.analyses import ClassResult
from imagenet_wiki.benchmarks.reports.page import Block, Plot, Prose, Table
from imagenet_wiki.benchmarks.reports.result import Result

Analysis = Literal["groups", "overlap", "confusion", "length"]

# How much of the digests of the dataset and the features a page shows.
_DIGEST_CHARACTERS_SHOWN = 8
_OFFSET_NOTE = (
    "An offset is taken from the seen classes' scores (calibrated stacking, Chao et al. 2016). It "
    "was chosen on held-out training classes. The harmonic mean is also given with no offset, and "
    "with the best for the test itself, which is only a bound. AUSUC is the area under the "
    "seen–unseen curve. Intervals are of 95%, by a bootstrap over classes."
)
_DIFFERENCE_NOTE = "Each difference is over the classes that both runs cover."


@dataclass(frozen=True)
class ReportOptions:
    """What a report shows besides each run's accuracy."""

    analyses: Sequence[Analysis] = ()
    around: Sequence[str] = ()  # the ids or names of the classes whose confusions are shown
    against: str | None = None  # part of the label of the run that the others are compared with
    apart: tables.ClassSubset | None = None  # classes to be scored separately too
    names: Mapping[str, str] = field(default_factory=dict)  # the user's, for models and texts


@dataclass(frozen=True)
class Section:
    """The rows that share their data and split."""

    rows: list[Result]
    baselines: list[Result | None]  # what each row is compared with
    stem: str  # the start of its plots' file names
    label: str  # the start of its labels in LaTeX

    @property
    def title(self) -> str:
        setup = self.rows[0].setup
        return f"{setup.eval}, generalised" if setup.generalized else setup.eval

    def table(self, name: str, title: str, columns: tables.Columns, note: str = "") -> list[Block]:
        """Return a table between its title and any note. `name` ends its label."""
        caption = f"{title}, on {self.title}. {note}"
        blocks: list[Block] = [Prose(title, "###"), Table(columns, caption, f"{self.label}-{name}")]
        return [*blocks, Prose(note)] if note else blocks

    def plot(self, name: str, caption: str, figure: Figure) -> Plot:
        """Return a plot. `name` ends its label and the name of its files."""
        return Plot(f"{self.stem}-{name}", caption, figure, f"{self.label}-{name}")


def section_blocks(section: Section, options: ReportOptions) -> Iterator[Block]:
    """Yield the prose, tables and plots of a section."""
    rows = section.rows
    yield from _accuracy_blocks(section, options)
    calibrated = [row for row in rows if row.is_calibrated]
    if calibrated:
        yield from _calibrated_blocks(section, calibrated, options)
    elif len(rows) > 1 and not options.analyses:
        yield section.plot("top5", f"Top-5 on {section.title}", plots.plot_top5(rows))
    yield from _grid_blocks(section, options)
    yield from _difference_blocks(section, options)
    subset = options.apart
    if subset and subset.is_scored_in(rows):
        yield from section.table(
            "apart", f"Apart: {subset.name}", tables.subset_table(rows, subset)
        )

    if "groups" in options.analyses:
        title = "Top-5 by group (classes with text)"
        yield from section.table("groups", title, tables.groups_table(rows))
        yield section.plot("groups", "Top-5 by group", plots.plot_top5(rows, tables.GROUPS))
    if "overlap" in options.analyses:
        title = "Top-5 without overlap (classes left)"
        yield from section.table("overlap", title, tables.overlap_table(rows))
        figure = plots.plot_top5(rows, ("unseen", *tables.OVERLAP_SUBSETS))
        yield section.plot("overlap", "Top-5 without overlap", figure)
    if "confusion" in options.analyses or "length" in options.analyses:
        # These two are made for the best run alone.
        best = baselines.best_row(rows)
        classes = analyses.read_class_results(best.folder, best.records)
        if "confusion" in options.analyses:
            yield from _confusion_blocks(section, classes, options.around, best.label)
        if "length" in options.analyses:
            yield from _length_blocks(section, classes, best.label)


def _accuracy_blocks(section: Section, options: ReportOptions) -> Iterator[Block]:
    """Yield a section's heading, what its data are, its warnings, and its table of accuracies."""
    rows = section.rows
    dataset = rows[0].setup.dataset
    features = rows[0].setup.features
    method = f"{_describe_scores(rows)} Intervals are of 95%, over classes."
    caveats = _caveats(rows, options)
    notes = paper.comparison_notes([row.records[0] for row in rows])
    yield Prose(section.title, "##")
    yield Prose(
        f"Dataset {dataset.name} ({dataset.digest[:_DIGEST_CHARACTERS_SHOWN]}), "
        f"features {features.name} ({features.digest[:_DIGEST_CHARACTERS_SHOWN]}), {method}"
    )
    for caveat in caveats:
        yield Prose(caveat, ">")
    caption = " ".join([f"On {section.title}, {method}", *caveats, *notes])
    yield Table(tables.accuracy_table(rows), caption, f"{section.label}-accuracy")
    for note in notes:
        yield Prose(note)


def _calibrated_blocks(
    section: Section, rows: list[Result], options: ReportOptions
) -> Iterator[Block]:
    """Yield the table of the calibrated `rows`, and the plot of their seen–unseen curves."""
    columns = tables.calibrated_table(rows)
    yield from _stand_alone(
        section, "calibrated", "Calibrated top-1", columns, _OFFSET_NOTE, options
    )
    caption = f"Top-1 on seen and unseen classes as the offset varies, on {section.title}"
    yield section.plot("curves", caption, plots.plot_curves(rows))


def _grid_blocks(section: Section, options: ReportOptions) -> Iterator[Block]:
    """Yield the tables of models by texts, if some model was run on several texts."""
    preferred = [row for row in section.baselines if row] if options.against else []
    arranged = grid.arrange(section.rows, options.names, preferred)
    if not arranged.compares_texts:
        return
    is_calibrated = any(row.is_calibrated for row in section.rows)
    for measure in [tables.CALIBRATED] if is_calibrated else [tables.TOP1, tables.TOP5]:
        title = f"Models by texts: {measure.heading}"
        columns = arranged.table(measure)
        yield from _stand_alone(section, measure.name, title, columns, arranged.note(), options)


def _stand_alone(
    section: Section,
    name: str,
    title: str,
    columns: tables.Columns,
    note: str,
    options: ReportOptions,
) -> Iterator[Block]:
    """Yield a table that may go into a paper by itself, so that its caption has the warnings."""
    caption = [f"{title}, on {section.title}: {_describe_scores(section.rows)}", note]
    caption += _caveats(section.rows, options)
    yield Prose(title, "###")
    yield Table(columns, " ".join(caption), f"{section.label}-{name}")
    yield Prose(note)


def _difference_blocks(section: Section, options: ReportOptions) -> Iterator[Block]:
    """Yield the table of each run's gain over its baseline, and name the runs that have none."""
    pairs = []
    uncompared = []
    for row, baseline in zip(section.rows, section.baselines, strict=True):
        if baseline is None:
            uncompared.append(row.label)
        elif baseline is not row and row.difference(baseline):
            pairs.append((row, baseline))
    if pairs:
        used = {baseline.label for _, baseline in pairs}
        against = used.pop() if len(used) == 1 else "each model's own baseline"
        title = f"Against {against} (95% intervals, paired by class)"
        columns = tables.differences_table(pairs)
        yield from section.table("differences", title, columns, _DIFFERENCE_NOTE)
    if len(uncompared) == len(section.rows):
        yield Prose(f"No run here fits --against {options.against!r}.")
    elif uncompared:
        listed = "; ".join(uncompared)
        yield Prose(f"No run of their own model fits --against {options.against!r}: {listed}.")


def _describe_scores(rows: list[Result]) -> str:
    """Return the sentences that say how many classes were scored, and what a score is."""
    first = rows[0].records[0]
    # In cross-validation, all the seeds together score more classes than the first alone.
    class_count = max(first.scores["unseen"].classes, *(len(row.by_class("top5")) for row in rows))
    text = f"{class_count} unseen classes"
    if first.setup.images_per_class:
        text += f", at most {first.setup.images_per_class} images a class"
    text += ". Mean per-class accuracy in percent"
    if any(len(row.records) > 1 for row in rows):
        text += ", ± the standard deviation over seeds"
    return f"{text}."


def _caveats(rows: list[Result], options: ReportOptions) -> list[str]:
    """Return each of the rows' warnings once. One that holds of only some rows says of which."""
    texts = labels.name_texts([row.setup for row in rows], options.names)
    notes = []
    for caveat in dict.fromkeys(caveat for row in rows for caveat in row.caveats):
        warned = [index for index, row in enumerate(rows) if caveat in row.caveats]
        warned_texts = dict.fromkeys(texts[index] for index in warned)
        if len(warned) == len(rows):
            notes.append(caveat)
        elif len(warned) == sum(text in warned_texts for text in texts):
            # It holds of every run on these texts, and they make a shorter list.
            notes.append(f"{'; '.join(warned_texts)}: {caveat}")
        else:
            notes.append(f"{'; '.join(rows[index].label for index in warned)}: {caveat}")
    return notes


def _confusion_blocks(
    section: Section, classes: dict[str, ClassResult], around: Sequence[str], run_label: str
) -> Iterator[Block]:
    """Yield a confusion table and plot around each class of `around`, or the most confused ones."""
    for number, centre in enumerate(analyses.confusion_centres(classes, around), 1):
        names, percentages = analyses.confusion_matrix(classes, centre)
        title = f"Confusion around {centre.name} ({run_label})"
        # The rows are numbered, so that the columns need only a number as their heading.
        columns = {"% predicted as": [f"{i}. {name}" for i, name in enumerate(names, 1)]}
        for i, column in enumerate(percentages.T, 1):
            columns[str(i)] = [f"{percent:.0f}" for percent in column]
        yield from section.table(f"confusion-{number}", title, columns)
        yield section.plot(f"confusion-{number}", title, plots.plot_confusion(names, percentages))


def _length_blocks(
    section: Section, classes: dict[str, ClassResult], run_label: str
) -> Iterator[Block]:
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
    yield from section.table("length", title, columns)
    yield section.plot("length", title, plots.plot_length(points))
