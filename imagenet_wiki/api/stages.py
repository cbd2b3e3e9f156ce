"""The stages of a build between its source and its export."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from imagenet_wiki.classes import SETS, ImageClass
from imagenet_wiki.classes.correspondences import for_classes
from imagenet_wiki.classes.proposals import BUNDLED
from imagenet_wiki.classes.published import PUBLISHED, load_correspondences
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.status import BY_PEOPLE
from imagenet_wiki.index.kept import keep_pages
from imagenet_wiki.index.store import open_index
from imagenet_wiki.matching.linked import linked_articles, with_links
from imagenet_wiki.matching.listed import check_listed
from imagenet_wiki.matching.result import Match
from imagenet_wiki.matching.rules import METHODS, MatchSettings
from imagenet_wiki.meaning.match_list import match_list
from imagenet_wiki.sources.links import NONE, UNAVAILABLE, WIKIDATA, load_links
from imagenet_wiki.sources.source import KnownTitles, Pages, Source, SourceOptions
from imagenet_wiki.support import Error, StrPath, counted, file_digest, say, some, warn
from imagenet_wiki.text.languages.record import Grammar
from imagenet_wiki.workspace import Workspace

_WORDS = (*SETS, *METHODS, PUBLISHED, WIKIDATA, BUNDLED, NONE, UNAVAILABLE)


def known_titles(
    classes: list[ImageClass],
    source: Source,
    correspondences: StrPath,
    links: StrPath | None,
    log: DecisionLog,
    options: SourceOptions,
) -> KnownTitles:
    """What people have already chosen for the classes: in a list, in review, or by a link."""
    listed, by_authors = load_correspondences(
        source.list_to_use(correspondences), classes, options.web, options.release
    )
    reviewed = {wnid: decision.titles for wnid, decision in log.standing().items()}
    if others := [decision.identity.describe() for decision in log.set_aside()]:
        say(
            f"{log.path} has decisions on other classes with these ids or names, which are not "
            f"used ({len(others):,}): {some(others)}."
        )
    known = KnownTitles([c.wnid for c in classes], listed, reviewed, by_authors)
    linked, links_from = load_links(links, classes, known.undecided(), source.wiki, options)
    return replace(known, links=linked, links_from=links_from)


def as_recorded(**options: StrPath | float | None) -> dict[str, Any]:
    """For a lock file. A file is given by its name and digest: its path is of one machine."""

    def recorded(name: str, value: StrPath | float) -> str | float:
        if isinstance(value, float) or name in ("kind", "column") or value in _WORDS:
            return value if isinstance(value, float) else str(value)
        path = Path(value).absolute()
        return f"{path.name}, sha256 {file_digest(path)[:16]}" if path.is_file() else path.name

    return {name: recorded(name, value) for name, value in options.items() if value is not None}


@dataclass(frozen=True)
class Stages:
    classes: list[ImageClass]
    known: KnownTitles
    settings: MatchSettings
    options: dict[str, Any]  # `as_recorded`
    work: Path
    curation: Path
    workers: int | None
    scheduler: str | None
    wordnet: str  # its folder, if `--wordnet` gave one

    def index(self, pages: Pages) -> Workspace:
        """Scan the pages, and check the listed titles against them. No class is matched yet."""
        cluster = self.scheduler if pages.is_whole_dump else None
        index = open_index(pages.dump, self.work, self.workers, cluster)
        keep_pages(pages.dump, index.folder, pages.is_whole_dump)
        if pages.is_whole_dump and not index.counts["articles"]:
            raise Error(f"{pages.dump.path} holds no articles. Use a pages-articles dump.")
        if index.site.language.grammar == Grammar():
            warn(
                f"There are no rules for the grammar of this wiki's language, "
                f"{index.site.language_code}. Names match only as they are spelled, and no article "
                "gives a definition or a description. Its templates are dropped from the text: "
                "--render wiki has the wiki render them."
            )
        if pages.correspondences is None:
            listed = self.known.published
            turned_down = check_listed(index, self.classes, listed, self.settings.rules)
        else:
            listed = for_classes(pages.correspondences, self.classes, "", is_quiet=True)
            turned_down = {}
        return Workspace(
            work=self.work,
            curation=self.curation,
            origin=pages.origin,
            index=index,
            classes=self.classes,
            matches=dict.fromkeys(self.known.wnids, Match()),
            published=listed,
            authors_list=self.known.by_authors or pages.correspondences is not None,
            turned_down=turned_down,
            links=self.known.links,
            options=self.options,
            wordnet=self.wordnet,
            checksum="" if pages.origin.date else index.checksum(),
        )

    def match(self, workspace: Workspace, pages: Pages) -> Workspace:
        """The matcher learns from the classes that people have settled, and from the links."""
        scope, index, links = pages.gathered_for, workspace.index, workspace.links
        if not (classes := [c for c in self.classes if scope is None or c.wnid in scope]):
            if links:
                warn("--links is not used: this build matches no class.")
            return workspace
        decided = {w: c.titles for w, c in workspace.settled().items() if c.status in BY_PEOPLE}
        linked = linked_articles(index, links)
        proposals = self.known.proposals
        read, found, looks_like = match_list(
            index, classes, decided, self.settings, self.workers, linked, proposals
        )
        if proposals:
            disputed = sum(m.is_disputed for w, m in found.items() if w not in decided)
            say(
                f"Weighed {self.options['proposals']} proposals for "
                f"{counted(len(proposals), 'class')}. "
                f"Where one contradicts the matcher, the class heads the queue ({disputed:,})."
            )
        found = with_links(index, found, links, self.settings.rules.threshold)
        by_id = {c.wnid: c for c in [*self.classes, *read]}
        matches = {**workspace.matches, **found}
        return replace(workspace, classes=[*by_id.values()], matches=matches, looks_like=looks_like)
