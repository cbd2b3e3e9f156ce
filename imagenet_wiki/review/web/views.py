"""Classes and candidates as the page shows them. All of it is text, and none is markup."""

import hashlib
import re
from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.sections import sections_of
from imagenet_wiki.decisions.status import QUEUED
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.review import remarks
from imagenet_wiki.review.candidates import label, read_article
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.tree import key_of, lineage
from imagenet_wiki.review.web import replies
from imagenet_wiki.review.web.photos import Photos
from imagenet_wiki.review.web.state import TabState, part_of
from imagenet_wiki.text import Section

_KIN = 60  # siblings or children
_SHARING = 6


def screen_view(
    state: TabState, photos: Photos, outcome: replies.Outcome, reading: replies.Reading | None
) -> replies.Screen:
    session, c, shown = state.session, state.current, state.shown
    scene = shown.model_dump_json(include={"id", "stamp", "heading", "candidates"})
    long_shots = state.long_shots if c and not state.heading else ()
    return replies.Screen(
        shown=shown,
        scene=hashlib.sha256(scene.encode()).hexdigest()[:16],
        c=_class_view(state, photos.addresses(c.wnid)) if c else None,
        candidates=candidate_views(state.live, c, state.candidates, long_shots) if c else [],
        end=[] if c else _end_view(session),
        progress=progress_view(session),
        message=state.message,
        outcome=outcome,
        reading=reading,
    )


def _end_view(session: Session) -> list[str]:
    live = session.live
    first = remarks.at_the_end(session) if session.queue else "No class is waiting for review."
    audit = live.workspace.audit(live.choices) if session.filters.audit else None
    return [first, audit.summary, audit.advice] if audit else [first]


def _class_view(state: TabState, photos: list[str]) -> replies.ClassView:
    live, c = state.live, state.c
    match, decisions = live.workspace.matches[c.wnid], live.log.decisions(c.wnid)
    family = live.tree.family(c)
    kin = {"Parent": family.parents, "Siblings": family.siblings, "Children": family.children}
    return replies.ClassView(
        brief=brief(live, c),
        names=c.names,
        gloss=c.gloss,
        path=[replies.Named(key_of(a), a.names[0]) for a in reversed(lineage(c))],
        photos=photos,
        by=decisions[-1].by if decisions else "",
        verdict="" if match.is_disputed else match.verdict,  # It is among the warnings then.
        warnings=list(remarks.warnings(state.session, c, state.offers)),
        notes=[(note.by, note.note) for note in live.log.notes(c.wnid)],
        family=[_kin_view(live, name, classes) for name, classes in kin.items() if classes],
        rejected=[(page.title, page.rejected) for page in match.rejected],
    )


def brief(live: LiveBuild, c: ImageClass) -> replies.Brief:
    choice = live.choices[c.wnid]
    articles = None if choice.status in QUEUED else choice.written
    return replies.Brief(c.wnid, c.names[0], c.split, choice.status, articles)


def candidate_views(
    live: LiveBuild,
    c: ImageClass,
    candidates: Sequence[Candidate],
    long_shots: Collection[str] = (),
) -> list[replies.CandidateView]:
    confidences, named_by, mark = live.confidences(c), live.named_by(c), _marker(live, c)

    def view(candidate: Candidate) -> replies.CandidateView:
        name, others = label(candidate), remarks.sharers(live, c, candidate.title)
        pros, cons = remarks.reasons(candidate)
        return replies.CandidateView(
            label=name,
            part=part_of(candidate),
            confidence=confidences.get(name),
            is_long_shot=name in long_shots,
            opening=mark(candidate.opening),
            how=candidate.how,
            pros=pros,
            cons=cons,
            categories=" › ".join(candidate.category_path) or ", ".join(candidate.categories),
            named_by=named_by.get(name, []),
            others=[replies.Sharer(brief(live, o), what) for o, what in others[:_SHARING]],
            more_others=max(0, len(others) - _SHARING),
            url=wiki_address(live, candidate),
        )

    return list(map(view, candidates))


def reading_view(state: TabState) -> replies.Reading:
    article = read_article(state.live.workspace, state.candidate().title)
    prose = prose_view(state.live, article.sections, state.c)
    return replies.Reading(state.cursor + 1, prose, list(sections_of(article)))


def prose_view(
    live: LiveBuild, sections: Sequence[Section], c: ImageClass | None = None
) -> replies.ProseView:
    mark = _marker(live, c) if c else lambda text: [(text, "")]
    return replies.ProseView(
        [replies.Passage(s.heading, s.level, list(map(mark, s.paragraphs))) for s in sections]
    )


def progress_view(session: Session) -> replies.Progress:
    return replies.Progress(session.position, len(session.queue), session.seconds_per_class)


def wiki_address(live: LiveBuild, candidate: Candidate) -> str | None:
    """A dump's header gives the address, and only a web address becomes a link."""
    url = live.workspace.index.site.permalink(candidate.title, candidate.revision_id)
    is_link = live.workspace.origin.is_on_the_web and url.startswith(("http://", "https://"))
    return url if is_link else None


def _kin_view(live: LiveBuild, heading: str, classes: Sequence[ImageClass]) -> replies.Kin:
    shown = sorted(classes, key=lambda c: not live.choices[c.wnid].titles)[:_KIN]
    return replies.Kin(heading, len(classes), [brief(live, c) for c in shown])


def _marker(live: LiveBuild, c: ImageClass) -> Callable[[str], replies.Marked]:
    """It cuts a text into pieces, each with what it matches: `name`, `gloss` or nothing."""
    stems = live.workspace.index.site.language.grammar.stems
    names = stems(" ".join(c.names))
    gloss = stems(" ".join([c.gloss, *(a.names[0] for a in c.ancestors if a.depth == 1)]))

    def kind(word: str) -> str:
        found = stems(word)
        return "name" if found & names else "gloss" if found & gloss else ""

    def mark(text: str) -> replies.Marked:
        runs = groupby(filter(None, re.split(r"([^\W\d_]+)", text)), kind)
        return [("".join(words), matched) for matched, words in runs]

    return mark
