"""The ways to get pages, and the choice among them. source.py has their interface."""

from importlib import import_module
from pathlib import Path

from imagenet_wiki.sources.source import Source, SourceContext
from imagenet_wiki.support import Error

# Modules of this package. The first whose `recognise` takes a `--dump` is its source.
SOURCES = (
    "live",
    "history",
    "sample",
    "paper",
    "named",
    "files",
)


def find_source(given: str | Path, context: SourceContext) -> Source:
    """Return the source that `given`, the value of `--dump`, stands for."""
    for name in SOURCES:
        source = import_module(f"{__name__}.{name}").recognise(given, context)
        if source:
            return source
    raise Error(
        f"--dump {given}: there is no such file or folder. Nor is it `sample`, `published`, "
        "enwiki-live, or a dump's name such as enwiki-20200120."
    )
