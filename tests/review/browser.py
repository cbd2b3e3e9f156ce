"""The real command as a server, and Debian's chromium to drive its page."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx2

from tests.helpers import COMMAND

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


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


class Server:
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
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://"), self.stderr
        self.port = urlsplit(self.address).port
        self.origin, _, self.token = self.address.partition("/?token=")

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

    def client(self, has_token=True):
        """Return a client of this server. With `has_token`, it first gets the token's cookie."""
        client = Client(base_url=self.origin, trust_env=False, timeout=90)
        if has_token:
            client.get(self.address).raise_for_status()
        return client


@contextmanager
def chromium():
    """Launch a headless browser, and yield it."""
    from playwright.sync_api import sync_playwright

    # It can reach no other machine, whatever a page or the browser itself asks for.
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*flags, "--disable-gpu"])


def open_page(browser, address, width=1280, height=720, **options):
    """Open an address in a new browser profile, and return the page.

    `page.problems` collects script errors, and whatever the content security policy blocks.
    """
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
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
