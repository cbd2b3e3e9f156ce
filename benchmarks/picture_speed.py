"""Pictures a second on 12-megapixel JPEGs: `classify` against a plain loop of transformers.

python -m benchmarks.picture_speed [--pictures N] [--device NAME]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageFilter
from transformers import AutoModel
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.devices import choose_compute
from imagenet_wiki.benchmarks.features.backbone import Backbone, extract
from imagenet_wiki.classifier.run import DEFAULT_MODEL
from imagenet_wiki.support import progress


def write_pictures(folder: Path, count: int) -> list[Path]:
    """Smooth shapes with a sensor's noise, at a camera's 3 to 4 MB."""
    chance = np.random.default_rng(0)
    shapes = Image.fromarray(chance.integers(0, 256, (30, 40, 3), np.uint8)).resize((4000, 3000))
    noise = Image.effect_noise((4000, 3000), 40).filter(ImageFilter.BoxBlur(0.5)).convert("RGB")
    Image.blend(shapes, noise, 0.3).save(first := folder / "0.jpg", quality=92)
    for number in range(1, count):
        (folder / f"{number}.jpg").write_bytes(first.read_bytes())
    return sorted(folder.glob("*.jpg"))


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=64)
    parser.add_argument("--device", default="auto")
    given = parser.parse_args()
    compute = choose_compute(given.device)
    with tempfile.TemporaryDirectory() as scratch, progress.silenced():
        files, cache = write_pictures(Path(scratch), given.pictures), Cache(Path(scratch))
        model = AutoModel.from_pretrained(DEFAULT_MODEL).to(compute.device).eval()
        processor = AutoImageProcessor.from_pretrained(DEFAULT_MODEL, backend="pil")
        (network := Backbone(DEFAULT_MODEL, cache, compute, offline=False)).load()
        ready = [network.prepare(files[0])] * network.batch

        def plain() -> np.ndarray:
            for start in range(0, len(files), 16):
                pictures = [Image.open(path).convert("RGB") for path in files[start : start + 16]]
                inputs = processor(pictures, return_tensors="pt").to(compute.device)
                features = model.get_image_features(**inputs).pooler_output.cpu().numpy()
            return features

        ways = {
            "warming up": (len(ready), lambda: network.features(ready)),
            "the model alone": (len(ready), lambda: network.features(ready)),
            "a plain loop": (len(files), plain),
            "ours": (len(files), lambda: extract(network, files, cache).features),
        }
        rates, last = {}, {}
        for name, (count, way) in ways.items():
            started = time.perf_counter()
            last[name] = torch.from_numpy(way()[-1])
            rates[name] = count / (time.perf_counter() - started)
        print(f"{compute.name}, files of {files[0].stat().st_size / 1e6:.1f} MB")
    for name in [*rates][1:]:
        print(
            f"{name}: {rates[name]:.1f} a second, {rates[name] / rates['a plain loop']:.2f} times"
        )
    cosine = torch.cosine_similarity(last["ours"], last["a plain loop"], 0)
    print(f"cosine with the plain loop: {cosine:.4f}")


if __name__ == "__main__":
    main()
