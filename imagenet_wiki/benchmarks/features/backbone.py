"""A network that turns pictures into features, and running it over many of them."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch

from imagenet_wiki.benchmarks import hub
from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.devices import Compute
from imagenet_wiki.benchmarks.experiment import BackboneSaw
from imagenet_wiki.benchmarks.features.pictures import read_picture, stamp
from imagenet_wiki.support import Error, is_offline, progress

Prepared = dict[str, np.ndarray]
_WORTH_BFLOAT16 = 10_000_000  # weights. A smaller network waits for its pictures anyway.
_KEYS_AT_ONCE = 2000
_MOST_DECODERS = 16  # Each may hold a picture of 50 MB.


class Network(Protocol):
    name: str
    version: str
    compute: Compute
    batch: int  # pictures

    def load(self) -> None:
        """It is called before the first picture is prepared, and only if one has to be."""

    def prepare(self, path: Path) -> Prepared: ...

    def features(self, pictures: list[Prepared]) -> np.ndarray: ...


class Backbone:
    """A model of transformers."""

    def __init__(self, spec: str, cache: Cache, compute: Compute, offline: bool) -> None:
        self.name, self.version = hub.identify(spec, cache, offline)
        self.place, self.compute = hub.place(spec), compute
        self.batch = batch_size(compute)
        self._spec, self._offline = spec, offline
        self._is_image_text = hub.is_image_text(spec, offline)

    @cached_property
    def model(self) -> Any:
        return hub.load_model(self._spec, self._offline).to(self.compute.device)

    def load(self) -> None:
        from transformers.models.auto.image_processing_auto import AutoImageProcessor

        tower = getattr(self.model, "get_image_features", None) if self._is_image_text else None
        if not tower and self.model.main_input_name != "pixel_values":
            raise Error(f"{self._spec} is not an image backbone.")
        self._forward = tower or self.model
        options: Any = {"local_files_only": is_offline(self._offline), "trust_remote_code": False}
        with hub.loading(self._spec, self._offline):
            # Pillow's resizing on every machine, so torchvision is neither needed nor a variable.
            self._processor = AutoImageProcessor.from_pretrained(
                self._spec, backend="pil", **options
            )
        sides = dict(getattr(self._processor, "size", None) or {}).values()
        self._side = max((side for side in sides if isinstance(side, int)), default=512)

    @property
    def saw(self) -> BackboneSaw:
        """A checkpoint's labels are all that it says of its training."""
        if self._is_image_text:
            return "web"
        labels = self.model.config.id2label or {}
        if len(labels) == 1000 and labels[0].startswith("tench"):
            return "ilsvrc"
        return "21k" if len(labels) > 21_000 else "unknown"

    def prepare(self, path: Path) -> Prepared:
        return dict(
            self._processor(read_picture(path, least_side(self._side)), return_tensors="np")
        )

    @torch.no_grad()
    def features(self, pictures: list[Prepared]) -> np.ndarray:
        inputs: dict[str, Any] = {
            key: torch.from_numpy(np.concatenate([p[key] for p in pictures])).to(
                self.compute.device
            )
            for key in pictures[0]
        }
        inputs["pixel_values"] = inputs["pixel_values"].float()
        with in_bfloat16(self.model, self.compute):
            output = self._forward(**inputs)
        pooled = output.get("image_embeds", output.get("pooler_output"))
        if pooled is None:  # A vision transformer's classifier reads its first token.
            pooled = output.last_hidden_state[:, 0]
        return pooled.flatten(1).float().cpu().numpy()


def batch_size(compute: Compute) -> int:
    return 256 if compute.device.type == "cuda" else 16


def least_side(side: int) -> int:
    """A JPEG's own shrinking is coarser than a resize, so it stops well above the model's size."""
    return 3 * side // 2


def in_bfloat16(model: torch.nn.Module, compute: Compute) -> torch.autocast:
    is_large = sum(weights.numel() for weights in model.parameters()) >= _WORTH_BFLOAT16
    return torch.autocast(compute.device.type, torch.bfloat16, compute.bfloat16 and is_large)


@dataclass(frozen=True)
class Extracted:
    features: np.ndarray  # a row for each picture that could be read, in their order
    errors: dict[int, str]  # why any other could not, by its place


def extract(network: Network, files: Sequence[Path], cache: Cache) -> Extracted:
    """Each picture's features are cached as soon as they are made, so a run resumes."""
    keys = [digest([network.version, network.compute.bfloat16, stamp(path)]) for path in files]
    features, errors = np.empty((len(files), 0), np.float32), dict[int, str]()
    missing = set(range(len(files)))

    def fill(place: int, row: np.ndarray) -> None:
        nonlocal features
        if not features.shape[1]:
            features = np.empty((len(files), len(row)), np.float32)
        features[place] = row
        missing.discard(place)

    for start in range(0, len(files), _KEYS_AT_ONCE):
        kept = cache.get(some := keys[start : start + _KEYS_AT_ONCE])
        for place, key in enumerate(some, start):
            if key in kept:
                fill(place, kept[key])
    if places := sorted(missing):
        network.load()
        size = network.batch
        prepared = zip(places, _ahead(network, [files[p] for p in places], 2 * size), strict=True)
        with progress.bar("Reading pictures", len(places)) as advance:
            while batch := dict(islice(prepared, size)):
                errors |= {p: error for p, error in batch.items() if isinstance(error, str)}
                if read := {p: found for p, found in batch.items() if isinstance(found, dict)}:
                    rows = network.features(list(read.values()))
                    if not np.isfinite(rows).all():
                        raise Error(f"{network.name} gave features that are not finite.")
                    cache.put({keys[p]: row for p, row in zip(read, rows, strict=True)})
                    for place, row in zip(read, rows, strict=True):
                        fill(place, row)
                advance(len(batch))
    return Extracted(np.delete(features, list(errors), axis=0) if errors else features, errors)


def _ahead(network: Network, files: list[Path], ahead: int) -> Iterator[Prepared | str]:
    """Each picture, or why it cannot be read. Threads decode the next while the network works."""

    def read(path: Path) -> Prepared | str:
        try:
            return network.prepare(path)
        except Error as error:
            return str(error)

    waiting: deque[Future[Prepared | str]] = deque()
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_DECODERS)) as threads:
        for path in files:
            waiting.append(threads.submit(read, path))
            if len(waiting) > ahead:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
