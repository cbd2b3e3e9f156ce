"""Many classes at once: those whose answer is probably right, to confirm by the screenful."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.status import QUEUED, Status
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.review.candidates import LONG_SHOT, Refusal, as_parts, stubs
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.web.bodies import CardAnswer, GridWanted
from imagenet_wiki.review.web.photos import Photos
from imagenet_wiki.review.web.replies import Card
from imagenet_wiki.review.web.state import part_of, stub_of
from imagenet_wiki.review.web.views import brief, candidate_views
from imagenet_wiki.support import some

MATCHES, NONE = "matches", "none"
_PROBABLE = 0.7


def next_grid(
    session: Session, scope: Sequence[ImageClass], wanted: GridWanted, photos: Photos
) -> list[Card]:
    if session.filters.audit:
        raise Refusal("An audit looks at one class at a time, so it has no grid.")
    live, classes = session.live, _eligible(session, scope, wanted.kind)
    if place := {wnid: n for n, wnid in enumerate(wanted.first)}:
        classes = iter(sorted(classes, key=lambda c: place.get(c.wnid, len(place))))
    offers = {
        c: stubs(live.choices[c.wnid]) or live.workspace.matches[c.wnid].candidates[:1]
        for c in session.take_grid(classes, wanted.size)
    }
    return [
        Card(
            brief=brief(live, c),
            stamp=live.log.stamp(c.wnid),
            names=c.names,
            gloss=c.gloss,
            photos=photos.addresses(c.wnid)[:1],
            candidates=candidate_views(live, c, pages),
        )
        for c, pages in _looked_up(live, offers).items()
        if pages or wanted.kind == NONE
    ]


def confirm_grid(session: Session, cards: Mapping[ImageClass, CardAnswer]) -> str:
    """A glance overrides no one who has decided or doubted a class in the meantime."""
    live = session.live
    found = _looked_up(live, {c: list(map(stub_of, card.articles)) for c, card in cards.items()})
    answers = {
        c.wnid: found[c]
        for c, card in cards.items()
        if card.stamp == live.log.stamp(c.wnid) and list(map(part_of, found[c])) == card.articles
    }
    wrong = {card.id for card in cards.values() if card.is_wrong} & answers.keys()
    session.decide_grid(answers, wrong)
    message = f"Confirmed {len(answers) - len(wrong)}."
    if wrong:
        message += f" Clicked out, and now first in the queue: {len(wrong)}."
    if late := [c.names[0] for c in cards if c.wnid not in answers]:
        message += f" Changed by someone else meanwhile, and not saved: {some(late)}."
    return message


def _looked_up(
    live: LiveBuild, wanted: Mapping[ImageClass, Sequence[Candidate]]
) -> dict[ImageClass, list[Candidate]]:
    """In one query for the screenful. A page that the index lacks is left out."""
    found = iter(as_parts(live.workspace, [page for pages in wanted.values() for page in pages]))
    return {c: list(filter(None, islice(found, len(pages)))) for c, pages in wanted.items()}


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
