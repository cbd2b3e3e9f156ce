"""A dataset's files, from its lock and its articles."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from imagenet_wiki.classes import SPLITS, ImageClass
from imagenet_wiki.dataset import schema
from imagenet_wiki.dataset.card import write_card
from imagenet_wiki.dataset.extras.gather import ForeignTexts, Translations
from imagenet_wiki.dataset.extras.records import Facts
from imagenet_wiki.dataset.folder import LOCK, lock_digest, write_parquet
from imagenet_wiki.dataset.leaks import shared_texts
from imagenet_wiki.dataset.lock import Lock, write_lock
from imagenet_wiki.dataset.prompts import Prompts
from imagenet_wiki.decisions.status import Choice, Status
from imagenet_wiki.matching.result import Relation
from imagenet_wiki.text import Article

# The articles or sections that one class has, each with what it is to the class.
Related = list[tuple[Article, Relation]]

_ILSVRC_CLASSES = 1000


class WrittenDataset(NamedTuple):
    """What is known of a dataset only once its files are written."""

    lock: Lock  # with its files
    with_text: dict[str, int]  # classes, by split
    shared_across_splits: int


def parts_chosen(
    choices: Mapping[str, Choice], articles: Mapping[str, Article]
) -> tuple[dict[str, Related], dict[str, str]]:
    """Give each class its articles, or the sections of them that were chosen.

    Return those by class id. Also return, by `Title#Heading`, why any section is left out.
    """
    chosen: dict[str, Related] = {wnid: [] for wnid in choices}
    skipped = {}
    for wnid, choice in choices.items():
        for title, relation, heading in choice.parts:
            whole = articles.get(title)
            if whole is None:
                continue
            part = whole.section(heading) if heading else whole
            if part:
                chosen[wnid].append((part, relation))
            elif choice.status != Status.REVIEWED:  # A redirect may name a mere anchor.
                chosen[wnid].append((whole, Relation.BROADER))
            else:
                skipped[f"{title}#{heading}"] = (
                    f"the article no longer has this section, for {wnid}"
                )
    return chosen, skipped


def own_articles(related: Related) -> list[Article]:
    """Return the articles that are on the class itself. Only these may lend it their title."""
    return [article for article, relation in related if relation == Relation.SAME]


def write_dataset(
    folder: Path,
    lock: Lock,
    articles: Mapping[str, Article],
    chosen: Mapping[str, Related],
    prompts: Mapping[str, Prompts],
    foreign: ForeignTexts,
) -> WrittenDataset:
    """Write a dataset's data files, its lock file and its card into `folder`.

    `articles` are whole, by title. `chosen` and `prompts` are by class id, and `foreign` has the
    articles in other languages.
    """
    tables = _plan_tables(lock, articles, chosen, prompts, foreign)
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
    shared = _shared_across_splits(lock.classes, chosen)
    write_card(folder, lock, lock_digest(folder), with_text, shared)
    return WrittenDataset(lock, with_text, shared)


class _Table(NamedTuple):
    """One split of one config, which becomes one data file."""

    config: str
    split: str
    columns: pa.Schema
    rows: Iterator[dict[str, Any]]  # made only as they are written, to save memory


def _plan_tables(
    lock: Lock,
    articles: Mapping[str, Article],
    chosen: Mapping[str, Related],
    prompts: Mapping[str, Prompts],
    foreign: ForeignTexts,
) -> list[_Table]:
    """Return the tables that a dataset has. An empty one would fail the whole load, so none is."""

    def class_rows(classes: Sequence[ImageClass]) -> Iterator[dict[str, Any]]:
        for c in classes:
            row = _class_row(c, chosen[c.wnid], lock.choices[c.wnid], prompts[c.wnid])
            yield row | _facts_row(chosen[c.wnid], lock.extras.facts)

    tables = []
    translations = lock.extras.translations
    for split in SPLITS:
        classes = [c for c in lock.classes if c.split == split]
        if classes:
            tables.append(_Table("default", split, schema.CLASSES, class_rows(classes)))
        if any(chosen[c.wnid] for c in classes):
            rows = _article_rows(classes, chosen, articles)
            tables.append(_Table("articles", split, schema.ARTICLES, rows))
        if any(c.wnid in translations for c in classes):
            rows = _language_rows(classes, translations, foreign)
            tables.append(_Table("languages", split, schema.LANGUAGES, rows))
    if ilsvrc := _ilsvrc_classes(lock.classes):
        tables.append(_Table("1k", "train", schema.CLASSES, class_rows(ilsvrc)))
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


def _class_row(c: ImageClass, related: Related, choice: Choice, prompts: Prompts) -> dict[str, Any]:
    """Return a class's row of the default config, but for the columns of `--facts`."""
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
