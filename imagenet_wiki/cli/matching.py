"""show and evaluate."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from imagenet_wiki.cli import options as o


def show(
    name: Annotated[str, Argument(metavar="CLASS", help="A wnid, or a name.")],
    work: o.Work = o.WORK,
    curation: o.Curation = o.CURATION,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Show a class's candidates, and why each won or lost.

    Example: imagenet-wiki show jaguar
    """
    from imagenet_wiki.cli.matching_output import print_explanation
    from imagenet_wiki.matching import inspection

    explanation = inspection.show(name, work=work, curation=curation)
    if json:
        o.print_json(asdict(explanation))
    else:
        print_explanation(explanation)


def evaluate(
    against: Annotated[
        Path,
        Option(metavar="PATH", help="A list in the published format, a folder, or Fernando's TSV."),
    ],
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw precision against coverage (PNG, SVG, PDF).")
    ] = None,
    every: Annotated[
        bool, Option("--all", help="List every difference, not only the first 20.")
    ] = False,
    work: o.Work = o.WORK,
    curation: o.Curation = o.CURATION,
    offline: o.Offline = False,
    json: o.Json = False,
) -> None:
    """Score the automatic matches against a reference list.

    Example: imagenet-wiki evaluate --against correspondences.csv --plot precision.png
    """
    from imagenet_wiki.cli.matching_output import print_differences, print_evaluation, print_legend
    from imagenet_wiki.matching import inspection

    evaluation = inspection.evaluate(against, plot=plot, work=work)
    if json:
        o.print_json(asdict(evaluation))
    else:
        print_evaluation(evaluation)
        print_legend(evaluation)
        print_differences(evaluation.differences, None if every else 20)
