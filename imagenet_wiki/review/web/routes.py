"""The addresses that the server answers."""

import asyncio
import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from imagenet_wiki.review.candidates import Refusal
from imagenet_wiki.review.web import bodies
from imagenet_wiki.review.web.answers import NoSuchClass, Tab, WebReview
from imagenet_wiki.review.web.exports import csv_text
from imagenet_wiki.review.web.guard import BROWSER_COOKIE, COOKIE_SECONDS
from imagenet_wiki.review.web.photos import MEDIA_TYPES
from imagenet_wiki.review.web.replies import Welcome
from imagenet_wiki.review.web.table import TableQuery
from imagenet_wiki.support import Error, printable
from imagenet_wiki.support.validation import Strict

Body = TypeVar("Body", bound=Strict)

_STATIC = Path(__file__).with_name("static")
# Python's own guess is the system's, which on Windows may call a script plain text.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_NAME_COOKIE = "imagenet-wiki-name"
_DRAWING_SECONDS = 0.08  # The browser, mostly on this same machine, gets the processor first.


class Nameless(Error):
    pass


@dataclass(frozen=True)
class Routes:
    review: WebReview
    reviewer: str | None  # None in a lab, where each person gives a name
    about: Welcome
    names: dict[str, str] = field(default_factory=dict)  # that people gave, by browser

    def app(self) -> Starlette:
        review = self.review
        pages = ("/", "/class/{id:path}", "/grid/matches", "/grid/none", "/table")
        routes = [
            *(Route(path, _page) for path in pages),
            *(_static(path) for path in _STATIC.iterdir() if path.suffix in _STATIC_TYPES),
            Route("/images/{id:path}/{name}", self._photo),
            Route("/download/list.csv", self._download),
            Route("/download/sheet.csv", self._download),
            Route("/api/about", self._about),
            Route("/api/name", self._name, methods=["POST"]),
            self._api("GET", "guidelines", bodies.Nothing, review.guidelines),
            self._api("GET", "table", TableQuery, review.table),
            self._api("GET", "exported", bodies.Nothing, review.export_state),
            self._api("POST", "show", bodies.Showing, review.show),
            self._api("POST", "act", bodies.Intent, review.act),
            self._api("POST", "note", bodies.Noting, review.note),
            self._api("POST", "undo", bodies.Answering, review.undo),
            self._api("POST", "grid", bodies.GridWanted, review.grid),
            self._api("POST", "confirm", bodies.Confirming, review.confirm),
            self._api("POST", "export", bodies.Exporting, review.export),
            self._api("POST", "ping", bodies.Pinging, review.ping),
            self._api("POST", "leave", bodies.Nothing, review.leave),
        ]
        return Starlette(routes=routes, exception_handlers={Error: _failure, OSError: _failure})

    def _api(
        self, method: str, name: str, kind: type[Body], answer: Callable[[Tab, Body], object]
    ) -> Route:
        def endpoint(request: Request) -> Response:
            asked, tab = _read(request, kind), self._tab(request)
            response = _json(answer(tab, asked))
            response.background = BackgroundTask(self._look_ahead, tab)
            return response

        return Route(f"/api/{name}", endpoint, methods=[method])

    async def _look_ahead(self, tab: Tab) -> None:
        await asyncio.sleep(_DRAWING_SECONDS)
        await run_in_threadpool(self.review.look_ahead, tab)

    def _tab(self, request: Request) -> Tab:
        if not (name := self._reviewer(request)):
            raise Nameless("Give your name first: the log says who decided what.")
        return self.review.tab_of(_browser(request), request.query_params.get("tab", "")[:32], name)

    def _reviewer(self, request: Request) -> str | None:
        remembered = _one_line(unquote(request.cookies.get(_NAME_COOKIE, "")))
        return self.names.get(_browser(request)) or self.reviewer or remembered or None

    def _about(self, request: Request) -> Response:
        return _json(replace(self.about, reviewer=self._reviewer(request)))

    def _name(self, request: Request) -> Response:
        if not (name := _one_line(_read(request, bodies.Naming).name)):
            raise Refusal("A name cannot be empty.")
        self.names[_browser(request)] = name
        response = self._about(request)
        if self.reviewer is None:
            response.set_cookie(_NAME_COOKIE, quote(name, safe=""), COOKIE_SECONDS, httponly=True)
        return response

    def _photo(self, request: Request) -> Response:
        if not (path := self.review.photos.file(*request.path_params.values())):
            return PlainTextResponse("There is no such picture.", 404)
        headers = {"Cache-Control": "private, max-age=3600"}
        return FileResponse(path, media_type=MEDIA_TYPES[path.suffix.lower()], headers=headers)

    def _download(self, request: Request) -> Response:
        options = _read(request, bodies.Exporting)
        text = csv_text(self.review.live.workspace, Path(request.url.path).stem, options)
        headers = {"Content-Disposition": "attachment"}
        return Response(text.encode(errors="replace"), headers=headers, media_type="text/csv")


def _page(_: Request) -> Response:
    return FileResponse(_STATIC / "index.html", media_type="text/html")


def _static(path: Path) -> Route:
    content, kind = path.read_bytes(), _STATIC_TYPES[path.suffix]
    return Route(f"/static/{path.name}", lambda _: Response(content, media_type=kind))


def _browser(request: Request) -> str:
    """It goes into the log, so it is not the cookie itself."""
    return hashlib.sha256(ascii(request.cookies.get(BROWSER_COOKIE)).encode()).hexdigest()[:6]


def _read(request: Request, kind: type[Body]) -> Body:
    values: Any = {k: v for k, v in request.query_params.items() if k not in ("token", "tab")}
    try:
        if request.method == "POST":
            values = json.loads(request.scope["body"] or "{}")
        return kind.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = problem["loc"][0] if problem["loc"] else "part"
        fault = {"string_too_short": "is empty", "string_too_long": "is too long"}
        if problem["type"] in fault:
            raise Refusal(f"The {name} {fault[problem['type']]}.") from None
        if request.method == "GET":
            raise Refusal(f"The address has a “{name}” that this page does not know.") from None
    except (ValueError, RecursionError):
        pass
    raise Refusal("The server did not understand the page. Reload it.")


def _one_line(name: str) -> str:
    return printable(" ".join(name.split()))[:60]


def _json(reply: object, status: int = 200) -> Response:
    return Response(json.dumps(reply, default=vars), status, media_type="application/json")


def _failure(_: Request, error: Exception) -> Response:
    statuses: dict[type, int] = {Refusal: 400, Nameless: 403, NoSuchClass: 404}
    said = str(error)
    if isinstance(error, OSError):
        said = f"The server could not use {error.filename or 'a file'}: {error.strerror}."
    return _json({"error": said}, statuses.get(type(error), 500))
