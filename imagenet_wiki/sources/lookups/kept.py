"""Asking an API only for what the download cache lacks, so that an interrupted run resumes."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from imagenet_wiki.sources.mediawiki.client import Api
from imagenet_wiki.support import Error, cache_folder, progress, some
from imagenet_wiki.support.http import Web, WebError
from imagenet_wiki.support.memo import Memo

_FORMAT = "1"
_FRESH_SECONDS = 30 * 24 * 3600

Ask = Callable[[list[str]], Mapping[str, Any]]  # an answer for each of some keys


@dataclass
class Lookups:
    web: Web
    refresh: bool = False

    def __post_init__(self) -> None:
        self._memo = Memo(cache_folder() / "lookups.sqlite", _FORMAT, needs_room=True)
        self._apis: dict[str, Api] = {}
        self._started = time.time()

    def api(self, url: str) -> Api:
        """One for each address, since it keeps the pace."""
        return self._apis.setdefault(url, Api(self.web, url))

    def cached(
        self, url: str, what: str, keys: Iterable[str], is_lasting: bool = False
    ) -> dict[str, Any]:
        places = {f"{url} {what} {key}": key for key in keys}
        oldest = -math.inf if is_lasting or self.web.offline else self._started - _FRESH_SECONDS
        oldest = self._started if self.refresh else oldest
        return {
            places[p]: value for p, (at, value) in self._memo.get(places).items() if at >= oldest
        }

    def answers(
        self,
        url: str,
        what: str,
        keys: Iterable[str],
        ask: Ask,
        at_once: int,
        is_lasting: bool = False,
        is_faulty: Callable[[Any], bool] = lambda _: False,
    ) -> dict[str, Any]:
        """Return an answer for every key, or raise an error.

        An answer that `is_lasting` is never asked for again, unless it `is_faulty`. A faulty one
        serves only offline.
        """
        keys = list(dict.fromkeys(keys))
        found = self.cached(url, what, keys, is_lasting)
        if not self.web.offline:
            found = {key: answer for key, answer in found.items() if not is_faulty(answer)}
        if not (due := [key for key in keys if key not in found]):
            return found
        if self.web.offline:
            raise Error(
                f"The cache lacks {what} from {url} ({len(due):,}: {some(due, 3)}), and --offline "
                "forbids a request. Run the same command once without it."
            )
        try:
            with progress.bar(f"Fetching {what} ({len(due):,})", len(due)) as advance:
                for start in range(0, len(due), at_once):
                    answered = ask(batch := due[start : start + at_once])
                    found |= {key: answered[key] for key in batch}
                    self._memo.put({f"{url} {what} {k}": (time.time(), found[k]) for k in batch})
                    advance(len(batch))
        except WebError as error:
            cause = str(error)
        except (LookupError, TypeError, AttributeError) as error:
            cause = f"{url} answers strangely ({error!r})"
        else:
            return found
        raise Error(f"Could not fetch {what}: {cause}. Run the same command again to resume.")
