"""A finished build, as the commands after it see it: its source, classes, matches and options.

A class's id is called its wnid, whether or not it is one of WordNet's. A *choice* is a class's
status and articles, which follow from the decision log, the imported list and the matcher.
"""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.classes.stored import classes_as_json, classes_from_json
from imagenet_wiki.classes.wordnet import taxonomy_for
from imagenet_wiki.decisions.audit import Audit, audited_precision, shuffle_automatic_matches
from imagenet_wiki.decisions.entries import BULK, Author, LogEntry, current_author
from imagenet_wiki.decisions.identity import ClassList
from imagenet_wiki.decisions.log import DecisionLog, warn_once
from imagenet_wiki.decisions.status import (
    MIN_GUESS_CONFIDENCE,
    QUEUED,
    Choice,
    Status,
    StatusCounts,
    all_choices,
    count_statuses,
    is_worth_guessing,
    nearest_articles,
    settle_choices,
)
from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.index.catalogue import kept_dump_path
from imagenet_wiki.index.growing import GrowingIndex
from imagenet_wiki.index.ingest import index_folder
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import MATCHES, Match, load_matches, save_matches
from imagenet_wiki.meaning.settled import with_settled_meanings
from imagenet_wiki.options import LOCAL, NONE, BuildOptions
from imagenet_wiki.sources.on_demand import OnDemand
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.support import (
    DEFAULT_WORK_FOLDER,
    Error,
    file_digest,
    is_offline,
    join_first_few,
    warn,
    write_json,
)
from imagenet_wiki.support.http import Web
from imagenet_wiki.wiki.client import WikiClient
from imagenet_wiki.wiki.extract import Extract
from imagenet_wiki.work_folder import (
    BUILD_FILE,
    choose_curation,
    has_decisions,
    holding,
    remembered_curation,
    remembered_logins,
    save_login,
    seen_from_here,
)

FORMAT = 12
# These fields of a Workspace are saved as they are.
_JSON_FIELDS = ("authors_list", "turned_down", "locked_options", "checksum", "looks_like")
_BUILD_AGAIN = "Run `imagenet-wiki build` again; no decision is lost."


@dataclass(frozen=True)
class Workspace:
    """What a build leaves. Every mapping here is by the class's id."""

    work: Path
    curation: Path  # the folder of decision logs
    origin: Origin
    index: Index
    classes: list[ImageClass]
    published: Correspondences  # the titles of the list that `--correspondences` imported
    matches: Mapping[str, Match]
    authors_list: bool = False  # whether `published` is Bujwid and Sullivan's list
    turned_down: Mapping[str, str] = field(default_factory=dict)  # why `published` does not hold
    links: Correspondences = field(default_factory=dict)  # the titles from `--links`
    options: BuildOptions = field(default_factory=lambda: BuildOptions(dump=""))
    # These are the options that shape a dataset, by name, as its lock file records them.
    locked_options: Mapping[str, Any] = field(default_factory=dict)
    checksum: str = ""  # the SHA-256 of a dump that has no date
    client: WikiClient = field(default_factory=lambda: WikiClient(Web(offline=True)))
    looks_like: str = ""  # what most of a list of bare names is, such as "birds"

    @property
    def web(self) -> Web:
        return self.client.web

    @property
    def has_proposals(self) -> bool:
        """Say whether the matcher weighed any proposed titles."""
        return self.locked_options.get("proposals", NONE) != NONE

    @property
    def renderer(self) -> str:
        """Return the value of `--render` that the build used, whether or not the user gave it."""
        return self.locked_options.get("render", LOCAL)

    @cached_property
    def class_list(self) -> ClassList:
        """Return the classes in the form that tells which of them a stored decision was for."""
        return ClassList(self.classes, str(self.options.wordnet or ""))

    def log(self) -> DecisionLog:
        """Open the decision log of this wiki."""
        return DecisionLog(self.curation, self.index.site.name, self.class_list)

    def author(self, reviewer: str | None) -> Author:
        """Return who signs new decisions: `reviewer`, or else the user of this machine."""
        return current_author(self.origin, self.index, reviewer)

    def settle(
        self, classes: Sequence[ImageClass], standing: Mapping[str, LogEntry]
    ) -> dict[str, Choice]:
        """Return a choice for each of `classes` that has a decision or an imported title.

        `standing` has the decisions that are in force. A class whose decision or imported title
        does not hold in this dump gets a `pending` choice, whose `lapsed` says why.
        """
        return settle_choices(
            self.index, classes, self.published, self.turned_down, standing, self.origin.markup
        )

    def settled(self) -> dict[str, Choice]:
        """Return what `settle` gives for all classes, with the decision log as it is now."""
        log = self.log()
        settled = self.settle(self.classes, log.standing())
        lapsed_decisions = [
            f"{wnid}: {choice.lapsed}"
            for wnid, choice in settled.items()
            if choice.lapsed and choice.lapsed != self.turned_down.get(wnid)
        ]
        if lapsed_decisions:
            warn_once(
                log.path.absolute(),
                f" has decisions that do not hold in this dump. Back in the queue: "
                f"{len(lapsed_decisions):,}, such as {lapsed_decisions[0]}.",
            )
        return settled

    def unsettled(self) -> list[str]:
        """Return the ids of the classes that are left to the matcher."""
        settled = self.settled()
        return [c.wnid for c in self.classes if c.wnid not in settled or settled[c.wnid].lapsed]

    def choices(self, best_guess: bool = False, broader: bool = False) -> dict[str, Choice]:
        """Return every class's status and articles, with the decision log as it is now.

        `best_guess` gives a pending class its top candidate, and `broader` gives a class without
        an article one on something broader.
        """
        nearest = nearest_articles(self.index, self.classes) if broader else None
        choices = all_choices(
            self.classes, self.settled(), self.matches, best_guess, broader, nearest
        )
        if best_guess and (weak := self.weak_guesses(choices)):
            names = join_first_few([c.name for c in weak])
            warn(
                f"--best-guess leaves out guesses under {MIN_GUESS_CONFIDENCE:.0%} "
                f"({len(weak):,}): {names}."
            )
        return choices

    def described(self, choices: Mapping[str, Choice]) -> list[ImageClass]:
        """Return the classes, where each bare name means what its decided or sure article says.

        A bare name is a class whose list gives no gloss, ancestors or wnid for it.
        """
        first_articles = {}
        for c in self.classes:
            choice = choices[c.wnid]
            if c.given and c.language == "en" and choice.titles and choice.status not in QUEUED:
                title, relation, _ = choice.parts[0]
                first_articles[c.wnid] = (title, relation)
        if not first_articles:
            return self.classes
        taxonomy = taxonomy_for(self.classes, self.options.wordnet)
        return with_settled_meanings(
            self.index, self.classes, first_articles, self.matches, taxonomy
        )

    def weak_guesses(self, choices: Mapping[str, Choice]) -> list[ImageClass]:
        """Return the pending classes whose top candidate is too unlikely for `--best-guess`."""
        pending = (c for c in self.classes if choices[c.wnid].status == Status.PENDING)
        return [
            c
            for c in pending
            if self.matches[c.wnid].candidates and not is_worth_guessing(self.matches[c.wnid])
        ]

    def audit_order(self, log: DecisionLog) -> dict[str, Choice]:
        """Return the automatic matches as they were before any review, in the audit's order.

        An audit has a person check automatic matches in a fixed random order.
        """
        accepted_in_bulk = {entry.wnid: entry for entry in log.live(BULK)}
        settled = self.settle(self.classes, accepted_in_bulk)
        return shuffle_automatic_matches(all_choices(self.classes, settled, self.matches))

    def audit(self, choices: Mapping[str, Choice]) -> Audit | None:
        """Return the precision of the automatic matches, or None before any `review --audit`."""
        log = self.log()
        return audited_precision(lambda: self.audit_order(log), choices, log)

    def counts(self, choices: Mapping[str, Choice]) -> StatusCounts:
        """Count the classes by split, and then by status."""
        return count_statuses(self.classes, choices)


def save_workspace(workspace: Workspace) -> None:
    """Write a build into its work folder, in the place of the last one."""
    work = workspace.work
    save_matches(work, workspace.matches)
    record = {
        "format": FORMAT,
        "matches": file_digest(work / MATCHES),
        # It is relative to the work folder, so that a project can be moved as a whole.
        "curation": os.path.relpath(workspace.curation.resolve(), work.resolve()),
        "options": _options_as_json(workspace.options, workspace.web),
        "dump": str(workspace.index.dump.path),
        "index": workspace.index.folder.name,
        "origin": asdict(workspace.origin),
        **classes_as_json(workspace.classes),
        "published": workspace.published,
        "links": workspace.links,
        **{name: getattr(workspace, name) for name in _JSON_FIELDS},
    }
    write_json(work / BUILD_FILE, record)
    save_login(work, workspace.options.api or "", workspace.web.logins)


def _options_as_json(options: BuildOptions, web: Web) -> dict[str, Any]:
    """Return the options by name, with the contact that was given as a flag or at the prompt."""
    # A contact from the environment is not kept: it may be another person's next time.
    is_users_own = options.contact or web.has_asked_for_contact
    options = replace(options, contact=web.contact if is_users_own else None)
    return {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in asdict(options).items()
    }


def open_workspace(
    work: str | Path = DEFAULT_WORK_FOLDER,
    curation: str | Path | None = None,
    offline: bool = False,
) -> Workspace:
    """Open the last build of a work folder: its source, classes and matches."""
    work = Path(work)
    try:
        saved = json.loads((work / BUILD_FILE).read_bytes())
    except (FileNotFoundError, ValueError):
        raise Error(
            f"{work} holds no finished build. Run `imagenet-wiki build --dump SOURCE` first, "
            "or name the build's folder with --work."
        ) from None
    if saved.get("format") != FORMAT:
        raise Error(f"{work} was made by another version of imagenet-wiki. {_BUILD_AGAIN}")
    options = BuildOptions(**saved["options"])
    origin = Origin(**saved["origin"])
    client = WikiClient(Web(is_offline(offline), options.contact, remembered_logins(work)))
    index = _reopen_index(work, saved, origin, client)
    matches = load_matches(work, saved["matches"])
    if matches is None:
        raise Error(
            f"{work / MATCHES} is damaged, or of a build that did not finish. {_BUILD_AGAIN}"
        )
    return Workspace(
        work=work,
        curation=choose_curation(curation, seen_from_here(work, saved["curation"])),
        origin=origin,
        index=index,
        classes=classes_from_json(saved),
        published={wnid: tuple(titles) for wnid, titles in saved["published"].items()},
        matches=matches,
        links={wnid: tuple(titles) for wnid, titles in saved["links"].items()},
        options=options,
        client=client,
        **{name: saved[name] for name in _JSON_FIELDS},
    )


@contextmanager
def last_build(work: str | Path, curation: str | Path | None, offline: bool) -> Iterator[Workspace]:
    """Wait for any build that is running, open what it left, and hold the work folder meanwhile."""
    work = Path(work)
    with holding(work) if work.is_dir() else nullcontext():
        # A mistyped folder would export a dataset without the user's decisions.
        if curation and not Path(curation).is_dir():
            last_builds = remembered_curation(work)
            if has_decisions(last_builds):
                raise Error(
                    f"--curation {curation}: there is no such folder. The build's is {last_builds}."
                )
        yield open_workspace(work, curation, offline)


def _reopen_index(work: Path, saved: dict[str, Any], origin: Origin, client: WikiClient) -> Index:
    """Open the index of the build whose record is `saved`, if its dump is still there unchanged.

    The index of pages that came from a wiki's API asks that wiki for any further ones.
    """
    dump_path = Path(saved["dump"])
    folder = work.absolute() / "index" / saved["index"]
    own_copy = kept_dump_path(folder, dump_path)
    if not (own_copy.exists() or dump_path.exists()):
        raise Error(f"The last build's dump is no longer at {dump_path}. {_BUILD_AGAIN}")
    dump = open_dump(own_copy if own_copy.exists() else dump_path)
    if index_folder(dump, work) != folder:
        raise Error(f"{dump_path} has changed since the last build. {_BUILD_AGAIN}")
    if not origin.api:
        return Index(dump, work)
    further_pages = OnDemand(
        origin,
        dump.site,
        client.api(origin.api),
        cached=Extract(dump_path.parent),
        kept=Extract(folder / "later"),
    )
    return GrowingIndex(dump, work, further_pages)
