"""Check every request before the review sees it, and add security headers to every response.

A request needs the server's secret token, in its address or in a cookie. It must also name this
server as its host, and must not come from another site. docs/review.md lists these promises.
"""

import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# This cookie holds a random value, which tells one reviewer's browser from another's.
BROWSER_COOKIE = "imagenet-wiki-browser"
COOKIE_LIFETIME_SECONDS = 365 * 24 * 3600
# A body is held in memory, and this bounds how much memory one request can take.
_MAX_BODY_BYTES = 256 * 1024


class _Rejection(NamedTuple):
    status: HTTPStatus
    reason: str


_WRONG_HOST = _Rejection(
    HTTPStatus.FORBIDDEN,
    "That is not this server's name. To use it, start the server with --host NAME.",
)
_OTHER_SITE = _Rejection(HTTPStatus.FORBIDDEN, "A request from another site is refused.")
_NO_TOKEN = _Rejection(
    HTTPStatus.UNAUTHORIZED,
    "Open the address that `imagenet-wiki review --web` printed, with its token.",
)
_TOO_LARGE = _Rejection(
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    f"A request may have at most {_MAX_BODY_BYTES // 1024} KiB.",
)


@dataclass(frozen=True)
class AccessRules:
    token: str
    port: int
    host_names: Collection[str]  # what a request may call this server, in lower case
    picture_sites: Sequence[str] = ()  # the only other sites that the page may contact


class Guard:
    """ASGI middleware that lets only permitted requests reach `app`."""

    def __init__(self, app: ASGIApp, rules: AccessRules):
        self._app = app
        self._rules = rules
        # A browser shares cookies between ports, so each server needs its own cookie.
        self._token_cookie = f"imagenet-wiki-{rules.port}"
        self._security_headers = _security_headers(rules.picture_sites)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Reject a request, or pass it on with its whole body in `scope["body"]`."""
        request = Request(scope, receive)
        rejection = self._check(request)
        send = self._adding_headers(send, cookies={} if rejection else self._new_cookies(request))
        if rejection:
            return await _rejection_response(rejection, scope["path"])(scope, receive, send)
        # A request need not declare its length, so the body is measured as it arrives.
        body = bytearray()
        while True:
            message = await receive()
            # Any other message means that the client has disconnected.
            if message["type"] != "http.request":
                return None
            body += message.get("body", b"")
            if len(body) > _MAX_BODY_BYTES:
                return await _rejection_response(_TOO_LARGE, scope["path"])(scope, receive, send)
            if not message.get("more_body"):
                return await self._app({**scope, "body": bytes(body)}, receive, send)

    def _check(self, request: Request) -> _Rejection | None:
        """Return why the request's headers rule it out, or None if they do not."""
        host = request.headers.get("host", "").lower()
        # A site can point its own name at this machine, and then counts as the page's origin.
        if _host_name(host) not in self._rules.host_names:
            return _WRONG_HOST
        if _is_from_another_site(request, host):
            return _OTHER_SITE
        tokens = (request.query_params.get("token"), request.cookies.get(self._token_cookie))
        if not any(map(self._is_right_token, tokens)):
            return _NO_TOKEN
        declared_length = request.headers.get("content-length", "")
        if declared_length.isdecimal() and int(declared_length) > _MAX_BODY_BYTES:
            return _TOO_LARGE
        return None

    def _is_right_token(self, token: str | None) -> bool:
        expected = self._rules.token.encode()
        return secrets.compare_digest((token or "").encode(errors="replace"), expected)

    def _new_cookies(self, request: Request) -> dict[str, str]:
        """Return the cookies to set, by name. Only an address with the right token gets any."""
        if not self._is_right_token(request.query_params.get("token")):
            return {}
        cookies = {self._token_cookie: self._rules.token}
        if BROWSER_COOKIE not in request.cookies:
            cookies[BROWSER_COOKIE] = secrets.token_hex(8)
        return cookies

    def _adding_headers(self, send: Send, cookies: Mapping[str, str]) -> Send:
        """Wrap ASGI's `send`, so that the response gets the security headers and these cookies."""
        # With SameSite=Lax, a link to a class works from a colleague's message.
        attributes = f"Path=/; Max-Age={COOKIE_LIFETIME_SECONDS}; HttpOnly; SameSite=Lax"

        async def send_with_headers(message: Message) -> None:
            """Send one message of the response. Only the first message has headers."""
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(self._security_headers)
                headers.setdefault("Cache-Control", "no-store")
                for name, value in cookies.items():
                    headers.append("Set-Cookie", f"{name}={value}; {attributes}")
            await send(message)

        return send_with_headers


def _security_headers(picture_sites: Sequence[str]) -> dict[str, str]:
    """Return headers that let the page run only our scripts, and reach only us and these sites."""
    sites = " ".join(["'self'", *picture_sites])
    return {
        "Content-Security-Policy": (
            f"default-src 'none'; script-src 'self'; style-src 'self'; img-src {sites}; "
            f"connect-src {sites}; base-uri 'none'; form-action 'none'; "
            "frame-ancestors 'none'; require-trusted-types-for 'script'"
        ),
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    }


def _rejection_response(rejection: _Rejection, path: str) -> Response:
    """Return the reason as JSON for the page's scripts, or as plain text for any other path."""
    if path.startswith("/api/"):
        return JSONResponse({"error": rejection.reason}, rejection.status)
    return PlainTextResponse(rejection.reason, rejection.status)


def _is_from_another_site(request: Request, host: str) -> bool:
    """Tell whether another site's page sent the request. Following a link from there is allowed.

    `host` is the request's Host header, in lower case.
    """
    headers = request.headers
    own_origin = f"http://{host}"
    if headers.get("origin", own_origin).lower() != own_origin:
        return True
    is_followed_link = request.method == "GET" and headers.get("sec-fetch-mode") == "navigate"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_followed_link


def _host_name(host: str) -> str | None:
    """Return the name in a Host header such as "localhost:8642", or None if it is malformed.

    Any port will do, since through a tunnel it is not the port that we listen on.
    """
    try:
        address = urlsplit(f"//{host}")
        # Reading the port raises ValueError unless it is a valid number.
        _ = address.port
    except ValueError:
        return None
    if address.netloc != host or "@" in host:
        return None
    return address.hostname
