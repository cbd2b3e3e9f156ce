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
    write_new,
)
from imagenet_wiki.support.network import address, cache_folder, is_offline
from imagenet_wiki.support.progress import as_markdown, counted, printable, say, some, warn
from imagenet_wiki.support.tables import Row, read_table, read_text

__all__ = [
    "CURATION", "OUT", "WORK", "Error", "Row", "StrPath", "address", "as_markdown", "cache_folder",
    "counted", "file_digest", "is_offline", "locked", "printable", "read_table", "read_text",
    "replacing", "say", "some", "warn", "write_json", "write_new",
]  # fmt: skip
