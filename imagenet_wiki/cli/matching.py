"""The commands `show` and `evaluate`, which explain and score the matcher's choices."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

import imagenet_wiki
from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.options import option

_SHOWN_DIFFERENCES = 20  # about a screenful

_AGAINST_HELP = (
    "The right answers: a CSV of class ids and titles, a folder of such files, a decision log, "
    "or `links` for those that the last build took from --links."
)
_PLOT_HELP = (
    "Draw how the precision changes as more matches are accepted, and how often each confidence "
    "is right (PNG, SVG or PDF)."
)


@o.takes(o.LAST_BUILD, o.JSON)
def show(
    name: Annotated[str, Argument(metavar="CLASS", help="The class's id or name.")],
    json: bool,
    **options: Any,
) -> None:
    """Show a class's candidate articles, and why each won or lost.

    Example: imagenet-wiki show jaguar
    """
    from imagenet_wiki.cli.matching_output import print_explanation

    explanation = imagenet_wiki.show(name, **options)
    if json:
        o.print_json(asdict(explanation))
    else:
        print_explanation(explanation)


@o.takes(
    option("--against", Path, o.REQUIRED, _AGAINST_HELP, "PATH"),
    option("--plot", Path | None, None, _PLOT_HELP, "FILE"),
    option(
        "--all", bool, False, f"List every difference, not only the first {_SHOWN_DIFFERENCES}."
    ),
    o.FORCE | o.LAST_BUILD | o.JSON,
)
def evaluate(all: bool, json: bool, **options: Any) -> None:
    """Score the automatic matches against a reference list.

    Example: imagenet-wiki evaluate --against correspondences.csv --plot precision.png
    """
    from imagenet_wiki.cli.matching_output import print_differences, print_evaluation, print_legend

    evaluation = imagenet_wiki.evaluate(**options)
    if json:
        o.print_json(asdict(evaluation))
    else:
        print_evaluation(evaluation)
        print_legend(evaluation)
        print_differences(evaluation.differences, limit=None if all else _SHOWN_DIFFERENCES)
