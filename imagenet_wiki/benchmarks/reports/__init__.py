"""Reports: runs' records gathered into a page of Markdown or LaTeX with plots, or into a CSV.

A *set-up* is all that decides a run's result except its seed. Each set-up is a *row* of the report.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from imagenet_wiki.benchmarks.reports import page, plots, tables
from imagenet_wiki.benchmarks.reports.labels import label_setup
from imagenet_wiki.benchmarks.reports.result import Result
from imagenet_wiki.benchmarks.reports.sections import Analysis, ReportOptions, section_blocks
from imagenet_wiki.benchmarks.runs.records import Record, Setup, read_record
from imagenet_wiki.support import Error, join_first_few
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
# This much of a set-up's key is added to a label that nothing else tells from another.
_KEY_CHARACTERS_SHOWN = 6


@dataclass(frozen=True)
class ResultsPage:
    """A report that has been written."""

    path: Path
    text: str
    rows: list[Result]
    figures: list[dict[str, Any]]  # for each row, all of its numbers by name


def read_results(results: Path) -> list[Result]:
    """Return a labelled row for each set-up that has records in the folder, the best first."""
    records_by_key: dict[str, list[Record]] = defaultdict(list)
    for path in sorted((results / "runs").glob("[!.]*.json")):
        record = read_record(path)
        records_by_key[record.setup.key].append(record)
    if not records_by_key:
        raise Error(f"{results} holds no runs. `imagenet-wiki bench run` makes some.")
    labels = _distinct_labels([records[0].setup for records in records_by_key.values()])
    rows = [
        Result(label, records, results)
        for label, records in zip(labels, records_by_key.values(), strict=True)
    ]
    return sorted(rows, key=lambda row: -row.mean())


def _distinct_labels(setups: list[Setup]) -> list[str]:
    """Return, for each set-up, the shortest of its labels that no other in its section shares."""
    choices = [_possible_labels(setup) for setup in setups]
    uses_by_section: dict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
    for setup, labels in zip(setups, choices, strict=True):
        uses_by_section[_section_key(setup)].update(set(labels))
    return [
        min(labels, key=uses_by_section[_section_key(setup)].__getitem__)
        for setup, labels in zip(setups, choices, strict=True)
    ]


def _possible_labels(setup: Setup) -> list[str]:
    """Return three labels for a set-up, from the shortest to the most exact."""
    full = label_setup(setup, full_names=True)
    return [label_setup(setup), full, f"{full} ({setup.key[:_KEY_CHARACTERS_SHOWN]})"]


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
    if not options.matching_rows(rows):
        labels = join_first_few([repr(row.label) for row in rows])
        raise Error(f"--against {options.against!r} is in no run's label. They are: {labels}.")
    if options.apart and not options.apart.is_scored_in(rows):
        raise Error(f"--apart: no id of {options.apart.name} is of a class that these runs scored.")

    sections: dict[tuple[object, ...], list[Result]] = defaultdict(list)
    for row in rows:
        sections[_section_key(row.setup)].append(row)
    figures = []
    for row in rows:
        baseline = options.baseline(sections[_section_key(row.setup)])
        figures.append(tables.all_figures(row, baseline, options.apart))

    files = {}
    if out.suffix == SUFFIXES["csv"]:
        text = tables.as_csv(figures)
    else:
        blocks = _page_blocks(list(sections.values()), out.stem, options, title, preface)
        text = (
            page.to_latex(blocks) if out.suffix == SUFFIXES["latex"] else page.to_markdown(blocks)
        )
        files = _plot_files(blocks, out.parent)
    write_outputs(files | {out: text.encode()}, FILE_KIND, force)
    return ResultsPage(out, text, rows, figures)


def _page_blocks(
    sections: list[list[Result]],
    stem: str,
    options: ReportOptions,
    title: str,
    preface: Sequence[str],
) -> list[page.Block]:
    """Return the whole page's prose, tables and plots. The plots' file names start with `stem`."""
    blocks: list[page.Block] = [page.Prose(title, "#")]
    blocks += [page.Prose(paragraph) for paragraph in preface if paragraph]
    for number, rows in enumerate(sections, 1):
        section_stem = f"{stem}-{number}" if len(sections) > 1 else stem
        blocks += section_blocks(rows, section_stem, options)
    return blocks


def _plot_files(blocks: Iterable[page.Block], folder: Path) -> dict[Path, bytes]:
    """Render each plot among the blocks, and return the content of its PNG and PDF by path."""
    files = {}
    for block in blocks:
        if isinstance(block, page.Plot):
            for suffix, content in plots.render(block.figure).items():
                files[folder / f"{block.stem}.{suffix}"] = content
    return files
