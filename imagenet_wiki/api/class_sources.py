"""The classes that a classifier chooses among: from a dataset, its own build, or names alone."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from imagenet_wiki import __version__
from imagenet_wiki.benchmarks.data.dataset import ClassRow, Dataset, load_dataset
from imagenet_wiki.classes import SETS, ImageClass
from imagenet_wiki.classes.proposals import BUNDLED
from imagenet_wiki.dataset.folder import LOCK
from imagenet_wiki.dataset.prompts import list_prompts
from imagenet_wiki.dataset.prompts.own import OWN_PROMPTS, note_owners, read_own_prompts
from imagenet_wiki.dataset.prompts.style import Style
from imagenet_wiki.decisions.identity import ClassList
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.support import (
    DEFAULT_WORK_FOLDER,
    Error,
    StrPath,
    file_digest,
    format_count,
    is_offline,
    say,
    warn,
)
from imagenet_wiki.support.disk_cache import make_cache_key
from imagenet_wiki.work_folder import curation_for, make_work_folder, remembered_classes

DEFAULT_CLASSES = "1k"
_DEFAULT_DUMP = "enwiki-live"
# These have too many classes to ask a live wiki about, unless the user says so with `--dump`.
_LARGE_SETS = ("1k", "21k")
# With more classes than this, each has a single prompt, or they would take hours on a CPU.
_MAX_CLASSES_WITH_ALL_PROMPTS = 2000
# A build from a live wiki is made again after this long, as the pages that it fetched are.
_LIVE_FRESH_SECONDS = 24 * 3600
_FOLDER_NAME_DIGITS = 12


@dataclass(frozen=True)
class ClassSource:
    """The options that say which classes to use. Each has the meaning of its flag."""

    classes: StrPath = DEFAULT_CLASSES
    dump: StrPath | None = None
    column: str | None = None
    kind: str | None = None
    templates: tuple[str, ...] = ()
    api: str | None = None
    contact: str | None = None
    work: Path = DEFAULT_WORK_FOLDER
    offline: bool = False
    dataset: Path | None = None
    explain: bool = False

    @property
    def set_name(self) -> str | None:
        """Return the name of the set of ImageNet's classes that `classes` is, or None."""
        if isinstance(self.classes, str) and self.classes.lower() in SETS:
            return self.classes.lower()
        return None


class OpenedClasses(NamedTuple):
    dataset: Dataset
    export: Path | None  # the folder that holds the classes' articles, if there is one


def open_classes(source: ClassSource) -> OpenedClasses:
    """Load the classes. A wiki is asked only if the source has a `dump`, or is to `explain`."""
    export = source.dataset or _export_with_articles(source)
    dataset = _read_export(export) if export else _describe_by_names(source)
    rows = dataset.classes
    if source.set_name == "21k":
        rows = [row for row in rows if "person" not in [row.name, *row.ancestors]]
        say(f"Leaving out the {len(dataset.classes) - len(rows):,} kinds of person.")
    if len(rows) > _MAX_CLASSES_WITH_ALL_PROMPTS:
        say(
            f"With more than {_MAX_CLASSES_WITH_ALL_PROMPTS:,} classes, only the first prompt of "
            "each is used."
        )
        rows = [replace(row, prompts=row.prompts[:1]) for row in rows]
    return OpenedClasses(replace(dataset, classes=rows), export)


@contextmanager
def as_set_or_path(classes: StrPath | Iterable[str] | None) -> Iterator[StrPath]:
    """Yield the classes as `--classes` takes them. A list of names becomes a temporary file.

    So the names are read by the same rules as those of a file.
    """
    if classes is None:
        yield DEFAULT_CLASSES
        return
    if isinstance(classes, StrPath):
        yield classes
        return
    if isinstance(classes, Mapping | bytes) or not isinstance(classes, Iterable):
        raise Error("classes must be a list of names, the name of a set, or a path.")
    names = list(classes)
    if not names:
        raise Error("The list of classes is empty.")
    for name in names:
        if not isinstance(name, str) or not name.strip():
            raise Error(f"The list of classes holds {name!r}, which is not a name.")
    with TemporaryDirectory() as folder:
        path = Path(folder, "classes.json")
        path.write_text(json.dumps(sorted(names) if isinstance(classes, set) else names))
        try:
            yield path
        except Error as error:
            raise Error(str(error).replace(str(path), "The list of classes")) from None


def _read_export(folder: Path) -> Dataset:
    """Return the classes of an export, in the order of their list."""
    dataset = load_dataset(folder)
    if not any(row.prompts for row in dataset.classes):
        warn(f"{folder} is from before prompts, so only the classes' names are used.")
    return replace(dataset, classes=sorted(dataset.classes, key=lambda row: row.position or 0))


def _export_with_articles(source: ClassSource) -> Path | None:
    """Return an export of the classes, built if need be, or None if names alone are to serve."""
    if not source.dump and (not source.explain or source.set_name in _LARGE_SETS):
        return None
    dump = source.dump or _DEFAULT_DUMP
    curation = curation_for(source.work, None)
    if (curation / OWN_PROMPTS).exists():
        # Entries that are new were written while the user's own build was current, and not ours.
        note_owners(curation, ClassList(remembered_classes(source.work)))

    # An export made online is the better one, and serves offline too. The reverse is not so.
    online_export = _export_folder(source, dump, curation, offline=False)
    if not is_offline(source.offline):
        if not _is_built(online_export) or _has_expired(online_export, dump):
            _build(source, dump, curation, online_export)
        return online_export
    if _is_built(online_export):
        return online_export
    if not source.dump:
        return None
    offline_export = _export_folder(source, dump, curation, offline=True)
    if not _is_built(offline_export):
        _build(source, dump, curation, offline_export)
    return offline_export


def _export_folder(source: ClassSource, dump: StrPath, curation: Path, offline: bool) -> Path:
    """Return the place for an export, which changes with everything that it is made from."""
    curated_files = sorted([*curation.glob("*.jsonl"), *curation.glob(OWN_PROMPTS)])
    key = make_cache_key(
        __version__,
        _content_of_list(source.classes),
        _stamp_of_dump(dump),
        [file_digest(path) for path in curated_files],
        (source.column, source.kind, source.templates, source.api, offline),
    )
    return source.work / "classify" / key[:_FOLDER_NAME_DIGITS]


def _content_of_list(classes: StrPath) -> object:
    """Return a value that changes when the list does."""
    path = Path(classes)
    if path.is_dir():
        return sorted(entry.name for entry in path.iterdir() if entry.is_dir())
    return file_digest(path) if path.is_file() else str(classes)


def _stamp_of_dump(dump: StrPath) -> object:
    """Return a value that changes when a local dump does. It is too large to read for that."""
    path = Path(dump)
    if not path.exists():
        return dump
    return path.resolve(), path.stat().st_size, path.stat().st_mtime_ns


def _is_built(export: Path) -> bool:
    return (export / LOCK).exists()


def _has_expired(export: Path, dump: StrPath) -> bool:
    """Tell whether the export is of a live wiki, and old."""
    age = time.time() - (export / LOCK).stat().st_mtime
    return str(dump).endswith("-live") and age > _LIVE_FRESH_SECONDS


def _build(source: ClassSource, dump: StrPath, curation: Path, export: Path) -> None:
    """Build an export. All of ours share one work folder, apart from the user's own build."""
    # This takes a second to import, and most runs go by names alone.
    from imagenet_wiki.api.building import build

    make_work_folder(source.work)
    is_sample = dump == "sample"
    report = build(
        dump,
        classes=source.classes,
        column=source.column,
        kind=source.kind,
        template=source.templates,
        correspondences="none" if is_offline(source.offline) and not is_sample else "published",
        proposals=BUNDLED if source.set_name and not is_sample else None,
        api=source.api,
        contact=source.contact,
        out=export,
        work=export.with_name("build"),
        curation=curation,
        offline=source.offline,
    )
    # The lock's time says when the export was last made, even if nothing in it changed.
    (export / LOCK).touch()
    class_count = sum(sum(by_status.values()) for by_status in report.counts.values())
    with_text_count = sum(report.with_text.values())
    say(f"Classes with an article: {with_text_count:,} of {class_count:,}, in {export}.")


def _describe_by_names(source: ClassSource) -> Dataset:
    """Return the classes with the prompts that their list and WordNet give, and no articles."""
    classes = load_classes(
        source.classes, kind=source.kind, column=source.column, offline=source.offline
    )
    say(f"Going by the names of {format_count(len(classes), 'class')}.")
    curation = curation_for(source.work, None)
    class_list = ClassList(classes)
    note_owners(curation, class_list, source.work)
    style = Style(source.kind or "", source.templates, read_own_prompts(curation, class_list))
    prompts = list_prompts(classes, {}, style)
    rows = [_as_row(image_class, list(prompts[image_class.wnid])) for image_class in classes]
    return Dataset(str(source.classes), rows)


def _as_row(image_class: ImageClass, prompts: list[str]) -> ClassRow:
    """Return the row that an export would have for a class without an article."""
    return ClassRow(
        wnid=image_class.wnid,
        split=image_class.split,
        written_name=image_class.name,
        names=list(image_class.names),
        gloss=image_class.gloss,
        group=image_class.group,
        in_ilsvrc=image_class.label is not None,
        titles=[],
        articles=[],
        abstracts=[],
        visual=[],
        prompts=prompts,
        ancestors=[ancestor.names[0] for ancestor in image_class.ancestors],
        position=image_class.position,
    )
