"""Classes and candidates as the page shows them. All of it is text, and none is markup."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import groupby
from typing import Any

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.status import QUEUED
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.review import remarks
from imagenet_wiki.review.candidates import label
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.tree import key_of, lineage
from imagenet_wiki.text import Section

Json = dict[str, Any]
_KIN = 60  # siblings or children
_SHARING = 6


def class_view(session: Session, c: ImageClass, photos: Sequence[str]) -> Json:
    live, offers = session.live, session.live.offers(c)
    match, decisions = live.workspace.matches[c.wnid], live.log.decisions(c.wnid)
    family, long_shots = live.tree.family(c), live.long_shots(c, offers.candidates)
    kin = {"Parent": family.parents, "Siblings": family.siblings, "Children": family.children}
    return {
        **brief(live, c),
        "names": c.names,
        "gloss": c.gloss,
        "path": [{"id": key_of(a), "name": a.names[0]} for a in reversed(lineage(c))],
        "photos": photos,
        "by": decisions[-1].by if decisions else "",
        "seen": [decision.id for decision in decisions],
        "verdict": match.verdict,
        "warnings": list(remarks.warnings(session, c, offers)),
        "notes": [{"by": note.by, "text": note.note} for note in live.log.notes(c.wnid)],
        "family": [_kin_view(live, name, classes) for name, classes in kin.items() if classes],
        "candidates": candidate_views(live, c, offers.candidates, long_shots),
        "rejected": [{"title": page.title, "reason": page.rejected} for page in match.rejected],
    }


def brief(live: LiveBuild, c: ImageClass) -> Json:
    choice = live.choices[c.wnid]
    return {
        "id": c.wnid,
        "name": c.names[0],
        "split": c.split,
        "status": choice.status,
        "articles": None if choice.status in QUEUED else choice.written,
    }


def candidate_views(
    live: LiveBuild,
    c: ImageClass,
    candidates: Sequence[Candidate],
    long_shots: Collection[str] = (),
) -> list[Json]:
    confidences, named_by, mark = live.confidences(c), live.named_by(c), _marker(live, c)
    views = []
    for candidate in candidates:
        name, others = label(candidate), remarks.sharers(live, c, candidate.title)
        pros, cons = remarks.reasons(candidate)
        views.append(
            {
                "label": name,
                "title": candidate.title,
                "relation": candidate.relation,
                "section": candidate.section,
                "confidence": confidences.get(name),
                "is_long_shot": name in long_shots,
                "opening": mark(candidate.opening),
                "how": candidate.how,
                "pros": pros,
                "cons": cons,
                "categories": " › ".join(candidate.category_path)
                or ", ".join(candidate.categories),
                "named_by": named_by.get(name, []),
                "others": [brief(live, o) | {"what": what} for o, what in others[:_SHARING]],
                "more_others": max(0, len(others) - _SHARING),
                "url": wiki_address(live, candidate),
            }
        )
    return views


def prose_view(
    live: LiveBuild, sections: Sequence[Section], c: ImageClass | None = None
) -> list[Json]:
    mark = _marker(live, c) if c else lambda text: [[text, ""]]
    return [
        {"heading": s.heading, "level": s.level, "paragraphs": list(map(mark, s.paragraphs))}
        for s in sections
    ]


def progress_view(session: Session) -> Json:
    done, total = session.position, len(session.queue)
    return {"done": done, "total": total, "seconds_per_class": session.seconds_per_class}


def wiki_address(live: LiveBuild, candidate: Candidate) -> str | None:
    """A dump's header gives the address, and only a web address becomes a link."""
    url = live.workspace.index.site.permalink(candidate.title, candidate.revision_id)
    is_link = live.workspace.origin.is_on_the_web and url.startswith(("http://", "https://"))
    return url if is_link else None


def _kin_view(live: LiveBuild, heading: str, classes: Sequence[ImageClass]) -> Json:
    shown = sorted(classes, key=lambda c: not live.choices[c.wnid].titles)[:_KIN]
    return {"heading": heading, "count": len(classes), "classes": [brief(live, c) for c in shown]}


def _marker(live: LiveBuild, c: ImageClass) -> Callable[[str], list[list[str]]]:
    """It cuts a text into pieces, each with what it matches: `name`, `gloss` or nothing."""
    stems = live.workspace.index.site.language.grammar.stems
    names = stems(" ".join(c.names))
    gloss = stems(" ".join([c.gloss, *(a.names[0] for a in c.ancestors if a.depth == 1)]))

    def kind(word: str) -> str:
        found = stems(word)
        return "name" if found & names else "gloss" if found & gloss else ""

    def mark(text: str) -> list[list[str]]:
        runs = groupby(filter(None, re.split(r"([^\W\d_]+)", text)), kind)
        return [["".join(words), matched] for matched, words in runs]

    return mark
