"""The grids, in which a reviewer confirms a screenful of easy classes at once.

There are two kinds. The "matches" grid has classes whose top candidate is probably right, and the
"none" grid has classes that probably have no article. Each class is a card. The reviewer rejects
("clicks out") any card that looks wrong, and confirms the others together.
"""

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
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.web.bodies import ArticlePart, CardAnswer, GridKind, GridRequest
from imagenet_wiki.review.web.photos import Photos
from imagenet_wiki.review.web.replies import Card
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
    classes = _classes_for_grid(session, scope, request.kind)
    if request.first:
        # After a reload, the classes that the page had come first, in their old order.
        old_places = {wnid: place for place, wnid in enumerate(request.first)}
        classes = iter(sorted(classes, key=lambda c: old_places.get(c.wnid, len(old_places))))
    reserved = session.reserve_grid(classes, request.size)
    articles_by_class = _look_up_together(live, {c: _likely_articles(live, c) for c in reserved})
    return [
        Card(
            brief=class_summary(live, image_class),
            stamp=live.log.stamp(image_class.wnid),
            names=image_class.names,
            gloss=image_class.gloss,
            photos=photos.addresses(image_class.wnid)[:1],
            candidates=candidate_views(live, image_class, articles),
        )
        for image_class, articles in articles_by_class.items()
        if articles or request.kind == "none"
    ]


def confirm_grid(session: Session, cards: Mapping[ImageClass, CardAnswer]) -> str:
    """Record the reviewer's answers to a grid, and return a message that says what was saved.

    A card gets only a glance, so it overrides no one: it is not saved if its class has changed in
    the log since the grid was drawn, or if its articles are no longer in the build.
    """
    live = session.live
    placeholders = {
        image_class: [part.as_placeholder() for part in card.articles]
        for image_class, card in cards.items()
    }
    answers = {}
    rejected = set()
    outdated_names = []
    for image_class, articles in _look_up_together(live, placeholders).items():
        card = cards[image_class]
        has_same_articles = list(map(ArticlePart.from_candidate, articles)) == card.articles
        if has_same_articles and card.stamp == live.log.stamp(image_class.wnid):
            answers[image_class.wnid] = articles
            if card.is_wrong:
                rejected.add(image_class.wnid)
        else:
            outdated_names.append(image_class.names[0])
    session.decide_grid(answers, rejected)
    return _describe_result(len(answers) - len(rejected), len(rejected), outdated_names)


def _describe_result(confirmed: int, rejected: int, outdated_names: Sequence[str]) -> str:
    """Say how many classes of a grid were confirmed and rejected, and which were not saved."""
    sentences = []
    if confirmed:
        sentences.append(f"Confirmed {confirmed}.")
    if rejected:
        sentences.append(f"Clicked out, and now first in the queue: {rejected}.")
    if outdated_names:
        sentences.append(
            f"Changed by someone else meanwhile, and not saved: {join_first_few(outdated_names)}."
        )
    return " ".join(sentences)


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
