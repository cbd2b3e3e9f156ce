"""From what a user gives as `--dump` to a dump on disk."""

import re
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.errors import Error
from imagenet_wiki.sources.dump import Dump, open_dump

SAMPLE = "sample"
SAMPLE_DUMP = Path(__file__).parent.parent / "sample" / "samplewiki.xml"
SAMPLE_CLASSES = SAMPLE_DUMP.with_name("classes.csv")


@dataclass(frozen=True)
class Origin:
    """Where a source's text is from, as the dataset's card tells it."""

    name: str
    route: str = "dump"  # or "sample"
    date: str = ""  # YYYY-MM-DD, where it is known


@dataclass(frozen=True)
class Source:
    dump: Dump
    origin: Origin


def resolve_source(source: str | Path) -> Source:
    if source == SAMPLE:
        return Source(open_dump(SAMPLE_DUMP), Origin(SAMPLE, SAMPLE))
    if not Path(source).exists():
        raise Error(f"--dump {source}: there is no such file or folder.")
    dump = open_dump(source)
    date = re.search(r"-(\d{4})-?(\d\d)-?(\d\d)$", dump.name)
    return Source(dump, Origin(dump.name, date="-".join(date.groups()) if date else ""))
