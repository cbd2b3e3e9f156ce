"""Records gathered into a page of Markdown or LaTeX, with its plots beside it, or into a CSV."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from imagenet_wiki.benchmarks.reports import page, plots, tables
from imagenet_wiki.benchmarks.reports.labels import label
from imagenet_wiki.benchmarks.reports.result import Result
from imagenet_wiki.benchmarks.reports.sections import Analysis, Wanted, section
from imagenet_wiki.benchmarks.runs.records import Record, read_record
from imagenet_wiki.support import Error, some
from imagenet_wiki.support.outputs import write_outputs

__all__ = [
    "SUFFIXES",
    "Analysis",
    "Format",
    "Result",
    "ResultsPage",
    "Wanted",
    "gather",
    "write_report",
]

Format = Literal["markdown", "latex", "csv"]
FILE_KIND = "a report"
SUFFIXES = {"markdown": ".md", "latex": ".tex", "csv": ".csv"}


@dataclass(frozen=True)
class ResultsPage:
    path: Path
    text: str
    rows: list[Result]
    figures: list[dict[str, Any]]  # every figure of each row, by name


def gather(results: Path) -> list[Result]:
    """A row for each set-up that has records in the folder, the best first."""
    by_setup: dict[str, list[Record]] = defaultdict(list)
    for path in sorted((results / "runs").glob("[!.]*.json")):
        record = read_record(path)
        by_setup[record.setup.key].append(record)
    if not by_setup:
        raise Error(f"{results} holds no runs. `imagenet-wiki bench run` makes some.")
    firsts = [records[0] for records in by_setup.values()]
    # The shortest label that no run beside it shares.
    choices = [
        [label(r.setup), exact := label(r.setup, exact=True), f"{exact} ({r.setup.key[:6]})"]
        for r in firsts
    ]
    uses = Counter(
        (_context(r), t) for r, texts in zip(firsts, choices, strict=True) for t in set(texts)
    )
    rows = [
        Result(min(texts, key=lambda text: uses[_context(records[0]), text]), records, results)
        for records, texts in zip(by_setup.values(), choices, strict=True)
    ]
    return sorted(rows, key=lambda row: -row.mean())


def write_report(
    rows: list[Result],
    out: Path,
    wanted: Wanted,
    title: str = "Zero-shot results",
    preface: Sequence[str] = (),
    force: bool = False,
) -> ResultsPage:
    """In the format of `out`'s suffix. Runs that can be compared share a section."""
    if not wanted.named(rows):
        labels = some([repr(row.label) for row in rows])
        raise Error(f"--against {wanted.against!r} is in no run's label. They are: {labels}.")
    if (apart := wanted.apart) and not any(apart.wnids & r.by_class("top5").keys() for r in rows):
        raise Error(f"--apart: no id of {apart.name} is of a class that these runs scored.")
    sections: dict[tuple[object, ...], list[Result]] = defaultdict(list)
    for row in rows:
        sections[_context(row.records[0])].append(row)
    figures = [
        tables.flat(row, wanted.reference(sections[_context(row.records[0])]), apart)
        for row in rows
    ]
    files = {}
    if out.suffix == SUFFIXES["csv"]:
        text = tables.as_csv(figures)
    else:
        blocks: list[page.Block] = [page.Prose(title, "#"), *map(page.Prose, filter(None, preface))]
        for number, alike in enumerate(sections.values(), 1):
            blocks += section(alike, out.stem + (f"-{number}" if len(sections) > 1 else ""), wanted)
        text = page.latex(blocks) if out.suffix == SUFFIXES["latex"] else page.markdown(blocks)
        for plot in (block for block in blocks if isinstance(block, page.Plot)):
            for kind, content in plots.render(plot.figure).items():
                files[out.with_name(f"{plot.stem}.{kind}")] = content
    write_outputs(files | {out: text.encode()}, FILE_KIND, force)
    return ResultsPage(out, text, rows, figures)


def _context(record: Record) -> tuple[object, ...]:
    s = record.setup
    return s.dataset.digest, s.features.digest, s.eval, s.generalized, s.images_per_class
