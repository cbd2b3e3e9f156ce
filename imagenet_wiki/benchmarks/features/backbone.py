"""The backbone: a pretrained network that turns a picture into a vector of features."""

from functools import cached_property
from typing import Any, Protocol

import numpy as np
import torch

from imagenet_wiki.benchmarks.experiment import BackboneSaw
from imagenet_wiki.benchmarks.features.pictures import Picture, read_picture
from imagenet_wiki.benchmarks.hub import absolute_name
from imagenet_wiki.benchmarks.runtime import Compute, Runtime
from imagenet_wiki.support import Error

# One picture, resized and normalised: the network's input arrays, by name.
PreparedPicture = dict[str, np.ndarray]

# The side that a model's input is assumed to have when the model does not say.
DEFAULT_SIDE_PIXELS = 512
# Pictures in one batch, by kind of device. It bounds the memory of a forward pass.
_BATCH_PICTURES = {"cpu": 16, "cuda": 256}
# A network with fewer weights stays in float32, since it waits for its pictures anyway.
_MIN_BFLOAT16_WEIGHTS = 10_000_000
_ILSVRC_CLASS_COUNT = 1000
# A network with more labels than this is taken to have been trained on all of ImageNet.
_MIN_IMAGENET_21K_LABELS = 21_000


class Network(Protocol):
    """Anything that turns pictures into features."""

    name: str
    version: str  # changes with the weights
    compute: Compute
    batch: int  # how many pictures to give `features` at a time

    def load(self) -> None:
        """Load the network unless it is loaded. This is called only when a picture needs it."""

    def prepare(self, picture: Picture) -> PreparedPicture:
        """Read one picture as the network's input, or raise Error. Threads call this at once."""

    def features(self, pictures: list[PreparedPicture]) -> np.ndarray:
        """Return a row of features for each picture."""


class Backbone:
    """A `Network` from transformers, such as ResNet, a vision transformer or CLIP's image side."""

    def __init__(self, model_name: str, runtime: Runtime) -> None:
        """Identify a model on the Hub or in a folder. Its weights are not loaded until needed."""
        self.name, self.version = runtime.hub.identify(model_name, runtime.cache)
        self.place = absolute_name(model_name)
        self.compute = runtime.compute
        self.batch = batch_size(runtime.compute)
        self._model_name = model_name
        self._runtime = runtime
        self._is_image_text = runtime.hub.is_image_text(model_name)
        self._is_loaded = False

    @cached_property
    def model(self) -> Any:
        """Return the transformers model, loading it onto the device at the first use."""
        return self._runtime.hub.load_model(self._model_name).to(self.compute.device)

    def load(self) -> None:
        """Load the model and its image processor. Raise an Error if it does not take pictures."""
        if self._is_loaded:
            return
        if self._is_image_text and hasattr(self.model, "get_image_features"):
            self._forward = self.model.get_image_features
        elif self.model.main_input_name == "pixel_values":
            self._forward = self.model
        else:
            raise Error(f"{self._model_name} is not an image backbone.")
        self._processor = self._runtime.hub.load_image_processor(self._model_name)
        sizes = dict(getattr(self._processor, "size", None) or {})
        sides = [side for side in sizes.values() if isinstance(side, int)]
        self._side = max(sides, default=DEFAULT_SIDE_PIXELS)
        self._is_loaded = True

    @property
    def trained_on(self) -> BackboneSaw:
        """Guess what the model was trained on from its labels, which are all that it tells."""
        if self._is_image_text:
            return "web"
        labels = self.model.config.id2label or {}
        # The tench is ILSVRC's first class.
        if len(labels) == _ILSVRC_CLASS_COUNT and labels[0].startswith("tench"):
            return "ilsvrc"
        return "21k" if len(labels) > _MIN_IMAGENET_21K_LABELS else "unknown"

    def prepare(self, picture: Picture) -> PreparedPicture:
        """Read one picture, and resize and normalise it for the model."""
        image = read_picture(picture, min_decoded_side(self._side))
        return dict(self._processor(image, return_tensors="np"))

    @torch.no_grad()
    def features(self, pictures: list[PreparedPicture]) -> np.ndarray:
        """Run the model on one batch, and return its pooled output: a row for each picture."""
        inputs = {}
        for key in pictures[0]:
            stacked = np.concatenate([picture[key] for picture in pictures])
            inputs[key] = torch.from_numpy(stacked).to(self.compute.device)
        inputs["pixel_values"] = inputs["pixel_values"].float()
        with autocast_if_large(self.model, self.compute):
            output = self._forward(**inputs)
        pooled = output.get("image_embeds", output.get("pooler_output"))
        if pooled is None:
            # A vision transformer's classifier reads its first token.
            pooled = output.last_hidden_state[:, 0]
        return pooled.flatten(1).float().cpu().numpy()


def batch_size(compute: Compute) -> int:
    """Return how many pictures to run through a network at a time on this device."""
    return _BATCH_PICTURES[compute.device.type]


def min_decoded_side(model_side: int) -> int:
    """Return how far, in pixels, a JPEG may shrink while it is decoded for a model of this side.

    That shrinking is coarser than a proper resize, so it stops at 1.5 times the model's side.
    """
    return 3 * model_side // 2


def autocast_if_large(model: torch.nn.Module, compute: Compute) -> torch.autocast:
    """Return a context that runs the model in bfloat16, if it is large and the device has that."""
    is_large = sum(weights.numel() for weights in model.parameters()) >= _MIN_BFLOAT16_WEIGHTS
    return torch.autocast(compute.device.type, torch.bfloat16, compute.bfloat16 and is_large)
