"""Options that several commands share."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Option

WORK = Path(".imagenet-wiki")
CURATION = Path("curation")
OUT = Path("imagenet-wiki")

Work = Annotated[
    Path, Option("--work", metavar="DIR", help="The work folder: a cache, safe to delete.")
]
Curation = Annotated[Path, Option("--curation", metavar="DIR", help="The folder of decision logs.")]
Out = Annotated[Path, Option("--out", metavar="DIR", help="Where the dataset goes.")]
Offline = Annotated[
    bool, Option("--offline", envvar="IMAGENET_WIKI_OFFLINE", help="Open no connection.")
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Workers = Annotated[
    int | None, Option("--workers", metavar="N", min=1, help="Processes.", show_default="all cores")
]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Scan on this Dask cluster.")
]
BestGuess = Annotated[
    bool, Option("--best-guess", help="Give each pending class its top candidate.")
]


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, default=str))
