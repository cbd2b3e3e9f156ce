"""Articles as a reviewer is offered them. Everything here asks the index, and takes its time."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import parse_qs, unquote, urlsplit

from imagenet_wiki.dataset.rendering import Batch, render_batch
from imagenet_wiki.errors import Error
from imagenet_wiki.index.search import search_titles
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
_FIRST_LINK_OF_ITEM = re.compile(r"^[*#][^\[\n]*\[\[([^\]|#]+)", re.MULTILINE)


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


def search_offers(index: Index, query: str) -> list[Offer]:
    """The nearest articles. A disambiguation page, which cannot be chosen, gives its entries."""
    found: dict[str, str] = {}
    for target in search_titles(index, title_of(query), MAX_OFFERS):
        title = target.entry.title
        if not target.entry.is_disambiguation:
            found.setdefault(title, f"section {target.fragment}" if target.fragment else "")
        elif len(found) < 2:  # The entries of a page further down would crowd out better titles.
            links = _FIRST_LINK_OF_ITEM.findall(index.summaries([target.entry])[title].opening)
            listed = index.resolve(links)
            for link in filter(listed.__contains__, links[: MAX_OFFERS // 2 + 1]):
                found.setdefault(listed[link].entry.title, f"listed on {title}")
    offers = list(load_offers(index, found).values())[:MAX_OFFERS]
    return [replace(offer, how=found[offer.title]) for offer in offers]


def read_article(index: Index, offer: Offer) -> tuple[Section, ...]:
    summary = offer.summary
    batch = Batch(index.site, index.dump.files[summary.file], {summary.location: summary.title})
    article = render_batch(batch)[summary.title]
    if isinstance(article, str):
        raise Error(f"{summary.title} cannot be shown: {article}")
    return article.sections


def title_of(text: str) -> str:
    """A title as it was typed, or the one in an address pasted from the browser."""
    if not re.match(r"https?://[\w.:-]+/", text := text.strip()):
        return text
    address = urlsplit(text)
    in_path = unquote(address.path.partition("/wiki/")[2])
    return parse_qs(address.query).get("title", [in_path or text])[0].replace("_", " ")


def _opening(summary: Summary) -> str:
    try:
        text = plain_text(summary.opening)
    except PageTooComplex:
        text = ""
    return " ".join((text or summary.description).split())[:_OPENING_CHARACTERS]
