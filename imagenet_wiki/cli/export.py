"""export and status."""

from pathlib import Path
from typing import Annotated

from typer import Option

from imagenet_wiki.cli import options as o


def export(
    best_guess: o.BestGuess = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where the dataset goes.", show_default=str(o.OUT))
    ] = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write the titles in the published CSV form.")
    ] = None,
    sheet: Annotated[
        Path | None, Option(metavar="FILE", help="Write a sheet for review elsewhere.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace the CSV file or the sheet.")] = False,
    workers: o.Workers = None,
    work: o.Work = o.WORK,
    curation: o.Curation = o.CURATION,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Write the dataset again with the decisions made since, or a list or sheet of them.

    Example: imagenet-wiki export --best-guess
    """
    from imagenet_wiki import pipeline
    from imagenet_wiki.cli.summary import print_report
    from imagenet_wiki.progress import say
    from imagenet_wiki.review import api

    rows = {}
    if csv:
        rows["csv"] = api.export_correspondences(
            csv, best_guess=best_guess, force=force, work=work, curation=curation
        )
        say(f"Wrote {csv}. Classes with an answer: {rows['csv']:,}.")
    if sheet:
        rows["sheet"] = api.export_sheet(sheet, force=force, work=work, curation=curation)
        say(
            f"Wrote {sheet}. In its `decision` column, put a candidate's number, titles with | "
            "between them, `ok` or `none`. Then run `imagenet-wiki decide --from` on it."
        )
    if out or not rows:
        report = pipeline.export(
            best_guess=best_guess, out=out or o.OUT, work=work, curation=curation, workers=workers
        )
        print_report(report, work, curation, json)
    elif json:
        o.print_json(rows)


def status(
    work: o.Work = o.WORK,
    curation: o.Curation = o.CURATION,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Count the classes by status and split.

    Example: imagenet-wiki status --json
    """
    from imagenet_wiki import pipeline
    from imagenet_wiki.cli.summary import print_status

    print_status(pipeline.status(work=work, curation=curation), work, curation, json)
