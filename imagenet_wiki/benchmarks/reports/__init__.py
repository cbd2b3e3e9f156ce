"""Reports: runs' records gathered into a page of Markdown or LaTeX with plots, or into a CSV.

A *set-up* is all that decides a run's result except its seed. Each set-up is a *row* of the report.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from imagenet_wiki.benchmarks.reports import labels, page, plots, tables
from imagenet_wiki.benchmarks.reports.baselines import choose_baselines
from imagenet_wiki.benchmarks.reports.result import Result
from imagenet_wiki.benchmarks.reports.sections import (
    Analysis,
    ReportOptions,
    Section,
    section_blocks,
)
from imagenet_wiki.benchmarks.runs.records import Record, Setup, read_record
from imagenet_wiki.support import Error
from imagenet_wiki.support.outputs import write_outputs

__all__ = [
    "SUFFIXES",
    "Analysis",
    "Format",
    "ReportOptions",
    "Result",
    "ResultsPage",
    "read_results",
    "write_report",
]

Format = Literal["markdown", "latex", "csv"]
SUFFIXES = {"markdown": ".md", "latex": ".tex", "csv": ".csv"}
# What a report is called in the note of the files that we wrote, and may therefore replace.
FILE_KIND = "a report"


@dataclass(frozen=True)
class ResultsPage:
    """A report that has been written."""

    path: Path
    text: str
    rows: list[Result]
    figures: list[dict[str, Any]]  # for each row, all of its numbers by name


def read_results(results: Path, names: Mapping[str, str] | None = None) -> list[Result]:
    """Return a labelled row for each set-up that has records in the folder, the best first.

    `names` are the user's own names for models and texts.
    """
    records_by_key: dict[str, list[Record]] = defaultdict(list)
    for path in sorted((results / "runs").glob("[!.]*.json")):
        record = read_record(path)
        records_by_key[record.setup.key].append(record)
    if not records_by_key:
        raise Error(f"{results} holds no runs. `imagenet-wiki bench run` makes some.")
    unlabelled = [Result("", records, results) for records in records_by_key.values()]
    labels.check_names([row.setup for row in unlabelled], names or {})
    rows = []
    for section in _group_by_section(unlabelled):
        distinct = labels.distinct_labels([row.setup for row in section], names or {})
        rows += [replace(row, label=label) for row, label in zip(section, distinct, strict=True)]
    return sorted(rows, key=lambda row: -row.mean())


def _group_by_section(rows: list[Result]) -> list[list[Result]]:
    """Return the rows in groups whose scores can be compared."""
    groups = defaultdict(list)
    for row in rows:
        groups[_section_key(row.setup)].append(row)
    return list(groups.values())


def _section_key(setup: Setup) -> tuple[object, ...]:
    """Return what two set-ups must share for their scores to be comparable."""
    data = (setup.dataset.digest, setup.features.digest)
    return *data, setup.eval, setup.generalized, setup.images_per_class


def write_report(
    rows: list[Result],
    out: Path,
    options: ReportOptions,
    title: str = "Zero-shot results",
    preface: Sequence[str] = (),
    force: bool = False,
) -> ResultsPage:
    """Write the rows to `out`, in the format that its suffix names, with any plots beside it.

    Rows that can be compared share a section. `preface` is the paragraphs under the title. `force`
    replaces files that were edited, or that we did not write.
    """
    if options.apart and not options.apart.is_scored_in(rows):
        raise Error(f"--apart: no id of {options.apart.name} is of a class that these runs scored.")

    sections = _make_sections(rows, out.stem, options.against)
    figures_by_row = {
        id(row): tables.all_figures(row, baseline, options.apart)
        for section in sections
        for row, baseline in zip(section.rows, section.baselines, strict=True)
    }
    figures = [figures_by_row[id(row)] for row in rows]

    files = {}
    if out.suffix == SUFFIXES["csv"]:
        text = tables.as_csv(figures)
    else:
        blocks: list[page.Block] = [page.Prose(title, "#")]
        blocks += [page.Prose(paragraph) for paragraph in preface if paragraph]
        for section in sections:
            blocks += section_blocks(section, options)
        text = (
            page.to_latex(blocks) if out.suffix == SUFFIXES["latex"] else page.to_markdown(blocks)
        )
        files = _plot_files(blocks, out.parent)
    write_outputs(files | {out: text.encode()}, FILE_KIND, force)
    return ResultsPage(out, text, rows, figures)


def _make_sections(rows: list[Result], stem: str, against: str | None) -> list[Section]:
    """Group the rows into sections, and choose their baselines. `stem` is the page's file name."""
    groups = _group_by_section(rows)
    baselines = choose_baselines(groups, against)
    label_uses: Counter[str] = Counter()
    sections = []
    for index, group in enumerate(groups):
        # A label is made from the split, so that a paper's references outlast further runs.
        label = f"{stem}-{group[0].setup.eval}"
        if group[0].setup.generalized:
            label += "-generalized"
        label_uses[label] += 1
        if label_uses[label] > 1:
            label += f"-{label_uses[label]}"
        plots_stem = f"{stem}-{index + 1}" if len(groups) > 1 else stem
        sections.append(Section(group, baselines[index], plots_stem, label))
    return sections


def _plot_files(blocks: Iterable[page.Block], folder: Path) -> dict[Path, bytes]:
    """Render each plot among the blocks, and return the content of its PNG and PDF by path."""
    files = {}
    for block in blocks:
        if isinstance(block, page.Plot):
            for suffix, content in plots.render(block.figure).items():
                files[folder / f"{block.stem}.{suffix}"] = content
    return files
