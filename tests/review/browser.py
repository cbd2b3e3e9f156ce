"""The real command as a server, and Debian's chromium to drive its page."""

import os
import queue
import secrets
import shutil
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from unittest.mock import patch
from urllib.parse import urlsplit

import httpx2

from imagenet_wiki.cli import app
from imagenet_wiki.review.web import server as web_server
from tests.helpers import COMMAND

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIXED_TOKEN = "t" * 16


class Client(httpx2.Client):
    """Calls the server's API as the page does, without a browser."""

    def answer(self, endpoint, **body):
        """Post a request that may write to the log, with a new receipt unless `body` has one."""
        return self.post(f"/api/{endpoint}", json={"receipt": secrets.token_hex(6), **body})

    def show(self, visit=None):
        """Return the screen of the queue's current class, or of the class with the id `visit`."""
        return self.post("/api/show", json={"visit": visit}).json()

    def press(self, screen, key):
        """Press a key on `screen`, which is an earlier reply, and return the next screen."""
        return self.answer("act", shown=screen["shown"], act="key", text=key).json()


class _Listening:
    """A server that has printed its address."""

    def _set_address(self, address):
        self.address = address
        self.port = urlsplit(address).port
        self.origin, _, self.token = address.partition("/?token=")

    def link(self, path):
        """Return the address of a path such as "/table?q=emu", with the token."""
        return f"{self.origin}{path}{'&' if '?' in path else '?'}token={self.token}"

    def client(self, has_token=True):
        """Return a client of this server. With `has_token`, it first gets the token's cookie."""
        client = Client(base_url=self.origin, trust_env=False, timeout=90)
        if has_token:
            client.get(self.address).raise_for_status()
        return client


class ServerProcess(_Listening):
    """`imagenet-wiki review --web` in a subprocess. A `with` block fails if it had a traceback."""

    def __init__(self, *arguments, port=0, env=None):
        self._stderr_file = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*COMMAND, "review", "--web", "--port", str(port), *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=self._stderr_file,
            text=True,
            env={**os.environ, "BROWSER": "true", **(env or {})},
        )
        address = self.process.stdout.readline().strip()
        assert address.startswith("http://"), self.stderr
        self._set_address(address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        assert "Traceback" not in self.stderr, self.stderr
        self._stderr_file.close()

    @property
    def stderr(self):
        self._stderr_file.seek(0)
        return self._stderr_file.read()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


class Server(_Listening):
    """The same command in a thread, which saves the seconds that a process takes to start.

    Its token is always the same, so a page outlasts a restart on the same port. A `with` block
    fails if a request raised an exception.
    """

    def __init__(self, *arguments, port=0):
        self._exceptions = []
        self._make_real_server = web_server._make_server
        addresses = queue.Queue()
        words = ["review", "--web", "--port", str(port), *map(str, arguments)]

        def run():
            try:
                app(words, standalone_mode=False)
            finally:
                addresses.put("")

        self._thread = threading.Thread(target=run, daemon=True)
        with (
            patch.dict(os.environ, IMAGENET_WIKI_TOKEN=FIXED_TOKEN),
            patch.object(web_server, "_make_server", self._make_server),
            patch.object(web_server, "_announce", lambda address, *_, **__: addresses.put(address)),
        ):
            self._thread.start()
            address = addresses.get()
        assert address, "The server did not start."
        self._set_address(address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        assert self._exceptions == []

    def stop(self):
        self._uvicorn.should_exit = True
        self._thread.join()

    def _make_server(self, guard):
        async def recording_exceptions(scope, receive, send):
            try:
                await guard(scope, receive, send)
            except Exception as exception:
                self._exceptions.append(exception)
                raise

        self._uvicorn = self._make_real_server(recording_exceptions)
        return self._uvicorn


@contextmanager
def chromium():
    """Launch a headless browser, and yield it."""
    from playwright.sync_api import sync_playwright

    # It can reach no other machine, whatever a page or the browser itself asks for.
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*flags, "--disable-gpu"])


def open_page(browser, address, width=1280, height=720, clock="", **options):
    """Open an address in a new browser profile, and return the page.

    `clock` is a script that replaces the time in every tab of the profile.
    `page.problems` collects script errors, and whatever the content security policy blocks.
    """
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    if clock:
        context.add_init_script(clock)
    page = context.new_page()
    page.problems = []

    def collect_policy_violation(message):
        if "Content Security" in message.text:
            page.problems.append(message.text)

    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("console", collect_policy_violation)
    page.set_default_timeout(60_000)
    page.goto(address)
    return page
