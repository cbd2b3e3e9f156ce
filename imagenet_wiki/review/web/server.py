"""`review --web`, from opening its port to its closing words."""

import errno
import os
import re
import secrets
import socket
import sys
import threading
import webbrowser
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn

from imagenet_wiki.dataset.remembered import remembered_out
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.queue import Filters, in_scope, select_classes
from imagenet_wiki.review.run import loading, say_farewell
from imagenet_wiki.review.web.answers import WebReview
from imagenet_wiki.review.web.exports import Exports
from imagenet_wiki.review.web.guard import Access, Guard
from imagenet_wiki.review.web.photos import Photos
from imagenet_wiki.review.web.replies import Welcome
from imagenet_wiki.review.web.routes import Routes
from imagenet_wiki.support import Error, is_offline, say, warn
from imagenet_wiki.workspace import Workspace, open_workspace

_PORT = 8642
_FIRST_CLASS_SECONDS = 2
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_EVERYWHERE = ("0.0.0.0", "::")
_WIKIMEDIA_PICTURES = "https://*.wikimedia.org"


def serve(
    filters: Filters,
    work: Path,
    curation: Path | None,
    reviewer: str | None,
    offline: bool,
    port: int | None = None,
    host: str | None = None,
    images: Path | None = None,
    out: Path | None = None,
) -> None:
    offline, token = is_offline(offline), _token()
    if host and reviewer:
        warn(f"With --host each person gives a name in the browser, so {reviewer} is not used.")
    with closing(_listen(host or _LOOPBACK[0], port)) as listener:
        with loading():
            live = LiveBuild(open_workspace(work, curation, offline), filters.against)
            scope = in_scope(live, filters)
            queue, photos = select_classes(live, filters, scope), Photos(images, live.classes)
        out = out or remembered_out(work)
        review = WebReview(
            live, filters, scope, queue, photos, Exports(live.workspace, out, offline)
        )
        api = None if offline else _wiki_api(live.workspace)
        sites = ["://".join(urlsplit(api)[:2]), _WIKIMEDIA_PICTURES] if api else []
        names = _own_names(host)
        access = Access(token, listener.getsockname()[1], {*names, *_LOOPBACK}, sites)
        about = Welcome(
            live.workspace.origin.name, api, token, filters.audit, live.log.damaged[:10]
        )
        routes = Routes(review, None if host else live.workspace.author(reviewer).name, about)
        config = uvicorn.Config(
            Guard(routes.app(), access),
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=2,
        )
        name = f"[{names[0]}]" if ":" in names[0] else names[0]
        warming = threading.Timer(_FIRST_CLASS_SECONDS, review.warm_up)
        warming.daemon = True
        with suppress(KeyboardInterrupt):
            warming.start()
            _announce(f"http://{name}:{access.port}/?token={token}", len(queue), bool(host))
            uvicorn.Server(config).run([listener])
    with review.lock, closing(live):
        sessions = [tab.session for tab in review.tabs.values()]
        for session in sessions:
            session.close()
        say_farewell(live, filters, sum((session.tally for session in sessions), Counter()))


def _token() -> str:
    token = os.environ.get("IMAGENET_WIKI_TOKEN") or secrets.token_urlsafe(24)
    if not re.fullmatch(r"[\w-]{16,200}", token, re.ASCII):
        raise Error("IMAGENET_WIKI_TOKEN must be 16 to 200 letters, digits, - or _.")
    return token


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, _PORT if port is None else port), family=family)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE and port is None:
            return _listen(host, 0)
        if number == errno.EADDRINUSE:
            raise Error(f"Port {port} is in use. Give another --port, or none.") from None
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise Error(f"Cannot listen on {host}, port {port or _PORT}: {cause}.") from None
    # Or else a response's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _own_names(host: str | None) -> list[str]:
    """What a request may call this server. The first is the one to print."""
    if host not in _EVERYWHERE:
        return [(host or _LOOPBACK[0]).lower()]
    import psutil

    family, machine = socket.AF_INET6 if host == "::" else socket.AF_INET, socket.gethostname()
    own = [a.address for of in psutil.net_if_addrs().values() for a in of if a.family == family]
    own = sorted((a for a in own if "%" not in a), key=lambda a: a.startswith(("127.", "::1")))
    return [*own, machine.lower(), f"{machine.lower()}.local", host]


def _wiki_api(workspace: Workspace) -> str | None:
    """It comes from a dump's header and goes into the security policy, so it must be plain."""
    api = workspace.origin.pictures_api(workspace.index.site) or ""
    return api if re.fullmatch(r"https?://[a-zA-Z0-9.-]+(?::[0-9]+)?/[\w./~-]*", api) else None


def _announce(address: str, waiting: int, is_lab: bool) -> None:
    print(address, flush=True)
    say(f"Classes in the queue: {waiting:,}. Open that address; Ctrl-C stops the server.")
    if is_lab:
        warn("Whoever has the address can decide, and it is not encrypted. Keep it in the lab.")
    # With no screen, Python would start a text browser in this terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
