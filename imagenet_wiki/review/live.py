"""The last build with the log as it is now. All the reviewers of one process share it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.decisions.entries import CHOOSE, LogEntry
from imagenet_wiki.decisions.status import Choice, Status, all_choices, choice_of, titles_in_source
from imagenet_wiki.matching.result import Candidate, Relation, best_confidence
from imagenet_wiki.review.candidates import LONG_SHOT, Offers, Prefetcher, Question, label
from imagenet_wiki.review.tree import ClassTree
from imagenet_wiki.workspace import Workspace


class LiveBuild:
    def __init__(self, workspace: Workspace, against: Sequence[Path] = ()):
        self.workspace, self.log = workspace, workspace.log()
        self.classes = {c.wnid: c for c in workspace.classes}
        self.tree = ClassTree(workspace.classes)
        lists = _lists(workspace, against)
        # By the list's name, with titles of this dump.
        self.alignments = {
            name: titles_in_source(workspace.index, workspace.classes, listed)
            for name, listed in lists.items()
        }
        self.decided: set[str] = set()  # by anyone, since this was opened
        self.changes: list[str] = []  # the class of each change to the log, in turn
        self.best_confidence = cache(lambda wnid: best_confidence(workspace.matches[wnid]))
        self._prefetcher = Prefetcher(workspace, lists)
        self._dump = workspace.author(None).dump
        self._unreviewed = self._settle(workspace.classes, {})
        self._at_start = {w: d for w, d in self.log.standing().items() if w in self.classes}
        self._settled = self._settle([self.classes[w] for w in self._at_start], self._at_start)
        self.choices = self._unreviewed | self._settled
        self._users: dict[str, set[str]] = defaultdict(set)
        for wnid, choice in self.choices.items():
            for title in choice.titles:
                self._users[title].add(wnid)

    def write(self, entries: Sequence[LogEntry]) -> None:
        """On disk when this returns."""
        self.log.append(entries)
        self._update(entry.wnid for entry in entries)

    def refresh(self) -> None:
        """Take in what other processes have written."""
        self._update(self.log.refresh() & self.classes.keys())

    def close(self) -> None:
        self._prefetcher.close()

    def offers(self, c: ImageClass) -> Offers:
        return self._prefetcher.get(self._question(c))

    def look_ahead(self, classes: Iterable[ImageClass]) -> None:
        self._prefetcher.start(list(map(self._question, classes)))

    def others_with(self, c: ImageClass, title: str) -> list[ImageClass]:
        """The other classes that have this article, or a section of it."""
        return [self.classes[wnid] for wnid in sorted(self._users.get(title, set()) - {c.wnid})]

    def named_by(self, c: ImageClass) -> dict[str, list[str]]:
        """By `label`, the people and lists that give the class that article."""
        found = defaultdict(list)
        givers = [(d.by, d.written) for d in self.log.decisions(c.wnid)]
        for name, titles in givers + [(n, of.get(c.wnid, ())) for n, of in self.alignments.items()]:
            for title in titles:
                found[title].append(name)
        return dict(found)

    def confidences(self, c: ImageClass) -> dict[str, float]:
        """By `label`, of the articles that the matcher ranked."""
        ranked = self.workspace.matches[c.wnid].candidates
        return {label(candidate): candidate.confidence for candidate in ranked}

    def long_shots(self, c: ImageClass, candidates: Sequence[Candidate]) -> set[str]:
        """Of the offered candidates, the labels of those that nothing speaks for as they are."""
        vouched = {*self.named_by(c), *self.choices[c.wnid].written}
        vouched |= {name for name, value in self.confidences(c).items() if value >= LONG_SHOT}
        return set(map(label, candidates)) - vouched

    def is_disputed(self, wnid: str) -> bool:
        if self.log.is_contested(wnid) or self.log.is_doubted(wnid):
            return True
        match = self.workspace.matches[wnid]
        if match.is_disputed and self.choices[wnid].status == Status.PENDING:
            return True
        return (
            self.choices[wnid].status != Status.REVIEWED
            and match.automatic
            and any(
                wnid in listed and match.candidates[0].title not in listed[wnid]
                for listed in self.alignments.values()
            )
        )

    def _question(self, c: ImageClass) -> Question:
        named = list(map(choice_of, self.log.decisions(c.wnid)))
        named += [Choice(Status.PUBLISHED, of.get(c.wnid, ())) for of in self.alignments.values()]
        above = tuple(
            (parent.names[0], title)
            for parent in self.tree.parents(c)
            for title, relation, _ in self.choices[parent.wnid].parts[:1]
            if relation == Relation.SAME
        )
        return Question(c.wnid, self.choices[c.wnid], tuple(named), above)

    def _update(self, wnids: Iterable[str]) -> None:
        standing = {wnid: next(reversed(self.log.decisions(wnid)), None) for wnid in wnids}
        self.changes += standing
        new = {w: d for w, d in standing.items() if d and d != self._at_start.get(w)}
        # A person's decision on this very dump needs no looking up.
        plain = {
            w: choice_of(d) for w, d in new.items() if (d.dump, d.action) == (self._dump, CHOOSE)
        }
        others = {wnid: decision for wnid, decision in new.items() if wnid not in plain}
        choices = plain | self._settle([self.classes[wnid] for wnid in others], others)
        for wnid, decision in standing.items():
            choice = choices.get(wnid) or (self._settled if decision else self._unreviewed)[wnid]
            for title in self.choices[wnid].titles:
                self._users[title].discard(wnid)
            for title in choice.titles:
                self._users[title].add(wnid)
            self.choices[wnid] = choice
            is_done = wnid in new and not choice.lapsed and new[wnid].action == CHOOSE
            (self.decided.add if is_done else self.decided.discard)(wnid)

    def _settle(
        self, classes: Sequence[ImageClass], standing: dict[str, LogEntry]
    ) -> dict[str, Choice]:
        if not classes:
            return {}
        return all_choices(
            classes, self.workspace.settle(classes, standing), self.workspace.matches
        )


def _lists(workspace: Workspace, paths: Sequence[Path]) -> dict[str, Correspondences]:
    lists = {"published": workspace.published} if workspace.published else {}
    for path in paths:
        lists[str(path) if path.name in lists else path.name] = read_alignment(path)
    return lists
