"""Loading a Hugging Face model, from the Hub or a folder, with all of its weights or not at all."""

import errno
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download

from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.support import Error, is_offline


def identify(spec: str, cache: Cache, offline: bool) -> tuple[str, str]:
    """A model's name for records, and a version that changes with its weights."""
    folder = Path(spec)
    if folder.is_dir():
        files = sorted(path for path in folder.iterdir() if path.is_file())
        return folder.resolve().name, digest([cache.file_digest(path) for path in files])
    return spec, _config_file(spec, offline).parent.name[:16]  # A snapshot is named for its commit.


def place(spec: str) -> str:
    """What loads the same model from any other folder."""
    return str(Path(spec).resolve()) if Path(spec).is_dir() else spec


def is_image_text(spec: str, offline: bool) -> bool:
    """Whether it is CLIP, SigLIP or their kin, or one tower of such a model."""
    model_type = str(_config(spec, offline).get("model_type"))
    return has_both_towers(spec, offline) or bool(re.search("clip|siglip", model_type))


def has_both_towers(spec: str, offline: bool) -> bool:
    return {"text_config", "vision_config"} <= _config(spec, offline).keys()


def reads_lower_case(spec: str, offline: bool) -> bool:
    """SigLIP was trained on it, and the tokenizer of SigLIP 2 does not see to it."""
    return "siglip" in str(_config(spec, offline).get("model_type"))


def _config(spec: str, offline: bool) -> dict[str, Any]:
    with loading(spec, offline):
        return dict(json.loads(_config_file(spec, offline).read_bytes()))


def _config_file(spec: str, offline: bool) -> Path:
    if Path(spec).is_dir():
        return Path(spec, "config.json")
    with loading(spec, offline):
        return Path(hf_hub_download(spec, "config.json", local_files_only=is_offline(offline)))


@contextmanager
def loading(spec: str, offline: bool) -> Iterator[None]:
    """Turn the many exceptions of the Hub client, tokenizers and weight readers into Error."""
    try:
        yield
    except Error:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        if Path(spec).exists() or isinstance(error, ImportError):
            raise Error(f"Cannot load the model in {spec}: {cause}") from None
        if is_offline(offline):
            raise Error(
                f"{spec} is not a file, a folder or a model downloaded earlier. "
                "Check the name, or run once without --offline."
            ) from None
        raise Error(f"{spec} is not a file, a folder or a model that loads: {cause}") from None


def load_model(spec: str, offline: bool, **options: Any) -> Any:
    """The model without its head, in float32. A pooler that the weights lack is removed."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with loading(spec, offline):
        # A tower that was saved alone keeps its projection only under its own class.
        saved = (_config(spec, offline).get("architectures") or [""])[0]
        kind = saved if re.fullmatch(r"CLIP\w+WithProjection", saved) else "AutoModel"
        model, report = getattr(transformers, kind).from_pretrained(
            spec,
            dtype=torch.float32,
            local_files_only=is_offline(offline),
            trust_remote_code=False,
            output_loading_info=True,
            ignore_mismatched_sizes=True,  # Refused below, by name.
            **options,
        )
    # transformers fills what it cannot load with random numbers, and only logs that it did.
    pooler = {key for key in report["missing_keys"] if key.startswith("pooler.")}
    mismatched = {key for key, *_ in report["mismatched_keys"]}
    if failed := sorted(set(report["missing_keys"]) - pooler | mismatched):
        raise Error(
            f"{len(failed)} of {spec}'s weights are missing or have the wrong shape, such as "
            f"{failed[0]}. They would be random: download the model again, or choose another."
        )
    if pooler:
        model.pooler = None
    return model.eval()


def load_tokenizer(name: str, offline: bool) -> Any:
    from transformers import AutoTokenizer

    with loading(name, offline):
        tokenizer = AutoTokenizer.from_pretrained(
            name, local_files_only=is_offline(offline), trust_remote_code=False
        )
    # Without its files, a tokenizer is built with no words and reads everything as unknown.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise Error(f"{name} has no tokenizer files.")
    return tokenizer
