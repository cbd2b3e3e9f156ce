"""Measure pictures a second on 12-megapixel JPEGs: `classify` against a plain loop of transformers.

python -m benchmarks.picture_speed [--pictures N] [--device NAME]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageFilter
from transformers import AutoModel
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from imagenet_wiki.benchmarks.features.backbone import Backbone
from imagenet_wiki.benchmarks.features.extract import extract
from imagenet_wiki.benchmarks.runtime import open_runtime
from imagenet_wiki.classifier.towers import DEFAULT_MODEL
from imagenet_wiki.support import progress

# A camera's 12 megapixels.
PICTURE_SIZE = (4000, 3000)
# The batch size of the plain loop, which is that of `classify` on a CPU.
PLAIN_BATCH = 16


def write_pictures(folder: Path, count: int) -> list[Path]:
    """Write copies of a JPEG of smooth shapes with a sensor's noise, at a camera's 3 to 4 MB."""
    random = np.random.default_rng(0)
    shapes = Image.fromarray(random.integers(0, 256, (30, 40, 3), np.uint8)).resize(PICTURE_SIZE)
    noise = Image.effect_noise(PICTURE_SIZE, 40).filter(ImageFilter.BoxBlur(0.5)).convert("RGB")
    first = folder / "0.jpg"
    Image.blend(shapes, noise, 0.3).save(first, quality=92)
    for number in range(1, count):
        (folder / f"{number}.jpg").write_bytes(first.read_bytes())
    return sorted(folder.glob("*.jpg"))


def measure(picture_count: int, work: Callable[[], np.ndarray]) -> tuple[float, torch.Tensor]:
    """Time `work`. Return its pictures a second, and the last row of the features that it gave."""
    start = time.perf_counter()
    last_row = torch.from_numpy(work()[-1])
    return picture_count / (time.perf_counter() - start), last_row


@torch.no_grad()
def main() -> None:
    """Print the speed of the model alone, of a plain loop, and of ours, and how well two agree."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=64)
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, progress.silenced():
        runtime = open_runtime(Path(scratch), options.device)
        device = runtime.compute.device
        files = write_pictures(Path(scratch), options.pictures)
        model = AutoModel.from_pretrained(DEFAULT_MODEL).to(device).eval()
        processor = AutoImageProcessor.from_pretrained(DEFAULT_MODEL, backend="pil")
        backbone = Backbone(DEFAULT_MODEL, runtime)
        backbone.load()
        batch = [backbone.prepare(files[0])] * backbone.batch

        def plain_loop() -> np.ndarray:
            """Decode and encode every picture as a tutorial would, and return the last batch."""
            for start in range(0, len(files), PLAIN_BATCH):
                paths = files[start : start + PLAIN_BATCH]
                pictures = [Image.open(path).convert("RGB") for path in paths]
                inputs = processor(pictures, return_tensors="pt").to(device)
                features = model.get_image_features(**inputs).pooler_output.cpu().numpy()
            return features

        # The first batch only warms the model up.
        backbone.features(batch)
        model_rate, _ = measure(len(batch), lambda: backbone.features(batch))
        plain_rate, plain_row = measure(len(files), plain_loop)
        our_rate, our_row = measure(
            len(files), lambda: extract(backbone, files, runtime.cache).features
        )
        print(f"{runtime.compute.name}, files of {files[0].stat().st_size / 1e6:.1f} MB")
    rates = {"the model alone": model_rate, "a plain loop": plain_rate, "ours": our_rate}
    for name, rate in rates.items():
        print(f"{name}: {rate:.1f} a second, {rate / plain_rate:.2f} times")
    print(f"cosine with the plain loop: {torch.cosine_similarity(our_row, plain_row, 0):.4f}")


if __name__ == "__main__":
    main()
