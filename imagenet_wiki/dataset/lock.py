"""The lock file: all that an export is made from, but for its articles' text.

An export is written from a Lock and those articles alone, so `rebuild` can make the same bytes.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import SkipValidation, TypeAdapter, ValidationError

from imagenet_wiki import __version__
from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.model import Sense
from imagenet_wiki.classes.stored import classes_as_json, classes_from_json
from imagenet_wiki.dataset.extras.records import Extras, text_digest
from imagenet_wiki.dataset.folder import LOCK
from imagenet_wiki.dataset.prompts.style import Style
from imagenet_wiki.decisions.status import Choice, Status
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.support import Error, read_text
from imagenet_wiki.text import Article
from imagenet_wiki.text.site import Site

FORMAT = 1
_LIBRARIES = (
    "mwparserfromhell",
    "pyarrow",
    "babel",
    "lxml",
)  # whose versions can change a file's bytes


class Revision(NamedTuple):
    page_id: int
    revision_id: int
    sha256: str  # of its plain text, cut to 16 digits

    @classmethod
    def of(cls, article: Article) -> "Revision":
        return cls(article.page_id, article.revision_id, text_digest(article))


def versions() -> dict[str, str]:
    return {"imagenet-wiki": __version__} | {name: version(name) for name in _LIBRARIES}


@dataclass(frozen=True)
class Lock:
    origin: Origin
    site: Site
    date: str  # the source's, or else that of its newest revision
    checksum: str  # of a dump that has no date
    options: dict[str, Any]
    choices: dict[str, Choice]
    decisions: dict[str, str]  # by class, the id of the line that stood in the log
    articles: dict[str, Revision]
    authors_list: bool  # whether the `published` rows are Bujwid and Sullivan's
    audit: list[str]  # the card's sentences on it
    later: dict[str, str]  # the day of each revision that is later than a live source's date
    style: Style
    extras: Extras
    versions: dict[str, str] = field(default_factory=versions)
    files: dict[str, dict[str, str]] = field(default_factory=dict)  # by config and split
    classes: SkipValidation[Sequence[ImageClass]] = ()

    @property
    def data_files(self) -> list[str]:
        return [name for by_split in self.files.values() for name in by_split.values()]


_ADAPTER = TypeAdapter(Lock)


def write_lock(path: Path, lock: Lock) -> None:
    """A line for each class and article, so that git shows what changed."""
    # What a name's other meanings are is of use only to the matcher, and is half of the size.
    classes = [
        replace(c, senses=tuple(Sense(sense.rank, ()) for sense in c.senses)) for c in lock.classes
    ]
    choices = {wnid: c for wnid, c in lock.choices.items() if c != Choice(Status.PENDING)}
    record = _ADAPTER.dump_python(replace(lock, choices={}, classes=()), mode="json")
    record["choices"] = TypeAdapter(dict[str, Choice]).dump_python(choices, exclude_defaults=True)
    record = {"format": FORMAT, **record, **classes_as_json(classes)}
    parts = (f"{json.dumps(key)}: {_in_lines(value)}" for key, value in record.items())
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8", newline="\n")


def _in_lines(value: Any) -> str:
    if isinstance(value, Mapping) and value:
        return (
            "{\n " + ",\n ".join(json.dumps(dict([item]))[1:-1] for item in value.items()) + "\n}"
        )
    if isinstance(value, list) and value:
        return "[\n " + ",\n ".join(map(json.dumps, value)) + "\n]"
    return json.dumps(value)


def read_lock(given: Path) -> Lock:
    """`given` is an export's folder, or the lock file itself."""
    if not (path := given / LOCK if given.is_dir() else given).exists():
        cause = "Exports before format 3 have none." if given.is_dir() else ""
        raise Error(f"There is no lock file at {path}. {cause}".strip())
    try:
        record = json.loads(read_text(path))
        if record["format"] > FORMAT:
            raise Error(f"{path} is of a newer imagenet-wiki. Upgrade to read it.")
        classes = classes_from_json(record)
        lock = _ADAPTER.validate_python(record | {"classes": classes})
    except (ValidationError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Error(f"{path} is not a lock file of imagenet-wiki, or is damaged.") from None
    choices = {c.wnid: lock.choices.get(c.wnid, Choice(Status.PENDING)) for c in classes}
    return replace(lock, choices=choices)
