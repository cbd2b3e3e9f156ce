"""The commands `export` and `status`."""

import os
from pathlib import Path
from typing import Any

import imagenet_wiki
from imagenet_wiki.cli.options import (
    JSON,
    LAST_BUILD,
    TEMPLATE,
    WORKERS,
    Options,
    option,
    print_json,
    takes,
)
from imagenet_wiki.options import FLAGS
from imagenet_wiki.support import Error, format_count, say, warn
from imagenet_wiki.support.memory import collect_garbage_seldom


def _on_or_off(name: str) -> Options:
    """Declare a flag of `build` and its `--no-` form. With neither, the value is None."""
    flag = name.replace("_", "-")
    return option(
        f"--{flag}/--no-{flag}",
        bool | None,
        None,
        FLAGS[name].help,
        keyword=name,
        show_default="as last time",
    )


@takes(
    option(
        "--out", Path | None, None, "Where the dataset goes.", "DIR", show_default="the build's"
    ),
    option("--csv", Path | None, None, "Write the titles in the published CSV form.", "FILE"),
    option("--sheet", Path | None, None, "Write a sheet to review in a spreadsheet.", "FILE"),
    option("--prompts", Path | None, None, "Write prompts for an image-text model.", "FILE"),
    option(
        "--key",
        str | None,
        None,
        "File each class's prompts under its name or its id.",
        "name|wnid",
        show_default="name",
    ),
    option("--language", str | None, None, "Write the prompts in this language.", "CODE"),
    option(
        "--format",
        str | None,
        None,
        "The layout of the prompts' JSON.",
        "cupl|clip-benchmark",
        show_default="cupl",
    ),
    TEMPLATE,
    option("--force", bool, False, "Replace an edited file, or a dataset of other classes."),
    _on_or_off("best_guess"),
    _on_or_off("broader"),
    WORKERS | LAST_BUILD | JSON,
)
def export(
    out: Path | None,
    csv: Path | None,
    sheet: Path | None,
    prompts: Path | None,
    key: str | None,
    language: str | None,
    format: str | None,
    template: list[str] | None,
    force: bool,
    best_guess: bool | None,
    broader: bool | None,
    workers: int | None,
    json: bool,
    **last_build: Any,
) -> None:
    """Write the dataset again with the decisions made since, or a list or sheet of them.

    Example: imagenet-wiki export --best-guess
    """
    collect_garbage_seldom()
    from imagenet_wiki.cli.summary import print_report

    for_prompts: dict[str, Any] = {"format": format, "language": language, "template": template}
    for_prompts = {name: value for name, value in for_prompts.items() if value}
    if for_prompts and not prompts:
        raise Error(
            f"--{min(for_prompts)} is for --prompts FILE. The dataset keeps the build's options."
        )
    files = [path for path in (prompts, csv, sheet) if path]
    if len({os.path.realpath(path) for path in files}) < len(files):
        raise Error("--prompts, --csv and --sheet each need a file of their own.")
    writes_dataset = out or not files
    if key and not prompts:
        warn("--key is not used: it is for --prompts.")
    if broader and not writes_dataset:
        warn("--broader is not used: it is for the dataset, which --out writes too.")

    rows_written = {}
    if prompts:
        rows_written["prompts"] = imagenet_wiki.export_prompts(
            prompts,
            key=key or "name",
            best_guess=best_guess,
            force=force,
            workers=workers,
            **for_prompts,
            **last_build,
        )
        say(f"Wrote {prompts}: prompts for {format_count(rows_written['prompts'], 'class')}.")
    if csv:
        rows_written["csv"] = imagenet_wiki.export_correspondences(
            csv, best_guess=bool(best_guess), force=force, **last_build
        )
        say(f"Wrote {csv}. Classes with an answer: {rows_written['csv']:,}.")
    if sheet:
        rows_written["sheet"] = imagenet_wiki.export_sheet(sheet, force=force, **last_build)
        say(
            f"Wrote {sheet}. In its `decision` column, put a candidate's number, titles with | "
            "between them, `ok` or `none`. Then run `imagenet-wiki decide --from` on it."
        )
    if writes_dataset:
        report = imagenet_wiki.export(
            best_guess=best_guess,
            broader=broader,
            out=out,
            force=force,
            workers=workers,
            **last_build,
        )
        print_report(report, last_build["work"], last_build["curation"], json)
        return
    say("The dataset itself is unchanged. `imagenet-wiki export` alone writes it.")
    if json:
        print_json(rows_written)


@takes(LAST_BUILD, JSON)
def status(json: bool, **options: Any) -> None:
    """Count the classes by status and split, and give the audited precision.

    Example: imagenet-wiki status --json
    """
    from imagenet_wiki.cli.summary import print_status

    workspace = imagenet_wiki.open_workspace(**options)
    choices = workspace.choices()
    counts = workspace.counts(choices)
    audit = workspace.audit(choices)
    print_status(counts, audit, options["work"], options["curation"], json)
