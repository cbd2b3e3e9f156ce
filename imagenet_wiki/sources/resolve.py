"""A source: a dump on disk, and where its text is from. routes.py finds those that are not here."""

import re
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.errors import Error
from imagenet_wiki.sources.correspondences import Correspondences
from imagenet_wiki.sources.dump import Dump, open_dump

# An origin's routes. The last three bring only the pages that known titles lead to.
SAMPLE, WHOLE_DUMP, STREAMS, API, PUBLISHED = "sample", "dump", "streams", "api", "published"

SAMPLE_DUMP = Path(__file__).parent.parent / "sample" / "samplewiki.xml"
SAMPLE_CLASSES = SAMPLE_DUMP.with_name("classes.csv")


@dataclass(frozen=True)
class Origin:
    """Where a source's text is from, as the dataset's card tells it."""

    name: str
    route: str = WHOLE_DUMP
    date: str = ""  # YYYY-MM-DD, where it is known
    authors_list: bool = False  # whether the imported list is Bujwid and Sullivan's

    @property
    def is_partial(self) -> bool:
        """Such a source holds only chosen articles: there is nothing to match or search."""
        return self.route in (STREAMS, API, PUBLISHED)


@dataclass(frozen=True)
class Source:
    dump: Dump
    origin: Origin
    correspondences: Correspondences | None = None  # where the source brings its own


def resolve_source(source: str | Path) -> Source:
    """The sample, or a dump's file or folder."""
    if source == SAMPLE:
        return Source(open_dump(SAMPLE_DUMP), Origin(SAMPLE, SAMPLE))
    if not Path(source).exists():
        raise Error(
            f"--dump {source}: there is no such file or folder. Nor is it `sample`, `published`, "
            "or a dump's name such as enwiki-20200120."
        )
    dump = open_dump(source)
    date = re.search(r"-(\d{4})-?(\d\d)-?(\d\d)$", dump.name)
    return Source(dump, Origin(dump.name, date="-".join(date.groups()) if date else ""))
