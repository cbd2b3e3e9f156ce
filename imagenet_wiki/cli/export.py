"""export and status."""

import os
from pathlib import Path
from typing import Any

import imagenet_wiki
from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.options import option
from imagenet_wiki.options import FLAGS
from imagenet_wiki.support import Error, counted, say, warn
from imagenet_wiki.support.garbage import collect_seldom


def _remembered(keyword: str, help: str) -> o.Options:
    """Return a flag and its opposite. With neither, the value is None."""
    name = keyword.replace("_", "-")
    flags = f"--{name}/--no-{name}"
    return option(flags, bool | None, None, help, keyword=keyword, show_default="as last time")


@o.takes(
    option(
        "--out", Path | None, None, "Where the dataset goes.", "DIR", show_default="the build's"
    ),
    option("--csv", Path | None, None, "Write the titles in the published CSV form.", "FILE"),
    option("--sheet", Path | None, None, "Write a sheet for review elsewhere.", "FILE"),
    option("--prompts", Path | None, None, "Write JSON for an image-text model.", "FILE"),
    option("--key", str | None, None, "What the prompts go by.", "name|wnid", show_default="name"),
    option("--language", str | None, None, "Write the prompts in this language.", "CODE"),
    option(
        "--format", str | None, None, "Of the prompts.", "cupl|clip-benchmark", show_default="cupl"
    ),
    o.TEMPLATE,
    option("--force", bool, False, "Replace an edited file, or a dataset of other classes."),
    _remembered("best_guess", FLAGS["best_guess"].help),
    _remembered("broader", FLAGS["broader"].help),
    o.WORKERS | o.LAST_BUILD | o.JSON,
)
def export(
    out: Path | None, csv: Path | None, sheet: Path | None, force: bool, json: bool, **options: Any
) -> None:
    """Write the dataset again with the decisions made since, or a list or sheet of them.

    Example: imagenet-wiki export --best-guess
    """
    collect_seldom()
    from imagenet_wiki.cli.summary import print_report

    best_guess, workers, rows = options.pop("best_guess"), options.pop("workers"), {}
    prompts, key, broader = map(options.pop, ("prompts", "key", "broader"))
    of_prompts = {name: options.pop(name) for name in ("language", "format", "template")}
    of_prompts = {name: value for name, value in of_prompts.items() if value}
    if of_prompts and not prompts:
        raise Error(
            f"--{min(of_prompts)} is for --prompts FILE. The dataset keeps the build's options."
        )
    files = [path for path in (prompts, csv, sheet) if path]
    if len({os.path.realpath(path) for path in files}) < len(files):
        raise Error("--prompts, --csv and --sheet each need a file of their own.")
    for flag, is_idle, use in (
        ("--key", key and not prompts, "--prompts"),
        ("--broader", broader and files and not out, "the dataset, which --out writes too"),
    ):
        if is_idle:
            warn(f"{flag} is not used: it is for {use}.")
    if prompts:
        rows["prompts"] = imagenet_wiki.export_prompts(
            prompts,
            key=key or "name",
            best_guess=best_guess,
            force=force,
            workers=workers,
            **of_prompts,
            **options,
        )
        say(f"Wrote {prompts}: prompts for {counted(rows['prompts'], 'class')}.")
    if csv:
        rows["csv"] = imagenet_wiki.export_correspondences(
            csv, best_guess=bool(best_guess), force=force, **options
        )
        say(f"Wrote {csv}. Classes with an answer: {rows['csv']:,}.")
    if sheet:
        rows["sheet"] = imagenet_wiki.export_sheet(sheet, force=force, **options)
        say(
            f"Wrote {sheet}. In its `decision` column, put a candidate's number, titles with | "
            "between them, `ok` or `none`. Then run `imagenet-wiki decide --from` on it."
        )
    if out or not rows:
        report = imagenet_wiki.export(
            best_guess=best_guess, broader=broader, out=out, force=force, workers=workers, **options
        )
        print_report(report, options["work"], options["curation"], json)
        return
    say("The dataset itself is unchanged. `imagenet-wiki export` alone writes it.")
    if json:
        o.print_json(rows)


@o.takes(o.LAST_BUILD, o.JSON)
def status(json: bool, **options: Any) -> None:
    """Count the classes by status and split, and give the audited precision.

    Example: imagenet-wiki status --json
    """
    from imagenet_wiki.cli.summary import print_status

    workspace = imagenet_wiki.open_workspace(**options)
    choices = workspace.choices()
    counts, audit = workspace.counts(choices), workspace.audit(choices)
    print_status(counts, audit, options["work"], options["curation"], json)
