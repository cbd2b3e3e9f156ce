"""Measure `Classifier.predict` against a plain transformers loop, and the time to a first answer.

python -m benchmarks.classifier_speed [--pictures N] [--device NAME]

The first answer is that of a new process with an empty work folder. The model is on disk.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel, AutoProcessor

from imagenet_wiki import Classifier
from imagenet_wiki.benchmarks.runtime import choose_compute
from imagenet_wiki.classifier.towers import DEFAULT_MODEL

NAMES = ["emu", "ostrich", "red admiral", "luna moth"]
PICTURE_SIZE = (640, 480)
# Each way is timed this often, in turns, and its best time counts.
ROUNDS = 2


def make_pictures(count: int) -> list[Image.Image]:
    """Return different pictures of smooth shapes."""
    shapes = np.random.default_rng(0).integers(0, 256, (count, 6, 8, 3), np.uint8)
    return [Image.fromarray(small).resize(PICTURE_SIZE) for small in shapes]


def compare(ways: dict[str, Callable[[], object]]) -> None:
    """Time each way, and print its seconds, also as a multiple of the first one's."""
    best = dict.fromkeys(ways, float("inf"))
    for _ in range(ROUNDS):
        for name, way in ways.items():
            start = time.perf_counter()
            way()
            best[name] = min(best[name], time.perf_counter() - start)
    first = next(iter(best.values()))
    for name, seconds in best.items():
        print(f"{name}: {seconds:.1f} s, {seconds / first:.2f} times", flush=True)


@torch.no_grad()
def compare_batches(pictures: list[Image.Image], device_name: str) -> None:
    """Time a batch in memory. The plain loop, too, has its model loaded and its texts encoded."""
    device = choose_compute(device_name).device
    model = AutoModel.from_pretrained(DEFAULT_MODEL).to(device).eval()
    processor = AutoProcessor.from_pretrained(DEFAULT_MODEL)
    tokens = processor(text=NAMES, padding="max_length", return_tensors="pt").to(device)
    texts = model.get_text_features(**tokens).pooler_output
    classifier = Classifier(NAMES, device=device_name)

    def plain_loop() -> list[int]:
        pixels = processor(images=pictures, return_tensors="pt").to(device)
        return (model.get_image_features(**pixels).pooler_output @ texts.T).argmax(1).tolist()

    compare({"a plain loop": plain_loop, "predict": lambda: classifier.predict(pictures)})


def compare_first_answers(picture: Image.Image, device_name: str) -> None:
    """Time the command on one picture, among four names and among ImageNet's 1,000."""

    def first_answer(classes: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            picture.save(Path(folder, "picture.jpg"))
            Path(folder, "names.txt").write_text("\n".join(NAMES))
            command = [sys.executable, "-m", "imagenet_wiki", "classify", "picture.jpg"]
            command += ["--classes", classes, "--device", device_name, "--offline"]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)

    compare(
        {
            "the first answer among four names": lambda: first_answer("names.txt"),
            "among the 1,000": lambda: first_answer("1k"),
        }
    )


def main() -> None:
    """Print both comparisons."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=32)
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    pictures = make_pictures(options.pictures)
    compare_batches(pictures, options.device)
    compare_first_answers(pictures[0], options.device)


if __name__ == "__main__":
    main()
