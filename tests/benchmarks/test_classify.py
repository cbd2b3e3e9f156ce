import base64
import csv
import json
import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import Image
from torch.nn.functional import normalize

import imagenet_wiki
from imagenet_wiki.api import building, class_sources
from imagenet_wiki.api.class_sources import ClassSource, open_classes
from imagenet_wiki.benchmarks import extra
from imagenet_wiki.benchmarks.features import backbone
from imagenet_wiki.benchmarks.hub import Hub
from imagenet_wiki.benchmarks.models.adapt import adapt_scores, split_into_groups
from imagenet_wiki.classifier.explain import Explainer
from tests.benchmarks.world import write_image_text, write_pictures, write_resnet
from tests.made_dumps import write_dump

NAMES = ["zebra", "otter", "=<b>ibis"]
ZEBRA = (
    "The '''zebra''' is an African equine with a striped coat.\n== Description ==\n"
    "Its coat has black and white stripes, and the mane is short and erect."
)


@pytest.fixture(scope="session")
def siglip(tmp_path_factory):
    return write_image_text(tmp_path_factory.mktemp("siglip"), "Siglip")


@pytest.fixture
def classify(cli, siglip):
    write_pictures([{"wnid": name} for name in NAMES])
    write_dump(
        "dump.xml", {"Zebra": ZEBRA, "Otter": "The '''otter''' is a furry mammal of rivers."}
    )
    Path("names.csv").write_text("id,names\n" + "".join(f"{name},{name}\n" for name in NAMES))

    def run(*more, code=0, of="images"):
        options = "--classes", "names.csv", "--model", siglip, "--offline"
        return cli("classify", of, *options, *more, code=code)

    return run


def test_one_command_builds_explains_and_then_starts_at_once(classify, monkeypatch):
    first = classify("--dump", "dump.xml", "--explain", "--json")
    results = json.loads(first.stdout)
    assert len(results) == 6 and "Accuracy: " in first.stderr and not Path("imagenet-wiki").exists()
    for result in results:
        likely = [c["probability"] for c in result["classes"]]
        assert likely == sorted(likely, reverse=True)
        assert sum(likely) + result["none_of_these"] == pytest.approx(1, abs=1e-3)
    found = {s["source"]: s for r in results for c in r["classes"] for s in c["sentences"]}
    assert found and all("oldid=" in s["url"] for s in found.values())
    monkeypatch.setattr(Hub, "load_model", None)  # Neither the model nor a picture is needed now.
    again = classify("--dump", "dump.xml", "--explain", "--json")
    assert again.stdout == first.stdout and "Scanning" not in again.stderr


def test_the_json_has_the_keys_that_the_manual_shows(classify):
    [first, *_] = json.loads(classify("--json").stdout)
    keys = ["image", "classes", "error", "none_of_these", "truth", "is_right", "answer"]
    assert list(first) == keys
    keys = ["wnid", "name", "score", "titles", "urls", "probability", "sentences"]
    assert list(first["classes"][0]) == keys


def test_a_sentence_has_its_section(classify):
    Path("names.csv").write_text("id,names\nzebra,zebra\n")
    [first, *_] = json.loads(classify("--dump", "dump.xml", "--explain", "--json").stdout)
    found = {s["source"]: s for s in first["classes"][0]["sentences"]}
    assert found["Zebra § Description"]["text"] == ZEBRA.splitlines()[-1]
    assert found["Zebra § Description"]["url"].endswith("#Description")


def test_a_changed_list_reads_no_picture_again(classify, monkeypatch):
    assert "Going by the names of 3 classes" in classify().stderr
    Path("names.csv").write_text("id,names\na,hat\nb,cap\n")
    monkeypatch.setattr(backbone, "read_picture", None)
    done = classify("--top", 1)
    assert done.stdout.count(".png") == 6 and "Accuracy" not in done.stdout


def test_reports_keep_text_as_text_and_name_a_broken_picture(classify):
    Path("images/otter/broken.jpg").write_text("no picture")
    assert "broken.jpg" in classify("--csv", "r.csv", "--html", "r.html", code=1).stderr
    rows = list(csv.DictReader(Path("r.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert len(rows) == 7 and sum(bool(row["error"]) for row in rows) == 1
    assert rows[0]["folder_class"] == "'=<b>ibis"
    page = Path("r.html").read_text()
    assert page.count("data:image/jpeg") == 6 and "<b>ibis" not in page and "broken.jpg" in page
    classify("--csv", "r.csv", "--html", "r.html", code=1)  # Its own files are replaced.
    assert "someone's work" in classify("--csv", "names.csv", code=1).stderr
    assert Path("names.csv").read_text().startswith("id,names")


def test_features_stand_for_their_pictures_whatever_their_labels(classify, cli, siglip):
    cli("bench", "features", "images", "--backbone", siglip)
    wanted = [r["classes"] for r in json.loads(classify("--json").stdout)]
    arrays = dict(np.load("features.npz"))
    np.savez("other.npz", **arrays | {"wnids": arrays["wnids"][::-1]})
    found = imagenet_wiki.classify("other.npz", classes="names.csv", adapt=True, offline=True)
    assert [r.classes[0].probability for r in found] == [c[0]["probability"] for c in wanted]
    assert str(found[1].image) == "other.npz#1"
    np.savez("other.npz", features=arrays["features"], backbone="someone/else")
    assert "was made with someone/else" in classify(of="other.npz", code=1).stderr


def test_what_cannot_serve_is_named(classify, monkeypatch):
    Path("clip").mkdir()
    Path("clip/open_clip_config.json").write_text("{}")
    monkeypatch.setitem(sys.modules, "open_clip", None)
    assert "pip install open_clip_torch" in classify("--model", "clip", code=1).stderr
    resnet = write_resnet(Path("resnet"))
    assert "no model of both" in classify("--model", resnet, code=1).stderr
    assert "Leave out --classes" in classify("--dataset", "images", code=1).stderr
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    assert "`classify` needs torch" in classify(code=1).stderr


def test_imagenet_needs_no_wiki(classify, cli, siglip):
    done = cli("classify", "images/zebra", "--model", siglip, "--top", 1000, "--json")
    names = {c["name"] for c in json.loads(done.stdout)[0]["classes"]}
    assert {"tench", "rose hip"} <= names


def clusters(present, each=12):
    """Pictures in tight groups, and texts that are off by enough to miss some."""
    torch.manual_seed(0)
    centres, labels = normalize(torch.randn(20, 64)), torch.arange(present).repeat(each)
    images = normalize(centres[labels] + 0.1 * torch.randn(len(labels), 64))
    return images, images @ normalize(centres + 0.33 * torch.randn(20, 64)).T / 8, labels


@pytest.mark.parametrize(("present", "gain"), [(20, 0.03), (5, 0)])
def test_adapting_helps_and_does_not_invent_absent_classes(present, gain):
    images, cosines, labels = clusters(present)
    before, after = (
        (s.argmax(1) == labels).float().mean() for s in (cosines, adapt_scores(images, cosines))
    )
    assert after >= before + gain
    assert adapt_scores(images[:10], few := cosines[:10]) is few
    assert sorted(n for group in split_into_groups(12_000, 1000) for n in range(12_000)[group]) == [
        *range(12_000)
    ]


def test_bench_run_adapts_too(world, bench, cli, siglip):
    options = "--model", "clip", "--encoder", siglip, "--text", "names"
    runs = [bench("run", *options, *more)["runs"] for more in ([], ["--set", "adapt=true"])]
    assert runs[0] != runs[1]
    saving = "--set", "adapt=true", "--save", "m.npz"
    assert "cannot be saved" in cli("bench", "run", *options, *saving, code=1).stderr


def test_a_column_that_the_user_added_is_kept(classify):
    classify("--csv", "results.csv")
    classify("--csv", "results.csv", "--top", 2)
    table = Path("results.csv")
    table.write_bytes(mine := table.read_bytes().replace(b"\r\n", b",checked\r\n"))
    assert "--force" in classify("--csv", table, code=1).stderr
    assert table.read_bytes() == mine


def test_the_page_has_no_folder_of_this_machine_and_no_comment_of_a_photograph(classify, siglip):
    Image.new("RGB", (40, 40)).save("images/zebra/mine.jpg", comment=b"at my home")
    Path("images/zebra/broken.jpg").write_text("no picture")
    classify("--html", "page.html", of=Path("images").absolute(), code=1)
    page = Path("page.html").read_text()
    assert "zebra/mine.jpg" in page and "zebra/broken.jpg" in page
    assert str(Path.cwd()) not in page and str(siglip) not in page
    thumbnails = [base64.b64decode(data) for data in re.findall(r'base64,([^"]+)', page)]
    assert len(thumbnails) == 7 and not any(b"at my home" in data for data in thumbnails)


def test_another_lists_decisions_and_prompts_are_not_used(classify, cli):
    Path("other.csv").write_text("id,name\n1,otter\n")
    cli("build", "--dump", "dump.xml", "--classes", "other.csv", "--offline", "--workers", 1)
    cli("decide", "1", "Otter")
    Path("curation/prompts.json").write_text('{"1": "a furry swimmer."}')
    Path("names.csv").write_text("id,name\n1,zebra\n2,violin\n")
    result = classify("--dump", "dump.xml", "--json")
    [zebra] = [c for c in json.loads(result.stdout)[0]["classes"] if c["name"] == "zebra"]
    assert zebra["titles"] == ["Zebra"]
    for messages in (result.stderr, classify().stderr):
        assert "another list's classes are not used" in messages and "replaces" not in messages


@pytest.fixture
def builds(monkeypatch):
    """Record each build's source and known titles. The wiki's pages come from dump.xml."""
    asked, build = [], building.build

    def record(dump, **options):
        asked.append((dump, options["correspondences"]))
        return build("dump.xml", **options | {"correspondences": "none", "offline": True})

    monkeypatch.setattr(building, "build", record)
    return asked


def test_a_wiki_is_asked_only_for_articles_and_its_answer_expires(classify, builds):
    def export(**options):
        return open_classes(ClassSource("names.csv", **options)).export

    assert export() is None and export(explain=True, offline=True) is None and not builds
    live = export(explain=True)
    assert export(explain=True) == live and builds == [("enwiki-live", "published")]
    os.utime(live / "imagenet-wiki.lock", (0, 0))
    assert export(explain=True, offline=True) == live and len(builds) == 1
    assert export(explain=True) == export(explain=True) == live and len(builds) == 2
    assert export(dump="dump.xml", offline=True) != export(dump="dump.xml")
    assert builds[2:] == [("dump.xml", "none"), ("dump.xml", "published")]


def test_a_dataset_has_its_language_and_the_rule_for_many_classes(classify, cli, monkeypatch):
    text = "Das '''Zebra''' ist ein Pferd, das seit dem 19. Jahrhundert in Zoos lebt."
    write_dump(dump := Path("de.xml"), {"Zebra": text})
    dump.write_text(dump.read_text().replace("<mediawiki ", '<mediawiki xml:lang="de" '))
    Path("de.txt").write_text("Zebra\n")
    Path("titles.csv").write_text("id,title\nZebra,Zebra\n")
    options = "--classes", "de.txt", "--correspondences", "titles.csv", "--workers", 1
    cli("build", "--dump", dump, *options, "--offline")
    [row] = open_classes(ClassSource(dataset=Path("imagenet-wiki"))).dataset.classes
    towers = SimpleNamespace(vectors=lambda texts, what: np.ones((len(texts), 2)))
    explainer = Explainer(Path("imagenet-wiki"), [row], towers)
    [sentence] = explainer.best_sentences(row.wnid, np.ones(2), np.ones(2))
    assert sentence.text == text.replace("'", "") and len(row.prompts) > 1
    monkeypatch.setattr(class_sources, "_MAX_CLASSES_WITH_ALL_PROMPTS", 0)
    [row] = open_classes(ClassSource(dataset=Path("imagenet-wiki"))).dataset.classes
    assert len(row.prompts) == 1
