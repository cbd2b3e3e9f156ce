"""An image-text model, of transformers or of open_clip, as its two towers."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks import hub
from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.devices import Compute
from imagenet_wiki.benchmarks.encoders.transformer import encode_texts
from imagenet_wiki.benchmarks.experiment import Input, Text
from imagenet_wiki.benchmarks.features.backbone import (
    Backbone,
    Network,
    Prepared,
    batch_size,
    in_bfloat16,
    least_side,
)
from imagenet_wiki.benchmarks.features.pictures import read_picture
from imagenet_wiki.support import Error, is_offline, progress

_OPEN_CLIP, _HUB = "open_clip_config.json", "hf-hub:"
_SENTENCES_AT_ONCE = 64


class Towers(Network, Protocol):
    def vectors(self, texts: Sequence[str], what: Text = "prompts") -> np.ndarray:
        """A row of unit length for each. They are cached."""

    def scale(self) -> float:
        """What the model itself multiplies a cosine by."""


def open_towers(spec: str, cache: Cache, compute: Compute, offline: bool) -> Towers:
    name = spec.removeprefix(_HUB)
    if name == spec and _is_of_transformers(spec, offline):
        return _Transformers(spec, cache, compute, offline)
    if not (config := _open_clip_config(name, offline)):
        hub.identify(name, cache, offline)  # It says why, if there is no such model at all.
        hub.is_image_text(name, offline)
        raise Error(f"{name} is no model of both pictures and text, as SigLIP and CLIP are.")
    if find_spec("open_clip") is None:
        raise Error(f"{name} is a model for open_clip. Install that: pip install open_clip_torch")
    return _OpenClip(name, config, cache, compute, offline)


def _is_of_transformers(spec: str, offline: bool) -> bool:
    try:
        return hub.has_both_towers(spec, offline)
    except Error:
        return False


def _open_clip_config(name: str, offline: bool) -> Path | None:
    if Path(name).exists():
        return path if (path := Path(name, _OPEN_CLIP)).is_file() else None
    try:
        return Path(hf_hub_download(name, _OPEN_CLIP, local_files_only=is_offline(offline)))
    except (EntryNotFoundError, HfHubHTTPError, OSError, ValueError):
        return None


def _kept_scale(towers: Any, cache: Cache) -> float:
    """So that a run in which all else is cached need not load the model."""
    key = digest([towers.version, "logit_scale"])
    if (scale := cache.get([key]).get(key)) is None:
        own = getattr(towers.model, "logit_scale", None)
        scale = np.array([100.0 if own is None else own.exp().item()])
        cache.put({key: scale})
    return float(scale[0])


class _Transformers(Backbone):
    def __init__(self, spec: str, cache: Cache, compute: Compute, offline: bool) -> None:
        super().__init__(spec, cache, compute, offline)
        self._cache = cache

    def vectors(self, texts: Sequence[str], what: Text = "prompts") -> np.ndarray:
        spec = Input(encoder=self._spec, text=what)
        found = encode_texts(texts, spec, self.version, self._cache, self.compute, self._offline)
        return normalize(torch.from_numpy(np.stack([found[text] for text in texts]))).numpy()

    def scale(self) -> float:
        return _kept_scale(self, self._cache)


class _OpenClip:
    def __init__(self, name: str, config: Path, cache: Cache, compute: Compute, offline: bool):
        is_local = Path(name).is_dir()
        self.name, self.version = (
            hub.identify(name, cache, offline) if is_local else (name, config.parent.name[:16])
        )
        # Without a connection, the snapshot's folder holds whatever was downloaded.
        self._place = (
            f"local-dir:{config.parent}" if is_local or is_offline(offline) else _HUB + name
        )
        self.compute, self._cache, self._offline = compute, cache, offline
        self.batch = batch_size(compute)
        self._model: Any = None

    @property
    def model(self) -> Any:
        self.load()
        return self._model

    def load(self) -> None:
        import open_clip

        if self._model is None:
            with hub.loading(self.name, self._offline):
                model, self._transform = open_clip.create_model_from_pretrained(self._place)
                self._tokenizer = open_clip.get_tokenizer(self._place)
            self._model = model.to(self.compute.device).eval()
            self._side = int(np.max(getattr(model.visual, "image_size", 512)))

    def prepare(self, path: Path) -> Prepared:
        return {"pixels": self._transform(read_picture(path, least_side(self._side))).numpy()}

    @torch.no_grad()
    def features(self, pictures: list[Prepared]) -> np.ndarray:
        pixels = torch.from_numpy(np.stack([picture["pixels"] for picture in pictures]))
        with in_bfloat16(self.model, self.compute):
            return self.model.encode_image(pixels.to(self.compute.device)).float().cpu().numpy()

    @torch.no_grad()
    def vectors(self, texts: Sequence[str], what: Text = "prompts") -> np.ndarray:
        keys = {text: digest([self.version, "open_clip", text]) for text in texts}
        stored = self._cache.get(list(keys.values()))
        if missing := [text for text, key in keys.items() if key not in stored]:
            self.load()
            with progress.bar(f"Encoding {what}", len(missing)) as advance:
                for start in range(0, len(missing), _SENTENCES_AT_ONCE):
                    some = missing[start : start + _SENTENCES_AT_ONCE]
                    tokens = self._tokenizer(some).to(self.compute.device)
                    rows = normalize(self.model.encode_text(tokens)).cpu().numpy()
                    done = {keys[text]: row for text, row in zip(some, rows, strict=True)}
                    self._cache.put(done)
                    stored |= done
                    advance(len(some))
        return np.stack([stored[keys[text]] for text in texts])

    def scale(self) -> float:
        return _kept_scale(self, self._cache)
