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
    def answer(self, name, **body):
        return self.post(f"/api/{name}", json={"receipt": secrets.token_hex(6), **body})

    def show(self, visit=None):
        return self.post("/api/show", json={"visit": visit}).json()

    def press(self, screen, key):
        return self.answer("act", shown=screen["shown"], act="key", text=key).json()


class Server:
    def __init__(self, *arguments, port=0, env=None):
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*COMMAND, "review", "--web", "--port", str(port), *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            env={**os.environ, "BROWSER": "true", **(env or {})},
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://"), self.said
        self.port = urlsplit(self.address).port
        self.origin, _, self.token = self.address.partition("/?token=")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        assert "Traceback" not in self.said, self.said
        self._errors.close()

    @property
    def said(self):
        self._errors.seek(0)
        return self._errors.read()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def client(self, is_let_in=True):
        client = Client(base_url=self.origin, trust_env=False, timeout=90)
        if is_let_in:
            client.get(self.address).raise_for_status()
        return client


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    # It can reach no other machine, whatever a page or the browser itself asks for.
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*flags, "--disable-gpu"])


def open_page(browser, address, width=1280, height=720, **options):
    """In a profile of its own. `page.problems` gathers script errors and what the policy blocks."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    page = context.new_page()
    page.problems = []
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("console", lambda m: "Content Security" in m.text and page.problems.append(m.text))
    page.set_default_timeout(60_000)
    page.goto(address)
    return page
