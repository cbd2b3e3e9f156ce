"""`Classifier`, its examples and its outputs, with a model that sees only a picture's colour."""

import csv
import io
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from torch.nn.functional import normalize

from imagenet_wiki import Classifier, Error, classify
from imagenet_wiki.api.class_sources import ClassSource, open_classes
from imagenet_wiki.benchmarks.features.pictures import read_picture
from imagenet_wiki.benchmarks.hub import Hub
from imagenet_wiki.benchmarks.runtime import choose_compute
from imagenet_wiki.classifier import shipped, towers
from imagenet_wiki.classifier.examples import Examples
from imagenet_wiki.classifier.probabilities import compute_probabilities
from imagenet_wiki.classifier.text_scores import TextVectors, everyday_prompts
from imagenet_wiki.support import say
from tests.benchmarks.world import write_image_text

RED, GREEN, BLUE = (200, 9, 9), (9, 200, 9), (9, 9, 200)


class ColourTowers:
    """A rose is red, a fern is green, and anything else is blue."""

    name = version = "colours"
    compute = choose_compute("cpu")
    batch = 4

    def load(self):
        pass

    def prepare(self, picture):
        return {"colour": np.asarray(read_picture(picture, 8)).mean((0, 1))}

    def features(self, pictures):
        return np.array([picture["colour"] for picture in pictures], np.float32)

    def vectors(self, texts, what="prompts"):
        axes = [0 if "rose" in text else 1 if "fern" in text else 2 for text in texts]
        return np.eye(3, dtype=np.float32)[axes]

    def scale(self):
        return 10.0


@pytest.fixture
def colours(monkeypatch):
    monkeypatch.setattr(towers, "open_towers", lambda *_: ColourTowers())
    Path("plants.txt").write_text("rose\nfern\n")


def picture(colour, path=None):
    image = Image.new("RGB", (8, 6), colour)
    if path:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        image.save(path)
    return image


def files_in(folder):
    return sorted(str(p.relative_to(folder)) for p in Path(folder).rglob("*") if p.is_file())


def test_every_form_of_a_picture_gives_one_result_in_silence(tmp_path, capfd, monkeypatch):
    model = write_image_text(tmp_path / "model", "Siglip")
    pixels = np.random.default_rng(0).integers(0, 256, (9, 7, 3), np.uint8)
    Image.fromarray(pixels).save("a.png")
    loads, load_model = [], Hub.load_model
    monkeypatch.setattr(Hub, "load_model", lambda *a, **k: loads.append(1) or load_model(*a, **k))
    capfd.readouterr()
    classifier = Classifier(["zebra", "red admiral"], model=model, offline=True)

    data = Path("a.png").read_bytes()
    channels_first = torch.from_numpy(pixels).permute(2, 0, 1) / 255
    forms = ["a.png", Path("a.png"), Image.open("a.png"), pixels, channels_first, data]
    forms += [bytearray(data), io.BytesIO(data)]
    with ThreadPoolExecutor(4) as threads:
        batches = list(threads.map(classifier.predict, [forms] * 4 + forms))
    results = [result for batch in batches for result in batch]
    results += classifier.predict(np.stack([pixels] * 2))
    assert len(results) == 5 * len(forms) + 2
    wanted = [scored.probability for scored in results[0].classes]
    for result in results:
        assert [scored.probability for scored in result.classes] == pytest.approx(wanted, abs=2e-4)
    assert {scored.name for scored in results[0].classes} == {"zebra", "red admiral"}
    assert len(loads) == 1 and not Path(".imagenet-wiki").exists()
    say("still speaking")
    assert capfd.readouterr() == ("", "still speaking\n")


def test_a_bad_picture_stops_no_other_and_a_bad_argument_is_named(colours):
    classifier = Classifier(["rose", "fern"])

    def frames():
        frame = np.zeros((6, 8, 3), np.uint8)
        for colour in (RED, GREEN):
            frame[:] = colour
            yield frame
        (closed := io.BytesIO()).close()
        yield from (b"no picture", closed, picture(BLUE))

    results = classifier.predict(frames(), top=1)
    assert [result.answer for result in results] == ["rose", "fern", None, None, None]
    assert [bool(result.error) for result in results] == [False, False, True, True, False]
    assert "picture#2" in results[2].error and classifier.predict([]) == []
    for pictures, cause in [([7], "of type int"), ("b.png", "no such"), (io.StringIO(), "as text")]:
        with pytest.raises(Error, match=cause):
            classifier.predict(pictures)
    for names, cause in [([], "empty"), (["rose", 7], "7"), (["a/b.jpg"], "list of classes")]:
        with pytest.raises(Error, match=cause):
            Classifier(names)


def test_every_output_gives_the_one_answer(colours, cli):
    picture(RED, "all/rose/site/sure.png")
    picture((60, 9, 240), "all/rose/none.png")
    picture((110, 109, 184), "all/rose/split.png")  # "None" is likeliest, though under a half.
    picture(RED, "all/fern/wrong.png")
    command = "classify", "all", "--classes", "plants.txt"
    done = cli(*command, "--json", "--csv", "r.csv", "--html", "r.html", "--sort-into", "sorted")
    results = json.loads(done.stdout)
    assert [result["answer"] for result in results] == ["rose", None, "rose", None]
    assert [result["is_right"] for result in results] == [False, False, True, False]
    assert 0.34 < results[3]["none_of_these"] < 0.5
    assert "1 of 4 pictures" in done.stderr and "rose taken for none of these (2)" in done.stderr

    names = ["rose", "none of these", "rose", "none of these"]
    rows = csv.DictReader(Path("r.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["answer"] for row in rows] == names
    printed = cli(*command).stdout.split(".png\n")[1:]
    assert [text.splitlines()[0].split("%  ")[1] for text in printed] == names
    doubtful, *others = Path("r.html").read_text().split("<h2")[1:]
    assert "split.png" in doubtful and "<b>none of these</b>" in doubtful
    assert [part.count("<article") for part in others] == [2, 1]
    wanted = ["doubtful/split.png", "none of these/none.png", "rose/sure.png", "rose/wrong.png"]
    assert files_in("sorted") == wanted


def test_sorting_loses_nothing_and_dragged_pictures_become_examples(colours, cli, monkeypatch):
    purples = [(120 + 9 * n, 60, 90 - 7 * n) for n in range(4)]  # ferns that look like roses
    for number, colour in enumerate(purples):
        picture(colour, f"all/{number}.png")
    picture(RED, "all/a/0.png")
    picture((110, 109, 184), "all/odd.png")
    Path("all/sorted/rose").mkdir(parents=True)
    Path("all/sorted/rose/1.png").write_text("mine")
    command = "classify", "all", "--classes", "plants.txt", "--sort-into"
    cli(*command, "all/sorted")
    names = ["0 (2).png", "0.png", "1 (2).png", "1.png", "2.png", "3.png"]
    assert files_in("all/sorted/rose") == names
    assert Path("all/sorted/rose/1.png").read_text() == "mine"

    Path("all/sorted/fern").mkdir()
    for name in ("0.png", "3.png"):
        os.rename(f"all/sorted/rose/{name}", f"all/sorted/fern/{name}")  # noqa: PTH104
    before = files_in("all")
    assert "Left in place: 6 pictures" in cli(*command, "all/sorted").stderr
    assert files_in("all") == before
    assert "holds the pictures themselves" in cli(*command, "all", code=1).stderr

    for name in ("1.png", "1 (2).png", "2.png"):
        Path("all/sorted/rose", name).unlink()
    Path("all/sorted").rename("examples")
    monkeypatch.setattr(Path, "hardlink_to", lambda *_: os.link("nowhere", "else"))
    done = cli(*command, "again", "--examples", "examples")
    assert "Using 3 examples of 2 classes" in done.stderr
    assert files_in("again/fern") == ["0.png", "1.png", "2.png", "3.png"]
    assert Path("again/rose/0.png").read_bytes() == Path("all/a/0.png").read_bytes()


def test_any_name_makes_one_folder_of_its_own(colours):
    names = ["../rose", "doubtful", "Fern", "fern", "NUL"]
    Path("odd.csv").write_text("id,names\n" + "".join(f"c{n},{x}\n" for n, x in enumerate(names)))
    examples = {f"c{n}": picture((50 * n, 99, 9), f"all/{n}.png") for n in range(len(names))}
    classify("all", classes="odd.csv", examples=examples, sort_into="sorted")
    folders = [str(Path(path).parent) for path in files_in("sorted")]
    assert len({folder.lower() for folder in folders} - {"doubtful", "nul"}) == len(names)
    results = Classifier("odd.csv", examples="sorted").predict("all")
    assert [result.answer for result in results] == list(examples)


def test_examples_come_in_three_forms_and_are_checked(colours):
    sky = [(9 + 20 * n, 30, 200) for n in range(3)]  # The name alone makes these "none of these".
    for number, colour in enumerate(sky):
        picture(colour, f"examples/Rose/{number}.png")
    np.savez(
        "examples.npz", features=[*sky, RED], wnids=["rose"] * 3 + ["tulip"], backbone="colours"
    )
    assert Classifier("plants.txt").predict(picture((20, 34, 200)))[0].answer is None
    for examples in ("examples", "examples.npz", {"rose": map(picture, sky)}):
        classifier = Classifier("plants.txt", examples=examples)
        results = classifier.predict([picture((20, 34, 200)), picture(GREEN)])
        assert [result.answer for result in results] == ["rose", "fern"]
    assert {result.truth for result in classifier.predict("examples")} == {None}
    faulty = {"tulip": picture(RED)}, {"rose": b"no"}, {}, "nowhere"
    causes = "no class is called 'tulip'", "Cannot read", "no picture of any", "neither a folder"
    for examples, cause in zip(faulty, causes, strict=True):
        with pytest.raises(Error, match=cause):
            Classifier("plants.txt", examples=examples)


@pytest.mark.parametrize(("class_count", "shots"), [(20, 3), (20, 1), (5, 3), (5, 1), (1, 1)])
@pytest.mark.parametrize("adapt", [False, True])
def test_examples_help_and_cost_the_other_classes_little(class_count, shots, adapt):
    """The pictures lie in loose groups, and the texts are off by enough to miss a third."""
    torch.manual_seed(0)
    centres, labels = normalize(torch.randn(20, 64)), torch.arange(20).repeat(33)
    images = normalize(centres[labels] + 0.13 * torch.randn(len(labels), 64))
    classes = normalize(centres + 0.25 * torch.randn(20, 64))
    texts = TextVectors(classes, -images.mean(0, keepdim=True), 15.0)
    given = (labels < class_count) & (torch.arange(len(labels)) < 20 * shots)
    examples = Examples(images[given], labels[given], texts)
    [before], [after] = (
        compute_probabilities(images[60:].numpy(), texts, e, adapt) for e in (None, examples)
    )
    was_right, is_right = ((p.classes.argmax(1) == labels[60:]).float() for p in (before, after))
    has_examples = labels[60:] < class_count
    gains = is_right - was_right
    assert gains.mean() >= (0.1 if class_count == 20 and not adapt else -0.005)
    assert gains[~has_examples].sum() >= -0.02 * len(gains)
    assert torch.allclose(after.classes.sum(1) + after.none, torch.tensor(1.0))


def test_the_shipped_vectors_are_current_and_only_for_their_model():
    """If this fails, run scripts/vectors."""
    prompts = [row.prompts for row in open_classes(ClassSource("1k")).dataset.classes]
    prompts += everyday_prompts()
    model = ColourTowers()
    assert shipped.vectors_for(model, prompts).shape == (len(prompts), 3)
    model.version = str(np.load(shipped.SHIPPED_FILE)["model_version"])
    model.vectors = lambda texts: pytest.fail(f"Run scripts/vectors: it lacks {texts[0]!r}")
    assert shipped.vectors_for(model, prompts).shape == (len(prompts), 768)
