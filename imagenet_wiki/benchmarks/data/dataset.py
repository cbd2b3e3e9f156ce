"""Reading a dataset that `imagenet-wiki build` exported, as any outside user would.

The dataset's card, README.md, lists the Parquet files of each *config* (a table). The default
config has a row for each class, and the config `articles` a row for each article.
"""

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

_REQUIRED_COLUMNS = [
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
# The columns that an older export may lack, each with its field of ClassRow. Format 1 has only
# `urls`, and `name` came with format 4.
_FIELD_BY_OPTIONAL_COLUMN = {
    "urls": "urls",
    "prompts": "prompts",
    "ancestors": "ancestors",
    "position": "position",
    "name": "written_name",
}


@dataclass(frozen=True)
class ClassRow:
    """One class, with every text that describes it."""

    wnid: str  # the class's id: WordNet's, such as n02391049, or that of the user's own list
    split: str  # train, validation, test or extra
    names: list[str]  # its synonyms, as WordNet or the class list has them
    gloss: str  # WordNet's definition
    group: str  # animal, plant or other
    in_ilsvrc: bool  # whether it is one of ImageNet's usual 1,000 classes
    titles: list[str]  # of its articles
    articles: list[str]  # each article's whole text
    abstracts: list[str]  # each article's text before the first heading
    visual: list[str]  # each article's sentences on appearance
    urls: list[str] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)  # short sentences for an image-text model
    ancestors: list[str] = field(default_factory=list)  # in WordNet, the nearest first
    position: int | None = None  # in the class list that the dataset was built from
    written_name: str = ""  # the column `name`, if the export has it

    @property
    def name(self) -> str:
        """Return the one name by which the class goes in results and in "a photo of a NAME"."""
        return self.written_name or self.first_name

    @property
    def first_name(self) -> str:
        """Return the first of the class's synonyms, or its id if it has none."""
        return self.names[0] if self.names else self.wnid

    @property
    def digest(self) -> str:
        """Return a digest of everything in the row that can change a run's result."""
        values: list[Any] = [self.wnid, self.split, self.names, self.gloss, self.group]
        values += [self.in_ilsvrc, self.titles, self.articles, self.abstracts, self.visual]
        # An export of format 1 lacks these. Its digest leaves them out, as its records do.
        if self.prompts or self.ancestors or self.position is not None:
            values += [self.prompts, self.ancestors, self.position]
        if self.name != self.first_name:
            values.append(self.name)
        return digest(values)

    def texts(self, source: str) -> list[str]:
        """Return the class's texts of the kind that `--text SOURCE` names, without blank ones."""
        names = ", ".join(self.names)
        texts_by_source = {
            "article": self.articles,
            "abstract": self.abstracts,
            "visual": self.visual,
            "prompts": self.prompts,
            "names": [names],
            "gloss": [self.gloss],
            "names+gloss": [": ".join(part for part in (names, self.gloss) if part)],
        }
        return [text for text in texts_by_source[source] if text.strip()]


@dataclass(frozen=True)
class Dataset:
    """All the classes of an export."""

    name: str
    classes: list[ClassRow]

    @cached_property
    def digest(self) -> str:
        """Return a digest of the classes. It does not depend on the folder's place or name."""
        return digest([row.digest for row in self.classes])

    def split(self, *names: str) -> list[ClassRow]:
        """Return the classes that are in any of the named splits."""
        return [row for row in self.classes if row.split in names]

    def articles(self) -> list[str]:
        """Return the text of each article once, however many classes share it."""
        return list(dict.fromkeys(text for row in self.classes for text in row.articles))


def load_dataset(folder: Path) -> Dataset:
    """Read the classes of an exported dataset, sorted by id."""
    classes = []
    try:
        for split, path in _parquet_files(folder):
            classes += _read_classes(path, split)
    except (OSError, KeyError, TypeError, ValueError, yaml.YAMLError, pa.ArrowException) as error:
        raise Error(
            f"{folder} is not an exported dataset ({str(error).splitlines()[0]}). "
            "Pass the folder that `imagenet-wiki build` wrote as --dataset."
        ) from None
    return Dataset(folder.resolve().name, sorted(classes, key=lambda row: row.wnid))


def article_rows(folder: Path, titles: Collection[str]) -> Iterator[dict[str, Any]]:
    """Yield the `title`, `url` and `sections` of each of these articles that the export holds."""
    if not titles:
        return
    columns = ["title", "url", "sections"]
    filters = [("title", "in", sorted(titles))]
    for _, path in _parquet_files(folder, "articles"):
        yield from pq.read_table(path, columns=columns, filters=filters).to_pylist()


def _parquet_files(folder: Path, config_name: str = "default") -> Iterator[tuple[str, Path]]:
    """Yield the split and the path of each file that the card lists for a config.

    Only the default config must exist. An export without text has no `articles`.
    """
    config = _find_config(folder, config_name)
    if config is None:
        if config_name == "default":
            raise ValueError("its README.md lists no data files")
        return
    for entry in config["data_files"]:
        paths = [entry["path"]] if isinstance(entry["path"], str) else entry["path"]
        for path in paths:
            yield entry["split"], folder / path


def _find_config(folder: Path, config_name: str) -> dict[str, Any] | None:
    """Return a config's entry in the card. "default" finds the one that is marked as default."""
    card = metadata_load(folder / "README.md") or {}
    for config in card.get("configs", []):
        name = "default" if config.get("default") else config["config_name"]
        if name == config_name:
            return config
    return None


def _read_classes(path: Path, split: str) -> list[ClassRow]:
    """Read the classes in one Parquet file, which all belong to `split`."""
    stored_columns = pq.read_schema(path).names
    optional = [column for column in _FIELD_BY_OPTIONAL_COLUMN if column in stored_columns]
    return [
        ClassRow(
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
            **{
                _FIELD_BY_OPTIONAL_COLUMN[column]: row[column]
                for column in optional
                if row[column] is not None
            },
        )
        for row in pq.read_table(path, columns=_REQUIRED_COLUMNS + optional).to_pylist()
    ]
