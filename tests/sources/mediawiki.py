"""A real MediaWiki on loopback, from Debian's package, on SQLite."""

import os
import re
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import urlopen

from tests.helpers import require
from tests.sources.server import Reply, Server

HOME = Path("/usr/share/mediawiki")

_SETTINGS = """
$wgPingback = false;
$wgUseInstantCommons = false;
$wgRestPath = '/rest.php';
$wgJobRunRate = 0;
$wgMainCacheType = CACHE_NONE;
$wgLocalisationCacheConf['store'] = 'array';
$wgCacheDirectory = __DIR__ . '/cache';
"""


class MediaWiki:
    def __init__(self, folder, language="en"):
        require(HOME.is_dir() and shutil.which("php"), "needs the mediawiki and php-cli packages")
        self.folder, self.settings = folder, folder / "LocalSettings.php"
        self.database = folder / f"{language}wiki.sqlite"
        self.environment = {**os.environ, "MW_CONFIG_FILE": str(self.settings)}
        if self.settings.exists():
            return
        places = ("--dbpath", folder, "--confpath", folder, "--scriptpath", "/w")
        names = ("--dbtype", "sqlite", "--dbname", f"{language}wiki", "--lang", language)
        names += ("--server", "http://wiki.invalid")
        self.run("install", *places, *names, "--pass", "only-for-this-test", "Test", "Admin")
        with self.settings.open("a") as file:
            file.write(_SETTINGS)

    def run(self, script, *arguments, input=""):
        command = ["php", HOME / "maintenance" / f"{script}.php", *arguments]
        done = subprocess.run(
            command, input=input, env=self.environment, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0 and "FAILED" not in done.stdout, done.stdout + done.stderr
        return done.stdout

    def load(self, xml):
        """Import a dump, and make it searchable."""
        self.run("importDump", "--no-updates", input=xml)
        self.run("rebuildtextindex")
        self.run("refreshLinks", "--redirects-only")

    def link(self, links, apis):
        """Give its pages language links: (title, code, title there). `apis` are by code."""
        with closing(sqlite3.connect(self.database)) as database, database:
            ids = dict(
                database.execute("SELECT page_title, page_id FROM page WHERE NOT page_namespace")
            )
            rows = [(ids.get(title.replace(" ", "_")), *link) for title, *link in links]
            database.executemany(
                "REPLACE INTO langlinks VALUES (?, ?, ?)", [r for r in rows if r[0]]
            )
            for code, api in apis.items():
                page = api.replace("api.php", "index.php?title=$1")
                database.execute("REPLACE INTO interwiki VALUES (?, ?, '', '', 1, 0)", (code, page))

    @contextmanager
    def serving(self):
        """Yields the address of api.php."""
        log = self.folder / "server.log"
        with log.open("w") as file:
            command = ["php", "-d", "opcache.enable_cli=1", "-S", "127.0.0.1:0", "-t", HOME]
            process = subprocess.Popen(command, env=self.environment, stdout=file, stderr=file)
        try:
            while not (started := re.search(r"\((http://127.0.0.1:\d+)\)", log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield f"{started[1]}/api.php"
        finally:
            process.terminate()
            process.wait()


class Proxy(Server):
    """Stands before a wiki, to count its requests and to spoil some."""

    def __init__(self, api):
        super().__init__()
        self.api = api
        self.faults = {}  # by the number of the request: a Reply, or the bytes after which to drop

    def answer(self, request):
        fault = self.faults.get(len(self.requests))
        if isinstance(fault, Reply):
            return fault
        _, is_rest, route = request.path.partition("/rest.php")
        url = urljoin(self.api, f"rest.php{route}") if is_rest else f"{self.api}?{request.query}"
        try:
            with urlopen(url) as answer:
                return Reply(200, answer.read(), cut_after=fault)
        except HTTPError as error:
            return Reply(error.code, error.read(), {"Content-Type": error.headers["Content-Type"]})
