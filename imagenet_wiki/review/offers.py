"""Articles as a reviewer is offered them. Everything here asks the index, and takes its time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from textwrap import shorten

from imagenet_wiki.dataset.rendering import Batch, render_batch
from imagenet_wiki.errors import Error
from imagenet_wiki.index.store import Index, Summary
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.review.records import ChosenPage
from imagenet_wiki.text import PageTooComplex, Section, plain_text

MAX_OFFERS = 10  # one for each digit
ONLY_CHOSEN = (
    "This build holds only the articles that were chosen before: others need a whole dump."
)
_OPENING_CHARACTERS = 300
_LOGGED_WORDS = 20


class Refusal(Error):
    """An answer that changed nothing, after which a review can go on."""


@dataclass(frozen=True)
class Offer:
    summary: Summary
    opening: str
    how: str = ""
    confidence: float | None = None
    category_path: tuple[str, ...] = ()
    named_by: tuple[str, ...] = ()  # the lists and people that give this article to the class

    @property
    def title(self) -> str:
        return self.summary.title

    @property
    def page(self) -> ChosenPage:
        words = self.opening.split()[:_LOGGED_WORDS]
        return ChosenPage(self.title, self.summary.page_id, " ".join(words))


def load_offers(
    index: Index, titles: Iterable[str], candidates: Sequence[Candidate] = ()
) -> dict[str, Offer]:
    """The articles with these exact titles, in order, with what the matcher says of them."""
    titles = list(dict.fromkeys(titles))
    entries = index.entries(titles).values()
    summaries = index.summaries(e for e in entries if not (e.redirect or e.is_disambiguation))
    known = {candidate.title: candidate for candidate in candidates}
    offers = {}
    for title in titles:
        if (summary := summaries.get(title)) and (c := known.get(title)):
            opening = c.opening or _opening(summary)
            offers[title] = Offer(summary, opening, c.how, c.confidence, c.category_path)
        elif summary:
            offers[title] = Offer(summary, _opening(summary))
    return offers


def read_article(index: Index, offer: Offer) -> tuple[Section, ...]:
    summary = offer.summary
    batch = Batch(index.site, index.dump.files[summary.file], {summary.location: summary.title})
    article = render_batch(batch)[summary.title]
    if isinstance(article, str):
        raise Refusal(f"{summary.title} cannot be shown: {article}")
    return article.sections


def _opening(summary: Summary) -> str:
    try:
        text = plain_text(summary.opening)
    except PageTooComplex:
        text = ""
    return shorten(text or summary.description, _OPENING_CHARACTERS, placeholder=" …")
