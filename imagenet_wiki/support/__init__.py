"""What any program needs: files, processes, messages, tables and HTTP.

The names that most modules use are offered here. `imagenet-wiki --help` imports this file, so it
leaves out the modules that are slow to import, such as `http` and `validation`.
"""

from imagenet_wiki.support.environment import (
    DEFAULT_CURATION_FOLDER,
    DEFAULT_OUT_FOLDER,
    DEFAULT_WORK_FOLDER,
    cache_folder,
    is_offline,
)
from imagenet_wiki.support.files import (
    StrPath,
    atomic_write,
    file_digest,
    file_lock,
    write_json,
    write_text,
)
from imagenet_wiki.support.messages import (
    Error,
    escape_markdown,
    format_count,
    join_first_few,
    printable,
    say,
    warn,
)
from imagenet_wiki.support.reading import read_text
from imagenet_wiki.support.tables import Row, read_table

__all__ = [
    "DEFAULT_CURATION_FOLDER",
    "DEFAULT_OUT_FOLDER",
    "DEFAULT_WORK_FOLDER",
    "Error",
    "Row",
    "StrPath",
    "atomic_write",
    "cache_folder",
    "escape_markdown",
    "file_digest",
    "file_lock",
    "format_count",
    "is_offline",
    "join_first_few",
    "printable",
    "read_table",
    "read_text",
    "say",
    "warn",
    "write_json",
    "write_text",
]
