"""Turn classes, candidates and articles into the replies that the review page draws.

Everything in a reply is plain text, and nothing is markup. A candidate's label is the text that
identifies it, such as `Dog`, `Dog#Breeds` or `Dog [broader]`.
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.sections import choosable_sections
from imagenet_wiki.decisions.status import QUEUED
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.review import messages
from imagenet_wiki.review.candidates import is_web_address, label_of, read_article, wiki_address
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.names import all_names, other_names
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.tree import key_of, lineage
from imagenet_wiki.review.web import replies
from imagenet_wiki.review.web.bodies import ArticlePart, ScreenState
from imagenet_wiki.review.web.photos import Photos
from imagenet_wiki.review.web.tab_state import TabState
from imagenet_wiki.text import Section
from imagenet_wiki.text.sections import section_names

# These two limits bound the size of a reply. The page is also told how many were left out.
_MAX_RELATIVES_PER_GROUP = 60
_MAX_SHARING_CLASSES = 6
_SCENE_HASH_DIGITS = 16
# This matches a run of letters. Since it is a group, splitting a text at it keeps the words too.
_WORD = re.compile(r"([^\W\d_]+)")


def screen_view(
    state: TabState,
    photos: Photos,
    outcome: replies.AnswerOutcome,
    article: replies.ArticleView | None,
) -> replies.Screen:
    """Describe a tab's whole screen: its class and candidates, or else the end of the queue.

    `outcome` says how the last answer went. `article` is a text that the reviewer asked to read.
    """
    image_class = state.current
    if image_class:
        class_view = _class_view(state, photos.addresses(image_class.wnid))
        candidates = _listed_candidate_views(state)
        closing_lines = []
    else:
        class_view = None
        candidates = []
        closing_lines = _end_of_queue_lines(state.session)
    screen_state = state.screen_state
    return replies.Screen(
        shown=screen_state,
        scene=_scene_hash(screen_state),
        c=class_view,
        heading=state.heading,
        candidates=candidates,
        end=closing_lines,
        skipped=state.session.skipped_count,
        progress=progress_view(state.session),
        message=state.message,
        outcome=outcome,
        reading=article,
    )


def class_summary(live: LiveBuild, image_class: ImageClass) -> replies.ClassSummary:
    """Describe a class by its name, split, status and present articles."""
    choice = live.choices[image_class.wnid]
    return replies.ClassSummary(
        id=image_class.wnid,
        name=image_class.name,
        split=image_class.split,
        status=choice.status,
        articles=None if choice.status in QUEUED else choice.written,
    )


def candidate_views(
    live: LiveBuild, image_class: ImageClass, candidates: Sequence[Candidate]
) -> list[replies.CandidateView]:
    """Describe each of a class's candidates by itself, apart from any list that it is in."""
    confidences = live.confidences(image_class)
    supporters = live.supporters(image_class)
    highlighter = _Highlighter(live, image_class)
    views = []
    for candidate in candidates:
        label = label_of(candidate)
        reasons_for, reasons_against = messages.describe_evidence(candidate)
        sharing = messages.classes_sharing(live, image_class, candidate.title)
        sharing_views = [
            replies.SharingClass(class_summary(live, other), description)
            for other, description in sharing[:_MAX_SHARING_CLASSES]
        ]
        view = replies.CandidateView(
            label=label,
            part=ArticlePart.from_candidate(candidate),
            confidence=confidences.get(label),
            is_long_shot=False,
            opening=highlighter.highlight(candidate.opening),
            depth=0,
            nesting="",
            how=candidate.how,
            pros=reasons_for,
            cons=reasons_against,
            categories=messages.describe_categories(candidate),
            named_by=supporters.get(label, []),
            others=sharing_views,
            more_others=len(sharing) - len(sharing_views),
            url=_link_to_wiki(live, candidate),
        )
        views.append(view)
    return views


def article_view(state: TabState) -> replies.ArticleView:
    """Render the highlighted candidate's whole article, with the sections that can be chosen."""
    article = read_article(state.live.workspace, state.candidate().title)
    highlight = _Highlighter(state.live, state.image_class).highlight
    choosable = choosable_sections(article)
    section_views = []
    for name, section in zip(section_names(article.sections), article.sections, strict=True):
        part = choosable.get(name)
        view = replies.SectionView(
            heading=section.heading,
            level=section.level,
            name=name if part else "",
            # The first section of a part is its own text.
            subsection_count=len(part.sections) - 1 if part else 0,
            paragraphs=[highlight(paragraph) for paragraph in section.paragraphs],
        )
        section_views.append(view)
    return replies.ArticleView(state.cursor + 1, replies.ProseView(section_views))


def guidelines_view(sections: Sequence[Section]) -> replies.ProseView:
    """Describe the guidelines, in which nothing is highlighted and nothing can be chosen."""
    section_views = []
    for section in sections:
        paragraphs = [[(paragraph, "")] for paragraph in section.paragraphs]
        section_views.append(replies.SectionView(section.heading, section.level, "", 0, paragraphs))
    return replies.ProseView(section_views)


def progress_view(session: Session) -> replies.Progress:
    return replies.Progress(session.done_count, len(session.queue), session.seconds_per_class)


def _listed_candidate_views(state: TabState) -> list[replies.CandidateView]:
    """Describe the candidates on a tab's screen, with what their places in the list say of them."""
    views = candidate_views(state.live, state.image_class, state.candidates)
    # A list with a heading holds search results or sections, which the matcher did not judge.
    long_shots = () if state.heading else state.long_shots
    return [
        replace(
            view,
            is_long_shot=view.label in long_shots,
            depth=len(state.enclosing_sections(candidate)),
            nesting=state.describe_nesting(candidate),
        )
        for view, candidate in zip(views, state.candidates, strict=True)
    ]


def _scene_hash(screen_state: ScreenState) -> str:
    """Hash the class and its list of candidates, but not the highlight or the ticks."""
    scene = screen_state.model_dump_json(include={"id", "stamp", "query", "candidates"})
    return hashlib.sha256(scene.encode()).hexdigest()[:_SCENE_HASH_DIGITS]


def _end_of_queue_lines(session: Session) -> list[str]:
    """Return what the page says when no class is left: a heading, and then any audit's result."""
    lines = [messages.describe_end_of_queue(session) if session.queue else messages.EMPTY_QUEUE]
    if session.filters.audit:
        audit = session.workspace.audit(session.live.choices)
        if audit:
            lines += [audit.summary, audit.advice]
    return lines


def _class_view(state: TabState, photo_addresses: list[str]) -> replies.ClassView:
    """Describe the class on a tab's screen, with its ancestors, warnings, notes and relatives."""
    live = state.live
    image_class = state.image_class
    match = live.workspace.matches[image_class.wnid]
    decision = live.standing_decision(image_class.wnid)
    ancestors = reversed(lineage(image_class))
    relatives = live.tree.relatives(image_class)
    return replies.ClassView(
        brief=class_summary(live, image_class),
        other_names=other_names(image_class),
        gloss=image_class.gloss,
        path=[replies.AncestorView(key_of(ancestor), ancestor.names[0]) for ancestor in ancestors],
        photos=photo_addresses,
        by=decision.by if decision else "",
        # The verdict on a disputed match is among the warnings.
        verdict="" if match.is_disputed else match.verdict,
        warnings=list(messages.class_warnings(state.session, image_class, state.offers)),
        notes=[(entry.by, entry.note) for entry in live.log.notes(image_class.wnid)],
        family=[_relative_group(live, heading, classes) for heading, classes in relatives.items()],
        rejected=[(candidate.title, candidate.rejected) for candidate in match.rejected],
    )


def _relative_group(
    live: LiveBuild, heading: str, classes: Sequence[ImageClass]
) -> replies.RelativeGroup:
    """Describe a class's parents, siblings or children. Those that have an article come first."""
    with_articles_first = sorted(classes, key=lambda c: not live.choices[c.wnid].titles)
    summaries = [class_summary(live, c) for c in with_articles_first[:_MAX_RELATIVES_PER_GROUP]]
    return replies.RelativeGroup(heading, len(classes), summaries)


def _link_to_wiki(live: LiveBuild, candidate: Candidate) -> str | None:
    """Return the address of the candidate's article, or None if the wiki is not on the web."""
    address = wiki_address(live.workspace, candidate)
    if live.workspace.origin.is_on_the_web and is_web_address(address):
        return address
    return None


class _Highlighter:
    """Finds the words of a text that match a class's names, or its definition (its "gloss")."""

    def __init__(self, live: LiveBuild, image_class: ImageClass):
        self._stems_of = live.workspace.index.site.language.grammar.stems
        self._name_stems = self._stems_of(" ".join(all_names(image_class)))
        parents = [ancestor for ancestor in image_class.ancestors if ancestor.depth == 1]
        parent_names = [parent.names[0] for parent in parents]
        self._gloss_stems = self._stems_of(" ".join([image_class.gloss, *parent_names]))

    def highlight(self, text: str) -> replies.HighlightedText:
        """Cut a text into pieces, and pair each with what it matches: "name", "gloss" or "".

        For the class crane, "Cranes leap." gives `[("Cranes", "name"), (" leap.", "")]`.
        """
        tokens = [token for token in _WORD.split(text) if token]
        return [("".join(run), match) for match, run in groupby(tokens, self._what_matches)]

    def _what_matches(self, word: str) -> str:
        """Return "name" or "gloss" if the word shares a stem with that part of the class, or ""."""
        stems = self._stems_of(word)
        if stems & self._name_stems:
            return "name"
        if stems & self._gloss_stems:
            return "gloss"
        return ""
