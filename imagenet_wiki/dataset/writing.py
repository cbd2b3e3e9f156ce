"""A dataset's files, from its lock and its articles."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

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

Related = list[tuple[Article, Relation]]
_ILSVRC = 1000


class Written(NamedTuple):
    lock: Lock  # with its files
    with_text: dict[str, int]  # classes, by split
    shared_across_splits: int


def parts_chosen(
    choices: Mapping[str, Choice], articles: Mapping[str, Article]
) -> tuple[dict[str, Related], dict[str, str]]:
    """What each class gets of the articles, and why any section is left out."""
    chosen: dict[str, Related] = {wnid: [] for wnid in choices}
    skipped = {}
    for wnid, choice in choices.items():
        for title, relation, heading in choice.parts:
            whole = articles.get(title)
            if part := (whole.section(heading) if whole and heading else whole):
                chosen[wnid].append((part, relation))
            elif whole and choice.status != Status.REVIEWED:  # A redirect may name a mere anchor.
                chosen[wnid].append((whole, Relation.BROADER))
            elif whole:
                skipped[f"{title}#{heading}"] = (
                    f"the article no longer has this section, for {wnid}"
                )
    return chosen, skipped


def own_articles(related: Related) -> list[Article]:
    """Only these may lend a class their title and first sentence."""
    return [article for article, relation in related if relation == Relation.SAME]


def write_dataset(
    folder: Path,
    lock: Lock,
    articles: Mapping[str, Article],
    chosen: Mapping[str, Related],
    prompts: Mapping[str, Prompts],
    foreign: ForeignTexts,
) -> Written:
    def rows(classes: Sequence[ImageClass]) -> Iterator[dict[str, Any]]:
        return (
            _class_row(c, chosen[c.wnid], lock.choices[c.wnid], prompts[c.wnid])
            | _facts_row(chosen[c.wnid], lock.extras.facts)
            for c in classes
        )

    tables, with_text = {}, {}
    for split in SPLITS:
        if classes := [c for c in lock.classes if c.split == split]:
            tables["default", split] = f"data/{split}", schema.CLASSES, rows(classes)
            with_text[split] = sum(bool(chosen[c.wnid]) for c in classes)
        if with_text.get(split):  # An empty Parquet file would fail the whole load.
            of_articles = _article_rows(classes, chosen, articles)
            tables["articles", split] = f"articles/{split}", schema.ARTICLES, of_articles
        if any(c.wnid in lock.extras.translations for c in classes):
            of_languages = _language_rows(classes, lock.extras.translations, foreign)
            tables["languages", split] = f"languages/{split}", schema.LANGUAGES, of_languages
    by_label = {c.label: c for c in reversed(lock.classes) if c.label is not None}
    if len(by_label) == _ILSVRC:
        tables["1k", "train"] = (
            "1k/train",
            schema.CLASSES,
            rows([by_label[n] for n in range(_ILSVRC)]),
        )
    files: dict[str, dict[str, str]] = {}
    with ThreadPoolExecutor(2) as threads:  # Arrow compresses outside the interpreter.
        names = threads.map(lambda table: write_parquet(folder, *table), tables.values())
        for (config, split), name in zip(tables, names, strict=True):
            files.setdefault(config, {})[split] = name
    write_lock(folder / LOCK, lock := replace(lock, files=files))
    shared = _shared_across_splits(lock.classes, chosen)
    write_card(folder, lock, lock_digest(folder), with_text, shared)
    return Written(lock, with_text, shared)


def _shared_across_splits(classes: Sequence[ImageClass], chosen: Mapping[str, Related]) -> int:
    parts = {
        wnid: [(a.title, a.url if relation == Relation.SECTION else "") for a, relation in related]
        for wnid, related in chosen.items()
    }
    return len(shared_texts(parts, {c.wnid: c for c in classes}).across_splits)


def _class_row(c: ImageClass, related: Related, choice: Choice, prompts: Prompts) -> dict[str, Any]:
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
    own = [facts.get(article.title, Facts()) for article in own_articles(related)]
    # A class with two articles may be two species, and then has no one scientific name.
    taxa = [of for of in own if of.scientific_name]
    taxon = taxa[0] if len(taxa) == 1 else Facts()
    return {
        "wikidata_ids": [of.item for of in own if of.item],
        "scientific_name": taxon.scientific_name or None,
        "taxonomy": taxon.taxonomy or None,
        "image_urls": [of.picture for of in own if of.picture],
    }


def _language_rows(
    classes: Sequence[ImageClass], translations: Translations, foreign: ForeignTexts
) -> Iterator[dict[str, Any]]:
    for c in classes:
        for code, t in translations.get(c.wnid, {}).items():
            article = foreign.get((code, t.revision_id))
            yield {
                "wnid": c.wnid,
                "language": code,
                "name": t.name,
                "title": t.title or None,
                "url": t.url or None,
                "revision_id": t.revision_id or None,
                "text": article and article.text,
                "abstract": article and article.abstract,
            }


def _article_rows(
    classes: Sequence[ImageClass], chosen: Mapping[str, Related], articles: Mapping[str, Article]
) -> Iterator[dict[str, Any]]:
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
