"""Loading Hugging Face models, with all of their weights or not at all.

Throughout, a model's `name` is either its name on the Hub, such as "albert/albert-base-v2", or the
path of a folder. An *image-text model*, such as CLIP or SigLIP, has two *towers*: one network for
pictures and one for text, whose outputs lie in one space.
"""

import errno
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download

from imagenet_wiki.benchmarks.cache import DIGEST_LENGTH, Cache, digest
from imagenet_wiki.support import Error, is_offline


class Hub:
    """The source of pretrained models. An offline Hub uses only folders and earlier downloads."""

    def __init__(self, offline: bool = False) -> None:
        self.offline = is_offline(offline)

    def download(self, name: str, file_name: str) -> Path:
        """Return the local path of one file of a model on the Hub, downloading it if need be."""
        return Path(hf_hub_download(name, file_name, local_files_only=self.offline))

    def identify(self, name: str, cache: Cache) -> tuple[str, str]:
        """Return the model's name for records, and a version that changes with its weights."""
        folder = Path(name)
        if folder.is_dir():
            files = sorted(path for path in folder.iterdir() if path.is_file())
            return folder.resolve().name, digest([cache.file_digest(path) for path in files])
        # The Hub's client keeps each download in a folder that is named after its commit.
        commit = self._config_file(name).parent.name
        return name, commit[:DIGEST_LENGTH]

    def is_image_text(self, name: str) -> bool:
        """Tell whether the model is an image-text model, or one tower of such a model."""
        model_type = self._model_type(name)
        return self.has_both_towers(name) or "clip" in model_type or "siglip" in model_type

    def has_both_towers(self, name: str) -> bool:
        """Tell whether the model encodes both pictures and text."""
        return {"text_config", "vision_config"} <= self._config(name).keys()

    def needs_lower_case(self, name: str) -> bool:
        """Tell whether texts must be put in lower case for this model.

        SigLIP was trained on lower case, and the tokenizer of SigLIP 2 does not convert to it.
        """
        return "siglip" in self._model_type(name)

    def load_model(self, name: str, **options: Any) -> Any:
        """Load a model without its head, in float32. `options` go to `from_pretrained`.

        transformers fills in random numbers for any weights that it cannot load. Such a model is
        refused here, unless it lacks only its pooler, which is then removed.
        """
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        with self.explaining_errors(name):
            model_class = getattr(transformers, self._class_name(name))
            model, report = model_class.from_pretrained(
                name,
                dtype=torch.float32,
                local_files_only=self.offline,
                trust_remote_code=False,
                output_loading_info=True,
                ignore_mismatched_sizes=True,  # They are refused below, by name.
                **options,
            )
        missing = set(report["missing_keys"])
        missing_pooler = {key for key in missing if key.startswith("pooler.")}
        misshapen = {key for key, *_ in report["mismatched_keys"]}
        failed = sorted((missing - missing_pooler) | misshapen)
        if failed:
            raise Error(
                f"{len(failed)} of {name}'s weights are missing or have the wrong shape, such as "
                f"{failed[0]}. They would be random: download the model again, or choose another."
            )
        if missing_pooler:
            model.pooler = None
        return model.eval()

    def load_tokenizer(self, name: str) -> Any:
        """Load the model's tokenizer, or raise an Error if its files are missing."""
        from transformers import AutoTokenizer

        with self.explaining_errors(name):
            tokenizer = AutoTokenizer.from_pretrained(
                name, local_files_only=self.offline, trust_remote_code=False
            )
        # Without its files, a tokenizer is built with no words and reads everything as unknown.
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise Error(f"{name} has no tokenizer files.")
        return tokenizer

    def load_image_processor(self, name: str) -> Any:
        """Load the processor that resizes and normalises pictures for the model."""
        from transformers.models.auto.image_processing_auto import AutoImageProcessor

        with self.explaining_errors(name):
            # Pillow resizes on every machine, so features do not depend on having torchvision.
            return AutoImageProcessor.from_pretrained(
                name, backend="pil", local_files_only=self.offline, trust_remote_code=False
            )

    @contextmanager
    def explaining_errors(self, name: str) -> Iterator[None]:
        """Turn a failure to load the model within the block into an Error of one line.

        The Hub's client, the tokenizers and the readers of weights raise many kinds of exception.
        A full disk is let through, to be reported as such.
        """
        try:
            yield
        except Error:
            raise
        except Exception as error:
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:
                raise
            cause = (str(error).strip() or type(error).__name__).splitlines()[0]
            if Path(name).exists() or isinstance(error, ImportError):
                raise Error(f"Cannot load the model in {name}: {cause}") from None
            if self.offline:
                raise Error(
                    f"{name} is not a file, a folder or a model downloaded earlier. "
                    "Check the name, or run once without --offline."
                ) from None
            raise Error(f"{name} is not a file, a folder or a model that loads: {cause}") from None

    def _class_name(self, name: str) -> str:
        """Return the name of the class of transformers that should load the model."""
        architectures = self._config(name).get("architectures")
        # A CLIP tower that was saved alone keeps its projection only under its own class.
        if architectures and re.fullmatch(r"CLIP\w+WithProjection", architectures[0]):
            return architectures[0]
        return "AutoModel"

    def _model_type(self, name: str) -> str:
        return str(self._config(name).get("model_type"))

    def _config(self, name: str) -> dict[str, Any]:
        """Read the model's config.json."""
        with self.explaining_errors(name):
            return dict(json.loads(self._config_file(name).read_bytes()))

    def _config_file(self, name: str) -> Path:
        """Return the local path of the model's config.json."""
        if Path(name).is_dir():
            return Path(name, "config.json")
        with self.explaining_errors(name):
            return self.download(name, "config.json")


def absolute_name(name: str) -> str:
    """Return a name that loads the same model from any working directory."""
    return str(Path(name).resolve()) if Path(name).is_dir() else name
