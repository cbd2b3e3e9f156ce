"""Pages by the ids of their revisions, which never change."""

from collections.abc import Iterator, Sequence
from functools import partial

from imagenet_wiki.support import join_first_few, progress
from imagenet_wiki.support.http import TryAgain, retrying
from imagenet_wiki.wiki.client import TITLES_PER_REQUEST, Api
from imagenet_wiki.wiki.current import WITH_TEXT, text_of

# A revision's timestamp and wikitext, or None if it is deleted or hidden.
RevisionText = tuple[str, str] | None


def fetch_revisions(api: Api, ids: Sequence[int]) -> Iterator[tuple[int, RevisionText]]:
    """Ask the wiki for these revisions in batches, and yield each id with its text."""
    with progress.bar(f"Fetching revisions ({len(ids):,})", len(ids)) as advance:
        for start in range(0, len(ids), TITLES_PER_REQUEST):
            found = retrying(partial(_fetch_batch, api, ids[start : start + TITLES_PER_REQUEST]))
            yield from found.items()
            advance(len(found))


def _fetch_batch(api: Api, ids: Sequence[int]) -> dict[int, RevisionText]:
    """Return the text of each of these revisions. Raise `TryAgain` if the wiki leaves one out."""
    query = {"revids": "|".join(map(str, ids)), "prop": "revisions", **WITH_TEXT}
    found: dict[int, RevisionText] = {}
    for batch in api.batches(query, only="rvcontinue"):
        for deleted_id in batch.get("badrevids", ()):
            found[int(deleted_id)] = None
        for page in batch.get("pages", []):
            for revision in page.get("revisions", []):
                text = text_of(revision)
                found[revision["revid"]] = None if text is None else (revision["timestamp"], text)
    lacking = [str(revision_id) for revision_id in ids if revision_id not in found]
    if lacking:
        raise TryAgain(f"{api.url} left out of its answer: {join_first_few(lacking, 3)}")
    return found
