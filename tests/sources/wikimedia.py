"""A stand-in for a Wikipedia on loopback, which enforces Wikimedia's limits on a simulated clock.

It answers only the requests that a live build makes. The tests against a real MediaWiki show that
those are understood; this one shows how many they are, and how they are spaced.
"""

import heapq
import json
import re
import threading
from bisect import bisect_left
from collections import defaultdict
from contextlib import contextmanager
from html import escape
from unittest.mock import patch
from urllib.parse import parse_qsl

from imagenet_wiki.support import http
from imagenet_wiki.wiki import limits
from tests.sources.server import Reply, Server, running

CONTACT = "ada@lab.ac.uk"
SITE = {
    "general": {"wikiid": "enwiki", "base": "//wiki.invalid/wiki/Main_Page", "lang": "en"},
    "namespaces": {"0": {"id": 0, "name": ""}, "14": {"id": 14, "name": "Category"}},
}
_REDIRECT = re.compile(r"#REDIRECT \[\[([^\]#]*)#?([^\]]*)")
# Like Wikimedia's own pattern, this one misses an address at a domain of digits.
_RECOGNISED_CONTACT = re.compile(r"\w@[a-z]|https?://")


class Clock:
    """Time that passes only while someone sleeps."""

    def __init__(self):
        self.now = 0.0
        self._alarms = []
        self._changed = threading.Condition()

    def sleep(self, seconds, among_threads=None):
        """Move the time on. Among threads, the earliest alarm rings once all have come to rest."""
        if among_threads is None:
            among_threads = threading.current_thread() is not threading.main_thread()
        with self._changed:
            alarm = self.now + seconds
            if among_threads:
                heapq.heappush(self._alarms, alarm)
                self._changed.notify_all()
                while self._changed.wait(0.03) or self._alarms[0] != alarm:
                    pass
                heapq.heappop(self._alarms)
                self._changed.notify_all()
            self.now = max(self.now, alarm)


class Wikimedia(Server):
    """`pages` has wikitext by title. `violations` lists each request that broke a rule."""

    def __init__(self, pages, seconds_to_serve=0.4):
        super().__init__()
        self.api = f"{self.url}/w/api.php"
        self.seconds_to_serve = seconds_to_serve
        self.clock = Clock()
        self.pages = pages
        self.violations = []
        self.starts = []  # of the requests that were let through
        self.down_until = 0
        self._titles = sorted(pages)
        self._lock = threading.Lock()
        self._running = {"action": 0, "rest": 0}
        self._quiet_until = 0
        self._searchable = None

    @contextmanager
    def standing_in(self):
        """Serve, while the product takes every address for Wikimedia's and keeps our time."""
        with (
            running(self),
            patch.object(limits, "is_wikimedia", lambda _: True),
            patch.object(http, "clock", lambda: self.clock.now),
            patch.object(http, "pause", self.clock.sleep),
        ):
            yield self

    def answer(self, request):
        query = dict(parse_qsl(request.query))
        route = "rest" if "/rest.php/" in request.path else "action"
        with self._lock:
            if refusal := self._admit(request, route, query):
                return refusal
            self._running[route] += 1
        self.clock.sleep(self.seconds_to_serve, among_threads=route == "rest")
        with self._lock:
            self._running[route] -= 1
            if route == "action" and self.seconds_to_serve > 1:
                self._quiet_until = self.clock.now + 5
        if route == "rest":
            return Reply(200, self._html(int(request.path.split("/")[-2])).encode())
        return Reply(200, json.dumps({"batchcomplete": True, "query": self._query(query)}).encode())

    def _admit(self, request, route, query):
        """Note the rules that a request breaks, and return the reply that refuses it, if any."""
        now = self.clock.now
        rules = {
            "a pause was not kept": now < self._quiet_until - 1e-6,
            "too many at once": self._running[route] >= (3 if route == "rest" else 1),
            "over 5 a second": len(self.starts) >= 5 and now - self.starts[-5] < 1,
            "HTML from the Action API": query.get("action") == "parse",
            "over 50 titles": query.get("titles", "").count("|") >= 50,
        }
        self.violations += [f"{rule}, at {now:.1f} s" for rule, broken in rules.items() if broken]
        if now < self.down_until:
            self._quiet_until = now + 5
            return Reply(503)
        limit = 200 if _RECOGNISED_CONTACT.search(request.headers["User-Agent"]) else 10
        if len(self.starts) >= limit and now - self.starts[-limit] < 60:
            self.violations.append(f"over {limit} a minute, at {now:.1f} s")
            wait = int(self.starts[-limit] + 60 - now) + 1
            return Reply(429, headers={"Retry-After": wait})
        self.starts.append(now)
        return None

    def _query(self, query):
        if "meta" in query:
            return SITE
        if "gsrsearch" in query:
            return self._search(query)
        pages, redirects = {}, {}
        for title in query["titles"].split("|"):
            while "redirects" in query and title not in redirects:
                if not (link := _REDIRECT.match(self.pages.get(title, ""))):
                    break
                redirects[title] = {"from": title, "to": link[1], "tofragment": link[2]}
                title = link[1]
            if title not in redirects:
                pages[title] = self._page(title, with_text=True)
        return {"pages": list(pages.values()), "redirects": list(redirects.values())}

    def _page(self, title, with_text):
        page = {"title": title, "ns": 14 if title.startswith("Category:") else 0}
        if title not in self.pages:
            return page | {"missing": True}
        number = bisect_left(self._titles, title) + 1
        if with_text:
            content = {"main": {"content": self.pages[title]}}
            revision = {"revid": number, "timestamp": "2020-01-01T00:00:00Z", "slots": content}
            page["revisions"] = [revision]
        return page | {"pageid": number}

    def _search(self, query):
        """Find the articles that have all the words, first those that have them in the title."""
        if self._searchable is None:
            self._searchable, self._redirects_to = {}, defaultdict(list)
            for title, text in self.pages.items():
                if link := _REDIRECT.match(text):
                    self._redirects_to[link[1]].append({"title": title, "fragment": link[2]})
                else:
                    self._searchable[title] = f"{title} {text}".lower()
        words = query["gsrsearch"].split()
        found = self._searchable
        for word in sorted(words, key=len, reverse=True):
            found = {t: text for t, text in found.items() if word in text}
            found = {t: text for t, text in found.items() if re.search(rf"\b{word}s?\b", text)}
        ranked = sorted(found, key=lambda t: (-sum(w in t.lower() for w in words), len(t), t))
        pages = [
            self._page(title, with_text="revisions" in query["prop"])
            | {"index": rank, "redirects": self._redirects_to[title]}
            for rank, title in enumerate(ranked[: int(query["gsrlimit"])])
        ]
        start = query["pssearch"][:1].upper() + query["pssearch"][1:]
        first = bisect_left(self._titles, start)
        after = self._titles[first : first + int(query["pslimit"])]
        completions = [{"title": title} for title in after if title.startswith(start)]
        return {"pages": pages, "prefixsearch": completions}

    def _html(self, revision):
        title = self._titles[revision - 1]
        head = f'<meta property="mw:pageId" content="{revision}"/><title>{escape(title)}</title>'
        prose = escape(re.sub(r"'{2,}|\{\{.*?\}\}|\[\[Category:.*?\]\]", "", self.pages[title]))
        return f"<html><head>{head}</head><body><section><p>{prose}</p></section></body></html>"
