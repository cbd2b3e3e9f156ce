"""Articles for a title that a person typed, each with the reason that it was found."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import parse_qs, unquote, urlsplit

from imagenet_wiki.index.search import search_titles
from imagenet_wiki.index.store import Entry, Index
from imagenet_wiki.review.offers import MAX_OFFERS, Offer, load_offers

_LISTED = 6  # entries of a disambiguation page
_FIRST_LINK_OF_ITEM = re.compile(r"^[*#][^\[\n]*\[\[([^\]|#]+)", re.MULTILINE)


def search_offers(index: Index, query: str) -> list[Offer]:
    """The nearest articles. A disambiguation page, which cannot be chosen, gives its entries."""
    query = title_of(query)[:255]
    found: dict[str, str] = {}
    for entry, how in _hits(index, query):
        if not entry.is_disambiguation:
            found.setdefault(entry.title, how)
        elif len(found) < 2:  # The entries of a page further down would crowd out better titles.
            links = _FIRST_LINK_OF_ITEM.findall(index.summaries([entry])[entry.title].opening)
            listed = index.resolve(links[:_LISTED])
            for link in filter(listed.__contains__, links):
                found.setdefault(listed[link].entry.title, f"listed on {entry.title}")
    offers = list(load_offers(index, found).values())[:MAX_OFFERS]
    return [replace(offer, how=found[offer.title]) for offer in offers]


def title_of(text: str) -> str:
    """A title as it was typed, or the one in an address pasted from the browser."""
    if not re.match(r"https?://[\w.:-]+/", text := text.strip()):
        return text
    address = urlsplit(text)
    in_path = unquote(address.path.partition("/wiki/")[2])
    return parse_qs(address.query).get("title", [in_path or text])[0].replace("_", " ")


def _hits(index: Index, query: str) -> Iterator[tuple[Entry, str]]:
    for name, target in search_titles(index, query, MAX_OFFERS).items():
        how = "" if name == target.entry.title else f"the redirect {name}"
        yield target.entry, how + f" to the section {target.fragment}" * bool(target.fragment)
    if len(words := query.split()) > 1:  # The last word of a name is mostly what it is a kind of.
        for word, target in index.resolve(reversed(words[-3:])).items():
            if len(word) > 2:
                yield target.entry, f"the word “{word}”"
