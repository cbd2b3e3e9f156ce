"""Many classes at once: those whose answer is probably right, to confirm by the screenful."""

from collections.abc import Iterator, Sequence

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.status import QUEUED, Status
from imagenet_wiki.review.candidates import LONG_SHOT, Refusal, as_parts, stubs
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.web.views import Json, brief, candidate_views

MATCHES, NONE = "matches", "none"
_PROBABLE = 0.7


def next_grid(session: Session, scope: Sequence[ImageClass], kind: str, size: int) -> list[Json]:
    """A card for each class. Its `candidates` are the answer on offer, or else the nearest miss."""
    if session.filters.audit:
        raise Refusal("An audit looks at one class at a time, so it has no grid.")
    live = session.live
    classes = session.take_grid(_eligible(session, scope, kind), size)
    wanted = [
        (c, candidate)
        for c in classes
        for candidate in stubs(live.choices[c.wnid])
        or live.workspace.matches[c.wnid].candidates[:1]
    ]
    found = as_parts(live.workspace, [candidate for _, candidate in wanted])
    cards = []
    for c in classes:
        pages = [page for (of, _), page in zip(wanted, found, strict=True) if of is c and page]
        if pages or kind == NONE:
            shown = {"names": c.names, "gloss": c.gloss}
            cards.append(brief(live, c) | shown | {"candidates": candidate_views(live, c, pages)})
    return cards


def _eligible(session: Session, scope: Sequence[ImageClass], kind: str) -> Iterator[ImageClass]:
    live, filters = session.live, session.filters
    queue = session.queue
    if not filters.order:
        queue = sorted(queue, key=lambda c: live.best_confidence(c.wnid), reverse=kind == MATCHES)
    yield from (c for c in queue if _belongs(live, c, kind))
    # The usual queue leaves the automatic matches out. Here they cost only a glance.
    if kind == MATCHES and not (filters.statuses or filters.disputed):
        queued = {c.wnid for c in queue}
        sure = (c for c in scope if live.choices[c.wnid].status == Status.AUTOMATIC)
        rest = sorted(
            (c for c in sure if c.wnid not in queued), key=lambda c: live.best_confidence(c.wnid)
        )
        yield from (c for c in rest if _belongs(live, c, kind))


def _belongs(live: LiveBuild, c: ImageClass, kind: str) -> bool:
    choice, confidence = live.choices[c.wnid], live.best_confidence(c.wnid)
    if choice.status not in QUEUED:
        is_probable = choice.status != Status.REVIEWED and bool(choice.titles) == (kind == MATCHES)
    elif live.workspace.published.get(c.wnid):  # People chose a title that this dump lacks.
        return False
    elif kind == MATCHES:
        ranked = live.workspace.matches[c.wnid].candidates
        is_probable = confidence >= _PROBABLE and not live.others_with(c, ranked[0].title)
    else:
        # A source of chosen articles has no candidates, whether or not the wiki has an article.
        is_probable = confidence < LONG_SHOT and not live.workspace.origin.limitation
    return is_probable and not (choice.lapsed or live.is_disputed(c.wnid))
