"""CLIP and SigLIP as encoders and backbones, on a tiny random model of each family."""

import json
from pathlib import Path

import numpy as np
import pytest
import sentencepiece
import torch
import transformers
from PIL import Image
from torch.nn.functional import normalize
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from imagenet_wiki.benchmarks.data.dataset import load_dataset
from imagenet_wiki.benchmarks.data.prompt_files import read_prompts
from imagenet_wiki.support import Error
from tests.benchmarks.world import write_dataset, write_image_text, write_pictures


@pytest.fixture(scope="module", params=["CLIP", "Siglip"])
def towers(request, tmp_path_factory):
    return write_image_text(tmp_path_factory.mktemp(request.param), request.param)


@torch.no_grad()
def as_transformers_does(towers, prompts):
    """A class's vector, by the lines that the manual gives."""
    model = transformers.AutoModel.from_pretrained(towers)
    tokenizer = transformers.AutoTokenizer.from_pretrained(towers)
    ids = tokenizer(prompts, padding="max_length", max_length=16, return_tensors="pt").input_ids
    return normalize(normalize(model.get_text_features(ids).pooler_output).mean(0), dim=0).numpy()


def encoded(cli, towers, text):
    cli("bench", "encode", "--encoder", towers, "--text", text, "--out", "vectors.npz", "--plain")
    return normalize(torch.from_numpy(np.load("vectors.npz")["vectors"])).numpy()


def test_the_text_tower_gives_what_transformers_does(world, cli, towers):
    row = world.rows[0]
    row["names"], row["texts"] = ["red fox", "tall fox"], ["red " * 14 + "blue " * 30]
    world.write()
    for text, prompts in [("prompts", row["prompts"]), ("names", ["a photo of a red fox."])]:
        expected = as_transformers_does(towers, prompts)
        assert np.allclose(encoded(cli, towers, text)[0], expected, atol=1e-4)
    start = as_transformers_does(towers, ["red " * 14])
    assert not np.allclose(encoded(cli, towers, "article")[0], start, atol=1e-2)  # It is not cut.


def test_the_image_tower_gives_what_transformers_does(world, cli, towers):
    write_pictures(world.rows[:1])
    cli("bench", "features", "images", "--backbone", towers, "--out", "mine.npz")
    picture = Image.open("images/n00000001/0.png")
    pixels = AutoImageProcessor.from_pretrained(towers, backend="pil")(picture, return_tensors="pt")
    expected = transformers.AutoModel.from_pretrained(towers).get_image_features(**pixels)
    file = np.load("mine.npz")
    assert np.allclose(file["features"][0], expected.pooler_output[0].detach(), atol=1e-5)
    assert file["backbone_saw"] == "web"


def test_a_clip_tower_that_was_saved_alone_keeps_its_projection(world, cli, tmp_path):
    whole = write_image_text(tmp_path / "whole", "CLIP")
    expected = encoded(cli, whole, "prompts")
    tower = transformers.CLIPTextModelWithProjection.from_pretrained(whole, projection_dim=20)
    tower.save_pretrained(whole)
    assert np.allclose(encoded(cli, whole, "prompts"), expected, atol=1e-5)


def test_clip_trains_nothing_and_scores_any_classes(world, cli, bench, towers):
    world.rows = list({row["prompts"][0]: row for row in world.rows}.values())
    world.write()
    wnids = [row["wnid"] for row in sorted(world.rows, key=lambda row: row["wnid"])]
    np.savez("features.npz", features=3 * encoded(cli, towers, "prompts"), wnids=wnids)
    clip = ("--model", "clip", "--encoder", towers, "--plain")
    whole = bench("run", *clip)
    assert (whole["top1"], whole["seen_classes"], whole["unseen_classes"]) == (100, 0, len(wnids))
    assert "probably seen every class" in whole["caveats"][0]
    for split in ("train", "validation", "test"):
        assert bench("run", *clip, "--eval", split)["unseen_classes"] == len(world.of(split))
    assert bench("run", *clip, "--text", "names")["top1"] < 10
    for row in world.rows:
        row["split"] = "extra"
    write_dataset(Path("imagenet-wiki"), world.rows)
    assert bench("run", *clip)["top1"] == 100
    assert bench("run", "--model", "clip", "--encoder", "vectors.npz")["top1"] == 100


def test_a_trained_model_on_a_tower_says_what_it_has_seen(world, bench, towers):
    said = bench("run", "--encoder", towers, "--eval", "test")["caveats"]
    assert "probably seen every class" in said[0]


def test_what_clip_cannot_do_is_refused(world, bench, towers, albert):
    clip = ("--model", "clip", "--encoder", towers)
    assert "is not one" in bench("run", "--model", "clip", "--encoder", albert, fails=True)
    assert "trains nothing" in bench("run", *clip, "--generalized", fails=True)
    assert "trains nothing" in bench("tune", *clip, fails=True)
    assert "one text" in bench("run", *clip, "--text", "names", "--text", "gloss", fails=True)
    assert "pools for itself" in bench("run", *clip, "--token-pooling", "cls", fails=True)
    width = 20 if "CLIP" in towers.name else 24
    np.savez("features.npz", features=world.features[:, :width], wnids=world.wnids, backbone="a/b")
    assert "Unless those are one model" in bench("run", *clip)["caveats"][1]
    np.savez("features.npz", features=world.features[:, :7], wnids=world.wnids)
    assert "7 dimensions" in bench("run", *clip, fails=True)


def test_a_file_of_prompts_is_scored_by_its_content(world, bench, cli, towers, tmp_path):
    np.savez("features.npz", features=encoded(cli, towers, "prompts"), wnids=np.unique(world.wnids))
    clip = ("--model", "clip", "--encoder", towers)
    Path("theirs.json").write_text(json.dumps({r["names"][0]: r["prompts"] for r in world.rows}))
    theirs = bench("run", *clip, "--text", tmp_path / "theirs.json")
    assert theirs["top1"] == bench("run", *clip)["top1"]
    assert str(tmp_path) not in Path(f"results/runs/{theirs['runs'][0]}.json").read_text()
    Path("theirs.json").write_text(json.dumps({r["names"][0]: "red" for r in world.rows}))
    assert bench("run", *clip, "--text", "theirs.json")["top1"] < 2


def read(content):
    text = content if isinstance(content, str) else json.dumps(content)
    Path("prompts.json").write_text("\ufeff" + text, encoding="utf-8")
    return read_prompts(Path("prompts.json"), load_dataset(Path("imagenet-wiki")))


def test_prompts_are_found_by_id_or_name_in_any_order(world, capsys):
    given = {"n00000002": ["b"], "Thing_0": "a", "a stranger": ["c"]}
    for content in (given, {"imagenet1k": given}):
        assert read(content) == {"n00000001": ["a"], "n00000002": ["b"]}
    said = capsys.readouterr().err
    assert "not used: a stranger" in said and "no prompts for 74 classes" in said


def test_a_name_that_two_classes_share_serves_both_and_is_named(world, capsys):
    world.rows[1]["names"].append("thing0")
    world.write()
    assert read({"thing0": "a"}) == {"n00000001": ["a"], "n00000002": ["a"]}
    assert "several classes of that name: thing0" in capsys.readouterr().err


def test_renamed_classes_are_placed_by_the_order_of_the_others(world):
    names = [f"thing{i}" for i in range(64)]  # ILSVRC's, as OpenAI lists them.
    names[3], names[4], names[20], names[30] = "renamed", "again", "thing19", "thing70"
    names[40], names[41] = names[41], names[40]
    found = read(names)
    for i in (3, 4, 19, 20, 30):
        assert found[f"n{i + 1:08}"] == [f"a photo of a {names[i]}."]
    assert found["n00000041"] == ["a photo of a thing40."]
    assert "n00000004" not in read(sorted(names))  # With no order to go by, nothing is guessed.
    by_position = [f"thing{i}" for i in range(75, 0, -1)] + ["the last"]
    assert read(by_position)["n00000001"] == ["a photo of a the last."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "must hold"),
        ('{"thing1": [1]}', "other than a list"),
        ('{"nobody": ["x"]}', "names no class"),
        ('{"imagenet1k": ["a photo of a {c}."]}', "template"),
        ('{"a": {}, "b": {}}', "several datasets"),
    ],
)
def test_a_faulty_file_of_prompts_is_named(world, content, cause):
    with pytest.raises(Error, match=cause):
        read(content)


def test_the_extra_has_what_siglips_own_tokenizer_needs():
    text = iter(["a photo of a red fox"])
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=text, model_prefix="s", vocab_size=14
    )
    assert transformers.SiglipTokenizer("s.model")("a red fox").input_ids


def test_one_stray_gap_costs_one_sentence(world, capsys):
    assert read({"thing1": ["one", "a {} here", "two"]}) == {"n00000002": ["one", "two"]}
    assert "unfilled {}" in capsys.readouterr().err


def test_siglip_reads_lower_case_whatever_its_tokenizer_does(world, cli, tmp_path):
    towers = write_image_text(tmp_path / "cased", "Siglip")
    world.rows[0]["prompts"] = ["A Red FOX"]
    world.write()
    assert not np.allclose(*(as_transformers_does(towers, [p]) for p in ("Red FOX", "red fox")))
    expected = as_transformers_does(towers, ["a red fox"])
    assert np.allclose(encoded(cli, towers, "prompts")[0], expected, atol=1e-4)
