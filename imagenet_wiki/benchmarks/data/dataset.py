"""An exported dataset, read as any outside user would: through its card."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import yaml
from huggingface_hub import metadata_load

from imagenet_wiki.benchmarks.cache import digest
from imagenet_wiki.support import Error

_COLUMNS = [
    "wnid",
    "names",
    "gloss",
    "group",
    "label",
    "titles",
    "texts",
    "abstracts",
    "visual_texts",
]
_OPTIONAL = [
    "urls",
    "prompts",
    "ancestors",
    "position",
]  # An export of format 1 has only the first.


@dataclass(frozen=True)
class ClassRow:
    wnid: str
    split: str
    names: list[str]
    gloss: str
    group: str
    in_ilsvrc: bool
    titles: list[str]
    articles: list[str]
    abstracts: list[str]
    visual: list[str]
    urls: list[str] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)
    ancestors: list[str] = field(default_factory=list)  # nearest first
    position: int | None = None

    @property
    def name(self) -> str:
        return self.names[0] if self.names else self.wnid

    @property
    def digest(self) -> str:
        """Columns that an old export lacks leave it as it was, so its records are still found."""
        first = [self.wnid, self.split, self.names, self.gloss, self.group, self.in_ilsvrc]
        first += [self.titles, self.articles, self.abstracts, self.visual]
        later = [self.prompts, self.ancestors, self.position]
        return digest(first + (later if later != [[], [], None] else []))

    def texts(self, source: str) -> list[str]:
        """What `--text SOURCE` says of this class: an entry per article, or none at all."""
        names = ", ".join(self.names)
        texts = {
            "article": self.articles,
            "abstract": self.abstracts,
            "visual": self.visual,
            "prompts": self.prompts,
            "names": [names],
            "gloss": [self.gloss],
            "names+gloss": [": ".join(part for part in (names, self.gloss) if part)],
        }[source]
        return [text for text in texts if text.strip()]


@dataclass(frozen=True)
class Dataset:
    name: str
    classes: list[ClassRow]

    @cached_property
    def digest(self) -> str:
        """Changes with anything that a run can read, and not with the folder's place or name."""
        return digest([row.digest for row in self.classes])

    def split(self, *names: str) -> list[ClassRow]:
        return [row for row in self.classes if row.split in names]

    def articles(self) -> list[str]:
        """Each article once, however many classes share it."""
        return list(dict.fromkeys(text for row in self.classes for text in row.articles))


def load_dataset(folder: Path) -> Dataset:
    try:
        classes = [
            _class_row(row, split)
            for split, path in _parquet_files(folder)
            for row in _read_rows(path)
        ]
    except (OSError, KeyError, TypeError, ValueError, yaml.YAMLError, pa.ArrowException) as error:
        raise Error(
            f"{folder} is not an exported dataset ({str(error).splitlines()[0]}). "
            "Pass the folder that `imagenet-wiki build` wrote as --dataset."
        ) from None
    return Dataset(folder.resolve().name, sorted(classes, key=lambda row: row.wnid))


def article_rows(folder: Path, titles: Collection[str]) -> Iterator[dict[str, Any]]:
    """Of the config `articles`, which an export with no text lacks."""
    columns, wanted = ["title", "url", "sections"], [("title", "in", sorted(titles))]
    for _, path in _parquet_files(folder, "articles") if titles else ():
        yield from pq.read_table(path, columns=columns, filters=wanted).to_pylist()


def _parquet_files(folder: Path, config: str = "default") -> Iterator[tuple[str, Path]]:
    configs = (metadata_load(folder / "README.md") or {}).get("configs", [])
    named = [c for c in configs if ("default" if c.get("default") else c["config_name"]) == config]
    if not named and config == "default":
        raise ValueError("its README.md lists no data files")
    for entry in named[0]["data_files"] if named else ():
        paths = entry["path"]
        for path in [paths] if isinstance(paths, str) else paths:
            yield entry["split"], folder / path


def _read_rows(path: Path) -> list[dict[str, Any]]:
    present = [name for name in _OPTIONAL if name in pq.read_schema(path).names]
    return pq.read_table(path, columns=_COLUMNS + present).to_pylist()


def _class_row(row: dict[str, Any], split: str) -> ClassRow:
    return ClassRow(
        wnid=row["wnid"],
        split=split,
        names=row["names"],
        gloss=row["gloss"] or "",
        group=row["group"],
        in_ilsvrc=row["label"] is not None,
        titles=row["titles"],
        articles=row["texts"],
        abstracts=row["abstracts"],
        visual=row["visual_texts"],
        **{name: row[name] for name in _OPTIONAL if row.get(name) is not None},
    )
