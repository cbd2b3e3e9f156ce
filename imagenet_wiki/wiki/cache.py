"""The cache of what APIs have answered, which all of a user's projects share.

An API is asked only for what the cache lacks, and each batch of answers is stored as it comes. So
an interrupted run resumes, and a repeated one can be offline.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from typing import Any, NamedTuple

from imagenet_wiki.support import Error, cache_folder, join_first_few, progress
from imagenet_wiki.support.disk_cache import DiskCache
from imagenet_wiki.support.http import WebError

SECONDS_PER_DAY = 24 * 3600
# Links and labels change slowly, and a month's delay costs less than asking for them every day.
FRESH_DAYS = 30
_FORMAT = "1"


@dataclass(frozen=True)
class Question:
    """Something that one API is asked about many keys, which may be titles or ids."""

    url: str  # of the API
    subject: str  # such as "lead pictures". Messages show it, and the cache files answers under it.
    is_lasting: bool = False  # An answer that cannot change, as about a revision, never expires.


class CachedAnswer(NamedTuple):
    fetched_at: float  # in seconds since the epoch
    value: Any


class Unanswered(Error):
    """A question has keys for which neither the cache nor the API gave an answer."""

    def __init__(self, message: str, cause: str):
        super().__init__(message)
        self.cause = cause  # a clause, for a caller that has other advice to give


class AnswerCache:
    """The stored answers. With `refresh`, none from before this run counts as fresh."""

    def __init__(self, offline: bool, refresh: bool):
        self._offline = offline
        self._refresh = refresh
        self._started = time.time()
        self._store = DiskCache(cache_folder() / "lookups.sqlite", _FORMAT, needs_room=True)

    def stored(self, question: Question, keys: Iterable[str]) -> dict[str, CachedAnswer]:
        """Return the answers that the cache holds for these keys, however old they are."""
        keys_by_entry = {_entry_name(question, key): key for key in keys}
        entries = self._store.get(keys_by_entry)
        return {keys_by_entry[name]: CachedAnswer(*entry) for name, entry in entries.items()}

    def fresh(self, question: Question, keys: Iterable[str]) -> dict[str, Any]:
        """Return the value of each of these keys that need not be asked for again."""
        if self._refresh:
            oldest = self._started
        elif question.is_lasting or self._offline:
            oldest = -math.inf
        else:
            oldest = self._started - FRESH_DAYS * SECONDS_PER_DAY
        answers = self.stored(question, keys)
        return {key: answer.value for key, answer in answers.items() if answer.fetched_at >= oldest}

    def get_or_fetch(
        self,
        question: Question,
        keys: Iterable[str],
        fetch: Callable[[list[str]], Mapping[str, Any]],
        batch_size: int,
        is_faulty: Callable[[Any], bool] = lambda _: False,
        threads: int = 1,
    ) -> dict[str, Any]:
        """Return a value for every key, or raise `Unanswered`.

        `fetch` asks the API about up to `batch_size` keys, and returns a value for each. A cached
        value that `is_faulty` is asked for again, and serves only offline. So many `threads`
        call `fetch` at once.
        """
        keys = list(dict.fromkeys(keys))
        values = self.fresh(question, keys)
        if not self._offline:
            values = {key: value for key, value in values.items() if not is_faulty(value)}
        missing = [key for key in keys if key not in values]
        if not missing:
            return values
        if self._offline:
            cause = (
                f"lacks {question.subject} from {question.url} "
                f"({len(missing):,}: {join_first_few(missing, 3)}), and --offline forbids a request"
            )
            message = f"The cache {cause}. Run the same command once without it."
            raise Unanswered(message, f"the cache {cause}")
        try:
            values |= self._fetch_and_store(question, missing, fetch, batch_size, threads)
            return {key: values[key] for key in keys}
        except WebError as error:
            cause = str(error)
        except (LookupError, TypeError, AttributeError) as error:
            cause = f"{question.url} answers strangely ({error!r})"
        advice = "Run the same command again to resume."
        raise Unanswered(f"Could not fetch {question.subject}: {cause}. {advice}", cause)

    def _fetch_and_store(
        self,
        question: Question,
        keys: list[str],
        fetch: Callable[[list[str]], Mapping[str, Any]],
        batch_size: int,
        threads: int,
    ) -> dict[str, Any]:
        """Fetch the keys' values a batch at a time, store each batch, and return them all."""
        values: dict[str, Any] = {}
        batches = [keys[start : start + batch_size] for start in range(0, len(keys), batch_size)]
        with progress.bar(f"Fetching {question.subject} ({len(keys):,})", len(keys)) as advance:
            for batch, answers in _fetch_in_threads(fetch, batches, threads):
                values |= {key: answers[key] for key in batch}
                now = time.time()
                self._store.put({_entry_name(question, key): (now, values[key]) for key in batch})
                advance(len(batch))
        return values


def _fetch_in_threads(
    fetch: Callable[[list[str]], Mapping[str, Any]], batches: list[list[str]], threads: int
) -> Iterator[tuple[list[str], Mapping[str, Any]]]:
    """Yield each batch with its answers, as they come. A failure stops those that are to come."""
    if threads == 1:
        yield from ((batch, fetch(batch)) for batch in batches)
        return
    # Unlike those of concurrent.futures, these threads do not hold up a Ctrl-C while they wait.
    with ThreadPool(threads) as pool:
        yield from pool.imap_unordered(lambda batch: (batch, fetch(batch)), batches)


def _entry_name(question: Question, key: str) -> str:
    """Return the name under which the answer for one key is stored."""
    return f"{question.url} {question.subject} {key}"
