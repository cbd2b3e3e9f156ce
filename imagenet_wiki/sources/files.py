"""`--dump PATH`: a dump's file, or a folder of its parts."""

import re
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.dumps.dump import Dump, open_dump
from imagenet_wiki.options import AUTO
from imagenet_wiki.sources.source import KnownTitles, Origin, Pages, Source, SourceContext
from imagenet_wiki.sources.storage import local_indexes
from imagenet_wiki.sources.streams import or_else_scan, read_streams
from imagenet_wiki.text.languages import ENGLISH

# A dump's name ends in its date, with or without hyphens.
_DATE_AT_END = re.compile(r"-(\d{4})-?(\d\d)-?(\d\d)$")


@dataclass
class DumpFiles(Source):
    """A dump that is on this machine."""

    dump: Dump
    context: SourceContext

    @property
    def wiki(self) -> str:
        return self.dump.site.name

    @property
    def language(self) -> str:
        site = self.dump.site
        return "en" if site.language is ENGLISH else site.language_code

    def open(self, known: KnownTitles) -> Pages:
        """Return only the pages of the known titles if those will do, and else the whole dump."""
        dump = self.dump
        date = _DATE_AT_END.search(dump.name)
        whole = Pages(dump, Origin(dump.name, date="-".join(date.groups()) if date else ""))
        # An index of the whole dump is an hour's work, and serves `review` better: keep to it.
        if self.context.options.route == AUTO and dump.fingerprint() in self.context.indexed:
            return whole
        files = [file.path for file in dump.files]
        indexes = local_indexes(files)
        identity = f"{dump.fingerprint()} {[index.stat().st_mtime_ns for index in indexes]}"
        pages = read_streams(whole.origin, identity, files, indexes, known, self.context)
        return or_else_scan(pages, self) if pages else whole


def recognise(given: str | Path, context: SourceContext) -> Source | None:
    """Return this source if `--dump` is the path of a file or folder, and else None."""
    return DumpFiles(open_dump(given), context) if Path(given).exists() else None
