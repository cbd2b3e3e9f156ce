"""A dataset's files, from its lock and its articles."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from imagenet_wiki.classes import SPLITS, ImageClass
from imagenet_wiki.dataset import schema
from imagenet_wiki.dataset.card import Tally, write_card
from imagenet_wiki.dataset.extras.gather import ForeignTexts, Translations
from imagenet_wiki.dataset.extras.records import Facts
from imagenet_wiki.dataset.folder import LOCK, lock_digest, write_parquet
from imagenet_wiki.dataset.leaks import shared_texts
from imagenet_wiki.dataset.lock import Lock, write_lock
from imagenet_wiki.dataset.parts import Related, own_articles
from imagenet_wiki.dataset.plain import in_label_order, plain_rows, plain_schema
from imagenet_wiki.matching.result import Relation
from imagenet_wiki.text import Article

_ILSVRC_CLASSES = 1000


def write_dataset(
    folder: Path,
    lock: Lock,
    articles: Mapping[str, Article],
    chosen: Mapping[str, Related],
    foreign: ForeignTexts,
) -> tuple[Lock, Tally]:
    """Write a dataset's data files, its lock file and its card into `folder`.

    `articles` are whole, by title. `chosen` is by class id, and `foreign` has the articles in
    other languages. Return the lock with the names of the files in it, and what those hold.
    """
    class_rows = {c.wnid: _class_row(c, chosen[c.wnid], lock) for c in lock.classes}
    tables = _plan_tables(lock, class_rows, articles, chosen, foreign)
    files: dict[str, dict[str, str]] = {}
    with ThreadPoolExecutor(2) as threads:  # Arrow compresses outside the interpreter.
        names = threads.map(lambda table: _write_table(folder, table), tables)
        for table, name in zip(tables, names, strict=True):
            files.setdefault(table.config, {})[table.split] = name
    lock = replace(lock, files=files)
    write_lock(folder / LOCK, lock)

    with_text = {
        split: sum(bool(chosen[c.wnid]) for c in lock.classes if c.split == split)
        for split in files["default"]
    }
    filled = {
        column
        for column in schema.class_columns(lock.dataset_format).names
        if any(row[column] or row[column] == 0 for row in class_rows.values())
    }
    tally = Tally(with_text, _shared_across_splits(lock.classes, chosen), filled)
    write_card(folder, lock, lock_digest(folder), tally)
    return lock, tally


class _Table(NamedTuple):
    """One split of one config, which becomes one data file."""

    config: str
    split: str
    columns: pa.Schema
    rows: Iterable[dict[str, Any]]


def _plan_tables(
    lock: Lock,
    class_rows: Mapping[str, dict[str, Any]],
    articles: Mapping[str, Article],
    chosen: Mapping[str, Related],
    foreign: ForeignTexts,
) -> list[_Table]:
    """Return the tables that a dataset has. An empty one would fail the whole load, so none is."""

    def class_table(config: str, split: str, classes: Sequence[ImageClass]) -> _Table:
        columns = schema.class_columns(lock.dataset_format)
        return _Table(config, split, columns, [class_rows[c.wnid] for c in classes])

    tables = []
    translations = lock.extras.translations
    for split in SPLITS:
        classes = [c for c in lock.classes if c.split == split]
        if classes:
            tables.append(class_table("default", split, classes))
        if any(chosen[c.wnid] for c in classes):
            rows = _article_rows(classes, chosen, articles)
            tables.append(_Table("articles", split, schema.ARTICLES, rows))
        if any(c.wnid in translations for c in classes):
            rows = _language_rows(classes, translations, foreign)
            tables.append(_Table("languages", split, schema.LANGUAGES, rows))
    if ilsvrc := _ilsvrc_classes(lock.classes):
        tables.append(class_table("1k", "train", ilsvrc))
    if lock.dataset_format >= schema.FIRST_FORMAT_WITH_NAME:
        classes = in_label_order(lock)
        tables.append(_Table("plain", "train", plain_schema(classes), plain_rows(classes, chosen)))
    return tables


def _ilsvrc_classes(classes: Sequence[ImageClass]) -> list[ImageClass]:
    """Return ILSVRC's classes in the order of their labels, or none unless all 1,000 are there."""
    # Where a list has a synset twice, its first class stands for the label.
    by_label = {c.label: c for c in reversed(classes) if c.label is not None}
    if len(by_label) < _ILSVRC_CLASSES:
        return []
    return [by_label[label] for label in range(_ILSVRC_CLASSES)]


def _write_table(folder: Path, table: _Table) -> str:
    """Write a table into its config's subfolder, and return the file's path within the dataset."""
    subfolder = "data" if table.config == "default" else table.config
    return write_parquet(folder, f"{subfolder}/{table.split}", table.columns, table.rows)


def _shared_across_splits(classes: Sequence[ImageClass], chosen: Mapping[str, Related]) -> int:
    """Count the classes that share a text with a class of another split."""
    # A section's URL ends in its heading, and so tells it from the article's other sections.
    parts = {
        wnid: [(a.title, a.url if relation == Relation.SECTION else "") for a, relation in related]
        for wnid, related in chosen.items()
    }
    return len(shared_texts(parts, {c.wnid: c for c in classes}).across_splits)


def _class_row(c: ImageClass, related: Related, lock: Lock) -> dict[str, Any]:
    """Return a class's row of the default config. `related` has its articles."""
    choice = lock.choices[c.wnid]
    prompts = lock.prompts[c.wnid]
    articles = [article for article, _ in related]
    return {
        "wnid": c.wnid,
        "names": c.names,
        "gloss": c.gloss,
        "group": c.group,
        "label": c.label,
        "titles": [a.title for a in articles],
        "texts": [a.text for a in articles],
        "abstracts": [a.abstract for a in articles],
        "visual_texts": [a.visual_text for a in articles],
        "urls": [a.url for a in articles],
        "page_ids": [a.page_id for a in articles],
        "revision_ids": [a.revision_id for a in articles],
        "status": choice.status,
        "prompts": list(prompts),
        "position": c.position,
        "ancestors": [ancestor.names[0] for ancestor in c.ancestors],
        "confidence": choice.confidence if articles else None,
        "relations": [relation for _, relation in related],
        "chosen_by": choice.chosen_by if articles or not choice.titles else None,
        "prompt_sources": list(prompts.values()),
        "inferred_by": c.inferred_by or None,
        **_facts_row(related, lock.extras.facts),
        "name": c.name,
    }


def _facts_row(related: Related, facts: Mapping[str, Facts]) -> dict[str, Any]:
    """Return the columns of `--facts` for a class with these articles. `facts` is by title."""
    own = [facts.get(article.title, Facts()) for article in own_articles(related)]
    # A class with two articles may be two species, and then has no one scientific name.
    taxa = [fact for fact in own if fact.scientific_name]
    taxon = taxa[0] if len(taxa) == 1 else Facts()
    return {
        "wikidata_ids": [fact.item for fact in own if fact.item],
        "scientific_name": taxon.scientific_name or None,
        "taxonomy": taxon.taxonomy or None,
        "image_urls": [fact.picture for fact in own if fact.picture],
    }


def _language_rows(
    classes: Sequence[ImageClass], translations: Translations, foreign: ForeignTexts
) -> Iterator[dict[str, Any]]:
    """Yield the rows of the config `languages`: one for each class and language."""
    for c in classes:
        for code, translation in translations.get(c.wnid, {}).items():
            article = foreign.get((code, translation.revision_id))
            yield {
                "wnid": c.wnid,
                "language": code,
                "name": translation.name,
                "title": translation.title or None,
                "url": translation.url or None,
                "revision_id": translation.revision_id or None,
                "text": article and article.text,
                "abstract": article and article.abstract,
            }


def _article_rows(
    classes: Sequence[ImageClass], chosen: Mapping[str, Related], articles: Mapping[str, Article]
) -> Iterator[dict[str, Any]]:
    """Yield the rows of the config `articles`: one for each article of these classes, whole."""
    wnids = defaultdict(list)
    for c in classes:
        for title in dict.fromkeys(article.title for article, _ in chosen[c.wnid]):
            wnids[title].append(c.wnid)
    for title in sorted(wnids):
        article = articles[title]
        yield {
            "wnids": wnids[title],
            "title": title,
            "page_id": article.page_id,
            "revision_id": article.revision_id,
            "url": article.url,
            "text": article.text,
            "abstract": article.abstract,
            "sections": [(s.heading, s.level, s.paragraphs) for s in article.sections],
            "categories": article.categories,
        }
