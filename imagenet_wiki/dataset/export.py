"""Writing a workspace's classes and their articles as a Hugging Face dataset."""

import datetime
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.dataset.addresses import (
    is_withheld,
    with_addresses_of,
    without_private_addresses,
)
from imagenet_wiki.dataset.contents import Contents, contents_of, extras_of, prompts_of, style_of
from imagenet_wiki.dataset.diff import how_much_changed
from imagenet_wiki.dataset.extras.records import Extras
from imagenet_wiki.dataset.folder import check_folder, reviewed_classes, staged
from imagenet_wiki.dataset.lock import Lock, Revision
from imagenet_wiki.dataset.remembered import ExportOptions, remember_export
from imagenet_wiki.dataset.writing import parts_chosen, write_dataset
from imagenet_wiki.decisions.status import Choice, Status, StatusCounts
from imagenet_wiki.sources.live import LIVE
from imagenet_wiki.support import join_first_few, say, warn
from imagenet_wiki.workspace import Workspace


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
    looks_like: str = ""  # what most of a list of bare names is
    has_kind: bool = False  # whether the user said that, with --kind
    inferred: int = 0  # classes whose gloss or ancestors are ours
    in_doubt: tuple[str, ...] = ()  # names that have a meaning in WordNet, but no sure one


def export_dataset(
    workspace: Workspace,
    out: Path,
    options: ExportOptions,
    workers: int | None = None,
    force: bool = False,
) -> Report:
    check_folder(out, workspace.classes, force)
    choices = workspace.choices(options.best_guess, options.broader)
    contents = contents_of(workspace, choices, workers)
    extras, foreign = extras_of(workspace, contents, workspace.options)
    lock = without_private_addresses(_lock_of(workspace, choices, contents, extras, options))
    articles, chosen = with_addresses_of(lock, contents.articles), contents.chosen
    if is_withheld(lock.site.base):
        say("The dataset withholds this wiki's address. If it is public, build with --public-wiki.")
        chosen, _ = parts_chosen(choices, articles)
    prompts = prompts_of(workspace, contents, lock.style)
    with staged(out, workspace.classes, force) as staging:
        _warn_of_lost_reviews(out, choices, workspace.curation)
        written = write_dataset(staging, lock, articles, chosen, prompts, foreign)
        changed = how_much_changed(out, staging)
    remember_export(workspace.work, out, options)
    dropped: Counter[str] = Counter()
    for article in articles.values():
        dropped.update(article.dropped_templates)
    by_count = dict(sorted(dropped.items(), key=lambda item: (-item[1], item[0])))
    turned_down = {w: why for w, why in workspace.turned_down.items() if choices[w].lapsed == why}
    return Report(
        out=out,
        counts=workspace.counts(choices),
        with_text=written.with_text,
        articles=len(articles),
        best_guess=options.best_guess,
        is_partial=bool(workspace.origin.limitation),
        missing_titles=_missing_titles(workspace),
        skipped_pages=contents.skipped,
        dropped_templates=by_count,
        turned_down=turned_down,
        weak_guesses=len(workspace.weak_guesses(choices)) if options.best_guess else 0,
        shared_across_splits=written.shared_across_splits,
        changed=changed,
        looks_like=workspace.looks_like,
        has_kind=workspace.options.kind is not None,
        inferred=sum(bool(c.inferred_by) for c in lock.classes),
        in_doubt=tuple(c.names[0] for c in lock.classes if c.is_in_doubt),
    )


def _lock_of(
    workspace: Workspace,
    choices: dict[str, Choice],
    contents: Contents,
    extras: Extras,
    options: ExportOptions,
) -> Lock:
    articles = contents.articles
    origin, audit, later = workspace.origin, workspace.audit(choices), {}
    if origin.kind == LIVE:  # A reviewer may have asked for a page long after the build.
        last = datetime.date.fromisoformat(origin.date) + datetime.timedelta(days=1)
        later = workspace.index.revised_after(last.isoformat())
    standing = workspace.log().standing()
    more = [f"{audit.more} more would narrow the interval."] if audit and audit.more else []
    return Lock(
        origin=origin,
        site=workspace.index.site,
        date=origin.date or workspace.index.newest_revision[:10],
        checksum=workspace.checksum,
        options={**workspace.locked_options, **options.model_dump()},
        classes=contents.classes,
        choices=choices,
        decisions={wnid: standing[wnid].id for wnid in choices if wnid in standing},
        articles={title: Revision.of(articles[title]) for title in sorted(articles)},
        style=style_of(workspace),
        extras=extras,
        authors_list=workspace.authors_list,
        audit=[audit.summary, *more] if audit else [],
        later={title: later[title] for title in sorted(later.keys() & articles.keys())},
    )


def _missing_titles(workspace: Workspace) -> dict[str, list[str]]:
    published = workspace.published
    present = workspace.index.resolve(title for titles in published.values() for title in titles)
    missing = {wnid: [t for t in titles if t not in present] for wnid, titles in published.items()}
    return {wnid: titles for wnid, titles in sorted(missing.items()) if titles}


def _warn_of_lost_reviews(out: Path, choices: Mapping[str, Choice], curation: Path) -> None:
    before = set(reviewed_classes(out))
    now = {wnid for wnid, choice in choices.items() if choice.status == Status.REVIEWED}
    if lost := sorted(before - now):
        fewer = "fewer" if len(now) < len(before) else "other"
        warn(
            f"This export has {fewer} reviewed classes than the one that it replaces ({len(now):,} "
            f"against {len(before):,}). No longer reviewed: {join_first_few(lost)}. Unless those "
            f"decisions were undone, check that {curation} is the right --curation."
        )
