"""No login, and no address of a wiki that may be private, leaves in an export or a message."""

import base64
import hashlib
import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import imagenet_wiki
from tests.helpers import files_in
from tests.sources.hosting import NAME, host_at_wikimedia, known, rows
from tests.sources.mediawiki import Proxy
from tests.sources.server import Reply, running

PASSWORD = "hunter2"
BASIC = "Basic " + base64.b64encode(f"ada:{PASSWORD}@x".encode()).decode()


class WithLogin(Proxy):
    def answer(self, request):
        is_known = request.headers.get("Authorization") == BASIC
        return super().answer(request) if is_known else Reply(401)


def with_login(url):
    return url.replace("://", f"://ada:{PASSWORD}%40x@")


def exported_text(out="imagenet-wiki"):
    tables = [pq.read_table(path).to_pylist() for path in Path(out).rglob("*.parquet")]
    return f"{tables} {files_in(out)}"


@pytest.fixture
def wiki(birds_api, pauses):
    Path("list.txt").write_text("mallard\nteapot\n")
    with running(WithLogin(birds_api)) as server:
        yield server


def build(cli, wiki, *more):
    options = "--dump", "enwiki-live", "--classes", "list.txt", "--best-guess", "--workers", 1
    return cli("build", *options, "--api", with_login(wiki.url), *more).output


def test_a_login_is_used_by_every_command_and_recorded_by_none(cli, wiki):
    said = build(cli, wiki)
    said += cli("decide", "teapot", "Samovar").output + cli("export").output
    said += cli("rebuild", "imagenet-wiki", "--out", "again", "--workers", 1).output
    assert rows()["teapot"]["titles"] == ["Samovar"] and "oldid=" in rows()["teapot"]["urls"][0]
    assert PASSWORD not in said + str(files_in("."))
    assert "127.0.0.1" not in exported_text() and "localhost" not in exported_text()
    holders = [name for name, data in files_in(".").items() if BASIC.encode() in data]
    assert [Path(name).stat().st_mode & 0o077 for name in holders] == [0]
    shutil.rmtree(".imagenet-wiki")
    assert "--api" in cli("rebuild", "imagenet-wiki", "--out", "again", code=1).stderr


def test_a_public_wikis_address_is_recorded_without_its_login(cli, wiki):
    build(cli, wiki, "--public-wiki")
    assert wiki.url in exported_text() and PASSWORD not in exported_text()


def test_a_mirrors_login_goes_to_the_mirror_alone(cli, server):
    host_at_wikimedia(server, root="")
    options = "--dump", NAME, "--mirror", with_login(server.url), "--route", "scan"
    said = cli("build", *options, *known(fox="Red fox")).output
    assert {request.headers.get("Authorization") for request in server.requests} == {BASIC}
    assert PASSWORD not in said + exported_text() + str(files_in("."))


@pytest.mark.parametrize(
    "option, value",
    [
        ("--api", "http://ada:{}@{}/api.php"),
        ("--api", "http://ada:{}/x@{}/api.php"),
        ("--api", "ada:{}@{}/api.php"),
        ("--api", "http://{1}/api.php?access={0}"),
        ("--dump", "http://ada:{}@{}/dump.xml"),
        ("--classes", "http://{1}/list.txt?token={0}"),
        ("--rules", "http://ada:{}@{}/rules.toml"),
        ("--threshold", "http://ada:{}@{}"),
    ],
)
def test_no_message_repeats_a_secret(cli, server, option, value):
    Path("list.txt").write_text("teapot\n")
    options = {"--dump": "enwiki-live", "--classes": "list.txt"}
    options[option] = value.format(PASSWORD, server.url.removeprefix("http://"))
    words = [word for pair in options.items() for word in pair]
    assert PASSWORD not in cli("build", *words, code=2 if option == "--threshold" else 1).output


def test_an_earlier_export_that_holds_a_password_is_not_published(cli):
    shutil.copytree(Path(__file__).parents[1] / "released/4211b5e/export", "imagenet-wiki")
    lock, card = Path("imagenet-wiki/imagenet-wiki.lock"), Path("imagenet-wiki/README.md")
    before = hashlib.sha256(lock.read_bytes()).hexdigest()[:16]
    api = json.dumps(with_login("https://en.wikipedia.org/w/api.php"))
    lock.write_text(lock.read_text().replace('"api": ""', f'"api": {api}'))
    card.write_text(
        card.read_text().replace(before, hashlib.sha256(lock.read_bytes()).hexdigest()[:16])
    )
    assert "holds a login" in cli("publish", "lab/data", "--dry-run", code=1).stderr
    imagenet_wiki.rebuild("imagenet-wiki", out="again", workers=1)
    assert PASSWORD not in exported_text("again")
