"""A class's candidates, looked up before the reviewer gets there."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from textwrap import shorten

from imagenet_wiki.decisions.entries import written
from imagenet_wiki.decisions.sections import remember_lengths, sections_of
from imagenet_wiki.decisions.status import Choice
from imagenet_wiki.decisions.titles import (
    MAX_CANDIDATES,
    OPENING_CHARACTERS,
    find_titles,
    load_candidates,
    read_written,
    search_candidates,
)
from imagenet_wiki.index.articles import render_pages
from imagenet_wiki.matching.result import Candidate, ChosenBy, Relation
from imagenet_wiki.support import Error
from imagenet_wiki.text import Article
from imagenet_wiki.text.sections import heading_in
from imagenet_wiki.workspace import Workspace

LONG_SHOT = 0.1  # A confidence below this is next to none.
_KEPT = 300  # classes, for undo


class Refusal(Error):
    """An answer that changed nothing, after which a review can go on."""


@dataclass(frozen=True)
class Question:
    """A class, and the answers that it has had."""

    wnid: str
    choice: Choice
    named: tuple[Choice, ...]  # by people and lists
    above: tuple[tuple[str, str], ...]  # the name and the article of each parent that has one


@dataclass(frozen=True)
class Offers:
    candidates: list[Candidate]
    missing: dict[str, list[str]]  # by the list's name, its titles that the source lacks


class Prefetcher:
    """A large index is too slow to ask between two screens."""

    def __init__(self, workspace: Workspace, lists: Mapping[str, Mapping[str, Sequence[str]]]):
        self._workspace, self._lists = workspace, lists
        self._ahead, self._now = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._started: dict[Question, Future[Offers]] = {}

    def get(self, question: Question) -> Offers:
        """It does not wait behind those that are being looked up for later."""
        future = self._started.pop(question, None)
        if future is None or future.cancel():
            future = self._now.submit(self._load, question)
        offers = future.result()
        self._started[question] = future
        return offers

    def start(self, questions: Sequence[Question]) -> None:
        for question in questions:
            if question not in self._started:
                self._started[question] = self._ahead.submit(self._load, question)
        for oldest in list(self._started)[:-_KEPT]:
            del self._started[oldest]

    def close(self) -> None:
        self._ahead.shutdown(cancel_futures=True)
        self._now.shutdown()

    def _load(self, question: Question) -> Offers:
        """The class's present articles, then the matcher's, with room kept for others' picks."""
        index, match = self._workspace.index, self._workspace.matches[question.wnid]
        own, ranked = stubs(question.choice), list(match.candidates)
        named = [stub for choice in question.named for stub in stubs(choice)]
        offered = {candidate.title for candidate in match.broader}
        likely = [c for c in ranked if c.confidence >= LONG_SHOT and c.title not in offered]
        broader = list(match.broader) or [
            Candidate(title, 0, f"the article of its parent, {name}", relation=Relation.BROADER)
            for name, title in question.above[:1]
            if title not in {candidate.title for candidate in (*own, *likely)}
        ]
        # An article that is offered as broader is not offered again as the class's own.
        rest = [c for c in ranked if c not in likely and c.title not in {b.title for b in broader}]
        proposed = [c for c in ranked if c.chosen_by != ChosenBy.MATCHER]
        kept = {label(c) for c in (*own, *likely[:1], *named, *broader, *proposed)}
        others = [label(c) for c in (*likely, *rest) if label(c) not in kept]
        kept |= set(others[: max(0, MAX_CANDIDATES - len(kept))])
        known = {label(c): c for c in (*named, *own, *ranked, *broader)}
        order = [*own, *likely, *named, *broader, *rest]
        wanted = [known[name] for name in dict.fromkeys(map(label, order)) if name in kept]
        index.fetch(candidate.title for candidate in (*own, *named))
        found = {label(c): c for c in as_parts(self._workspace, wanted) if c}
        listed = {name: of.get(question.wnid, ()) for name, of in self._lists.items()}
        present = index.resolve(title for titles in listed.values() for title in titles)
        missing = {name: [t for t in titles if t not in present] for name, titles in listed.items()}
        return Offers(list(found.values()), {name: ts for name, ts in missing.items() if ts})


def label(candidate: Candidate) -> str:
    return written(candidate.title, candidate.relation, candidate.section)


def stubs(choice: Choice) -> list[Candidate]:
    return [Candidate(title, 0, relation=r, section=section) for title, r, section in choice.parts]


def as_parts(
    workspace: Workspace, wanted: Sequence[Candidate], longer: bool = True
) -> list[Candidate | None]:
    """Each as the index has it, or None. A section that proves a mere anchor becomes broader."""
    pages = load_candidates(workspace.index, (c.title for c in wanted), wanted, longer)

    def part(c: Candidate) -> Candidate | None:
        if not (page := pages.get(c.title)):
            return None
        page = replace(page, confidence=c.confidence, how=c.how, evidence=c.evidence)
        if not c.section:
            return replace(page, relation=c.relation)
        try:
            sections = {
                s.section: s for s in section_candidates(page, read_article(workspace, c.title))
            }
        except Refusal:
            return None
        if heading := heading_in(sections, c.section):
            return replace(sections[heading], confidence=c.confidence, how=c.how)
        return replace(page, relation=Relation.BROADER)

    return list(map(part, wanted))


def search(workspace: Workspace, query: str) -> list[Candidate]:
    """The articles nearest to a title or an address. `Title#Heading` gives that section first."""
    index, typed = workspace.index, read_written(query)
    found = search_candidates(index, typed.title or query)
    if typed.section and (target := find_titles(index, {typed.title}).get(typed.title)):
        asked = Candidate(target.entry.title, 0, relation=Relation.SECTION, section=typed.section)
        [part] = as_parts(workspace, [asked])
        if not (part and part.section):
            raise Refusal(
                f"{asked.title} has no section “{typed.section}”. Search for the title alone, "
                "and list its sections with c."
            )
        found.insert(0, part)
    parts = (as_parts(workspace, [c])[0] if c.section else c for c in found)
    return list({label(part): part for part in parts if part}.values())


def read_article(workspace: Workspace, title: str) -> Article:
    index = workspace.index
    if not (pages := list(index.choosable([title]).values())):
        raise Refusal(f"{title} is not an article of this dump.")
    rendered = render_pages(index.dump, workspace.origin.markup, pages)
    remember_lengths(index, rendered)
    if isinstance(article := rendered[title], str):
        raise Refusal(f"{title} cannot be shown: {article}")
    return article


def section_candidates(page: Candidate, article: Article) -> list[Candidate]:
    plain = replace(page, confidence=0, how="", evidence={}, category_path=(), categories=())
    return [
        replace(
            plain,
            opening=shorten(part.text, OPENING_CHARACTERS, placeholder=" …"),
            relation=Relation.SECTION,
            section=heading,
        )
        for heading, part in sections_of(article).items()
    ]
