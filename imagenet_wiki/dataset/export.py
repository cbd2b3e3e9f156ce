"""Writing a workspace's classes and their articles as a Hugging Face dataset."""

import datetime
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.dataset.addresses import (
    is_withheld,
    with_addresses_of,
    without_private_addresses,
)
from imagenet_wiki.dataset.contents import Contents, contents_of, prompts_of, style_of
from imagenet_wiki.dataset.diff import how_much_changed
from imagenet_wiki.dataset.extras.look_up import extras_of
from imagenet_wiki.dataset.extras.records import Extras
from imagenet_wiki.dataset.folder import check_folder, reviewed_classes, staged
from imagenet_wiki.dataset.lock import Lock, revisions_of
from imagenet_wiki.dataset.parts import parts_chosen
from imagenet_wiki.dataset.remembered import ExportOptions, remember_export
from imagenet_wiki.dataset.writing import write_dataset
from imagenet_wiki.decisions.audit import Audit
from imagenet_wiki.decisions.status import QUEUED, Choice, Status, StatusCounts
from imagenet_wiki.sources.live import LIVE
from imagenet_wiki.support import join_first_few, say, warn
from imagenet_wiki.text import Article
from imagenet_wiki.workspace import Workspace


@dataclass(frozen=True)
class Report:
    """What `build` and `export` return: the figures of the dataset that they wrote."""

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
    looks_like: str = ""  # what most of a list of bare names is
    has_kind: bool = False  # whether the user said that, with --kind
    inferred: int = 0  # classes whose gloss or ancestors are ours
    in_doubt: tuple[str, ...] = ()  # bare names whose meaning nothing has settled


def export_dataset(
    workspace: Workspace,
    out: Path,
    options: ExportOptions,
    workers: int | None = None,
    force: bool = False,
) -> Report:
    """Write the dataset of a build to `out`, with the decisions made so far, and report on it.

    `force` allows another dataset, or one whose files were edited, to be replaced.
    """
    check_folder(out, workspace.classes, force)
    choices = workspace.choices(options.best_guess, options.broader)
    contents = contents_of(workspace, choices, workers)
    extras, foreign = extras_of(workspace, contents, workspace.options)
    lock = without_private_addresses(_lock_of(workspace, choices, contents, extras, options))
    articles = with_addresses_of(lock, contents.articles)
    chosen = contents.chosen
    if is_withheld(lock.site.base):
        say("The dataset withholds this wiki's address. If it is public, build with --public-wiki.")
        chosen, _ = parts_chosen(choices, articles)
    with staged(out, workspace.classes, force) as staging:
        _warn_of_lost_reviews(out, choices, workspace.curation)
        _, tally = write_dataset(staging, lock, articles, chosen, foreign)
        changed = how_much_changed(out, staging)
    remember_export(workspace.work, out, options)
    # A class that has been decided since no longer suffers from its listed title.
    turned_down = {
        wnid: why for wnid, why in workspace.turned_down.items() if choices[wnid].lapsed == why
    }
    return Report(
        out=out,
        counts=workspace.counts(choices),
        with_text=tally.with_text,
        articles=len(articles),
        best_guess=options.best_guess,
        is_partial=bool(workspace.origin.limitation),
        missing_titles=_missing_titles(workspace),
        skipped_pages=contents.skipped,
        dropped_templates=_count_dropped_templates(articles.values()),
        turned_down=turned_down,
        weak_guesses=len(workspace.weak_guesses(choices)) if options.best_guess else 0,
        shared_across_splits=tally.shared_across_splits,
        changed=changed,
        looks_like=workspace.looks_like,
        has_kind=workspace.options.kind is not None,
        inferred=sum(bool(c.inferred_by) for c in lock.classes),
        in_doubt=tuple(
            c.name for c in lock.classes if c.is_in_doubt and choices[c.wnid].status in QUEUED
        ),
    )


def _lock_of(
    workspace: Workspace,
    choices: dict[str, Choice],
    contents: Contents,
    extras: Extras,
    options: ExportOptions,
) -> Lock:
    """Collect all that the dataset will be written from, but for the articles' text."""
    articles = contents.articles
    origin = workspace.origin
    style = style_of(workspace)
    later = {}
    if origin.kind == LIVE:  # A reviewer may have asked for a page long after the build.
        last = datetime.date.fromisoformat(origin.date) + datetime.timedelta(days=1)
        later = workspace.index.revised_after(last.isoformat())
    standing = workspace.log().standing()
    return Lock(
        origin=origin,
        site=workspace.index.site,
        date=origin.date or workspace.index.newest_revision[:10],
        checksum=workspace.checksum,
        options={**workspace.locked_options, **options.model_dump()},
        classes=contents.classes,
        choices=choices,
        decisions={wnid: standing[wnid].id for wnid in choices if wnid in standing},
        articles=revisions_of(articles),
        style=style,
        prompts=prompts_of(workspace, contents, style),
        extras=extras,
        authors_list=workspace.authors_list,
        audit=_sentences_on(workspace.audit(choices)),
        later={title: later[title] for title in sorted(later.keys() & articles.keys())},
    )


def _sentences_on(audit: Audit | None) -> list[str]:
    """Return what the card says of an audit of the automatic matches."""
    if audit is None:
        return []
    if audit.more:
        return [audit.summary, f"{audit.more} more would narrow the interval."]
    return [audit.summary]


def _count_dropped_templates(articles: Iterable[Article]) -> dict[str, int]:
    """Count how often each template was dropped from these articles, the most frequent first."""
    dropped: Counter[str] = Counter()
    for article in articles:
        dropped.update(article.dropped_templates)
    return dict(sorted(dropped.items(), key=lambda item: (-item[1], item[0])))


def _missing_titles(workspace: Workspace) -> dict[str, list[str]]:
    """Return the titles of the imported list that the source lacks, by class id."""
    published = workspace.published
    present = workspace.index.resolve(title for titles in published.values() for title in titles)
    missing = {wnid: [t for t in titles if t not in present] for wnid, titles in published.items()}
    return {wnid: titles for wnid, titles in sorted(missing.items()) if titles}


def _warn_of_lost_reviews(out: Path, choices: Mapping[str, Choice], curation: Path) -> None:
    """Warn if the export in `out` has reviewed classes that its successor will not have."""
    before = set(reviewed_classes(out))
    now = {wnid for wnid, choice in choices.items() if choice.status == Status.REVIEWED}
    if lost := sorted(before - now):
        fewer = "fewer" if len(now) < len(before) else "other"
        warn(
            f"This export has {fewer} reviewed classes than the one that it replaces ({len(now):,} "
            f"against {len(before):,}). No longer reviewed: {join_first_few(lost)}. Unless those "
            f"decisions were undone, check that {curation} is the right --curation."
        )
