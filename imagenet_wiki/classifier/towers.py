"""An image-text model, of transformers or of open_clip, as its two towers."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.cache import DIGEST_LENGTH, Cache, digest
from imagenet_wiki.benchmarks.encoders.transformer import describe_encoding, encode_texts
from imagenet_wiki.benchmarks.experiment import Input, Text
from imagenet_wiki.benchmarks.features.backbone import (
    DEFAULT_SIDE_PIXELS,
    Backbone,
    Network,
    PreparedPicture,
    autocast_if_large,
    batch_size,
    min_decoded_side,
)
from imagenet_wiki.benchmarks.features.pictures import read_picture
from imagenet_wiki.benchmarks.hub import Hub
from imagenet_wiki.benchmarks.runtime import Runtime
from imagenet_wiki.support import Error, progress

_OPEN_CLIP, _HUB = "open_clip_config.json", "hf-hub:"
_SENTENCES_AT_ONCE = 64


class Towers(Network, Protocol):
    def vectors(self, texts: Sequence[str], what: Text = "prompts") -> np.ndarray:
        """A row of unit length for each. They are cached."""

    def scale(self) -> float:
        """What the model itself multiplies a cosine by."""


def open_towers(spec: str, runtime: Runtime) -> Towers:
    hub = runtime.hub
    name = spec.removeprefix(_HUB)
    if name == spec and _is_of_transformers(spec, hub):
        return _Transformers(spec, runtime)
    if not (config := _open_clip_config(name, hub)):
        hub.identify(name, runtime.cache)  # It says why, if there is no such model at all.
        hub.is_image_text(name)
        raise Error(f"{name} is no model of both pictures and text, as SigLIP and CLIP are.")
    if find_spec("open_clip") is None:
        raise Error(f"{name} is a model for open_clip. Install that: pip install open_clip_torch")
    return _OpenClip(name, config, runtime)


def _is_of_transformers(spec: str, hub: Hub) -> bool:
    try:
        return hub.has_both_towers(spec)
    except Error:
        return False


def _open_clip_config(name: str, hub: Hub) -> Path | None:
    if Path(name).exists():
        return path if (path := Path(name, _OPEN_CLIP)).is_file() else None
    try:
        return hub.download(name, _OPEN_CLIP)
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
    def vectors(self, texts: Sequence[str], what: Text = "prompts") -> np.ndarray:
        spec = Input(encoder=self._model_name, text=what)
        found = encode_texts(texts, spec, self.version, self._runtime)
        return normalize(torch.from_numpy(np.stack([found[text] for text in texts]))).numpy()

    def scale(self) -> float:
        return _kept_scale(self, self._runtime.cache)


class _OpenClip:
    def __init__(self, name: str, config: Path, runtime: Runtime):
        self.compute = runtime.compute
        self._cache = runtime.cache
        self._hub = runtime.hub
        is_local = Path(name).is_dir()
        self.name, self.version = (
            self._hub.identify(name, self._cache)
            if is_local
            else (name, config.parent.name[:DIGEST_LENGTH])
        )
        # Without a connection, the snapshot's folder holds whatever was downloaded.
        self._place = f"local-dir:{config.parent}" if is_local or self._hub.offline else _HUB + name
        self.batch = batch_size(self.compute)
        self._model: Any = None

    @property
    def model(self) -> Any:
        self.load()
        return self._model

    def load(self) -> None:
        import open_clip

        if self._model is None:
            with self._hub.explaining_errors(self.name):
                model, self._transform = open_clip.create_model_from_pretrained(self._place)
                self._tokenizer = open_clip.get_tokenizer(self._place)
            self._model = model.to(self.compute.device).eval()
            self._side = int(np.max(getattr(model.visual, "image_size", DEFAULT_SIDE_PIXELS)))

    def prepare(self, path: Path) -> PreparedPicture:
        return {"pixels": self._transform(read_picture(path, min_decoded_side(self._side))).numpy()}

    @torch.no_grad()
    def features(self, pictures: list[PreparedPicture]) -> np.ndarray:
        pixels = torch.from_numpy(np.stack([picture["pixels"] for picture in pictures]))
        with autocast_if_large(self.model, self.compute):
            return self.model.encode_image(pixels.to(self.compute.device)).float().cpu().numpy()

    @torch.no_grad()
    def vectors(self, texts: Sequence[str], what: Text = "prompts") -> np.ndarray:
        keys = {text: digest([self.version, "open_clip", text]) for text in texts}
        stored = self._cache.get(list(keys.values()))
        if missing := [text for text, key in keys.items() if key not in stored]:
            self.load()
            with progress.bar(describe_encoding(what), len(missing)) as advance:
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
