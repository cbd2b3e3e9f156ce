"""Writing a workspace's classes and their articles as a Hugging Face dataset."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zlib import crc32

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.dataset import schema
from imagenet_wiki.dataset.card import write_card
from imagenet_wiki.dataset.diff import how_much_changed
from imagenet_wiki.dataset.folder import CARD, check_replaceable, reviewed_in, staged, write_parquet
from imagenet_wiki.dataset.leaks import shared_texts
from imagenet_wiki.dataset.prompts import class_prompts, prompts_text
from imagenet_wiki.decisions.sections import remember_lengths
from imagenet_wiki.decisions.status import Choice, Status
from imagenet_wiki.index.articles import fetch_articles
from imagenet_wiki.index.catalogue import PROMPTS
from imagenet_wiki.matching.result import Relation
from imagenet_wiki.support import some, warn
from imagenet_wiki.support.memo import Memo, code_version, key_of
from imagenet_wiki.text import Article
from imagenet_wiki.workspace import StatusCounts, Workspace

Related = list[tuple[Article, Relation]]


@dataclass(frozen=True)
class Report:
    out: Path
    counts: StatusCounts
    with_text: dict[str, int]  # classes, by split
    articles: int
    best_guess: bool
    is_partial: bool  # whether the source holds only the known titles
    missing_titles: dict[str, list[str]]  # of the imported list, by class
    skipped_pages: dict[str, str]  # the reason, by title
    dropped_templates: dict[str, int]  # most frequent first
    turned_down: dict[str, str]  # why a class's imported titles are not used, by class
    weak_guesses: int  # that `best_guess` left out
    shared_across_splits: int  # classes whose text a class of another split has too
    changed: str  # one line on how it differs from the export that it replaced, if any


def export_dataset(
    workspace: Workspace,
    out: Path,
    best_guess: bool = False,
    workers: int | None = None,
    broader: bool = False,
) -> Report:
    check_replaceable(out)
    choices = workspace.choices(best_guess, broader)
    articles, chosen, skipped = _fetch(workspace, choices, workers)
    counts = workspace.counts(choices)
    files: dict[str, dict[str, str]] = {"default": {}, "articles": {}}
    with_text = {}
    prompts, shared = _prompts(workspace, chosen), _shared_across_splits(workspace, chosen)
    with staged(out) as staging:
        _warn_of_lost_reviews(out, choices, workspace.curation)
        for split in counts:
            classes = [c for c in workspace.classes if c.split == split]
            rows: Iterator[dict[str, Any]] = (
                _class_row(c, chosen[c.wnid], choices[c.wnid], prompts[c.wnid]) for c in classes
            )
            tables = {"default": (f"data/{split}", schema.CLASSES, rows)}
            with_text[split] = sum(bool(chosen[c.wnid]) for c in classes)
            if with_text[split]:  # An empty Parquet file would fail the whole load.
                rows_of_articles = _article_rows(classes, chosen, articles)
                tables["articles"] = f"articles/{split}", schema.ARTICLES, rows_of_articles
            with ThreadPoolExecutor() as threads:  # Arrow compresses outside the interpreter.
                names = threads.map(lambda table: write_parquet(staging, *table), tables.values())
                for config, name in zip(tables, names, strict=True):
                    files[config][split] = name
        write_card(
            staging / CARD, workspace, files, with_text, choices, best_guess, broader, shared
        )
        changed = how_much_changed(out, staging)
    dropped: Counter[str] = Counter()
    for article in articles.values():
        dropped.update(article.dropped_templates)
    by_count = dict(sorted(dropped.items(), key=lambda item: (-item[1], item[0])))
    turned_down = {w: why for w, why in workspace.turned_down.items() if choices[w].lapsed == why}
    return Report(
        out=out,
        counts=counts,
        with_text=with_text,
        articles=len(articles),
        best_guess=best_guess,
        is_partial=bool(workspace.origin.limitation),
        missing_titles=_missing_titles(workspace),
        skipped_pages=skipped,
        dropped_templates=by_count,
        turned_down=turned_down,
        weak_guesses=len(workspace.weak_guesses(choices)) if best_guess else 0,
        shared_across_splits=shared,
        changed=changed,
    )


def prompts_file(workspace: Workspace, key: str, best_guess: bool, workers: int | None) -> str:
    _, chosen, _ = _fetch(workspace, workspace.choices(best_guess), workers)
    return prompts_text(workspace.classes, {w: _own(of) for w, of in chosen.items()}, key)


def _fetch(
    workspace: Workspace, choices: Mapping[str, Choice], workers: int | None
) -> tuple[dict[str, Article], dict[str, Related], dict[str, str]]:
    """The whole articles by title, what each class gets of them, and why any was skipped."""
    titles = {title for choice in choices.values() for title in choice.titles}
    articles, skipped = fetch_articles(workspace.index, titles, workspace.origin.markup, workers)
    remember_lengths(workspace.index, {**articles, **skipped})
    chosen: dict[str, Related] = {wnid: [] for wnid in choices}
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
    return articles, chosen, skipped


def _shared_across_splits(workspace: Workspace, chosen: Mapping[str, Related]) -> int:
    parts = {
        wnid: [(a.title, a.url if relation == Relation.SECTION else "") for a, relation in related]
        for wnid, related in chosen.items()
    }
    return len(shared_texts(parts, {c.wnid: c for c in workspace.classes}).across_splits)


def _own(related: Related) -> list[Article]:
    """Only these may lend a class their title and first sentence."""
    return [article for article, relation in related if relation == Relation.SAME]


def _prompts(workspace: Workspace, chosen: Mapping[str, Related]) -> dict[str, list[str]]:
    """They take longer than all the rest of an export, so they are kept."""
    memo = Memo(workspace.index.folder.parent / PROMPTS, code_version(Path(__file__).parents[1]))
    own = {c: _own(chosen[c.wnid]) for c in workspace.classes}
    keys = {
        c: key_of(c, [(a.title, crc32(a.text.encode()), len(a.text), a.url) for a in articles])
        for c, articles in own.items()
    }
    kept = memo.get(keys.values())
    memo.put(new := {key: class_prompts(c, own[c]) for c, key in keys.items() if key not in kept})
    kept |= new
    return {c.wnid: kept[key] for c, key in keys.items()}


def _class_row(
    c: ImageClass, related: Related, choice: Choice, prompts: list[str]
) -> dict[str, Any]:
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
        "prompts": prompts,
        "position": c.position,
        "ancestors": [ancestor.names[0] for ancestor in c.ancestors],
        "confidence": choice.confidence if articles else None,
        "relations": [relation for _, relation in related],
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


def _missing_titles(workspace: Workspace) -> dict[str, list[str]]:
    published = workspace.published
    present = workspace.index.resolve(title for titles in published.values() for title in titles)
    missing = {wnid: [t for t in titles if t not in present] for wnid, titles in published.items()}
    return {wnid: titles for wnid, titles in sorted(missing.items()) if titles}


def _warn_of_lost_reviews(out: Path, choices: Mapping[str, Choice], curation: Path) -> None:
    before = reviewed_in(out)
    now = {wnid for wnid, choice in choices.items() if choice.status == Status.REVIEWED}
    if lost := sorted(before - now):
        fewer = "fewer" if len(now) < len(before) else "other"
        warn(
            f"This export has {fewer} reviewed classes than the one that it replaces ({len(now):,} "
            f"against {len(before):,}). No longer reviewed: {some(lost)}. Unless those "
            f"decisions were undone, check that {curation} is the right --curation."
        )
