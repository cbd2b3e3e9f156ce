"""The closing summary of a build or export: what was made, what was not, and what to do next."""

import json
import shlex
from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from imagenet_wiki.cli import options
from imagenet_wiki.dataset.export import Report
from imagenet_wiki.dataset.remembered import remembered_out
from imagenet_wiki.decisions.audit import Audit
from imagenet_wiki.decisions.status import QUEUED, STATUSES, StatusCounts
from imagenet_wiki.options import BuildOptions
from imagenet_wiki.support import (
    DEFAULT_WORK_FOLDER,
    format_count,
    join_first_few,
    printable,
    say,
    warn,
    write_json,
)
from imagenet_wiki.support.logins import split_login
from imagenet_wiki.work_folder import REPORT_FILE, curation_for

# The summary names this many items of a list. The report in the work folder has them all.
_MOST_NAMED = 8
# The table is given this width, so that a narrow terminal may fold a row but cuts no number.
_TABLE_COLUMNS = 100


def print_report(report: Report, work: Path, curation: Path | None, as_json: bool) -> None:
    """Save the report of a build or export in the work folder, and print it for the user.

    `work` and `curation` are the command's own options, which the suggested next commands repeat.
    """
    record = {**asdict(report), "out": str(report.out)}
    write_json(work / REPORT_FILE, record)
    for title, reason in report.skipped_pages.items():
        warn(f"Skipped the page {title!r}: {reason}")
    if as_json:
        options.print_json(record)
        return
    _print_table(report.counts, report.with_text)
    lines = _lines_on_dataset(report) + _lines_on_meanings(report)
    if report.changed:
        lines.append(f"Against the export that it replaced, {report.changed}.")
    lines += _lines_on_problems(report, work / REPORT_FILE)
    print(printable("\n".join(lines)), flush=True)

    folder = json.dumps(report.out.as_posix(), ensure_ascii=False)
    program = f"from datasets import load_dataset; print(load_dataset({folder}))"
    say(f"\nNext:\n  python -c {shlex.quote(program)}")
    if not report.is_partial:  # With only the known titles, a review has no candidates to offer.
        _suggest_review(report.counts, work, curation, report.out)


def _lines_on_dataset(report: Report) -> list[str]:
    """Say where the dataset is, how many classes have text, and how many share it across splits."""
    classes = sum(sum(by_status.values()) for by_status in report.counts.values())
    with_text = sum(report.with_text.values())
    lines = [
        f"Wrote {report.out}: {with_text:,} of {format_count(classes, 'class')} "
        f"{'has' if classes == 1 else 'have'} text, from "
        f"{format_count(report.articles, 'article')}."
    ]
    if shared := report.shared_across_splits:
        lines.append(f"Classes that share a text with a class of another split: {shared:,}.")
    return lines


def _lines_on_meanings(report: Report) -> list[str]:
    """Say what we inferred of a list that gives only names, and which names remain in doubt."""
    lines = []
    if report.looks_like:
        lines.append(f"These look like {report.looks_like}.")
    if report.inferred:
        lines.append(
            "The list gives only names. What is known of "
            f"{format_count(report.inferred, 'class')} comes from an article or a stated kind, "
            "as the column inferred_by says."
        )
    if doubts := report.in_doubt:
        lines.append(
            f"Names with no sure meaning ({len(doubts):,}): {join_first_few(doubts, _MOST_NAMED)}. "
            "They have no gloss. To settle one, choose its article in review, or write it as "
            "`crane (bird)`."
        )
    if (report.inferred or doubts) and not (report.looks_like or report.has_kind):
        lines.append(
            "Each name was taken in an everyday sense. If they are all of one kind, such as cars "
            "or chickens, build again with --kind."
        )
    return lines


def suggest_images(report: Report, build_options: Mapping[str, Any]) -> None:
    """Print the command that weighs the photographs too, if `--classes` is a folder of them."""
    folder = Path(build_options["classes"] or "")
    is_unused = build_options["classes"] and folder.is_dir() and not build_options["images"]
    if (
        not is_unused
        or build_options["method"] == "paper"
        or not _waiting_for_review(report.counts)
    ):
        return
    if not any(subfolder.is_dir() and any(subfolder.iterdir()) for subfolder in folder.iterdir()):
        return
    command = ["imagenet-wiki", "build"]
    for field in fields(BuildOptions):
        value = folder if field.name == "images" else build_options[field.name]
        command += _as_flags(field.name, value, field.default)
    say(f"  {shlex.join(command)}   # or first let the photographs settle some")


def _as_flags(name: str, value: Any, default: Any) -> list[str]:
    """Return the words that give an option of `build` this value. An address loses any login."""
    flag = f"--{name.replace('_', '-')}"
    if str(value) == str(default) or value is None or value is False:
        return []
    if value is True:
        return [flag]
    values = value if isinstance(value, list | tuple) else [value]
    return [word for item in values for word in (flag, split_login(str(item))[0])]


def _lines_on_problems(report: Report, report_file: Path) -> list[str]:
    """Name the imported titles that were not used, and the templates that were dropped."""
    missing = [title for titles in report.missing_titles.values() for title in titles]
    problems = {
        "Imported titles that the source lacks": list(dict.fromkeys(missing)),
        "Classes that need a review, because their imported title does not fit": [
            f"{wnid}: {reason}" for wnid, reason in report.turned_down.items()
        ],
        "Templates dropped from the text": [
            f"{name} ({count})" for name, count in report.dropped_templates.items()
        ],
    }
    lines = [
        f"{heading} ({len(items):,}): {join_first_few(items, _MOST_NAMED)}."
        for heading, items in problems.items()
        if items
    ]
    if any(len(items) > _MOST_NAMED for items in problems.values()):
        lines.append(f"The whole lists are in {report_file}.")
    return lines


def print_status(
    counts: StatusCounts, audit: Audit | None, work: Path, curation: Path | None, as_json: bool
) -> None:
    """Print what `status` shows: the classes by split and status, and the audit if there is one."""
    if as_json:
        record: dict[str, object] = {**counts, "total": _totals(counts)}
        if audit:
            record["audit"] = asdict(audit)
        options.print_json(record)
        return
    _print_table(counts)
    if audit:
        print(f"{audit.summary} {audit.advice}".strip(), flush=True)
    if _waiting_for_review(counts):
        say("Next:")
        _suggest_review(counts, work, curation, remembered_out(work))


def _print_table(counts: StatusCounts, with_text: Mapping[str, int] | None = None) -> None:
    """Print a row for each split and a column for each status.

    `with_text` adds a column: the number of classes of each split that have text.
    """
    headings = ["classes", *STATUSES]
    rows = {
        split: [sum(by_status.values()), *by_status.values()]
        for split, by_status in {**counts, "total": _totals(counts)}.items()
    }
    if with_text:
        headings.append("with text")
        for split, number in {**with_text, "total": sum(with_text.values())}.items():
            rows[split].append(number)
    table = Table("split", box=None, padding=(0, 0, 0, 1), pad_edge=False)
    for heading in headings:
        table.add_column(heading, justify="right")
    for split, numbers in rows.items():
        style = "bold" if split == "total" else ""
        table.add_row(split, *(f"{number:,}" for number in numbers), style=style)
    Console(width=_TABLE_COLUMNS).print(table)


def _totals(counts: StatusCounts) -> dict[str, int]:
    """Return the number of classes of each status, over all splits."""
    return {status: sum(by_status[status] for by_status in counts.values()) for status in STATUSES}


def _waiting_for_review(counts: StatusCounts) -> int:
    """Return the number of classes in the review's queue."""
    totals = _totals(counts)
    return sum(totals[status] for status in QUEUED)


def _suggest_review(counts: StatusCounts, work: Path, curation: Path | None, out: Path) -> None:
    """Print the commands to review and export again, if any class is left to decide.

    They name only those folders that they would not find by default.
    """
    waiting = _waiting_for_review(counts)
    if not waiting:
        return
    folders = []
    if work != DEFAULT_WORK_FOLDER:
        folders += ["--work", str(work)]
    if curation and curation.resolve() != curation_for(work, None).resolve():
        folders += ["--curation", str(curation)]
    review = ["imagenet-wiki", "review", *folders]
    export = ["imagenet-wiki", "export", *folders]
    if out != remembered_out(work):
        export += ["--out", str(out)]
    say(f"  {shlex.join(review)}   # classes left to decide: {waiting:,}")
    say(f"  {shlex.join(export)}   # after that")
