"""What any program needs: files, processes, progress, tables and HTTP."""

from imagenet_wiki.support.errors import Error
from imagenet_wiki.support.files import (
    CURATION,
    OUT,
    WORK,
    StrPath,
    file_digest,
    locked,
    replacing,
    write_json,
    write_text,
)
from imagenet_wiki.support.network import cache_folder, is_offline
from imagenet_wiki.support.progress import as_markdown, counted, printable, say, some, warn
from imagenet_wiki.support.reading import read_text
from imagenet_wiki.support.tables import Row, read_table

__all__ = [
    "CURATION", "OUT", "WORK", "Error", "Row", "StrPath", "as_markdown", "cache_folder",
    "counted", "file_digest", "is_offline", "locked", "printable", "read_table", "read_text",
    "replacing", "say", "some", "warn", "write_json", "write_text",
]  # fmt: skip
