"""The work folder: what a build leaves for the commands after it. It is only a cache."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.classes.sets import taxonomy_for
from imagenet_wiki.classes.stored import classes_as_json, classes_from_json
from imagenet_wiki.decisions.audit import Audit, audited_precision, draw_order
from imagenet_wiki.decisions.author import Author, author_of
from imagenet_wiki.decisions.entries import BULK, LogEntry
from imagenet_wiki.decisions.identity import ClassList
from imagenet_wiki.decisions.log import DecisionLog, warn_once
from imagenet_wiki.decisions.status import (
    LEAST_GUESS,
    QUEUED,
    Choice,
    Status,
    StatusCounts,
    all_choices,
    count_statuses,
    is_worth_guessing,
    settle,
)
from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.index.catalogue import has_held_an_index
from imagenet_wiki.index.growing import GrowingIndex
from imagenet_wiki.index.ingest import index_folder
from imagenet_wiki.index.kept import kept_path
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import MATCHES, Match, load_matches, save_matches
from imagenet_wiki.meaning.settled import with_settled_meanings
from imagenet_wiki.sources.extract import Extract
from imagenet_wiki.sources.mediawiki.client import Api
from imagenet_wiki.sources.mediawiki.on_demand import OnDemand
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.support import (
    CURATION,
    WORK,
    Error,
    file_digest,
    is_offline,
    locked,
    some,
    warn,
    write_json,
    write_text,
)
from imagenet_wiki.support.http import Web
from imagenet_wiki.support.logins import Logins, host_of

FORMAT = 10
_STATE, REPORT = "build.json", "report.json"
_LOGINS = ".logins.json"  # for the wiki of the last build. Only its owner may read it.
# How each of our files starts. One that starts otherwise is the user's, and is never replaced.
_OUR_FILES = {_STATE: b'{\n "format": ', REPORT: b'{\n "out": ', MATCHES: b"PAR1", "lock": b""}
_PLAIN_FIELDS = (
    "authors_list",
    "turned_down",
    "options",
    "checksum",
    "contact",
    "wordnet",
    "looks_like",
    "api",
    "langlinks",
    "must_render",
)
_AGAIN = "Run `imagenet-wiki build` again; no decision is lost."


@dataclass(frozen=True)
class Workspace:
    work: Path
    curation: Path
    origin: Origin
    index: Index
    classes: list[ImageClass]
    published: Correspondences
    matches: Mapping[str, Match]
    authors_list: bool = False  # whether `published` is Bujwid and Sullivan's list
    turned_down: Mapping[str, str] = field(default_factory=dict)  # why `published` fails, by wnid
    links: Correspondences = field(default_factory=dict)  # that the matches were set against
    options: Mapping[str, Any] = field(default_factory=dict)  # of the build, that shape a dataset
    checksum: str = ""  # of a dump that has no date
    contact: str = ""  # as `--contact` gave it, for the pages that a review asks the wiki for
    wordnet: str = ""  # `--wordnet`, if it was given
    api: str = ""  # `--api`, likewise
    langlinks: str = ""  # the path of a table of language links
    must_render: bool = False  # whether `--render` was given, and not our own choice
    web: Web = field(default_factory=lambda: Web(offline=True))
    looks_like: str = ""  # what most of a list of bare names is

    @property
    def has_proposals(self) -> bool:
        return self.options.get("proposals", "none") != "none"

    @cached_property
    def class_list(self) -> ClassList:
        return ClassList(self.classes, self.wordnet)

    def log(self) -> DecisionLog:
        return DecisionLog(self.curation, self.index.site.name, self.class_list)

    def author(self, reviewer: str | None) -> Author:
        return author_of(self.origin, self.index, reviewer)

    def settle(
        self, classes: Sequence[ImageClass], standing: Mapping[str, LogEntry]
    ) -> dict[str, Choice]:
        """Those of the classes that these decisions or the imported list settle.

        A class whose decision or listed title does not hold is among them, as `pending`.
        """
        lists = self.published, self.turned_down
        return settle(self.index, classes, *lists, standing, self.origin.markup)

    def settled(self) -> dict[str, Choice]:
        """The same of all classes, with the decision log as it is now."""
        log = self.log()
        settled = self.settle(self.classes, log.standing())
        reasons = ((w, choice.lapsed) for w, choice in settled.items() if choice.lapsed)
        if lapsed := [
            f"{wnid}: {why}" for wnid, why in reasons if why != self.turned_down.get(wnid)
        ]:
            warn_once(
                log.path.absolute(),
                f" has decisions that do not hold in this dump. Back in the queue: "
                f"{len(lapsed):,}, such as {lapsed[0]}.",
            )
        return settled

    def unsettled(self) -> list[str]:
        """The ids of the classes that are left to the matcher."""
        settled = self.settled()
        return [c.wnid for c in self.classes if c.wnid not in settled or settled[c.wnid].lapsed]

    def choices(self, best_guess: bool = False, broader: bool = False) -> dict[str, Choice]:
        """Every class's status and articles, with the decision log as it is now."""
        choices = all_choices(self.classes, self.settled(), self.matches, best_guess, broader)
        if best_guess and (weak := self.weak_guesses(choices)):
            names = some([c.names[0] for c in weak])
            warn(
                f"--best-guess leaves out guesses under {LEAST_GUESS:.0%} ({len(weak):,}): {names}."
            )
        return choices

    def described(self, choices: Mapping[str, Choice]) -> list[ImageClass]:
        """The classes, where each bare name means what its decided or sure article says."""
        settled = {
            c.wnid: choice.parts[0][:2]
            for c in self.classes
            if c.given
            and c.language == "en"
            and (choice := choices[c.wnid]).titles
            and choice.status not in QUEUED
        }
        if not settled:
            return self.classes
        taxonomy = taxonomy_for(self.classes, self.wordnet or None)
        return with_settled_meanings(self.index, self.classes, settled, self.matches, taxonomy)

    def weak_guesses(self, choices: Mapping[str, Choice]) -> list[ImageClass]:
        pending = (c for c in self.classes if choices[c.wnid].status == Status.PENDING)
        return [
            c
            for c in pending
            if (m := self.matches[c.wnid]).candidates and not is_worth_guessing(m)
        ]

    def audit_order(self, log: DecisionLog) -> dict[str, Choice]:
        """The automatic matches as they were before any review, in the order of the audit."""
        settled = self.settle(self.classes, {entry.wnid: entry for entry in log.live(BULK)})
        return draw_order(all_choices(self.classes, settled, self.matches))

    def audit(self, choices: Mapping[str, Choice]) -> Audit | None:
        """The precision of the automatic matches, if `review --audit` has been run."""
        log = self.log()
        return audited_precision(lambda: self.audit_order(log), choices, log)

    def counts(self, choices: Mapping[str, Choice]) -> StatusCounts:
        return count_statuses(self.classes, choices)


def check_work_folder(work: Path) -> None:
    """Refuse a folder in which a file of the user's has the name of one of ours."""
    if work.exists() and not work.is_dir():
        raise Error(f"--work {work} is a file. Give a folder.")
    for name, start in _OUR_FILES.items():
        if not (path := work / name).exists() or (path.is_file() and not path.stat().st_size):
            continue
        # We write these only beside an index, and a full disk may have cut them short.
        is_ours = bool(start) and path.is_file() and has_held_an_index(work)
        if is_ours:
            with path.open("rb") as file:
                is_ours = start.startswith(file.read(len(start)))
        if not is_ours:
            raise Error(
                f"{path} is not a file that imagenet-wiki made, so it is left as it is. "
                "Choose another folder with --work."
            )


def make_work_folder(work: Path) -> None:
    check_work_folder(work)
    if not work.is_dir():
        write_text(work / ".gitignore", "*\n")


@contextmanager
def using(work: Path) -> Iterator[None]:
    """Hold the work folder against another command that writes to it."""
    make_work_folder(work)
    with locked(work / "lock", str(work)):
        yield


@contextmanager
def last_build(work: str | Path, curation: str | Path | None, offline: bool) -> Iterator[Workspace]:
    """For an export: wait for a build that is running, and only then read what it left."""
    with using(Path(work)) if Path(work).is_dir() else nullcontext():
        usual = remembered_curation(Path(work))
        if curation and not Path(curation).is_dir() and usual and any(usual.glob("*.jsonl")):
            raise Error(f"--curation {curation}: there is no such folder. The build's is {usual}.")
        yield open_workspace(work, curation, offline)


def remembered_curation(work: Path) -> Path | None:
    """The folder of decision logs that the last build used."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        folder = work.resolve() / json.loads((work / _STATE).read_bytes())["curation"]
        return Path(os.path.relpath(folder.resolve()))
    return None


def remembered_classes(work: Path) -> list[ImageClass]:
    """Return the classes of the last build, or none."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return classes_from_json(json.loads((work / _STATE).read_bytes()))
    return []


def curation_for(work: Path, given: str | Path | None) -> Path:
    """`--curation`, or else the last build's."""
    usual = remembered_curation(work)
    if given is None:
        return usual or CURATION
    if usual and usual.resolve() != Path(given).resolve() and any(usual.glob("*.jsonl")):
        warn(
            f"The last build's decisions are in {usual}. With --curation {given} they are not used."
        )
    return Path(given)


def save_workspace(workspace: Workspace) -> None:
    save_matches(workspace.work, workspace.matches)
    record = {
        "format": FORMAT,
        "matches": file_digest(workspace.work / MATCHES),
        # From the work folder, so that a project can be moved as a whole.
        "curation": os.path.relpath(workspace.curation.resolve(), workspace.work.resolve()),
        "dump": str(workspace.index.dump.path),
        "index": workspace.index.folder.name,
        "origin": asdict(workspace.origin),
        **classes_as_json(workspace.classes),
        **{key: getattr(workspace, key) for key in ("published", "links", *_PLAIN_FIELDS)},
    }
    write_json(workspace.work / _STATE, record)
    _save_login(workspace)


def _save_login(workspace: Workspace) -> None:
    """Keep the wiki's login, since a review or an export may have to ask it for more."""
    path, host = workspace.work / _LOGINS, host_of(workspace.api)
    path.unlink(missing_ok=True)
    if host in workspace.web.logins:
        path.touch(mode=0o600)
        path.write_text(json.dumps({host: workspace.web.logins[host]}))


def remembered_logins(work: Path) -> Logins:
    with suppress(OSError, ValueError):
        return json.loads((work / _LOGINS).read_bytes())
    return {}


def remembered_api(work: Path) -> str:
    """Return the last build's `--api`, or ""."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return json.loads((work / _STATE).read_bytes())["api"]
    return ""


def open_workspace(
    work: str | Path = WORK, curation: str | Path | None = None, offline: bool = False
) -> Workspace:
    """The source, classes and matches of the last build."""
    work = Path(work)
    try:
        state = json.loads((work / _STATE).read_bytes())
    except (FileNotFoundError, ValueError):
        raise Error(
            f"{work} holds no finished build. Run `imagenet-wiki build --dump SOURCE` first, "
            "or name the build's folder with --work."
        ) from None
    if state.get("format") != FORMAT:
        raise Error(f"{work} was made by another version of imagenet-wiki. {_AGAIN}")
    origin = Origin(**state["origin"])
    web = Web(is_offline(offline), state["contact"], remembered_logins(work))
    index = _reopen_index(work, state, origin, web)
    if (matches := load_matches(work, state["matches"])) is None:
        raise Error(f"{work / MATCHES} is damaged, or of a build that did not finish. {_AGAIN}")
    return Workspace(
        work=work,
        curation=curation_for(work, curation),
        origin=origin,
        index=index,
        classes=classes_from_json(state),
        matches=matches,
        web=web,
        published={wnid: tuple(titles) for wnid, titles in state["published"].items()},
        links={wnid: tuple(titles) for wnid, titles in state["links"].items()},
        **{key: state[key] for key in _PLAIN_FIELDS},
    )


def _reopen_index(work: Path, state: dict[str, Any], origin: Origin, web: Web) -> Index:
    path, folder = Path(state["dump"]), work.absolute() / "index" / state["index"]
    if not (found := next(filter(Path.exists, (kept_path(folder, path), path)), None)):
        raise Error(f"The last build's dump is no longer at {path}. {_AGAIN}")
    if index_folder(dump := open_dump(found), work) != folder:
        raise Error(f"{path} has changed since the last build. {_AGAIN}")
    if not origin.api:
        return Index(dump, work)
    extracts = Extract(path.parent), Extract(folder / "later")
    return GrowingIndex(dump, work, OnDemand(origin, dump.site, Api(web, origin.api), *extracts))
