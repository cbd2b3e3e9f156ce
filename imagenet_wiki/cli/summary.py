"""The closing summary of a build or export: what was made, what was not, and what to do next."""

import json
import shlex
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from rich.console import Console
from rich.table import Table

from imagenet_wiki.cli import options
from imagenet_wiki.dataset.export import Report
from imagenet_wiki.dataset.remembered import remembered_out
from imagenet_wiki.decisions.audit import Audit
from imagenet_wiki.decisions.status import QUEUED, STATUSES, StatusCounts
from imagenet_wiki.support import WORK, counted, printable, say, some, warn, write_json
from imagenet_wiki.work_folder import REPORT_FILE, curation_for

_LISTED = 8


def print_report(report: Report, work: Path, curation: Path | None, as_json: bool) -> None:
    record = {**asdict(report), "out": str(report.out)}
    write_json(work / REPORT_FILE, record)
    for title, reason in report.skipped_pages.items():
        warn(f"Skipped the page {title!r}: {reason}")
    if as_json:
        options.print_json(record)
        return
    _print_table(report.counts, report.with_text)
    classes = sum(sum(by_status.values()) for by_status in report.counts.values())
    with_text = sum(report.with_text.values())
    lines = [
        f"Wrote {report.out}: {with_text:,} of {counted(classes, 'class')} "
        f"{'has' if classes == 1 else 'have'} text, from {counted(report.articles, 'article')}."
    ]
    if len(report.counts) > 1:
        shared = report.shared_across_splits
        lines.append(f"Classes that share a text with a class of another split: {shared:,}.")
    lines += _of_meanings(report)
    if report.changed:
        lines.append(f"Against the export that it replaced, {report.changed}.")
    if missing := list(dict.fromkeys(t for ts in report.missing_titles.values() for t in ts)):
        lines.append(f"Imported titles that the source lacks ({len(missing):,}): {some(missing)}.")
    if refused := [f"{wnid}: {why}" for wnid, why in report.turned_down.items()]:
        lines.append(f"Imported titles that went to the queue ({len(refused):,}): {some(refused)}.")
    if dropped := [f"{name} ({count})" for name, count in report.dropped_templates.items()]:
        lines.append(f"Templates dropped from the text ({len(dropped):,}): {some(dropped)}.")
    if max(len(missing), len(refused), len(dropped)) > _LISTED:
        lines.append(f"The whole lists are in {work / REPORT_FILE}.")
    print(printable("\n".join(lines)), flush=True)

    load = f"from datasets import load_dataset; print(load_dataset({_quoted(report.out)}))"
    say(f"\nNext:\n  python -c {shlex.quote(load)}")
    if not report.is_partial:  # A review would have no candidates to offer.
        _suggest_review(report.counts, work, curation, report.out)


def _of_meanings(report: Report) -> list[str]:
    lines = [f"These look like {report.looks_like}."] if report.looks_like else []
    if report.inferred:
        lines.append(
            f"The list gives only names, so the meaning of {counted(report.inferred, 'class')} is "
            "inferred. The column inferred_by says from what."
        )
    if report.inferred and not (report.looks_like or report.has_kind):
        lines.append(
            "The names seem to have nothing in common, so each was taken in an everyday sense. If "
            "they are all of one kind, such as cars or chickens, build again with --kind."
        )
    if doubts := report.in_doubt:
        lines.append(
            f"Names whose meaning is in doubt ({len(doubts):,}): {', '.join(doubts)}. They have no "
            "gloss. To settle one, choose its article in review, or write it as `crane (bird)`."
        )
    return lines


def print_status(
    counts: StatusCounts, audit: Audit | None, work: Path, curation: Path | None, as_json: bool
) -> None:
    if as_json:
        options.print_json(
            {**counts, "total": _totals(counts)} | ({"audit": asdict(audit)} if audit else {})
        )
        return
    _print_table(counts)
    if audit:
        print(f"{audit.summary} {audit.advice}".strip(), flush=True)
    if any(_totals(counts)[status] for status in QUEUED):
        say("Next:")
        _suggest_review(counts, work, curation, remembered_out(work))


def _print_table(counts: StatusCounts, with_text: Mapping[str, int] | None = None) -> None:
    table = Table("split", box=None, padding=(0, 0, 0, 1), pad_edge=False)
    for heading in ("classes", *STATUSES, *(["with text"] if with_text else [])):
        table.add_column(heading, justify="right")
    texts = {**with_text, "total": sum(with_text.values())} if with_text else {}
    for split, by_status in {**counts, "total": _totals(counts)}.items():
        numbers = [sum(by_status.values()), *by_status.values(), *([texts[split]] if texts else [])]
        table.add_row(
            split, *(f"{n:,}" for n in numbers), style=("bold" if split == "total" else "")
        )
    Console(width=100).print(table)  # A narrow terminal may fold a row, but cuts no number.


def _totals(counts: StatusCounts) -> dict[str, int]:
    return {status: sum(by_status[status] for by_status in counts.values()) for status in STATUSES}


def _suggest_review(counts: StatusCounts, work: Path, curation: Path | None, out: Path) -> None:
    if queued := sum(_totals(counts)[status] for status in QUEUED):
        folders = _flag("--work", work, WORK)
        if curation and curation.resolve() != curation_for(work, None).resolve():
            folders += f" --curation {shlex.quote(str(curation))}"
        say(f"  imagenet-wiki review{folders}   # classes left to decide: {queued:,}")
        folders += _flag("--out", out, remembered_out(work))
        say(f"  imagenet-wiki export{folders}   # after that")


def _flag(name: str, value: Path, default: Path) -> str:
    return "" if value == default else f" {name} {shlex.quote(str(value))}"


def _quoted(path: Path) -> str:
    return json.dumps(path.as_posix(), ensure_ascii=False)
