"""`build`: from a list of classes and a source of pages to a dataset, one stage after another."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from imagenet_wiki.api.build_options import (
    checked_options,
    fitted_to_source,
    locked_options,
    with_text_options,
)
from imagenet_wiki.api.gathering import pages_from
from imagenet_wiki.api.indexing import source_to_index
from imagenet_wiki.benchmarks.extra import require_extra
from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.correspondences import key_by_class_id
from imagenet_wiki.classes.proposals import load_proposals
from imagenet_wiki.classes.published import load_correspondences
from imagenet_wiki.classes.wordnet import taxonomy_for
from imagenet_wiki.dataset.export import Report, export_dataset
from imagenet_wiki.dataset.folder import check_folder
from imagenet_wiki.dataset.prompts.own import note_owners
from imagenet_wiki.dataset.remembered import ExportOptions, remember_build
from imagenet_wiki.decisions.entries import CHOOSE
from imagenet_wiki.decisions.identity import ClassList
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.status import BY_PEOPLE
from imagenet_wiki.index.catalogue import keep_dump_copy
from imagenet_wiki.index.store import Index, open_index
from imagenet_wiki.matching.evidence.photographs import Photographs
from imagenet_wiki.matching.linked import linked_articles, with_links
from imagenet_wiki.matching.listed import check_listed_titles
from imagenet_wiki.matching.result import Match
from imagenet_wiki.matching.rules import MatchSettings, load_settings
from imagenet_wiki.meaning.loading import load_classes, preview_classes
from imagenet_wiki.meaning.match_list import match_list
from imagenet_wiki.options import NONE, BuildOptions, called_with_fields_of
from imagenet_wiki.sources.links import load_links
from imagenet_wiki.sources.source import KnownTitles, Pages, Source
from imagenet_wiki.sources.storage import damaged_download_discarded
from imagenet_wiki.sources.streams import say_whole_dump_is_needed
from imagenet_wiki.support import (
    DEFAULT_CURATION_FOLDER,
    Error,
    format_count,
    is_offline,
    join_first_few,
    say,
    warn,
)
from imagenet_wiki.support.http import Web
from imagenet_wiki.text.languages.record import Grammar
from imagenet_wiki.wiki.client import WikiClient
from imagenet_wiki.work_folder import holding
from imagenet_wiki.workspace import Workspace, save_workspace


@called_with_fields_of(BuildOptions)
def build(given: BuildOptions) -> Report:
    """Index a dump, match the classes to its articles, and export the dataset.

    The keywords are the fields of `imagenet_wiki.options.BuildOptions`.
    """
    with Web(is_offline(given.offline), given.contact) as web, damaged_download_discarded():
        plan = _make_plan(checked_options(given, web), web)
        pages = _fetch(plan, plan.source)
        with holding(Path(plan.options.work)):
            workspace = _index(plan, pages)
            # Only the pages show whether the known titles hold, or all of the dump is needed.
            if pages.whole and workspace.unsettled():
                say_whole_dump_is_needed(workspace.unsettled())
                pages = _fetch(plan, pages.whole)
                workspace = _index(plan, pages)
            workspace = _match(plan, pages, workspace)
            workspace = with_text_options(workspace)
            save_workspace(workspace)
            report = _export(workspace)
        _warn_of_classes_left_out(pages, workspace)
        return report


@dataclass(frozen=True)
class _Plan:
    """All that a build knows before it has read a page."""

    options: BuildOptions
    locked_options: dict[str, Any]
    client: WikiClient
    source: Source
    classes: list[ImageClass]
    known: KnownTitles
    settings: MatchSettings
    photographs: Photographs | None


def _make_plan(options: BuildOptions, web: Web) -> _Plan:
    """Find the source, and read the classes, the matcher's rules and the known titles."""
    settings = load_settings(options.method, options.rules, options.threshold)
    client = WikiClient(web, options.refresh)
    source = source_to_index(options, client)
    options = fitted_to_source(options, source)
    classes = _read_classes(options, source)
    check_folder(Path(options.out), classes, options.force)
    settings = replace(settings, taxonomy=taxonomy_for(classes, options.wordnet))

    curation = Path(options.curation or DEFAULT_CURATION_FOLDER)
    class_list = ClassList(classes, str(options.wordnet or ""))
    note_owners(curation, class_list, Path(options.work))
    log = DecisionLog(curation, source.wiki, class_list)
    known = _read_known_titles(options, classes, log, source.wiki, client)
    # The digests of the user's files are taken now, since a scan leaves an hour to edit them.
    locked = locked_options(options, known, settings)
    photographs = _read_photographs(options, classes)
    if options.images:
        # The review shows them too, and may run in another folder.
        options = replace(options, images=Path(options.images).resolve())
    return _Plan(options, locked, client, source, classes, known, settings, photographs)


def _read_photographs(options: BuildOptions, classes: list[ImageClass]) -> Photographs | None:
    """Read `--images`, if it was given. A fault in it must show before the long scan."""
    if options.images is None:
        return None
    require_extra("build --images")
    from imagenet_wiki.api.photographs import read_photographs  # It imports torch.

    return read_photographs(Path(options.images), classes, Path(options.work), options.offline)


def _read_classes(options: BuildOptions, source: Source) -> list[ImageClass]:
    """Load the classes. If they are from a user's own list, show how that was read."""
    name = options.classes or source.classes
    classes = load_classes(
        name,
        kind=options.kind,
        column=options.column,
        language=source.language,
        wordnet=options.wordnet,
        offline=options.offline,
    )
    if name != source.classes and Path(name).exists():
        say(preview_classes(classes, name))
    return classes


def _read_known_titles(
    options: BuildOptions,
    classes: list[ImageClass],
    log: DecisionLog,
    wiki: str,
    client: WikiClient,
) -> KnownTitles:
    """Collect the titles that were chosen, linked or proposed for the classes before this build."""
    listed, by_authors = load_correspondences(
        options.correspondences, classes, client.web, options.release
    )
    reviewed = {wnid: decision.titles for wnid, decision in log.standing().items()}
    if others := [decision.identity.describe() for decision in log.set_aside()]:
        say(
            f"{log.path} has decisions on other classes with these ids or names, which are not "
            f"used ({len(others):,}): {join_first_few(others)}."
        )
    chosen = KnownTitles([c.wnid for c in classes], listed, reviewed, by_authors)
    links, links_from = load_links(options.links, classes, wiki, client)
    proposals = load_proposals(options.proposals or NONE, classes)
    # A live build gathers no rivals for decided classes, unless an audit needs their matches.
    has_audit = any(entry.audit for entry in log.live(CHOOSE))
    return replace(
        chosen, links=links, links_from=links_from, proposals=proposals, has_audit=has_audit
    )


def _fetch(plan: _Plan, source: Source) -> Pages:
    """Get the pages that the classes need from `source`, as a dump on disk."""
    return pages_from(source, plan.known, plan.client, plan.classes, plan.settings)


def _index(plan: _Plan, pages: Pages) -> Workspace:
    """Scan the pages, and check the listed titles against them. No class is matched yet."""
    options = plan.options
    cluster = options.scheduler if pages.is_whole_dump else None
    index = open_index(pages.dump, Path(options.work), options.workers, cluster)
    keep_dump_copy(pages.dump, index.folder, pages.is_whole_dump)
    if pages.is_whole_dump and not index.counts["articles"]:
        raise Error(f"{pages.dump.path} holds no articles. Use a pages-articles dump.")
    _warn_of_unknown_language(index)
    if pages.correspondences is None:
        listed = plan.known.published
        turned_down = check_listed_titles(index, plan.classes, listed, plan.settings.rules)
    else:  # The source is the paper's text, which brings the list that goes with it.
        listed = key_by_class_id(pages.correspondences, plan.classes, "", is_quiet=True)
        turned_down = {}
    return Workspace(
        work=Path(options.work),
        curation=Path(options.curation or DEFAULT_CURATION_FOLDER),
        origin=pages.origin,
        index=index,
        classes=plan.classes,
        published=listed,
        matches=dict.fromkeys(plan.known.wnids, Match()),
        authors_list=plan.known.by_authors or pages.correspondences is not None,
        turned_down=turned_down,
        links=plan.known.links,
        options=options,
        locked_options=plan.locked_options,
        checksum="" if pages.origin.date else index.checksum(),
        client=plan.client,
    )


def _warn_of_unknown_language(index: Index) -> None:
    """Say what a build loses on a wiki whose language we have no rules for."""
    if index.site.language.grammar == Grammar():
        warn(
            f"There are no rules for the grammar of this wiki's language, "
            f"{index.site.language_code}. Names match only as they are spelled, and no article "
            "gives a definition or a description. Its templates are dropped from the text: "
            "--render wiki has the wiki render them."
        )


def _match(plan: _Plan, pages: Pages, workspace: Workspace) -> Workspace:
    """Return the workspace with a match for each class whose candidates are among the pages.

    The matcher learns from the classes that people have settled, and from the links.
    """
    if pages.gathered_for is not None and not pages.gathered_for:
        if workspace.links:
            warn("--links is not used: this build matches no class.")
        return workspace
    index = workspace.index
    decided = {
        wnid: choice.titles
        for wnid, choice in workspace.settled().items()
        if choice.status in BY_PEOPLE
    }
    linked = linked_articles(index, workspace.links)
    matches, looks_like = match_list(
        index,
        plan.classes,
        decided,
        plan.settings,
        plan.options.workers,
        linked,
        plan.known.proposals,
        plan.photographs,
        only=pages.gathered_for,
    )
    if disputed := sum(match.is_disputed for wnid, match in matches.items() if wnid not in decided):
        say(
            f"For {format_count(disputed, 'class')}, the matcher and the proposals prefer "
            f"different articles. Review shows those first."
        )
    matches = with_links(index, matches, workspace.links, plan.settings.rules.threshold)
    return replace(
        workspace,
        matches={**workspace.matches, **matches},
        looks_like=looks_like,
    )


def _export(workspace: Workspace) -> Report:
    """Write the dataset, and note where and how, so that `export` does the same."""
    options = workspace.options
    out = Path(options.out)
    export_options = ExportOptions(best_guess=options.best_guess, broader=options.broader)
    remember_build(workspace.work, out, export_options)
    return export_dataset(workspace, out, export_options, options.workers, options.force)


def _warn_of_classes_left_out(pages: Pages, workspace: Workspace) -> None:
    """Name the classes that got no text because the source has only the known titles."""
    if not pages.advice:
        return
    if left_out := workspace.unsettled():
        warn(
            f"Classes with no known title in this source ({len(left_out):,}): "
            f"{join_first_few(left_out)}. Matching or searching for them needs a whole dump. "
            f"{pages.advice()}"
        )
