"""`--dump PATH`: a dump's file, or a folder of its parts."""

import re
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.dumps.dump import Dump, open_dump
from imagenet_wiki.sources.source import AUTO, KnownTitles, Origin, Pages, Source, SourceOptions
from imagenet_wiki.sources.storage import local_indexes
from imagenet_wiki.sources.streams import or_else_scan, read_streams
from imagenet_wiki.text.languages import ENGLISH


@dataclass
class DumpFiles(Source):
    dump: Dump
    options: SourceOptions

    @property
    def wiki(self) -> str:
        return self.dump.site.name

    @property
    def language(self) -> str:
        site = self.dump.site
        return "en" if site.language is ENGLISH else site.language_code

    def open(self, known: KnownTitles) -> Pages:
        dump, options = self.dump, self.options
        date = re.search(r"-(\d{4})-?(\d\d)-?(\d\d)$", dump.name)
        whole = Pages(dump, Origin(dump.name, date="-".join(date.groups()) if date else ""))
        # An index of the whole dump is an hour's work, and serves `review` better: keep to it.
        if options.route == AUTO and dump.fingerprint() in options.indexed:
            return whole
        files = [file.path for file in dump.files]
        indexes = local_indexes(files)
        identity = f"{dump.fingerprint()} {[index.stat().st_mtime_ns for index in indexes]}"
        pages = read_streams(whole.origin, identity, files, indexes, known, options)
        return or_else_scan(pages, self) if pages else whole


def recognise(given: str | Path, options: SourceOptions) -> Source | None:
    return DumpFiles(open_dump(given), options) if Path(given).exists() else None
