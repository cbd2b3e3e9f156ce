"""The last build, kept up to date with the decision log while people review it.

A class's `Choice` is its status and its articles. A title list gives titles by class id: it is
either the published list that the build imported, or a file given with `--against`. A candidate's
label is the text that identifies it on screen, such as `Dog`, `Dog#Breeds` or `Dog [broader]`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.dataset.remembered import ExportOptions
from imagenet_wiki.decisions.entries import CHOOSE, LogEntry
from imagenet_wiki.decisions.status import (
    QUEUED,
    Choice,
    Status,
    all_choices,
    choice_from_decision,
    nearest_articles,
    resolve_listed_titles,
)
from imagenet_wiki.matching.result import Candidate, Relation, best_confidence
from imagenet_wiki.review.candidates import LONG_SHOT_CONFIDENCE, label_of
from imagenet_wiki.review.offers import OfferCache, OfferRequest, Offers
from imagenet_wiki.review.tree import ClassTree
from imagenet_wiki.workspace import Workspace

# The name under which the build's own title list appears on screen.
PUBLISHED_LIST = "published"


class LiveBuild:
    """Every class's current status and articles. All the reviewers of one process share this."""

    def __init__(self, workspace: Workspace, against: Sequence[Path] = ()):
        """`against` holds the paths of further title lists to compare the matches with."""
        self.workspace = workspace
        self.log = workspace.log()
        self.classes = {c.wnid: c for c in workspace.classes}
        self.tree = ClassTree(workspace.classes)
        # Given a class's id, this returns the confidence of its top candidate, or 0.
        self.best_confidence = cache(lambda wnid: best_confidence(workspace.matches[wnid]))

        lists_as_written = _read_title_lists(workspace, against)
        self._offer_cache = OfferCache(workspace, lists_as_written)
        # The lists by name, with redirects followed, and with only the titles that the dump has.
        self.title_lists = {
            name: resolve_listed_titles(workspace.index, workspace.classes, titles_by_wnid)
            for name, titles_by_wnid in lists_as_written.items()
        }

        # The ids of the classes that anyone has decided since the review began.
        self.newly_decided: set[str] = set()
        # A class's id is appended whenever the log changes for it. A reader that remembers the
        # length of this list can tell what has changed since.
        self.changed_wnids: list[str] = []

        self._dump_name = workspace.author(None).dump
        self._decisions_at_start = {
            wnid: decision for wnid, decision in self.log.standing().items() if wnid in self.classes
        }
        # Both of these are kept so that an undo needs no query of the index.
        self._choices_without_decisions = self._compute_choices(self.classes, {})
        self._choices_at_start = self._compute_choices(
            self._decisions_at_start, self._decisions_at_start
        )
        self.choices = self._choices_without_decisions | self._choices_at_start
        self._wnids_by_title: dict[str, set[str]] = defaultdict(set)
        for wnid, choice in self.choices.items():
            for title in choice.titles:
                self._wnids_by_title[title].add(wnid)

    def write(self, entries: Sequence[LogEntry]) -> None:
        """Append entries to the log, and apply them. They are on disk when this returns."""
        self.log.append(entries)
        self._update_choices(entry.wnid for entry in entries)

    def refresh(self) -> None:
        """Read and apply what other processes have written to the log."""
        self._update_choices(self.log.refresh() & self.classes.keys())

    def close(self) -> None:
        self._offer_cache.close()

    def offers(self, image_class: ImageClass) -> Offers:
        """Return the candidate articles to show for a class."""
        return self._offer_cache.get(self._offer_request(image_class))

    def prefetch_offers(self, classes: Iterable[ImageClass]) -> None:
        """Start looking up these classes' candidates in the background."""
        self._offer_cache.prefetch([self._offer_request(c) for c in classes])

    def exported_choices(self, wnids: Iterable[str], options: ExportOptions) -> dict[str, Choice]:
        """Return the choices that an export with these options would give these classes."""
        classes = [self.classes[wnid] for wnid in wnids]
        settled = {}
        for image_class in classes:
            choice = self.choices[image_class.wnid]
            if choice.status not in QUEUED or choice.lapsed:
                settled[image_class.wnid] = choice
        nearest = nearest_articles(self.workspace.index, classes) if options.broader else None
        matches = self.workspace.matches
        return all_choices(classes, settled, matches, options.best_guess, options.broader, nearest)

    def other_classes_with(self, image_class: ImageClass, title: str) -> list[ImageClass]:
        """Return the other classes that have the article `title`, or a section of it."""
        wnids = self._wnids_by_title.get(title, set()) - {image_class.wnid}
        return [self.classes[wnid] for wnid in sorted(wnids)]

    def supporters(self, image_class: ImageClass) -> dict[str, list[str]]:
        """Return the names of the reviewers and lists that give the class an article, by label.

        For example: `{"Tench": ["ada", "published"]}`.
        """
        names_by_label = defaultdict(list)
        for decision in self.log.decisions(image_class.wnid):
            for label in decision.written:
                names_by_label[label].append(decision.by)
        for list_name, titles_by_wnid in self.title_lists.items():
            for title in titles_by_wnid.get(image_class.wnid, ()):
                names_by_label[title].append(list_name)
        return dict(names_by_label)

    def confidences(self, image_class: ImageClass) -> dict[str, float]:
        """Return the matcher's confidence in each candidate that it ranked, by label."""
        ranked = self.workspace.matches[image_class.wnid].candidates
        return {label_of(candidate): candidate.confidence for candidate in ranked}

    def long_shots(self, image_class: ImageClass, candidates: Sequence[Candidate]) -> set[str]:
        """Return the labels of the candidates that nothing speaks for.

        The class does not have them now, no reviewer or list gives them, and the matcher has
        little or no confidence in them.
        """
        plausible = {*self.supporters(image_class), *self.choices[image_class.wnid].written}
        for label, confidence in self.confidences(image_class).items():
            if confidence >= LONG_SHOT_CONFIDENCE:
                plausible.add(label)
        return set(map(label_of, candidates)) - plausible

    def is_disputed(self, wnid: str) -> bool:
        """Tell whether two sources disagree on this class's article, as `--disputed` asks."""
        # Two reviewers chose differently, or one rejected the answer in the browser's grid.
        if self.log.is_contested(wnid) or self.log.is_doubted(wnid):
            return True
        match = self.workspace.matches[wnid]
        status = self.choices[wnid].status
        # The matcher and a proposed title want different articles, and no one has decided.
        if match.is_disputed and status == Status.PENDING:
            return True
        if status == Status.REVIEWED or not match.automatic:
            return False
        # The matcher is sure of an article that a title list does not give the class.
        return any(
            wnid in titles_by_wnid and match.candidates[0].title not in titles_by_wnid[wnid]
            for titles_by_wnid in self.title_lists.values()
        )

    def _offer_request(self, image_class: ImageClass) -> OfferRequest:
        """Gather the answers so far that determine which candidates a class is offered."""
        wnid = image_class.wnid
        suggestions = [choice_from_decision(decision) for decision in self.log.decisions(wnid)]
        for titles_by_wnid in self.title_lists.values():
            suggestions.append(Choice(Status.PUBLISHED, titles_by_wnid.get(wnid, ())))
        parent_article = self._parent_article(image_class)
        return OfferRequest(wnid, self.choices[wnid], tuple(suggestions), parent_article)

    def _parent_article(self, image_class: ImageClass) -> tuple[str, str] | None:
        """Return the name and title of the first parent class that has an article of its own."""
        for parent in self.tree.parents(image_class):
            articles = self.choices[parent.wnid].parts
            if articles:
                title, relation, _section = articles[0]
                if relation == Relation.SAME:
                    return parent.name, title
        return None

    def _update_choices(self, wnids: Iterable[str]) -> None:
        """Bring these classes' choices up to date, after the log has changed for them."""
        standing = {wnid: self.standing_decision(wnid) for wnid in wnids}
        self.changed_wnids.extend(standing)
        new_decisions = {
            wnid: decision
            for wnid, decision in standing.items()
            if decision and decision != self._decisions_at_start.get(wnid)
        }
        new_choices = self._choices_from(new_decisions)
        for wnid, decision in standing.items():
            self.newly_decided.discard(wnid)
            if decision is None:
                self._set_choice(wnid, self._choices_without_decisions[wnid])
            elif wnid not in new_decisions:
                self._set_choice(wnid, self._choices_at_start[wnid])
            else:
                self._set_choice(wnid, new_choices[wnid])
                # A decision has lapsed if its articles are not in this dump.
                if decision.action == CHOOSE and not new_choices[wnid].lapsed:
                    self.newly_decided.add(wnid)

    def standing_decision(self, wnid: str) -> LogEntry | None:
        """Return the decision that is in force for this class, or None if the log has none."""
        decisions = self.log.decisions(wnid)
        return decisions[-1] if decisions else None

    def _set_choice(self, wnid: str, choice: Choice) -> None:
        """Replace a class's choice, and update the record of which classes use each title."""
        for title in self.choices[wnid].titles:
            self._wnids_by_title[title].discard(wnid)
        for title in choice.titles:
            self._wnids_by_title[title].add(wnid)
        self.choices[wnid] = choice

    def _choices_from(self, decisions: Mapping[str, LogEntry]) -> dict[str, Choice]:
        """Turn decisions into choices, both by class id, with as few index queries as possible."""
        choices = {}
        to_look_up = {}
        for wnid, decision in decisions.items():
            # A person's decision on this very dump names pages that are known to be in it.
            if decision.action == CHOOSE and decision.dump == self._dump_name:
                choices[wnid] = choice_from_decision(decision)
            else:
                to_look_up[wnid] = decision
        return choices | self._compute_choices(to_look_up, to_look_up)

    def _compute_choices(
        self, wnids: Iterable[str], decisions: Mapping[str, LogEntry]
    ) -> dict[str, Choice]:
        """Return the choice that each of these classes has if the log holds only `decisions`.

        Both mappings are by class id. A class without a decision follows the published list, or
        else the matcher. This queries the index.
        """
        classes = [self.classes[wnid] for wnid in wnids]
        if not classes:
            return {}
        settled = self.workspace.settle(classes, decisions)
        return all_choices(classes, settled, self.workspace.matches)


def _read_title_lists(workspace: Workspace, paths: Sequence[Path]) -> dict[str, Correspondences]:
    """Return the build's published list and the lists at `paths`, by the name to show for each."""
    lists = {}
    if workspace.published:
        lists[PUBLISHED_LIST] = workspace.published
    for path in paths:
        name = str(path) if path.name in lists else path.name
        lists[name] = read_alignment(path)
    return lists
