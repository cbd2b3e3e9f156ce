"""A stand-in for as much of the Hugging Face Hub as an upload touches."""

import base64
import json
import os

from huggingface_hub import DatasetCard

from tests.sources.server import Reply, Server

TOKEN = "hf_made_up_for_this_test"


def reply(body, status=200):
    return Reply(status, json.dumps(body).encode(), {"Content-Type": "application/json"})


class Hub(Server):
    """Holds the one repository lab/data, whose Parquet files go through LFS."""

    def __init__(self):
        super().__init__()
        self.private = None  # until the repository exists
        self.files, self.blobs, self.tags, self.commits = {}, {}, {}, []
        self.cards, self.card_errors = [], []

    def environment(self, home, token=TOKEN):
        """For a process whose client is to use this Hub."""
        others = {name: value for name, value in os.environ.items() if "HF_" not in name}
        ours = {"HF_ENDPOINT": self.url, "HF_HOME": str(home / "hf"), "HF_TOKEN": token}
        return others | ours | {"HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}

    def answer(self, request):
        path = request.path.removeprefix("/api/datasets/lab/data")
        if path.startswith("/blobs/"):
            self.blobs[path.removeprefix("/blobs/")] = request.body
            return reply({})
        is_open = path == "/api/validate-yaml"
        if not is_open and f"Bearer {TOKEN}" not in request.headers.values():
            return reply({"error": "Invalid credentials"}, 401)
        if path == "/commit/main":
            return self.commit([json.loads(line) for line in request.body.splitlines()])
        body = json.loads(request.body or "{}")
        if path == "/api/repos/create":
            return self.create(body)
        if path == "/api/validate-yaml":
            self.cards.append(DatasetCard(body["content"]))
            return reply({"errors": self.card_errors}, 400 if self.card_errors else 200)
        if path == "":
            return reply({"id": "lab/data", "private": self.private})
        if path == "/tree/main":
            return reply([{"type": "file", "path": p, "size": 1, "oid": "0"} for p in self.files])
        if path == "/refs":
            tags = [{"name": t, "ref": t, "targetCommit": oid} for t, oid in self.tags.items()]
            return reply({"branches": [], "converts": [], "tags": tags})
        if path == "/preupload/main":
            modes = {
                f["path"]: "lfs" if "parquet" in f["path"] else "regular" for f in body["files"]
            }
            files = [{"path": p, "uploadMode": m, "shouldIgnore": False} for p, m in modes.items()]
            return reply({"files": files})
        if path.endswith("/info/lfs/objects/batch"):
            for blob in body["objects"]:
                blob["actions"] = {"upload": {"href": f"{self.url}/blobs/{blob['oid']}"}}
            return reply({"transfer": "basic", "objects": body["objects"]})
        if path.startswith("/tag/"):
            if body["tag"] in self.tags:
                return reply({"error": "Tag reference exists"}, 409)
            self.tags[body["tag"]] = path.removeprefix("/tag/")
            return reply({})
        return reply({"error": "Not found"}, 404)

    def create(self, body):
        if body["organization"] != "lab":
            return reply({"error": "You have no rights under this namespace"}, 403)
        status = 200 if self.private is None else 409
        if self.private is None:
            self.private = body.get("visibility") == "private"
        return reply({"url": f"{self.url}/datasets/lab/data"}, status)

    def commit(self, operations):
        for operation in operations:
            kind, value = operation["key"], operation["value"]
            if kind == "file":
                self.files[value["path"]] = base64.b64decode(value["content"])
            elif kind == "lfsFile":
                self.files[value["path"]] = self.blobs[value["oid"]]
            elif kind == "deletedFile":
                del self.files[value["path"]]
        self.commits.append(oid := f"{len(self.commits):040x}")
        return reply({"commitUrl": f"{self.url}/datasets/lab/data/commit/{oid}", "commitOid": oid})
