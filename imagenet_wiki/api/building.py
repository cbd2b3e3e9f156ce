"""From a source to a dataset."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from imagenet_wiki.api.additions import Additions
from imagenet_wiki.api.gathering import gather
from imagenet_wiki.api.stages import Stages, as_recorded, known_titles
from imagenet_wiki.classes.proposals import BUNDLED, load_proposals
from imagenet_wiki.classes.sets import taxonomy_for
from imagenet_wiki.dataset.addresses import PUBLIC_WIKI
from imagenet_wiki.dataset.export import Report, export_dataset
from imagenet_wiki.dataset.folder import check_folder
from imagenet_wiki.dataset.prompts.own import note_owners
from imagenet_wiki.dataset.prompts.style import checked_templates
from imagenet_wiki.dataset.remembered import ExportOptions, remember_build
from imagenet_wiki.decisions.identity import ClassList
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.index.catalogue import IndexEntry, list_indexes, remove_indexes
from imagenet_wiki.index.early import EarlyScan
from imagenet_wiki.index.ingest import indexed_dumps
from imagenet_wiki.index.store import open_index
from imagenet_wiki.matching.rules import load_settings
from imagenet_wiki.meaning.describe import how_it_was_read
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.sources import find_source
from imagenet_wiki.sources.links import NONE
from imagenet_wiki.sources.source import AUTO, SCAN, STREAMS, KnownTitles, Source, SourceOptions
from imagenet_wiki.sources.storage import damaged_download_discarded
from imagenet_wiki.sources.streams import say_whole_dump_is_needed
from imagenet_wiki.support import OUT, WORK, Error, StrPath, is_offline, say, some, warn
from imagenet_wiki.support.http import Web
from imagenet_wiki.workspace import check_work_folder, curation_for, save_workspace, using


def build(
    dump: StrPath,
    *,
    classes: StrPath | None = None,
    kind: str | None = None,
    column: str | None = None,
    template: str | Sequence[str] | None = None,
    correspondences: StrPath = "published",
    links: StrPath | None = None,
    proposals: StrPath | None = None,
    render: str | None = None,
    languages: str | Sequence[str] | None = None,
    langlinks: StrPath | None = None,
    texts: bool = False,
    facts: bool = False,
    route: str = AUTO,
    dump_dir: StrPath | None = None,
    mirror: str | None = None,
    api: str | None = None,
    release: str | None = None,
    contact: str | None = None,
    refresh: bool = False,
    best_guess: bool = False,
    broader: bool = False,
    public_wiki: bool = False,
    out: StrPath = OUT,
    force: bool = False,
    work: StrPath = WORK,
    curation: StrPath | None = None,
    wordnet: StrPath | None = None,
    method: str = "ranked",
    rules: StrPath | None = None,
    threshold: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    offline: bool = False,
) -> Report:
    """Index a dump, match the classes to its articles, and export the dataset."""
    out, work = Path(out), Path(work)
    curation = curation_for(work, curation)
    _check_folders(out, work, force)  # Whatever can be refused is refused before the long pass.
    settings = load_settings(method, rules, threshold)
    templates = checked_templates(template)
    wordnet = str(Path(wordnet).resolve()) if wordnet else ""
    with Web(is_offline(offline), contact) as web, damaged_download_discarded():
        options = _options(web, route, work, dump_dir, mirror, api, release)
        options = replace(options, refresh=refresh)
        source = find_source(dump, _scanning_early(options, work, workers, scheduler))
        additions = Additions(render, languages, langlinks, texts, facts)
        additions.check(source.wiki, source.language, source.is_on_the_web)

        reading: Any = {"kind": kind, "column": column, "language": source.language}
        wanted = load_classes(
            classes or source.classes, **reading, wordnet=wordnet or None, offline=offline
        )
        if classes and Path(classes).exists():
            say(how_it_was_read(wanted, classes))
        check_folder(out, wanted, force)
        settings = replace(settings, taxonomy=taxonomy_for(wanted, wordnet or None))
        class_list = ClassList(wanted, wordnet)
        note_owners(curation, class_list, work)

        # With no list and no --links, the user wants the matcher alone.
        is_alone = correspondences == NONE or method == "paper" or route == STREAMS
        links = NONE if links is None and (is_alone or not source.has_links) else links
        log = DecisionLog(curation, source.wiki, class_list)
        known = known_titles(wanted, source, correspondences, links, log, options)
        proposals = _proposals_to_use(proposals, correspondences, method, source)
        known = replace(known, proposals=load_proposals(proposals, wanted))
        known = replace(known, gather=partial(gather, wanted, settings, known))

        recorded = as_recorded(
            classes=classes or source.classes,
            kind=kind,
            column=column,
            correspondences=source.list_to_use(correspondences),
            links=known.links_from,
            proposals=proposals if known.proposals else NONE,
            method=method,
            rules=rules,
            threshold=settings.rules.threshold,
        )
        recorded |= {"template": list(templates)} if templates else {}
        recorded |= {PUBLIC_WIKI: True} if public_wiki else {}
        stages = Stages(
            wanted, known, settings, recorded, work, curation, workers, scheduler, wordnet
        )
        pages = source.open(known)
        with using(work):
            workspace = stages.index(pages)
            # Only the pages show whether the known titles hold, or all of the dump is needed.
            if pages.whole and (left := workspace.unsettled()):
                say_whole_dump_is_needed(left)
                workspace = stages.index(pages := pages.whole.open(known))
            # One from the environment is not kept: it may be another person's next time.
            given = web.contact if contact or web.has_asked_for_contact else ""
            workspace = replace(
                stages.match(workspace, pages),
                contact=given,
                web=web,
                api=options.api or "",
            )
            save_workspace(workspace := additions.added_to(workspace, dump))
            exporting = ExportOptions(best_guess=best_guess, broader=broader)
            remember_build(work, out, exporting)
            report = export_dataset(workspace, out, exporting, workers, refresh, force)
        if pages.advice and (left := workspace.unsettled()):
            warn(
                f"Classes with no known title in this source ({len(left):,}): {some(left)}. "
                f"Matching or searching for them needs a whole dump. {pages.advice()}"
            )
        return report


def _proposals_to_use(
    given: StrPath | None, correspondences: StrPath, method: str, source: Source
) -> StrPath:
    if method == "paper" and given not in (None, NONE):
        raise Error("--method paper weighs no evidence, so --proposals does not apply to it.")
    # Ours are titles of the English Wikipedia.
    is_of_use = source.has_links and source.wiki in ("enwiki", "simplewiki") and method != "paper"
    return given or (BUNDLED if is_of_use and correspondences != NONE else NONE)


def ingest(
    dump: StrPath,
    *,
    dump_dir: StrPath | None = None,
    mirror: str | None = None,
    release: str | None = None,
    contact: str | None = None,
    work: StrPath = WORK,
    workers: int | None = None,
    scheduler: str | None = None,
    offline: bool = False,
) -> dict[str, int]:
    """Index a dump, and count its articles, redirects and categories."""
    with Web(is_offline(offline), contact) as web:
        options = _options(web, SCAN, Path(work), dump_dir, mirror, None, release)
        options = _scanning_early(options, Path(work), workers, scheduler)
        pages = find_source(dump, options).open(KnownTitles())
    with using(Path(work)), damaged_download_discarded():
        counts = open_index(pages.dump, Path(work), workers, scheduler).counts
    if not any(counts.values()):
        raise Error(f"{pages.dump.path} holds no articles, redirects or categories.")
    return counts


def indexes(
    *, remove: str | None = None, work: StrPath = WORK, offline: bool = False
) -> list[IndexEntry]:
    """The work folder's indexes, after removing those with the id or dump's name `remove`."""
    if remove is not None:
        with using(Path(work)):
            for entry in remove_indexes(Path(work), remove):
                say(f"Removed the index of {entry.name or entry.id}.")
    return list_indexes(Path(work))


def _check_folders(out: Path, work: Path, force: bool) -> None:
    check_folder(out, force=force)
    check_work_folder(work)
    if out.resolve() in (work.resolve(), *work.resolve().parents):
        raise Error(
            f"The work folder would lie inside the dataset. Choose an --out other than {out}."
        )


def _options(
    web: Web, route: str, work: Path, folder: StrPath | None, *urls: str | None
) -> SourceOptions:
    mirror, api, release = map(web.address, urls, ("mirror", "api", "release"))
    dump_dir = None if folder is None else Path(folder)
    return SourceOptions(web, route, dump_dir, mirror, api, release, indexed=indexed_dumps(work))


def _scanning_early(
    options: SourceOptions, work: Path, workers: int | None, scheduler: str | None
) -> SourceOptions:
    if scheduler:  # A cluster has cores enough to wait for the whole dump.
        return options
    early = EarlyScan(work, workers, partial(using, work))
    return replace(options, while_downloading=early.run, when_downloaded=early.hand_over)
