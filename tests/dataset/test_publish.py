"""The real client against a stand-in. It reads HF_ENDPOINT on import, so it runs in a process."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import imagenet_wiki
from imagenet_wiki.dataset.card_languages import language_metadata
from tests.dataset.hub import TOKEN, Hub
from tests.helpers import COMMAND, files_in
from tests.made_dumps import write_dump
from tests.sources.hosting import known
from tests.sources.server import running

OUT = Path("imagenet-wiki")


@pytest.fixture
def export(cli):
    def export(text="A fox."):
        write_dump("enwiki-20200120-pages-articles.xml", {"Fox": text})
        cli("build", "--dump", "enwiki-20200120", *known(fox="Fox"), "--offline")

    export()
    return export


@pytest.fixture
def hub():
    with running(Hub()) as hub:
        yield hub


@pytest.fixture
def run(hub, tmp_path):
    def run(command, token=TOKEN, code=0):
        environment = hub.environment(tmp_path, token)
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == code and "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def publish(run, export):
    return lambda *options, **more: run([*COMMAND, "publish", *options], **more)


def test_each_version_is_one_tagged_commit_that_replaces_the_last(hub, export, publish):
    exported_at = (OUT / "README.md").stat().st_mtime_ns
    (OUT / "notes.txt").write_text("Not for the world.")
    tag = json.loads(publish("lab/data", "--private", "--json").stdout)["tag"]
    (OUT / "notes.txt").unlink()
    assert hub.files == files_in(OUT) and hub.private
    assert f"{{{hub.url}/datasets/lab/data}}".encode() in hub.files["README.md"]
    assert (OUT / "README.md").stat().st_mtime_ns == exported_at
    assert tag.startswith("enwiki-20200120-") and hub.tags == {tag: hub.commits[0]}

    hub.files[".gitattributes"] = b"The Hub's own."
    export("A red fox.")
    assert "removed  data/train-" in publish("lab/data", "--tag", "v2").stdout
    assert hub.files == {**files_in(OUT), ".gitattributes": b"The Hub's own."}
    assert hub.tags == {tag: hub.commits[0], "v2": hub.commits[1]} and len(hub.commits) == 2

    assert "already has the tag v2" in publish("lab/data", "--tag", "v2", code=1).stderr
    assert len(hub.commits) == 2


def test_the_library_reads_and_validates_the_card(hub, export, run):
    script = "import huggingface_hub as h; h.DatasetCard.load('imagenet-wiki/README.md').validate()"
    run([sys.executable, "-c", script])
    data = hub.cards[0].data
    assert (data.license, data.language) == ("cc-by-sa-3.0", ["en"])
    assert [config["config_name"] for config in data["configs"]] == ["default", "articles", "plain"]


def test_private_data_never_goes_to_a_public_repository(hub, publish):
    hub.private = False
    assert "exists, and is public" in publish("lab/data", "--private", code=1).stderr
    assert hub.files == hub.blobs == {}


def test_a_missing_token_is_named_before_any_request(hub, publish):
    assert "hf auth login" in publish("lab/data", token="", code=1).stderr
    assert hub.connections == 0


@pytest.mark.parametrize(
    ("name", "token", "words"),
    [
        ("lab/data", "hf_wrong", "401: Invalid credentials"),
        ("other/data", TOKEN, "403: You have no"),
    ],
)
def test_a_refusal_is_one_line(publish, name, token, words):
    notice, line = publish(name, token=token, code=1).stderr.splitlines()
    assert "public" in notice  # It comes before the repository is created, which fails here.
    assert words in line and "hf auth login" in line and token not in line


def test_a_card_that_the_hub_rejects_stops_the_upload(hub, publish):
    hub.card_errors = [{"message": "license must be a known one"}]
    assert "license must be a known one" in publish("lab/data", code=1).stderr
    assert hub.private is None  # No repository was created.
    assert hub.url not in (OUT / "README.md").read_text()


def test_languages_are_listed_as_the_hub_takes_them(export):
    assert language_metadata(["en", "be-tarask", "be", "zh-yue", "no", "nds-nl", "simple"]) == {
        "language": ["en", "be", "yue", "nb", "nds"],
        "language_bcp47": ["be-tarask", "nds-nl", "en-simple"],
    }
    card = OUT / "README.md"
    card.write_text(card.read_text().replace("- en\n", "- en\n- be-tarask\n", 1))
    with pytest.raises(imagenet_wiki.Error, match="be-tarask under `language:`"):
        imagenet_wiki.publish("lab/data", dry_run=True)


def test_a_dry_run_needs_no_token_and_tells_of_the_authors_list(hub, publish):
    assert "Bujwid" not in publish("lab/data", "--dry-run", token="").stderr
    card = OUT / "README.md"
    card.write_text(card.read_text().replace("correspondences: false", "correspondences: true"))
    done = publish("lab/data", "--dry-run", token="")
    assert all(name in done.stdout for name in files_in(OUT))
    assert "Bujwid and Sullivan" in done.stderr and "no licence" in done.stderr
    assert hub.connections == 0


def test_what_is_not_a_whole_export_is_refused(export):
    def refusal(name="lab/data", **options):
        with pytest.raises(imagenet_wiki.Error) as raised:
            imagenet_wiki.publish(name, dry_run=True, **options)
        return str(raised.value)

    assert "OWNER/NAME" in refusal("data") and "OWNER/NAME" in refusal("a/b/c")
    assert "not a tag" in refusal(tag="two words")
    assert "not a dataset" in refusal(out=".")
    (file := next(OUT.glob("data/*"))).write_bytes(b"altered")
    assert "has changed" in refusal()
    file.unlink()
    assert "no data file" in refusal()


def test_decisions_that_the_export_lacks_are_pointed_out(cli):
    cli("build", "--dump", "sample", "--offline", "--workers", 1)
    cli("decide", "cosy", "--none")
    assert "has changed since" in cli("publish", "lab/data", "--dry-run").stderr
    cli("export", "--workers", 1)
    assert "has changed since" not in cli("publish", "lab/data", "--dry-run").stderr
