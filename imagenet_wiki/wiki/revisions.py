"""Pages by the ids of their revisions, which never change."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from imagenet_wiki.support import join_first_few, progress
from imagenet_wiki.support.http import TryAgain, retrying
from imagenet_wiki.wiki.client import TITLES_PER_REQUEST, Api
from imagenet_wiki.wiki.current import WITH_TEXT, text_of

Revision = tuple[str, str] | None  # its time and wikitext; None if it is deleted or hidden


def fetch_revisions(api: Api, ids: Sequence[int]) -> Iterator[tuple[int, Revision]]:
    with progress.bar(f"Fetching revisions ({len(ids):,})", len(ids)) as advance:
        for start in range(0, len(ids), TITLES_PER_REQUEST):
            found = retrying(partial(_batch, api, ids[start : start + TITLES_PER_REQUEST]))
            yield from found.items()
            advance(len(found))


def _batch(api: Api, ids: Sequence[int]) -> dict[int, Revision]:
    query = {"revids": "|".join(map(str, ids)), "prop": "revisions", **WITH_TEXT}
    found: dict[int, Revision] = {}
    for answer in api.batches(query, only="rvcontinue"):
        found |= dict.fromkeys(map(int, answer.get("badrevids", ())))
        for page in answer.get("pages", []):
            found |= {r["revid"]: _revision(r) for r in page.get("revisions", [])}
    if lacking := [str(id) for id in ids if id not in found]:
        raise TryAgain(f"{api.url} left out of its answer: {join_first_few(lacking, 3)}")
    return found


def _revision(record: dict[str, Any]) -> Revision:
    text = text_of(record)
    return None if text is None else (record["timestamp"], text)
