"""A file server on loopback, with the faults of real ones."""

import re
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: str
    headers: dict
    body: bytes


@dataclass
class Reply:
    status: int = 200
    body: bytes = b""
    headers: dict | None = None
    cut_after: int | None = None  # bytes of the body that are sent before the connection drops


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def respond(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, unquote(url.path), url.query, dict(self.headers), body)
        self.server.requests.append(request)
        reply = self.server.answer(request)
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **(reply.headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(reply.body[: reply.cut_after])
            self.close_connection = reply.cut_after is not None

    do_GET = do_HEAD = do_POST = do_PUT = respond

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.connections = 0

    def verify_request(self, *_):
        self.connections += 1
        return True


class FileServer(Server):
    def __init__(self):
        super().__init__()
        self.files = {}
        # By path, for each of the next GETs: a Reply, or the bytes after which to drop.
        self.faults = defaultdict(list)
        self.ignores_range = False

    def answer(self, request):
        faults = self.faults[request.path] if request.method == "GET" else []
        fault = faults.pop(0) if faults else None
        if isinstance(fault, Reply):
            return fault
        if (data := self.files.get(request.path)) is None:
            return Reply(404)
        wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", ""))
        if not wanted or self.ignores_range:
            return Reply(200, data, cut_after=fault)
        first, last = int(wanted[1]), int(wanted[2] or len(data) - 1)
        place = {"Content-Range": f"bytes {first}-{last}/{len(data)}"}
        return Reply(206, data[first : last + 1], place, cut_after=fault)

    def ranges(self, path):
        """The Range of each GET of `path`; None for the whole."""
        gets = (r for r in self.requests if (r.method, r.path) == ("GET", path))
        return [request.headers.get("Range") for request in gets]


@contextmanager
def running(server):
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    with server:
        yield server
        server.shutdown()
