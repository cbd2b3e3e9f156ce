import bz2
import gzip
import json
import lzma
import shutil
import zipfile
from math import log
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer

from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.data.dataset import ClassRow, Dataset
from imagenet_wiki.benchmarks.encoders import find_encoder, identify, transformer, word_vectors
from imagenet_wiki.benchmarks.encoders.base import Job, Resources
from imagenet_wiki.benchmarks.experiment import Input
from imagenet_wiki.benchmarks.hub import Hub
from imagenet_wiki.benchmarks.runtime import Compute
from imagenet_wiki.support.messages import Error
from tests.benchmarks.world import TRAITS

VECTORS = {"red": [1, 0], "fox": [0, 2], "Red": [8, 8]}
TEXT = b"red 1 0\nfox 0 2\nRed 8 8\n"
BINARY = b"3 2\n" + b"".join(
    word.encode() + b" " + np.array(vector, "<f4").tobytes() + b"\n"
    for word, vector in VECTORS.items()
)


def encode(encoder, *classes, **options):
    """Each class is a list of articles. Returns their vectors, None for one with no text."""
    rows = [
        ClassRow(str(i), "train", [], "", "other", False, [], articles, [], [])
        for i, articles in enumerate(classes)
    ]
    spec = Input(encoder=str(encoder), **options)
    resources = Resources(
        dataset=Dataset("", rows),
        cache=Cache(Path("work")),
        compute=Compute(torch.device("cpu"), float32=True),
        hub=Hub(offline=True),
    )
    job = Job(spec, identify(spec, resources)[1], rows, resources)
    vectors = find_encoder(spec.encoder).encode(job).vectors
    return [vectors[row.wnid].tolist() if row.wnid in vectors else None for row in rows]


def written(name, content):
    Path(name).write_bytes(content)
    return Path(name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", TEXT),
        ("windows.txt", b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n") + b"\r\n"),
        ("spaces.txt", TEXT + b"red name@domain.com 5 5\n. . . 7 7\n"),
        ("word2vec.vec", b"3 2\n" + TEXT.replace(b"\n", b" \n")),
        ("word2vec.bin", BINARY),
        ("google.bin.gz", gzip.compress(b"3 2\n" + BINARY[4:].replace(b"\n", b""))),
        ("glove.txt.bz2", bz2.compress(TEXT)),
        ("glove.txt.xz", lzma.compress(TEXT)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_form_of_file_gives_the_same_vectors(name, content):
    vectors, _ = word_vectors.read_vectors(written(name, content), {*VECTORS, "absent"})
    assert {word: vector.tolist() for word, vector in vectors.items()} == VECTORS


def test_a_zip_of_one_file_is_read():
    with zipfile.ZipFile("glove.zip", "w") as archive:
        archive.writestr("glove.txt", TEXT)
    assert encode("glove.zip", ["fox"]) == [[0, 2]]


def test_real_word2vec_binary(shared_data):
    path = shared_data / "zsl" / "word2vec-binary-sample.bin"
    vectors, _ = word_vectors.read_vectors(path, {"the"})
    assert vectors["the"].shape == (10,)
    assert vectors["the"][0] == pytest.approx(0.42145, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.bin", BINARY[:-5], "ends after 2 of its 3 words"),
        ("cut.txt.gz", gzip.compress(TEXT)[:-9], "not a whole"),
        ("cut.vec", b"4 2\n" + TEXT, "header says 4"),
        ("short.txt", b"red 1 0\nfox 2\n", "line 2"),
        ("prose.txt", b"Dear Sir, hello\n", "line 1"),
        ("empty.txt", b"", "no vectors"),
        ("nan.txt", b"fox nan 0\n", "'fox' is not finite"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(name, content, cause):
    with pytest.raises(Error, match=cause):
        encode(written(name, content), ["red fox"])


def test_glove_is_read_in_lower_case_and_word2vec_as_written():
    assert encode(written("glove.txt", TEXT), ["Red fox, unknown."], ["?"]) == [[0.5, 1], None]
    assert encode(written("word2vec.bin", BINARY), ["Red fox, unknown."]) == [[4, 5]]


def test_articles_are_averaged_or_summed():
    glove = written("glove.txt", TEXT)
    assert encode(glove, ["red red red", "fox"]) == [[0.5, 1]]
    assert encode(glove, ["red red red", "fox"], article_pooling="sum") == [[1, 2]]


def test_idf_favours_rare_words_and_follows_the_corpus():
    glove = written("glove.txt", TEXT)
    red, fox = log(3 / 2), log(3)
    weighted = encode(glove, ["red fox"], ["red"], idf=True)[0]
    assert weighted == pytest.approx([red / (red + fox), 2 * fox / (red + fox)])
    assert encode(glove, ["red fox"], ["fox red"], idf=True)[0] == pytest.approx([0.5, 1])


def test_a_changed_file_is_read_again():
    assert encode(written("glove.txt", TEXT), ["fox"]) == [[0, 2]]
    assert encode(written("glove.txt", b"fox 3 4\n"), ["fox"]) == [[3, 4]]


def test_tfidf_keeps_the_words_that_texts_share():
    first, second, third = encode("tfidf", ["Red fox"], ["red hen"], ["owl"])
    assert (first, second, third) == ([1], [1], None)


def test_every_pooling_of_the_papers_windows_comes_from_one_pass(albert, monkeypatch):
    text = " ".join(np.random.default_rng(0).choice(TRAITS, 500))
    ids = AutoTokenizer.from_pretrained(albert)(text, add_special_tokens=False)["input_ids"]
    model = AutoModel.from_pretrained(albert)
    with torch.no_grad():
        windows = [model(torch.tensor([[2, *ids[i : i + 254], 3]])) for i in (0, 204, 408)]
    by_token_pooling = {
        "mean": torch.cat([window.last_hidden_state.mean(1) for window in windows]),
        "sum": torch.cat([window.last_hidden_state.sum(1) for window in windows]),
        "cls": torch.cat([window.pooler_output for window in windows]),
    }
    assert encode(albert, [text], max_tokens=254)[0] == pytest.approx(
        by_token_pooling["mean"][0].tolist(), abs=1e-4
    )
    for tokens, pooled in by_token_pooling.items():
        for over_windows, expected in [("mean", pooled.mean(0)), ("sum", pooled.sum(0))]:
            (vector,) = encode(albert, [text], token_pooling=tokens, window_pooling=over_windows)
            assert vector == pytest.approx(expected.tolist(), rel=1e-3, abs=1e-3)
            monkeypatch.setattr(transformer, "load_encoder", None)  # The rest are cached.


def test_only_new_texts_are_encoded(albert, monkeypatch):
    encode(albert, ["red"], ["green"])
    real, counts = transformer.encode_windows, []

    def counting(model, texts, compute):
        counts.append(len(texts))
        return real(model, texts, compute)

    monkeypatch.setattr(transformer, "encode_windows", counting)
    encode(albert, ["red"], ["blue"], ["green"])
    assert counts == [1]


@pytest.mark.parametrize("damage", ["missing", "misshapen", "cut", "no tokenizer"])
def test_weights_that_do_not_load_are_an_error(albert, damage):
    folder = Path(shutil.copytree(albert, "model"))
    file = folder / "model.safetensors"
    weights = {name: tensor.clone() for name, tensor in load_file(file).items()}
    name = "embeddings.position_embeddings.weight"
    if damage == "missing":
        save_file({key: value for key, value in weights.items() if key != name}, file)
    elif damage == "misshapen":
        save_file(weights | {name: torch.zeros(3, 3)}, file)
    elif damage == "cut":
        file.write_bytes(file.read_bytes()[:5000])
    else:
        for path in folder.glob("tokenizer*"):
            path.unlink()
    cause = {"cut": "Cannot load", "no tokenizer": "tokenizer"}.get(damage, name)
    with pytest.raises(Error, match=cause):
        encode(folder, ["red"])


def test_encode_fills_the_cache_that_run_reads(world, albert, cli, bench, monkeypatch):
    result = cli("bench", "encode", "--encoder", albert, "--out", "vectors.npz", "--json")
    assert json.loads(result.stdout)[0]["classes"] == 76
    assert np.load("vectors.npz")["vectors"].shape == (76, 16)
    monkeypatch.setattr(transformer, "load_encoder", None)
    assert bench("run", "--encoder", albert)["top1"] > 15
