"""export and status."""

from imagenet_wiki.cli import options as o


def export(
    best_guess: o.BestGuess = False,
    out: o.Out = o.OUT,
    workers: o.Workers = None,
    work: o.Work = o.WORK,
    curation: o.Curation = o.CURATION,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Write the dataset again, with the decisions made since the build.

    Example: imagenet-wiki export --best-guess
    """
    from imagenet_wiki import pipeline
    from imagenet_wiki.cli.summary import print_report

    report = pipeline.export(
        best_guess=best_guess, out=out, work=work, curation=curation, workers=workers
    )
    print_report(report, work, curation, json)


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
