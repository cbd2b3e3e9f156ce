"""Run `review --web`: open a port, serve the review until Ctrl-C, and print a summary."""

import errno
import os
import re
import secrets
import socket
import sys
import threading
import webbrowser
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn

from imagenet_wiki.dataset.remembered import remembered_out
from imagenet_wiki.review.queue import Filters
from imagenet_wiki.review.run import load_review, say_closing_summary
from imagenet_wiki.review.web.exports import Exporter
from imagenet_wiki.review.web.guard import AccessRules, Guard
from imagenet_wiki.review.web.handlers import WebReview
from imagenet_wiki.review.web.photos import Photos
from imagenet_wiki.review.web.replies import ServerInfo
from imagenet_wiki.review.web.routes import Routes
from imagenet_wiki.support import Error, say, warn
from imagenet_wiki.workspace import Workspace

_DEFAULT_PORT = 8642
_ANY_FREE_PORT = 0
_DEFAULT_HOST = "127.0.0.1"
_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_ALL_INTERFACES = ("0.0.0.0", "::")
_WIKIMEDIA_PICTURES = "https://*.wikimedia.org"

# The table is prepared only after this delay, so that it does not hold up the first class.
_WARM_UP_DELAY_SECONDS = 2
# An idle connection stays open this long, so that a key need not wait for a new connection.
_KEEP_ALIVE_SECONDS = 60
# After Ctrl-C, running requests get this long to finish.
_SHUTDOWN_SECONDS = 2
# This bounds the length of the page's warning about half-written lines in the log.
_MAX_DAMAGED_LINES_SHOWN = 10

_RANDOM_TOKEN_BYTES = 24
_VALID_TOKEN = re.compile(r"[\w-]{16,200}", re.ASCII)
# This matches a scheme, a host, an optional port and a path, with no space, quote or semicolon.
_PLAIN_URL = re.compile(r"https?://[a-zA-Z0-9.-]+(?::[0-9]+)?/[\w./~-]*")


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
    """Serve the review of the classes that `filters` select from the last build, until Ctrl-C.

    The parameters are the flags of `review --web`. `work` is the build's work folder, and
    `curation` the folder of decision logs. With `host`, other machines may connect, and each person
    gives a name in place of `reviewer`. `images` is a folder of photographs by class id. `out` is
    where the page's Export button writes, by default the build's folder.
    """
    token = _access_token()
    if host and reviewer:
        warn(f"With --host each person gives a name in the browser, so {reviewer} is not used.")
    # The port is opened first, so that a port that is in use fails before the build is loaded.
    with closing(_open_port(host or _DEFAULT_HOST, port)) as listener:
        live, scope, queue = load_review(filters, work, curation, offline)
        workspace = live.workspace
        exporter = Exporter(workspace, out or remembered_out(work))
        photos = Photos(images or _folder_of_last_build(workspace), live.classes)
        review = WebReview(live, filters, scope, queue, photos, exporter)

        pictures_api = _pictures_api(workspace)
        host_names = _own_host_names(host or _DEFAULT_HOST)
        rules = AccessRules(
            token=token,
            port=listener.getsockname()[1],
            host_names={*host_names, *_LOOPBACK_NAMES},
            picture_sites=_picture_sites(pictures_api),
        )
        server_info = ServerInfo(
            source=workspace.origin.name,
            wiki_api=pictures_api,
            token=token,
            audit=filters.audit,
            damaged=live.log.damaged[:_MAX_DAMAGED_LINES_SHOWN],
        )
        default_reviewer = None if host else workspace.author(reviewer).name
        routes = Routes(review, None if host else reviewer, default_reviewer, server_info)
        server = _make_server(Guard(routes.make_app(), rules))

        warm_up = threading.Timer(_WARM_UP_DELAY_SECONDS, review.warm_up_table)
        warm_up.daemon = True
        with suppress(KeyboardInterrupt):
            warm_up.start()
            _announce(_page_address(host_names[0], rules), len(queue), is_shared=bool(host))
            server.run([listener])
        warm_up.cancel()
    _finish(review)


def _make_server(app: Guard) -> uvicorn.Server:
    """Configure a quiet HTTP server, without WebSockets and with no trust in a proxy's headers."""
    config = uvicorn.Config(
        app,
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)


def _finish(review: WebReview) -> None:
    """Release every tab's reserved classes, and print what all the reviewers did together."""
    action_counts = Counter[str]()
    with review.lock, closing(review.live):
        for tab in review.tabs.values():
            tab.session.close()
            action_counts += tab.session.action_counts
        say_closing_summary(review.live, review.filters, action_counts)


def _access_token() -> str:
    """Return the secret that every request needs: IMAGENET_WIKI_TOKEN, or else a random one."""
    token = os.environ.get("IMAGENET_WIKI_TOKEN") or secrets.token_urlsafe(_RANDOM_TOKEN_BYTES)
    if not _VALID_TOKEN.fullmatch(token):
        raise Error("IMAGENET_WIKI_TOKEN must be 16 to 200 letters, digits, - or _.")
    return token


def _open_port(host: str, port: int | None) -> socket.socket:
    """Return a listening socket. With no `port`, try the default port, and then any free port."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    address = (host, _DEFAULT_PORT if port is None else port)
    try:
        listener = socket.create_server(address, family=family)
    except (OSError, TypeError) as error:
        is_in_use = getattr(error, "errno", None) == errno.EADDRINUSE
        if is_in_use and port is None:
            return _open_port(host, _ANY_FREE_PORT)
        if is_in_use:
            raise Error(f"Port {port} is in use. Give another --port, or none.") from None
        # Python adds "(while attempting to bind on address ...)", which our message says already.
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise Error(f"Cannot listen on {host}, port {port or _DEFAULT_PORT}: {cause}.") from None
    # Without this, a response's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _own_host_names(host: str) -> list[str]:
    """Return what a request may call a server that listens on `host`. The first is best to print.

    On all interfaces, these are the machine's own addresses and its name.
    """
    if host not in _ALL_INTERFACES:
        return [host.lower()]
    import psutil

    family = socket.AF_INET6 if host == "::" else socket.AF_INET
    addresses = []
    for interface in psutil.net_if_addrs().values():
        for entry in interface:
            # An address with % is a link-local IPv6 address, which a browser cannot open.
            if entry.family == family and "%" not in entry.address:
                addresses.append(entry.address)
    # Loopback goes last, since a colleague cannot use it.
    addresses.sort(key=lambda address: address.startswith(("127.", "::1")))
    machine_name = socket.gethostname().lower()
    return [*addresses, machine_name, f"{machine_name}.local", host]


def _folder_of_last_build(workspace: Workspace) -> Path | None:
    """Return the folder of photographs that `build --images` was given, if it is still there."""
    images = workspace.options.images
    return Path(images) if images and Path(images).is_dir() else None


def _pictures_api(workspace: Workspace) -> str | None:
    """Return the api.php that the page may ask for articles' pictures, or None."""
    if workspace.web.offline:
        return None
    api = workspace.origin.pictures_api(workspace.index.site)
    # The address comes from a dump's header and goes into the security policy, so it must be plain.
    return api if api and _PLAIN_URL.fullmatch(api) else None


def _picture_sites(pictures_api: str | None) -> Sequence[str]:
    """Return the sites that the page must be allowed to contact to show pictures from this API."""
    if pictures_api is None:
        return []
    url = urlsplit(pictures_api)
    return [f"{url.scheme}://{url.netloc}", _WIKIMEDIA_PICTURES]


def _page_address(host_name: str, rules: AccessRules) -> str:
    """Return the address that opens the review, with its token."""
    is_ipv6 = ":" in host_name
    host = f"[{host_name}]" if is_ipv6 else host_name
    return f"http://{host}:{rules.port}/?token={rules.token}"


def _announce(address: str, queue_length: int, is_shared: bool) -> None:
    """Print the page's address, and open it. `is_shared` means that other machines may connect."""
    print(address, flush=True)
    advice = "Open that address; Ctrl-C stops the server."
    say(f"Classes in the queue: {queue_length:,}. {advice}" if queue_length else advice)
    if is_shared:
        warn("Whoever has the address can decide, and it is not encrypted. Keep it in the lab.")
    # On Linux with no screen, Python would start a text browser in this terminal.
    has_browser = any(name in os.environ for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    if sys.platform != "linux" or has_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
