"""The classes that `classify` chooses among: from a dataset, a build of its own, or names alone."""

from dataclasses import dataclass, replace
from pathlib import Path

from imagenet_wiki import __version__
from imagenet_wiki.api.building import build
from imagenet_wiki.benchmarks.data.dataset import ClassRow, Dataset, load_dataset
from imagenet_wiki.classes import SETS, ImageClass
from imagenet_wiki.classes.proposals import BUNDLED, bundled_proposals
from imagenet_wiki.dataset.folder import LOCK
from imagenet_wiki.dataset.prompts import class_prompts
from imagenet_wiki.dataset.prompts.own import OWN_PROMPTS, note_owners, read_own_prompts
from imagenet_wiki.dataset.prompts.style import Style
from imagenet_wiki.decisions.identity import ClassList
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.support import StrPath, file_digest, format_count, is_offline, say, warn
from imagenet_wiki.support.disk_cache import make_cache_key
from imagenet_wiki.work_folder import curation_for, remembered_classes

LIVE = "enwiki-live"
_WITHOUT_WIKI = ("1k", "21k")
_MANY = 2000  # classes. Past this, each has a single prompt, or they would take hours on a CPU.
_ARTICLES_ADD = (
    "With --dump {}, each would have a link to its article, and --explain its sentences."
)


@dataclass(frozen=True)
class ClassSource:
    classes: StrPath | None
    dump: StrPath | None
    column: str | None
    kind: str | None
    templates: tuple[str, ...]
    api: str | None
    contact: str | None
    work: Path
    offline: bool


def from_dataset(folder: Path) -> Dataset:
    dataset = load_dataset(folder)
    if not any(row.prompts for row in dataset.classes):
        warn(f"{folder} is from before prompts, so only the classes' names are used.")
    return replace(dataset, classes=sorted(dataset.classes, key=lambda row: row.position or 0))


def open_classes(source: ClassSource) -> tuple[Dataset, Path | None]:
    """And the folder of the export that has their articles, if there is one."""
    name = source.classes or "1k"
    is_ours = isinstance(name, str) and name.lower() in _WITHOUT_WIKI
    folder = None
    if source.dump or not (is_ours or is_offline(source.offline)):
        dataset = from_dataset(folder := _built(replace(source, classes=name)))
    else:
        dataset = _by_names(replace(source, classes=name))
        count = format_count(len(dataset.classes), "class")
        say(f"Going by the names of {count}. {_ARTICLES_ADD.format(LIVE if is_ours else 'FILE')}")
    rows = dataset.classes
    if is_ours and str(name).lower() == "21k":
        rows = [row for row in rows if "person" not in [row.name, *row.ancestors]]
        say(f"Leaving out the {len(dataset.classes) - len(rows):,} kinds of person.")
    if len(rows) > _MANY:
        say(f"With more than {_MANY:,} classes, only the first prompt of each is used.")
        rows = [replace(row, prompts=row.prompts[:1]) for row in rows]
    return replace(dataset, classes=rows), folder


def _built(source: ClassSource) -> Path:
    """An export for each list and source. They share a work folder, apart from the user's build."""
    curation, dump = curation_for(source.work, None), source.dump or LIVE
    if (curation / OWN_PROMPTS).exists():
        # Entries that are new were written while the user's own build was current, and not ours.
        note_owners(curation, ClassList(remembered_classes(source.work)))
    edited = [*curation.glob("*.jsonl"), *curation.glob(OWN_PROMPTS)]
    decided = [file_digest(path) for path in sorted(edited)]
    asked = source.column, source.kind, source.templates, source.api, decided
    key = make_cache_key(__version__, _content(source.classes or ""), _stamp(dump), *asked)
    out = source.work / "classify" / key[:12]
    if not (out / LOCK).exists():
        report = build(
            dump,
            classes=source.classes,
            column=source.column,
            kind=source.kind,
            template=source.templates,
            correspondences="none"
            if is_offline(source.offline) and dump != "sample"
            else "published",
            proposals=BUNDLED if str(source.classes).lower() in SETS and dump != "sample" else None,
            api=source.api,
            contact=source.contact,
            out=out,
            work=out.with_name("build"),
            curation=curation,
            offline=source.offline,
        )
        classes = sum(sum(by_status.values()) for by_status in report.counts.values())
        say(
            f"Classes with an article: {sum(report.with_text.values()):,} of {classes:,}, in {out}."
        )
    return out


def _content(classes: StrPath) -> object:
    if (path := Path(classes)).is_dir():
        return sorted(entry.name for entry in path.iterdir() if entry.is_dir())
    return file_digest(path) if path.is_file() else str(classes)


def _stamp(dump: StrPath) -> object:
    path = Path(dump)
    return (path.resolve(), path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else dump


def _by_names(source: ClassSource) -> Dataset:
    classes = load_classes(
        source.classes or "", kind=source.kind, column=source.column, offline=source.offline
    )
    curation, class_list = curation_for(source.work, None), ClassList(classes)
    note_owners(curation, class_list, source.work)
    own = read_own_prompts(curation, class_list)
    style = Style(source.kind or "", source.templates, own)
    return Dataset(str(source.classes), [_row(_as_proposed(c), style) for c in classes])


def _as_proposed(c: ImageClass) -> ImageClass:
    """WordNet's first name may mislead, as `cock` and `hip` do. A proposal has a plainer one."""
    if c.is_named_by_list or not (proposal := bundled_proposals().get(c.synset)):
        return c
    if not (name := proposal.plain_name):
        return c
    others = [
        n for n, sense in zip(c.names, c.senses, strict=False) if n != name and sense.rank == 1
    ]
    return replace(c, names=(name, *others), senses=())


def _row(c: ImageClass, style: Style) -> ClassRow:
    return ClassRow(
        wnid=c.wnid,
        split=c.split,
        names=list(c.names),
        gloss=c.gloss,
        group=c.group,
        in_ilsvrc=c.label is not None,
        titles=[],
        articles=[],
        abstracts=[],
        visual=[],
        prompts=list(class_prompts(c, [], style)),
        ancestors=[ancestor.names[0] for ancestor in c.ancestors],
        position=c.position,
    )
