"""The grids, in which a reviewer confirms a screenful of easy classes at once.

There are two kinds. The "matches" grid has classes whose top candidate is probably right, and the
"none" grid has classes that probably have no article. Each class is a card. The reviewer rejects
("clicks out") any card that looks wrong, which is saved at once, and confirms the others together.

A card's stamp is a hash of its class's history in the decision log when the card was drawn. If the
class has another stamp by now, someone has answered it meanwhile.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.status import QUEUED, Status
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.review import Refusal
from imagenet_wiki.review.candidates import (
    LONG_SHOT_CONFIDENCE,
    look_up_candidates,
    placeholders_for,
)
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.messages import describe_last_change
from imagenet_wiki.review.names import other_names
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.web.bodies import ArticlePart, CardAnswer, GridKind, GridRequest
from imagenet_wiki.review.web.photos import Photos
from imagenet_wiki.review.web.replies import Card, ClickReply
from imagenet_wiki.review.web.views import candidate_views, class_summary
from imagenet_wiki.support import join_first_few

# A pending class needs this confidence to be in the "matches" grid. A lower value would fill the
# grid with more cards to reject.
_MIN_LIKELY_MATCH_CONFIDENCE = 0.7


def next_grid(
    session: Session, scope: Sequence[ImageClass], request: GridRequest, photos: Photos
) -> list[Card]:
    """Reserve the next screenful of classes for this reviewer, and return their cards.

    `scope` holds the classes that the review's filters allow, whatever their status.
    """
    if session.filters.audit:
        raise Refusal("An audit looks at one class at a time, so it has no grid.")
    live = session.live
    live.refresh()
    classes = _classes_for_grid(session, scope, request.kind)
    if request.first:
        # The classes that the page had come first, in their old order, even if clicked out.
        old_classes = [live.classes[wnid] for wnid in request.first if wnid in live.classes]
        clicked_out = filter(session.own_rejections, dict.fromkeys(old_classes))
        old_places = {wnid: place for place, wnid in enumerate(request.first)}
        in_any_order = [*clicked_out, *classes]
        classes = iter(sorted(in_any_order, key=lambda c: old_places.get(c.wnid, len(old_places))))
    reserved = session.reserve_grid(classes, request.size)
    articles_by_class = _look_up_together(live, {c: _likely_articles(live, c) for c in reserved})
    return [
        Card(
            brief=class_summary(live, image_class),
            stamp=live.log.stamp(image_class.wnid),
            other_names=other_names(image_class),
            gloss=image_class.gloss,
            photos=photos.addresses(image_class.wnid)[:1],
            candidates=candidate_views(live, image_class, articles),
            is_wrong=bool(session.own_rejections(image_class)),
        )
        for image_class, articles in articles_by_class.items()
        if articles or request.kind == "none"
    ]


def record_click(session: Session, image_class: ImageClass, card: CardAnswer) -> ClickReply:
    """Record that a card was clicked out, or that it was put back. To repeat either is harmless."""
    log = session.live.log
    wnid = image_class.wnid
    was_up_to_date = card.stamp == log.stamp(wnid)
    if not card.is_wrong:
        session.take_back_rejection(image_class)
    elif _needs_rejection(session, image_class):
        articles = [part.as_placeholder() for part in card.articles]
        session.decide_grid({wnid: articles}, rejected={wnid})

    if session.own_rejections(image_class):
        message = f"Clicked out {image_class.name}, which goes to the front of the queue."
    elif card.is_wrong or log.is_doubted(wnid):
        message = describe_last_change(session, image_class)
    else:
        message = f"Put back {image_class.name}."
    # An outdated card keeps its old stamp, so that two clicks cannot make it fit to be confirmed.
    stamp = log.stamp(wnid) if was_up_to_date else card.stamp
    return ClickReply(stamp, card.is_wrong or log.is_doubted(wnid), message)


def confirm_grid(session: Session, cards: Mapping[ImageClass, CardAnswer]) -> str:
    """Record the reviewer's answers to a grid, and return a message that says what was saved.

    A confirmed card is logged as a decision, and a rejected one as a note if it has none yet. One
    undo takes back all that this writes.

    A card gets only a glance, so it overrides no one: it is not confirmed if its class has changed
    in the log since the grid was drawn, or if its articles are no longer in the build.
    """
    live = session.live
    placeholders = {
        image_class: [part.as_placeholder() for part in card.articles]
        for image_class, card in cards.items()
    }
    confirmed = {}
    unsaved_rejections = {}
    outdated = []
    for image_class, articles in _look_up_together(live, placeholders).items():
        card = cards[image_class]
        has_same_articles = list(map(ArticlePart.from_candidate, articles)) == card.articles
        if card.is_wrong:
            # A click-out is saved already, unless it was made while the connection was down.
            if _needs_rejection(session, image_class):
                unsaved_rejections[image_class.wnid] = placeholders[image_class]
        elif has_same_articles and card.stamp == live.log.stamp(image_class.wnid):
            confirmed[image_class.wnid] = articles
        else:
            outdated.append(image_class)
    session.decide_grid(confirmed | unsaved_rejections, rejected=unsaved_rejections.keys())

    sentences = []
    if confirmed:
        sentences.append(f"Confirmed {len(confirmed)}.")
    if rejected_count := sum(bool(session.own_rejections(c)) for c in cards):
        sentences.append(f"Clicked out, and now first in the queue: {rejected_count}.")
    names_by_reason = defaultdict(list)
    for image_class in outdated:
        reason = _why_outdated(session, image_class, cards[image_class])
        names_by_reason[reason].append(image_class.name)
    sentences += [f"{why}: {join_first_few(names)}." for why, names in names_by_reason.items()]
    return " ".join(sentences)


def _needs_rejection(session: Session, image_class: ImageClass) -> bool:
    """Tell whether a click-out would be news: the class is not decided, or clicked out already."""
    is_decided = session.live.choices[image_class.wnid].status == Status.REVIEWED
    return not is_decided and not session.own_rejections(image_class)


def _why_outdated(session: Session, image_class: ImageClass, card: CardAnswer) -> str:
    """Say why a card could not be confirmed, in words that can head a list of such classes."""
    log = session.live.log
    if card.stamp == log.stamp(image_class.wnid):
        return "Changed by a new build meanwhile, and not saved"
    change = log.last_change(image_class.wnid)
    if change and session.is_own_entry(change):
        return "Left as you have answered them meanwhile"
    return "Changed by someone else meanwhile, and not saved"


def _likely_articles(live: LiveBuild, image_class: ImageClass) -> Sequence[Candidate]:
    """Return the articles that the class has now, or else the matcher's top candidate if any."""
    present = placeholders_for(live.choices[image_class.wnid])
    return present or live.workspace.matches[image_class.wnid].candidates[:1]


def _look_up_together(
    live: LiveBuild, candidates_by_class: Mapping[ImageClass, Sequence[Candidate]]
) -> dict[ImageClass, list[Candidate]]:
    """Look up all these classes' candidates in one query. Leave out those that the dump lacks."""
    all_candidates = [page for candidates in candidates_by_class.values() for page in candidates]
    results = iter(look_up_candidates(live.workspace, all_candidates))
    looked_up = {}
    for image_class, candidates in candidates_by_class.items():
        own_results = islice(results, len(candidates))
        looked_up[image_class] = [candidate for candidate in own_results if candidate]
    return looked_up


def _classes_for_grid(
    session: Session, scope: Sequence[ImageClass], kind: GridKind
) -> Iterator[ImageClass]:
    """Yield the classes that belong in this kind of grid, in the order in which to show them.

    The queue's classes come first, with the surest answer first unless `--order` was given. The
    "matches" grid goes on with the automatic matches in `scope`, the least sure first.
    """
    live = session.live
    filters = session.filters
    queue = session.queue
    if not filters.order:
        queue = sorted(queue, key=lambda c: live.best_confidence(c.wnid), reverse=kind == "matches")
    yield from (c for c in queue if _belongs_in_grid(live, c, kind))

    # The usual queue leaves the automatic matches out. In a grid they cost only a glance.
    if kind == "matches" and not (filters.statuses or filters.disputed):
        queued_wnids = {c.wnid for c in queue}
        automatic = [
            c
            for c in scope
            if live.choices[c.wnid].status == Status.AUTOMATIC and c.wnid not in queued_wnids
        ]
        automatic.sort(key=lambda c: live.best_confidence(c.wnid))
        yield from (c for c in automatic if _belongs_in_grid(live, c, kind))


def _belongs_in_grid(live: LiveBuild, image_class: ImageClass, kind: GridKind) -> bool:
    """Tell whether the grid's answer is likely for this class, and nothing calls it into doubt."""
    if not _is_likely_answer(live, image_class, kind):
        return False
    # A lapsed class had articles chosen for it that no longer hold in this dump.
    return not (live.choices[image_class.wnid].lapsed or live.is_disputed(image_class.wnid))


def _is_likely_answer(live: LiveBuild, image_class: ImageClass, kind: GridKind) -> bool:
    """Tell whether an unreviewed class probably has its top article ("matches"), or has "none"."""
    wnid = image_class.wnid
    choice = live.choices[wnid]
    if choice.status == Status.REVIEWED:
        return False
    # The published list or the matcher has given the class an answer, which may be "no article".
    if choice.status not in QUEUED:
        return bool(choice.titles) if kind == "matches" else not choice.titles
    # The published list gives this undecided class a title, so the dump must lack that title.
    if live.workspace.published.get(wnid):
        return False
    confidence = live.best_confidence(wnid)
    if kind == "none":
        # A build that holds only chosen articles has no candidates, whatever the wiki has.
        return confidence < LONG_SHOT_CONFIDENCE and not live.workspace.origin.limitation
    if confidence < _MIN_LIKELY_MATCH_CONFIDENCE:
        return False
    top_candidate = live.workspace.matches[wnid].candidates[0]
    return not live.other_classes_with(image_class, top_candidate.title)
