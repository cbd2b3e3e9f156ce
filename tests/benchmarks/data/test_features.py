import tracemalloc
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image

from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.data import xian
from imagenet_wiki.benchmarks.features import load_images, source
from imagenet_wiki.benchmarks.features.xian_files import XianFeatures
from tests.benchmarks.world import write_xian

XIAN = Path("xian")


def test_xians_files_are_keyed_by_wnid(world):
    write_xian(XIAN, world)
    features = XianFeatures(XIAN, Cache(Path("work")))
    inside, outside = world.rows[5]["wnid"], world.rows[-1]["wnid"]
    for part, rows in [("all", slice(3, None)), ("unseen", slice(3))]:
        images, labels = load_images(features, [outside, inside], part)
        assert np.array_equal(images[labels == 1], world.features[world.wnids == inside][rows])
        assert np.array_equal(images[labels == 0], world.features[world.wnids == outside])
    assert np.bincount(load_images(features, [outside, inside], "all", 2)[1]).tolist() == [2, 2]


def test_xians_features_are_held_once(world, monkeypatch):
    wnids = write_xian(XIAN, world)[:64]
    with h5py.File(XIAN / xian.FEATURES_FILE, "w") as file:
        file["features"], file["labels"] = np.ones((512, 6400), "f4"), np.arange(6400) % 64 + 1
        file["features_val"], file["labels_val"] = np.ones((64, 512), "f4"), np.arange(64) + 1
    monkeypatch.setattr(source, "BLOCK_ROWS", 128)
    features = XianFeatures(XIAN, Cache(Path("work")))
    tracemalloc.start()
    images, _ = load_images(features, wnids, "all")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert images.shape == (6400, 512)
    assert peak < 1.2 * images.nbytes


@pytest.mark.parametrize(("split", "unseen"), [("validation", 16), ("test", 12), ("hops2", 7)])
def test_xians_splits(world, bench, split, unseen):
    write_xian(XIAN, world)
    result = bench("run", "--features", XIAN, "--eval", split)
    assert result["unseen_classes"] == unseen
    assert result["top1"] > 60
    assert bool(result["caveats"]) == (split == "validation")


def test_the_real_splits_file(shared_data):
    path = shared_data / "classes" / "ImageNet_splits.reconstructed.mat"
    assert len(set(xian.read_split(path, "hops2", list(map(str, range(21842)))))) == 1509


def test_name_vectors_skip_the_classes_that_have_none(world, bench):
    write_xian(XIAN, world)
    result = bench("run", "--encoder", XIAN / xian.NAMES_FILE, "--text", "names")
    assert result["unseen_without_text"] == 1
    assert result["top1"] > 60


def test_faults_in_xians_files_are_named(world, bench):
    write_xian(XIAN, world)
    assert "not a whole copy" in bench("run", "--features", XIAN / xian.SPLITS_FILE, fails=True)
    (XIAN / "76.bin").write_bytes((XIAN / "76.bin").read_bytes()[:-8])
    assert "76.bin is cut short" in bench("run", "--features", XIAN, "--eval", "test", fails=True)
    world.rows.pop()
    world.write()
    assert "11 of the 12" in bench("run", "--features", XIAN, "--eval", "mp500", fails=True)
    (XIAN / xian.NAMES_FILE).unlink()
    said = bench("run", "--features", XIAN, fails=True)
    assert f"has no {xian.NAMES_FILE}" in said and "Changpinyo" in said and "Xian" not in said


@pytest.mark.parametrize("row", [0, 485])  # A seen class's image, and an unseen one's.
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_features_that_are_not_finite_name_their_class(world, bench, row, value):
    world.features[row, 3] = value
    world.write()
    assert f"{world.wnids[row]} are not finite" in bench("run", fails=True)


def test_the_wrong_file_is_named(world, bench):
    def error(**arrays):
        np.savez("features.npz", **arrays)
        return bench("run", fails=True)

    assert "not an .npz" in bench("run", "--features", "glove.txt", fails=True)
    assert "no such file" in bench("run", "--features", "absent.npz", fails=True)
    assert "needs ImageNet_splits.mat" in bench("run", "--eval", "hops2", fails=True)
    assert "no `wnids`" in error(features=world.features)
    assert "24 rows" in error(features=world.features.T, wnids=world.wnids)
    assert "no class in common" in error(features=world.features, wnids=["cat"] * 760)
    assert "newer" in error(features=world.features, wnids=world.wnids, format=2)


def test_features_are_extracted_from_a_folder(cli, backbone):
    for name, mode, colour in [
        ("n01/a.jpg", "RGB", "white"),
        ("n01/b.JPEG", "L", "white"),
        ("n02/c.png", "RGBA", "blue"),
    ]:
        (path := Path("images", name)).parent.mkdir(parents=True, exist_ok=True)
        Image.new(mode, (50, 40), colour).save(path)
    Path("images/n01/._a.jpg").write_bytes(b"left by a Mac")
    cli("bench", "features", "images", "--backbone", backbone, "--offline")
    file = np.load("features.npz")
    assert file["wnids"].tolist() == ["n01", "n01", "n02"]
    assert (file["backbone"], file["backbone_saw"]) == ("resnet", "ilsvrc")
    white, grey_white, blue = file["features"]
    assert np.allclose(white, grey_white, atol=1e-5)
    assert not np.allclose(white, blue)

    Path("images/n02/broken.jpg").write_bytes(b"not an image")
    result = cli("bench", "features", "images", "--backbone", backbone, "--offline", code=1)
    assert "broken.jpg" in result.stderr
    assert len(np.load("features.npz")["wnids"]) == 3


def test_a_model_of_the_wrong_kind_is_refused(world, cli, bench, backbone, albert):
    assert "not a text encoder" in bench("run", "--encoder", backbone, fails=True)
    Path("images/n01").mkdir(parents=True)
    assert "has no images" in cli("bench", "features", "images", code=1).stderr
    Image.new("RGB", (9, 9)).save("images/n01/a.jpg")
    result = cli("bench", "features", "images", "--backbone", albert, code=1)
    assert "not an image backbone" in result.stderr
