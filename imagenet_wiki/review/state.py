"""What is on one reviewer's screen, and what each answer does to it.

The screen shows a class and a numbered list of candidate articles, of which one is highlighted.
To choose several articles, the reviewer marks each of them and then accepts. A candidate's label
is the text that identifies it, such as `Dog`, `Dog#Breeds` or `Dog [broader]`. A long shot is a
candidate that neither the matcher, a list nor a reviewer speaks for.
"""

import webbrowser
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.candidates import MAX_CANDIDATES
from imagenet_wiki.decisions.entries import CHOOSE, LogEntry
from imagenet_wiki.decisions.overlaps import find_overlaps
from imagenet_wiki.decisions.pages import to_chosen_page
from imagenet_wiki.decisions.sections import enclosing_sections
from imagenet_wiki.decisions.status import choice_from_decision
from imagenet_wiki.decisions.titles import replace_section_sign
from imagenet_wiki.matching.result import Candidate, Relation
from imagenet_wiki.review import Refusal, messages
from imagenet_wiki.review.candidates import (
    is_web_address,
    label_of,
    look_up_candidates,
    placeholders_for,
    read_article,
    search_articles,
    section_candidates,
    wiki_address,
)
from imagenet_wiki.review.offers import Offers
from imagenet_wiki.review.session import Session, Step
from imagenet_wiki.support.http import WebError
from imagenet_wiki.text import Article


def digit_key(number: int) -> str:
    """Return the key that picks the candidate with this number: "1" to "9", and "0" for 10."""
    return str(number % 10)


def refuse_unknown_key() -> None:
    raise Refusal("That key does nothing here. Press ? for help.")


class ReviewState:
    """One reviewer's screen, with a method for each answer.

    A `number` is a candidate's number on screen, from 1. Where it may be None, None means the
    highlighted candidate. An answer that cannot be carried out raises Refusal, and the review goes
    on. Any other error ends the review.
    """

    image_class: ImageClass  # the class on screen, or the last one if the queue has ended
    offers: Offers  # that class's own candidates, to which Esc returns
    candidates: list[Candidate]  # the list on screen
    query: str  # the search that led to that list, or ""
    sections_of: str  # the title of the article whose sections that list holds, or ""
    enclosing: dict[str, tuple[str, ...]]  # for each of those sections, the ones that hold it
    cursor: int  # the index of the highlighted candidate
    marked: list[Candidate]
    is_marking: bool  # whether a digit marks a candidate instead of accepting it
    confidences: dict[str, float]  # the matcher's, by label
    supporters: dict[str, list[str]]  # by label, the reviewers and lists that chose the candidate
    long_shots: set[str]  # their labels

    def __init__(self, session: Session):
        self.session = session
        self.live = session.live
        self.message = ""  # what the last answer did
        self._open_first_class()

    @property
    def current(self) -> ImageClass | None:
        """Return the class that answers apply to, or None if the queue has ended."""
        return self.session.current

    @property
    def heading(self) -> str:
        """Say what the list holds, or return "" if it holds the class's own candidates."""
        if self.sections_of:
            return f"Sections of {self.sections_of}"
        return f"Titles like “{self.query}”" if self.query else ""

    @property
    def selection(self) -> list[Candidate]:
        """Return what Enter would accept: the marked candidates, or else the highlighted one."""
        if self.marked or self.is_marking:
            return self.marked
        if not self.candidates:
            return []
        highlighted = self.candidates[self.cursor]
        # A long shot comes first only for want of a better candidate, so a hasty Enter must not
        # accept it.
        is_first_offer = self.cursor == 0 and not self.heading
        if is_first_offer and label_of(highlighted) in self.long_shots:
            return []
        return [highlighted]

    def key_actions(self) -> dict[str, Callable[[], object]]:
        """Return the action of each key that does the same in a terminal and in a browser.

        The keys have prompt_toolkit's names.
        """
        actions: dict[str, Callable[[], object]] = {
            "a": self.accept,
            "enter": self.accept,
            "space": self.toggle_mark,
            "m": self.start_marking,
            "k": partial(self.move_cursor, -1),
            "up": partial(self.move_cursor, -1),
            "j": partial(self.move_cursor, 1),
            "down": partial(self.move_cursor, 1),
            "n": partial(self.decide, []),
            "b": self.accept_as_broader,
            "c": self.show_sections,
            "s": self.skip,
            "escape": self.go_back,
            "backspace": self.go_back,
        }
        for number in range(1, MAX_CANDIDATES + 1):
            actions[digit_key(number)] = partial(self.pick, number)
        return actions

    def candidate(self, number: int | None = None) -> Candidate:
        """Return the candidate with this number, counted from 1, or else the highlighted one."""
        self._require_candidates()
        if number is None:
            return self.candidates[self.cursor]
        if not 1 <= number <= len(self.candidates):
            raise Refusal(f"There is no candidate {number}.")
        return self.candidates[number - 1]

    def enclosing_sections(self, candidate: Candidate) -> tuple[str, ...]:
        """Return the sections that hold a candidate in a list of sections, the outermost first."""
        if candidate.title != self.sections_of:
            return ()
        return self.enclosing.get(candidate.section, ())

    def describe_nesting(self, candidate: Candidate) -> str:
        """Say which section holds a candidate in a list of sections, and which ones it holds."""
        if candidate.title != self.sections_of:
            return ""
        return messages.describe_nesting(candidate.section, self.enclosing)

    def move_cursor(self, rows: int) -> None:
        """Move the highlight down by `rows`, or up if that is negative, within the list."""
        self.cursor = max(0, min(self.cursor + rows, len(self.candidates) - 1))

    def start_marking(self) -> None:
        self.is_marking = True

    def toggle_mark(self, number: int | None = None) -> None:
        """Mark a candidate or take its mark away, highlight it, and stay in marking mode."""
        candidate = self.candidate(number)
        label = label_of(candidate)
        if label in map(label_of, self.marked):
            self.marked = [marked for marked in self.marked if label_of(marked) != label]
        else:
            self.marked = [*self.marked, candidate]
        self.cursor = self.candidates.index(candidate)
        self.is_marking = True

    def pick(self, number: int) -> None:
        """Handle a digit key: accept that candidate, or toggle its mark in marking mode."""
        if self.is_marking:
            self.toggle_mark(number)
        else:
            self.decide([self.candidate(number)])

    def accept(self) -> None:
        """Handle Enter: give the class the marked candidates, or else the highlighted one."""
        if self.is_marking and not self.marked:
            raise Refusal("Nothing is marked. Mark with the digits, or leave with Esc.")
        if not self.selection:
            self._require_candidates()
            raise Refusal("No candidate is likely. Pick one by its digit, search, or press n.")
        self.decide(self.selection)

    def accept_as_broader(self, number: int | None = None) -> None:
        """Accept articles as being about something more general than the class.

        Without a `number`, that applies to all the marked candidates, or else to the highlighted
        one. With a `number`, it applies to that candidate, and the marked ones are accepted as is.
        """
        if self.marked and not number:
            self.decide([self._in_relation(marked, Relation.BROADER) for marked in self.marked])
        else:
            self.accept_with_marked(number, Relation.BROADER)

    def accept_with_marked(
        self, number: int | None, relation: Relation | None = None, section: str = ""
    ) -> None:
        """Accept one candidate together with any that are marked.

        A `relation` replaces the relation in which that one candidate is offered. For
        Relation.SECTION, `section` is the heading to take.
        """
        offered = self.candidate(number)
        chosen = self._in_relation(offered, relation, section) if relation else offered
        if offered in self.marked:
            self.decide([chosen if marked == offered else marked for marked in self.marked])
        else:
            self.decide([*self.marked, chosen])

    def decide(self, candidates: Sequence[Candidate]) -> None:
        """Give the class these articles, and go on. An empty list means that it has no article."""
        image_class = self.image_class
        distinct = list({label_of(candidate): candidate for candidate in candidates}.values())
        self._refuse_overlapping(distinct)
        self.session.decide(image_class, distinct)
        self._open_next_class()
        self.message = messages.describe_decision(self.session, image_class, distinct)

    def skip(self) -> None:
        self.message = f"Skipped {self.image_class.name}"
        self.session.skip(self.image_class)
        self._open_next_class()

    def go_through_skipped(self) -> None:
        """Leave the end of the queue for the first of the classes that were skipped."""
        self.session.take_back_skips()
        self._open_next_class()

    def add_note(self, text: str) -> None:
        """Record a note on the class, as one line. Blank text is ignored."""
        one_line = " ".join(text.split())
        if one_line:
            self.session.add_note(self.image_class, one_line)
            self.message = "Noted"

    def undo(self) -> None:
        self._show_undone_step(self.session.undo())

    def search(self, query: str) -> None:
        """List the articles with titles like `query`, or like the class's name if it is blank."""
        query = query.strip() or self.image_class.name
        workspace = self.live.workspace
        try:
            results = search_articles(workspace, replace_section_sign(workspace.index, query))
        except WebError as error:
            # A wiki that does not answer need not end the review.
            raise Refusal(str(error)) from None
        if not results:
            raise Refusal(f"No title in the dump is like {query!r}.")
        self._replace_list(results)
        self.query = query
        self.sections_of = ""

    def show_sections(self, number: int | None = None) -> None:
        """List the sections of a candidate's article, so that one of them can be chosen."""
        candidate = self.candidate(number)
        article = read_article(self.live.workspace, candidate.title)
        sections = section_candidates(candidate, article)
        if not sections:
            raise Refusal(f"{candidate.title} has no sections.")
        self._replace_list(sections, max_length=len(sections) + len(self.marked))
        self.sections_of = candidate.title
        self.enclosing = enclosing_sections(article)

    def go_back(self) -> None:
        """Handle Esc: return to the list before this one, or else leave marking mode.

        The marks survive the return from a search or from sections.
        """
        if self.sections_of and self.query:
            self._return_to_search()
        elif self.heading and self.is_marking:
            self._replace_list(self.offers.candidates)
            self.query = ""
            self.sections_of = ""
        else:
            self._open_current_class()

    def read(self, number: int | None = None) -> Article:
        """Return a candidate's text: its section if it is a section, or else the whole article."""
        candidate = self.candidate(number)
        article = read_article(self.live.workspace, candidate.title)
        if candidate.section:
            return article.section(candidate.section) or article
        return article

    def open_in_browser(self, number: int | None = None) -> None:
        """Open a candidate's page on the wiki. Offline, or with no browser, show its address."""
        candidate = self.candidate(number)
        workspace = self.live.workspace
        if not workspace.origin.is_on_the_web:
            raise Refusal("This wiki has no website. Read the article with r.")
        address = wiki_address(workspace, candidate)
        may_open = not workspace.web.offline and is_web_address(address)
        if may_open and webbrowser.open(address):
            self.message = f"Opened {candidate.title}"
        else:
            self.message = address

    def _open_first_class(self) -> None:
        """Fill the screen at the start. A browser's tab overrides this to keep its place."""
        self._open_next_class()

    def _open_next_class(self) -> None:
        self.session.resume()
        self._open_current_class()
        self.session.prefetch_next_classes()

    def _open_current_class(self) -> None:
        """Reset the screen to the current class's candidates, with its present answer selected."""
        self.candidates = []
        self.query = ""
        self.sections_of = ""
        self.enclosing = {}
        self.cursor = 0
        self.marked = []
        self.is_marking = False
        image_class = self.current
        if image_class is None:
            return
        self.image_class = image_class
        self.offers = self.live.offers(image_class)
        self.candidates = list(self.offers.candidates)
        self.confidences = self.live.confidences(image_class)
        self.supporters = self.live.supporters(image_class)
        self.long_shots = self.live.long_shots(image_class, self.candidates)
        self._preselect(self.live.choices[image_class.wnid].written)

    def _show_undone_step(self, step: Step) -> None:
        """Show the class of a step that was just undone, and say what was taken back."""
        self._open_current_class()
        self.message = messages.describe_undo(step)
        if len(step.entries) == 1 and step.entries[0].action == CHOOSE:
            self._offer_again(step.entries[0])

    def _offer_again(self, decision: LogEntry) -> None:
        """Select the articles of an undone decision, so that Enter would make it again."""
        listed = set(map(label_of, self.candidates))
        articles = placeholders_for(choice_from_decision(decision))
        # Articles that came from a search are not among the class's candidates.
        unlisted = [article for article in articles if label_of(article) not in listed]
        if unlisted:
            looked_up = look_up_candidates(self.live.workspace, unlisted)
            self.candidates = [*filter(None, looked_up), *self.candidates]
        self.long_shots -= set(decision.written)
        self._preselect(decision.written)

    def _preselect(self, labels: Sequence[str]) -> None:
        """Highlight the first candidate with one of these labels. If several match, mark all."""
        selected: list[Candidate] = []
        for label in labels:
            selected += [candidate for candidate in self.candidates if label_of(candidate) == label]
        self.cursor = self.candidates.index(selected[0]) if selected else 0
        self.marked = selected if len(selected) > 1 else []

    def _return_to_search(self) -> None:
        """Leave a result's sections for the search's results, and highlight that result."""
        title = self.sections_of
        self.search(self.query)
        titles = [candidate.title for candidate in self.candidates]
        if title in titles:
            self.cursor = titles.index(title)

    def _replace_list(
        self, candidates: Sequence[Candidate], max_length: int = MAX_CANDIDATES
    ) -> None:
        """Show these candidates, and highlight the first that is not marked.

        What is marked stays at the top. The list is cut to `max_length`, but always has room for
        one unmarked candidate.
        """
        # From here on, the marks of `_preselect` are the reviewer's own, and a digit adds to them.
        if self.marked:
            self.is_marking = True
        marked_labels = set(map(label_of, self.marked))
        unmarked = [
            candidate for candidate in candidates if label_of(candidate) not in marked_labels
        ]
        room = max(max_length - len(self.marked), 1)
        self.candidates = self.marked + unmarked[:room]
        self.cursor = min(len(self.marked), len(self.candidates) - 1)

    def _in_relation(
        self, candidate: Candidate, relation: Relation, section: str = ""
    ) -> Candidate:
        """Return the same article as the class's own, as broader, or as its section `section`."""
        wanted = replace(candidate, relation=relation, section=section)
        if candidate.section == section:
            return wanted
        # Another part of the article has another opening, which must be looked up.
        [looked_up] = look_up_candidates(self.live.workspace, [replace(wanted, opening="")])
        if looked_up is None or looked_up.relation != relation:
            raise Refusal(f"{label_of(wanted)} is not in this dump.")
        return looked_up

    def _require_candidates(self) -> None:
        if not self.candidates:
            raise Refusal("There is no candidate. Search with /, or press n for no article.")

    def _refuse_overlapping(self, candidates: Sequence[Candidate]) -> None:
        """Raise Refusal if one of these candidates holds the text of another."""
        workspace = self.live.workspace
        pages = [to_chosen_page(candidate) for candidate in candidates]
        overlaps = find_overlaps(workspace.index, workspace.origin.markup, pages)
        if overlaps:
            raise Refusal(f"{overlaps[0].description}. Choose one of them.")
