"""The addresses that the server answers. This parses requests, and turns replies into JSON."""

import asyncio
import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote, unquote

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from imagenet_wiki.dataset.remembered import ExportOptions
from imagenet_wiki.decisions.lists import format_list
from imagenet_wiki.decisions.sheet import format_sheet
from imagenet_wiki.review import Refusal
from imagenet_wiki.review.web import bodies
from imagenet_wiki.review.web.guard import BROWSER_COOKIE, COOKIE_LIFETIME_SECONDS
from imagenet_wiki.review.web.handlers import Tab, UnknownClassError, WebReview
from imagenet_wiki.review.web.photos import MEDIA_TYPE_BY_SUFFIX
from imagenet_wiki.review.web.replies import ServerInfo
from imagenet_wiki.support import Error, printable
from imagenet_wiki.support.validation import StrictModel

Body = TypeVar("Body", bound=StrictModel)

_STATIC_FOLDER = Path(__file__).with_name("static")
# Python guesses a media type from the system's settings, which on Windows may call a script text.
_STATIC_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# All of these serve the same page, whose script picks the view from the address.
_PAGE_PATHS = ("/", "/class/{id:path}", "/grid/matches", "/grid/none", "/table")
_NAME_COOKIE = "imagenet-wiki-name"
# This cookie holds the `--reviewer` that the name in the other cookie has replaced, if any.
_REPLACED_NAME_COOKIE = "imagenet-wiki-replaced-name"
# The browser is mostly on this same machine, and gets this long to draw before we use the CPU.
_PREFETCH_DELAY_SECONDS = 0.08
_PHOTO_CACHE_SECONDS = 3600
# The page makes up its tab's id. This bounds how much of that id the server keeps.
_MAX_TAB_ID_CHARACTERS = 32
# So many hexadecimal digits of a browser's hash go into the id of each of its log entries.
_BROWSER_ID_DIGITS = 6
_NOT_UNDERSTOOD = "The server did not understand the page. Reload it."


class MissingNameError(Error):
    """A request came from a person who has not given their name yet."""


_STATUS_BY_ERROR: dict[type, HTTPStatus] = {
    Refusal: HTTPStatus.BAD_REQUEST,
    MissingNameError: HTTPStatus.FORBIDDEN,
    UnknownClassError: HTTPStatus.NOT_FOUND,
}


@dataclass(frozen=True)
class Routes:
    review: WebReview
    # These two are None with `--host`, where each person must give a name.
    named_reviewer: str | None  # `--reviewer`, if that was given
    default_reviewer: str | None  # that name, or else the login name
    server_info: ServerInfo
    given_names: dict[str, str] = field(default_factory=dict)  # people's names, by browser id

    def make_app(self) -> Starlette:
        """Return the web application, with every address that it answers."""
        review = self.review
        static_files = [
            path for path in _STATIC_FOLDER.iterdir() if path.suffix in _STATIC_MEDIA_TYPES
        ]
        routes = [
            *(Route(path, _serve_page) for path in _PAGE_PATHS),
            *(_static_route(path) for path in static_files),
            Route("/images/{id:path}/{name}", self._serve_photo),
            Route("/download/list.csv", self._download_list),
            Route("/download/sheet.csv", self._download_sheet),
            Route("/api/about", self._serve_server_info),
            Route("/api/name", self._set_name, methods=["POST"]),
            self._api_route("GET", "guidelines", bodies.EmptyRequest, review.guidelines),
            self._api_route("GET", "table", bodies.TableQuery, review.table),
            self._api_route("GET", "exported", bodies.EmptyRequest, review.export_state),
            self._api_route("POST", "show", bodies.ShowRequest, review.show),
            self._api_route("POST", "act", bodies.Intent, review.act),
            self._api_route("POST", "note", bodies.NoteRequest, review.add_note),
            self._api_route("POST", "undo", bodies.WriteRequest, review.undo),
            self._api_route("POST", "grid", bodies.GridRequest, review.grid),
            self._api_route("POST", "click", bodies.ClickRequest, review.click),
            self._api_route("POST", "confirm", bodies.ConfirmRequest, review.confirm),
            self._api_route("POST", "export", ExportOptions, review.start_export),
            self._api_route("POST", "ping", bodies.PingRequest, review.ping),
            self._api_route("POST", "leave", bodies.EmptyRequest, review.leave),
        ]
        return Starlette(
            routes=routes, exception_handlers={Error: _error_response, OSError: _error_response}
        )

    def _api_route(
        self, method: str, name: str, body_type: type[Body], handler: Callable[[Tab, Body], object]
    ) -> Route:
        """Return the route /api/NAME, which passes the tab and the parsed request to `handler`."""

        def endpoint(request: Request) -> Response:
            """Answer one request, and afterwards look up the tab's next classes."""
            body = _parse_request(request, body_type)
            tab = self._tab_of(request)
            response = _json_response(handler(tab, body))
            response.background = BackgroundTask(self._prefetch_after_delay, tab)
            return response

        return Route(f"/api/{name}", endpoint, methods=[method])

    async def _prefetch_after_delay(self, tab: Tab) -> None:
        await asyncio.sleep(_PREFETCH_DELAY_SECONDS)
        await run_in_threadpool(self.review.prefetch_next_classes, tab)

    def _tab_of(self, request: Request) -> Tab:
        """Return the browser tab that sent the request. Its reviewer must have a name."""
        reviewer = self._reviewer_name(request)
        if not reviewer:
            raise MissingNameError("Give your name first: the log says who decided what.")
        tab_id = request.query_params.get("tab", "")[:_MAX_TAB_ID_CHARACTERS]
        return self.review.get_tab(_browser_id(request), tab_id, reviewer)

    def _reviewer_name(self, request: Request) -> str | None:
        """Return the name that this browser gave, even before a restart, or else the default.

        A `--reviewer` that is new since the browser gave its name comes before that name.
        """
        if given_name := self.given_names.get(_browser_id(request)):
            return given_name
        replaced_name = unquote(request.cookies.get(_REPLACED_NAME_COOKIE, ""))
        if self.named_reviewer and self.named_reviewer != replaced_name:
            return self.named_reviewer
        return _clean_name(unquote(request.cookies.get(_NAME_COOKIE, ""))) or self.default_reviewer

    def _serve_server_info(self, request: Request) -> Response:
        return _json_response(replace(self.server_info, reviewer=self._reviewer_name(request)))

    def _set_name(self, request: Request) -> Response:
        """Take the name that a person typed, and reply with the server's info under that name."""
        name = _clean_name(_parse_request(request, bodies.NameRequest).name)
        if not name:
            raise Refusal("A name cannot be empty.")
        self.given_names[_browser_id(request)] = name
        response = self._serve_server_info(request)
        cookies = {_NAME_COOKIE: name, _REPLACED_NAME_COOKIE: self.named_reviewer or ""}
        for key, value in cookies.items():
            response.set_cookie(key, quote(value, safe=""), COOKIE_LIFETIME_SECONDS, httponly=True)
        return response

    def _serve_photo(self, request: Request) -> Response:
        """Send one of a class's photographs, or a 404 if that file may not be served."""
        path = self.review.photos.find_file(request.path_params["id"], request.path_params["name"])
        if path is None:
            return PlainTextResponse("There is no such picture.", HTTPStatus.NOT_FOUND)
        media_type = MEDIA_TYPE_BY_SUFFIX[path.suffix.lower()]
        headers = {"Cache-Control": f"private, max-age={_PHOTO_CACHE_SECONDS}"}
        return FileResponse(path, media_type=media_type, headers=headers)

    def _download_list(self, request: Request) -> Response:
        """Send the list of titles that `export --csv` writes, with the options in the address."""
        options = _parse_request(request, ExportOptions)
        workspace = self.review.live.workspace
        choices = workspace.choices(options.best_guess, options.broader)
        return _csv_download(format_list(choices, workspace.log()))

    def _download_sheet(self, request: Request) -> Response:
        """Send the spreadsheet of all classes that `export --sheet` writes."""
        # No option changes a sheet, but a malformed address is refused as it is for a list.
        _parse_request(request, ExportOptions)
        workspace = self.review.live.workspace
        text = format_sheet(
            workspace.classes, workspace.matches, workspace.choices(), workspace.log()
        )
        return _csv_download(text)


def _serve_page(_request: Request) -> Response:
    return FileResponse(_STATIC_FOLDER / "index.html", media_type="text/html")


def _static_route(path: Path) -> Route:
    """Return the route /static/NAME for a script, style sheet or icon, which is read only once."""
    content = path.read_bytes()
    media_type = _STATIC_MEDIA_TYPES[path.suffix]
    return Route(f"/static/{path.name}", lambda _request: Response(content, media_type=media_type))


def _browser_id(request: Request) -> str:
    """Return a short id for the browser. It goes into the log, so it is a hash of the cookie."""
    cookie = ascii(request.cookies.get(BROWSER_COOKIE))
    return hashlib.sha256(cookie.encode()).hexdigest()[:_BROWSER_ID_DIGITS]


def _parse_request(request: Request, body_type: type[Body]) -> Body:
    """Validate a POST's JSON or a GET's query as `body_type`. Raise Refusal if it is invalid."""
    try:
        if request.method == "POST":
            # The guard has read the body already.
            values = json.loads(request.scope["body"] or "{}")
        else:
            query = request.query_params
            values = {key: value for key, value in query.items() if key not in ("token", "tab")}
        return body_type.model_validate(values)
    except ValidationError as error:
        raise Refusal(_describe_invalid_request(error, request.method)) from None
    except (ValueError, RecursionError):
        raise Refusal(_NOT_UNDERSTOOD) from None


def _describe_invalid_request(error: ValidationError, http_method: str) -> str:
    """Explain the first mistake if a person can have made it, by typing or in the address."""
    first_error = error.errors()[0]
    field_name = first_error["loc"][0] if first_error["loc"] else "part"
    if first_error["type"] == "string_too_short":
        return f"The {field_name} is empty."
    if first_error["type"] == "string_too_long":
        return f"The {field_name} is too long."
    if http_method == "GET":
        return f"The address has a “{field_name}” that this page does not know."
    return _NOT_UNDERSTOOD


def _clean_name(name: str) -> str:
    """Make a reviewer's name one short line without control characters."""
    return printable(" ".join(name.split()))[: bodies.MAX_NAME_CHARACTERS]


def _json_response(reply: object, status: HTTPStatus = HTTPStatus.OK) -> Response:
    return Response(json.dumps(reply, default=vars), status, media_type="application/json")


def _csv_download(text: str) -> Response:
    headers = {"Content-Disposition": "attachment"}
    return Response(text.encode(errors="replace"), headers=headers, media_type="text/csv")


def _error_response(_request: Request, error: Exception) -> Response:
    """Turn one of our errors, or a failure to use a file, into JSON with a message for the page."""
    message = str(error)
    if isinstance(error, OSError):
        message = f"The server could not use {error.filename or 'a file'}: {error.strerror}."
    status = _STATUS_BY_ERROR.get(type(error), HTTPStatus.INTERNAL_SERVER_ERROR)
    return _json_response({"error": message}, status)
