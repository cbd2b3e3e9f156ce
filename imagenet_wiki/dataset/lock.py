"""The lock file: all that an export is made from, but for its articles' text.

An export is written from a Lock and those articles alone, so `rebuild` can make the same bytes.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pydantic import SkipValidation, TypeAdapter, ValidationError

from imagenet_wiki import __version__
from imagenet_wiki.classes import SETS, SPLITS, ImageClass
from imagenet_wiki.classes.model import Sense
from imagenet_wiki.classes.stored import classes_as_json, classes_from_json
from imagenet_wiki.dataset import schema
from imagenet_wiki.dataset.extras.records import Extras, text_digest
from imagenet_wiki.dataset.folder import DATA_FILE, LOCK
from imagenet_wiki.dataset.prompts import Prompts
from imagenet_wiki.dataset.prompts.style import Style
from imagenet_wiki.decisions.status import Choice, Status
from imagenet_wiki.index.articles import MARKUPS
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.support import Error, read_text
from imagenet_wiki.text import Article
from imagenet_wiki.text.site import Site

FORMAT = 2
# Format 1 lacks `prompts`, and is the lock of a dataset of format 3.
FORMAT_WITHOUT_PROMPTS = 1
_DATASET_FORMATS = {FORMAT_WITHOUT_PROMPTS: 3, FORMAT: schema.FORMAT}
# The versions of these libraries can change a data file's bytes.
_LIBRARIES = ("mwparserfromhell", "pyarrow", "babel", "lxml")
_MAX_CAUSE_CHARACTERS = 200  # of the reason in the message for a damaged lock


class Revision(NamedTuple):
    """The version of an article that a dataset holds."""

    page_id: int
    revision_id: int
    sha256: str  # of its plain text, cut to 16 digits


def revisions_of(articles: Mapping[str, Article]) -> dict[str, Revision]:
    """Return the revision of each article, in the order of their titles."""
    return {
        title: Revision(article.page_id, article.revision_id, text_digest(article))
        for title, article in sorted(articles.items())
    }


def versions() -> dict[str, str]:
    """Return the installed versions of this package and of `_LIBRARIES`, by name."""
    return {"imagenet-wiki": __version__} | {name: version(name) for name in _LIBRARIES}


@dataclass(frozen=True)
class Lock:
    """The content of a lock file. Its JSON has these fields by name, so rename none of them."""

    origin: Origin
    site: Site
    date: str  # the source's, or else that of its newest revision
    checksum: str  # of a dump that has no date
    options: dict[str, Any]  # those of `build` and `export` that shape a dataset, by name
    choices: dict[str, Choice]  # by class
    decisions: dict[str, str]  # by class, the id of the line that stood in the log
    articles: dict[str, Revision]  # by title
    authors_list: bool  # whether the `published` rows are Bujwid and Sullivan's
    audit: list[str]  # the card's sentences on it
    later: dict[str, str]  # the day of each revision that is later than a live source's date
    style: Style
    extras: Extras
    versions: dict[str, str] = field(default_factory=versions)
    files: dict[str, dict[str, str]] = field(default_factory=dict)  # by config and split
    classes: SkipValidation[Sequence[ImageClass]] = ()
    # These are by class. They are kept, so that better rules for prompts spoil no earlier lock.
    prompts: dict[str, Prompts] = field(default_factory=dict)
    format: int = FORMAT

    @property
    def dataset_format(self) -> int:
        """Return the format of the dataset that this is the lock of."""
        return _DATASET_FORMATS[self.format]

    @property
    def is_of_our_sets(self) -> bool:
        """Say whether the classes are one of ImageNet's sets, such as `1k`, and no user's list."""
        return str(self.options.get("classes")).lower() in SETS

    @property
    def data_files(self) -> list[str]:
        """Return the paths of all the data files, within the dataset's folder."""
        return [name for by_split in self.files.values() for name in by_split.values()]


_ADAPTER = TypeAdapter(Lock)


def write_lock(path: Path, lock: Lock) -> None:
    """Save a lock as JSON, with a line for each class and article, so that git shows a change."""
    # What a name's other meanings are is of use only to the matcher, and is half of the size.
    classes = [
        replace(c, senses=tuple(Sense(sense.rank, ()) for sense in c.senses)) for c in lock.classes
    ]
    choices = {wnid: c for wnid, c in lock.choices.items() if c != Choice(Status.PENDING)}
    record = _ADAPTER.dump_python(replace(lock, choices={}, classes=()), mode="json")
    record["choices"] = TypeAdapter(dict[str, Choice]).dump_python(choices, exclude_defaults=True)
    if lock.format == FORMAT_WITHOUT_PROMPTS:
        del record["prompts"]
    record = {"format": lock.format, **record, **classes_as_json(classes)}
    parts = (f"{json.dumps(key)}: {_in_lines(value)}" for key, value in record.items())
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8", newline="\n")


def _in_lines(value: Any) -> str:
    """Return a value as JSON. If it is a mapping or a list, each item has a line of its own."""
    if isinstance(value, Mapping) and value:
        items = (f"{json.dumps(key)}: {json.dumps(item)}" for key, item in value.items())
        return "{\n " + ",\n ".join(items) + "\n}"
    if isinstance(value, list) and value:
        return "[\n " + ",\n ".join(map(json.dumps, value)) + "\n]"
    return json.dumps(value)


def read_lock(given: Path) -> Lock:
    """Read and check a lock file. `given` is an export's folder, or the file itself."""
    path = given / LOCK if given.is_dir() else given
    if not path.exists():
        cause = "Exports before format 3 have none." if given.is_dir() else ""
        raise Error(f"There is no lock file at {path}. {cause}".strip())
    try:
        record = json.loads(read_text(path), parse_int=_int64)
        if record["format"] > FORMAT:
            raise Error(f"{path} is of a newer imagenet-wiki. Upgrade to read it.")
        # JSON can spell half of a character, which no data file can hold. A file's name may.
        json.dumps(record | {"options": None}, ensure_ascii=False).encode()
        lock = _ADAPTER.validate_python(record | {"classes": _checked_classes(record)})
        choices = {c.wnid: lock.choices.get(c.wnid, Choice(Status.PENDING)) for c in lock.classes}
        lock = replace(lock, choices=choices)
        _check_consistency(lock)
        return lock
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
    except KeyError as error:
        cause = f"it lacks {error}"
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = str(error)
    cause = cause[:_MAX_CAUSE_CHARACTERS]
    raise Error(f"{path} is not a lock file of imagenet-wiki, or is damaged ({cause}).")


def _int64(digits: str) -> int:
    """Read an integer of the JSON, or raise ValueError if no data file could hold it."""
    number = int(digits)
    if abs(number) >= 2**63:
        raise ValueError("a number is too large")
    return number


def _checked_classes(record: dict[str, Any]) -> list[ImageClass]:
    """Return the classes in a lock's JSON, after checking the type of each field."""
    # pydantic trusts an instance of a dataclass, so the classes go through it as plain values.
    adapter = TypeAdapter(list[ImageClass])
    return adapter.validate_python(adapter.dump_python(classes_from_json(record), warnings=False))


def _check_consistency(lock: Lock) -> None:
    """Raise ValueError if the parts of a lock that was edited by hand do not go together."""
    if not lock.data_files or not all(map(DATA_FILE.fullmatch, lock.data_files)):
        raise ValueError("`files` does not name the data files")
    if not lock.classes or len(lock.choices) < len(lock.classes):
        raise ValueError("it has no classes, or two with one id")
    if lock.format not in _DATASET_FORMATS:
        raise ValueError(f"there is no format {lock.format}")
    if lock.format == FORMAT and not all(lock.prompts.get(c.wnid) for c in lock.classes):
        raise ValueError("a class has no prompts")
    if lock.origin.markup not in MARKUPS:
        raise ValueError(f"there is no markup {lock.origin.markup}")
    if "imagenet-wiki" not in lock.versions:
        raise ValueError("`versions` lacks that of imagenet-wiki")
    for name in ("best_guess", "broader"):
        if not isinstance(lock.options.get(name), bool):
            raise ValueError(f"the option {name} is neither true nor false")
    if not isinstance(lock.options.get("languages", ""), str):
        raise ValueError("the option languages is not a text")
    for url in (lock.site.base, lock.origin.api, *lock.extras.apis.values()):
        urlsplit(url)
    for c in lock.classes:
        _check_class(c, lock.choices[c.wnid])


def _check_class(c: ImageClass, choice: Choice) -> None:
    """Raise ValueError if a class, or the choice of its articles, could not be exported."""
    name_lists = [c.names, *(ancestor.names for ancestor in c.ancestors)]
    if not all(names and all(map(str.strip, names)) for names in name_lists):
        raise ValueError(f"the class {c.wnid} or one of its ancestors has no name")
    if c.split not in SPLITS:
        raise ValueError(f"the class {c.wnid} is in no known split")
    if {len(choice.relations), len(choice.sections)} - {0, len(choice.titles)}:
        raise ValueError(f"the titles, relations and sections of {c.wnid} differ in number")
