"""An image-text model, of transformers or of open_clip, as its two towers.

One tower turns pictures into vectors and the other texts, both in one space. The weights are
loaded once, and only when a vector is wanted that is not cached. Threads may share a model.
"""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError
from torch import Tensor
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
from imagenet_wiki.benchmarks.features.pictures import Picture, read_picture
from imagenet_wiki.benchmarks.hub import Hub
from imagenet_wiki.benchmarks.runtime import Runtime
from imagenet_wiki.support import Error, progress

DEFAULT_MODEL = "google/siglip-base-patch16-224"

_OPEN_CLIP_CONFIG = "open_clip_config.json"
# open_clip writes this before the name of a model on the Hub.
_OPEN_CLIP_HUB_PREFIX = "hf-hub:"
_OPEN_CLIP_BATCH_SENTENCES = 64
# CLIP's own scale, which stands in for that of a model that states none.
_USUAL_LOGIT_SCALE = 100.0


class Towers(Network, Protocol):
    """An image-text model. As a `Network`, it gives the vectors of pictures."""

    def vectors(self, texts: Sequence[str], what: Text = "prompts") -> np.ndarray:
        """Return a row of unit length for each text. `what` they are labels the progress bar."""

    def scale(self) -> float:
        """Return the number by which the model turns a cosine into a logit."""


def open_towers(model: str, runtime: Runtime) -> Towers:
    """Open the model with this name on the Hub, or in this folder. Its weights are not loaded."""
    hub = _RememberingHub(runtime.hub.offline)
    runtime = replace(runtime, hub=hub)
    name = model.removeprefix(_OPEN_CLIP_HUB_PREFIX)
    if name == model and _has_transformers_towers(name, hub):
        return _TransformersTowers(name, runtime)
    config = _find_open_clip_config(name, hub)
    if config is None:
        # If there is no such model at all, this raises an Error that says so.
        hub.has_both_towers(name)
        raise Error(f"{name} is no model of both pictures and text, as SigLIP and CLIP are.")
    if find_spec("open_clip") is None:
        raise Error(f"{name} is a model for open_clip. Install that: pip install open_clip_torch")
    return _OpenClipTowers(name, config, runtime)


def class_vectors(towers: Towers, prompts: Sequence[Sequence[str]]) -> Tensor:
    """Return a unit vector for each class, from the mean of its prompts' vectors."""
    sentences = [sentence for of_class in prompts for sentence in of_class]
    vectors = torch.from_numpy(towers.vectors(sentences))
    by_class = vectors.split([len(of_class) for of_class in prompts])
    return normalize(torch.stack([of_class.mean(0) for of_class in by_class]))


def _has_transformers_towers(name: str, hub: Hub) -> bool:
    """Tell whether transformers can load the model as an image-text model."""
    try:
        return hub.has_both_towers(name)
    except Error:
        return False


def _find_open_clip_config(name: str, hub: Hub) -> Path | None:
    """Return the path of the model's configuration for open_clip, or None if it has none."""
    if Path(name).exists():
        path = Path(name, _OPEN_CLIP_CONFIG)
        return path if path.is_file() else None
    try:
        return hub.download(name, _OPEN_CLIP_CONFIG)
    except (EntryNotFoundError, HfHubHTTPError, OSError, ValueError):
        return None


def _cached_scale(version: str, load_model: Callable[[], Any], cache: Cache) -> float:
    """Return a model's logit scale. It is cached, so that a fully cached run loads no model."""
    key = digest([version, "logit_scale"])
    scale = cache.get([key]).get(key)
    if scale is None:
        log_scale = getattr(load_model(), "logit_scale", None)
        scale = np.array([_USUAL_LOGIT_SCALE if log_scale is None else log_scale.exp().item()])
        cache.put({key: scale})
    return float(scale[0])


class _RememberingHub(Hub):
    """A Hub that fetches and loads each thing once, so that both towers share one model."""

    def __init__(self, offline: bool) -> None:
        super().__init__(offline)
        self._loaded: dict[tuple[str, str], Any] = {}

    def download(self, name: str, file_name: str) -> Path:
        if (name, file_name) not in self._loaded:
            self._loaded[name, file_name] = super().download(name, file_name)
        return self._loaded[name, file_name]

    def load_model(self, name: str, **options: Any) -> Any:
        if (name, "model") not in self._loaded:
            self._loaded[name, "model"] = super().load_model(name, **options)
        return self._loaded[name, "model"]

    def load_tokenizer(self, name: str) -> Any:
        if (name, "tokenizer") not in self._loaded:
            self._loaded[name, "tokenizer"] = super().load_tokenizer(name)
        return self._loaded[name, "tokenizer"]


class _TransformersTowers(Backbone):
    """`Towers` that transformers loads."""

    def __init__(self, model_name: str, runtime: Runtime) -> None:
        super().__init__(model_name, runtime)
        # Threads must not load the model twice, nor use one tokenizer at once.
        self._lock = threading.Lock()

    def load(self) -> None:
        with self._lock:
            super().load()

    def vectors(self, texts: Sequence[str], what: Text = "prompts") -> np.ndarray:
        spec = Input(encoder=self._model_name, text=what)
        with self._lock:
            vector_by_text = encode_texts(texts, spec, self.version, self._runtime)
        rows = np.stack([vector_by_text[text] for text in texts])
        return normalize(torch.from_numpy(rows)).numpy()

    def scale(self) -> float:
        with self._lock:
            return _cached_scale(self.version, lambda: self.model, self._runtime.cache)


class _OpenClipTowers:
    """`Towers` that only open_clip loads, such as BioCLIP."""

    def __init__(self, name: str, config: Path, runtime: Runtime) -> None:
        self.compute = runtime.compute
        self.batch = batch_size(runtime.compute)
        self._runtime = runtime
        self._model: Any = None
        self._lock = threading.Lock()
        is_folder = Path(name).is_dir()
        if is_folder:
            self.name, self.version = runtime.hub.identify(name, runtime.cache)
        else:
            # The Hub's client keeps each download in a folder that is named after its commit.
            self.name, self.version = name, config.parent.name[:DIGEST_LENGTH]
        if is_folder or runtime.hub.offline:
            self._place = f"local-dir:{config.parent}"
        else:
            self._place = _OPEN_CLIP_HUB_PREFIX + name

    def load(self) -> None:
        import open_clip

        with self._lock:
            if self._model is not None:
                return
            with self._runtime.hub.explaining_errors(self.name):
                model, self._transform = open_clip.create_model_from_pretrained(self._place)
                self._tokenizer = open_clip.get_tokenizer(self._place)
            self._side = int(np.max(getattr(model.visual, "image_size", DEFAULT_SIDE_PIXELS)))
            self._model = model.to(self.compute.device).eval()

    def prepare(self, picture: Picture) -> PreparedPicture:
        image = read_picture(picture, min_decoded_side(self._side))
        return {"pixels": self._transform(image).numpy()}

    @torch.no_grad()
    def features(self, pictures: list[PreparedPicture]) -> np.ndarray:
        pixels = torch.from_numpy(np.stack([picture["pixels"] for picture in pictures]))
        with autocast_if_large(self._model, self.compute):
            return self._model.encode_image(pixels.to(self.compute.device)).float().cpu().numpy()

    def vectors(self, texts: Sequence[str], what: Text = "prompts") -> np.ndarray:
        cache = self._runtime.cache
        keys = {text: digest([self.version, "open_clip", text]) for text in texts}
        vector_by_key = cache.get(list(keys.values()))
        missing = [text for text, key in keys.items() if key not in vector_by_key]
        if missing:
            self.load()
            with progress.bar(describe_encoding(what), len(missing)) as advance:
                for start in range(0, len(missing), _OPEN_CLIP_BATCH_SENTENCES):
                    batch = missing[start : start + _OPEN_CLIP_BATCH_SENTENCES]
                    rows = self._encode(batch).cpu().numpy()
                    encoded = {keys[text]: row for text, row in zip(batch, rows, strict=True)}
                    cache.put(encoded)
                    vector_by_key |= encoded
                    advance(len(batch))
        return np.stack([vector_by_key[keys[text]] for text in texts])

    def scale(self) -> float:
        return _cached_scale(self.version, self._loaded_model, self._runtime.cache)

    @torch.no_grad()
    def _encode(self, texts: list[str]) -> Tensor:
        """Run the text tower on one batch, and return a row of unit length for each text."""
        with self._lock:
            tokens = self._tokenizer(texts).to(self.compute.device)
        return normalize(self._model.encode_text(tokens))

    def _loaded_model(self) -> Any:
        self.load()
        return self._model
