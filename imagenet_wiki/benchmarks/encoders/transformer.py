"""Encoding texts with a Hugging Face model, such as ALBERT, MPNet or the text side of CLIP.

A long text is cut into overlapping *windows* of tokens. The model's output is *pooled* (averaged or
summed) over each window's tokens, and then over the text's windows. One pass through the model
gives all three kinds of token pooling, and is cached by text.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.cache import digest
from imagenet_wiki.benchmarks.encoders.base import Encoder, Encoding, Job, Resources
from imagenet_wiki.benchmarks.experiment import Input
from imagenet_wiki.benchmarks.hub import Hub
from imagenet_wiki.benchmarks.runtime import Compute, Runtime
from imagenet_wiki.support import Error, progress

# The longest window, with its special tokens, as in Bujwid and Sullivan's paper.
WINDOW_TOKENS = 256
# How many tokens a window shares with the one before it, as in that paper.
OVERLAP_TOKENS = 50
# The kinds of token pooling, in the order in which they are computed and cached.
_TOKEN_POOLINGS = ("mean", "sum", "cls")
# The most tokens in one batch, by kind of device. It bounds the memory of a forward pass.
_BATCH_TOKENS = {"cpu": 2048, "cuda": 32768}
# How many windows are encoded between two writes to the cache, by kind of device. With more, they
# can be sorted into fuller batches, but an interruption loses more work.
_CHECKPOINT_WINDOWS = {"cpu": 64, "cuda": 8192}
# A window of fewer tokens stays in float32: it is cheap, and bfloat16 disturbs it most.
_MIN_BFLOAT16_TOKENS = 32
# An `--encoder` with one of these suffixes was meant as a file, and not as a name on the Hub.
_FILE_SUFFIXES = {".txt", ".gz", ".bin", ".mat", ".npz"}
# What the progress bar calls each `--text`. A file of prompts gets "prompts".
_TEXT_DESCRIPTIONS = {
    "article": "articles",
    "abstract": "articles' openings",
    "visual": "sentences on what each class looks like",
    "names": "class names",
    "gloss": "class definitions",
    "names+gloss": "class names and definitions",
}

# The token ids of one window.
Window = list[int]


class TextTower(nn.Module):
    """The text side of an image-text model such as CLIP or SigLIP.

    It turns tokens into a vector of unit length, in the space that the model shares with pictures.
    """

    def __init__(self, model: Any, name: str) -> None:
        super().__init__()
        if not hasattr(model, "get_text_features") and "text" not in model.config.model_type:
            raise Error(f"{name} is not a text encoder.")
        self.model = model
        self.config = getattr(model.config, "text_config", model.config)
        # SigLIP reads its last position, and was trained on padding that it could attend to.
        self.needs_full_length = "siglip" in model.config.model_type

    def forward(self, **tokens: Tensor | None) -> Tensor:
        """Return a unit vector for each row of tokens."""
        output = getattr(self.model, "get_text_features", self.model)(**tokens)
        return normalize(output.get("text_embeds", output.get("pooler_output")).float(), dim=1)


def _identify(spec: Input, resources: Resources) -> tuple[str, str]:
    """Return the model's name and version, without loading its weights."""
    # This encoder accepts every name that the others refused, so a mistyped path ends up here.
    path = Path(spec.encoder)
    if not path.exists() and (path.is_absolute() or path.suffix in _FILE_SUFFIXES):
        raise Error(f"{spec.encoder}: no such file. Check the path given as the encoder.")
    if spec.token_pooling != "mean" and resources.hub.is_image_text(spec.encoder):
        raise Error(f"token_pooling does not apply to {spec.encoder}, which pools for itself.")
    return resources.hub.identify(spec.encoder, resources.cache)


def encode(job: Job) -> Encoding:
    """Return a vector for each of the job's classes that has text."""
    is_image_text = job.resources.hub.is_image_text(job.spec.encoder)
    job = replace(job, names_as_photo=is_image_text)
    vector_by_text = encode_texts(job.texts(), job.spec, job.version, job.resources)
    return Encoding(job.pooled(vector_by_text).vectors, is_image_text=is_image_text)


def describe_encoding(text_kind: str) -> str:
    """Return the progress bar's label for encoding this kind of `--text`."""
    return f"Running the text model on {_TEXT_DESCRIPTIONS.get(text_kind, 'prompts')}"


def encode_texts(
    texts: Sequence[str], spec: Input, version: str, runtime: Runtime
) -> dict[str, np.ndarray]:
    """Return each text's vector under the model and pooling that `spec` names.

    `version` is the model's, for the cache's keys. It is loaded only if a text is not cached.
    """
    compute = runtime.compute
    if spec.token_pooling == "cls":
        # No mean evens out the rounding of a single token: ALBERT's falls to a cosine of 0.995.
        compute = replace(compute, float32=True)
    needs_lower_case = runtime.hub.needs_lower_case(spec.encoder)
    model_inputs = {text: text.lower() if needs_lower_case else text for text in texts}

    settings = [version, WINDOW_TOKENS, OVERLAP_TOKENS, spec.max_tokens, compute.bfloat16]
    keys = {text: digest([settings, text]) for text in model_inputs.values()}
    summaries = runtime.cache.get(list(keys.values()))
    missing = [text for text, key in keys.items() if key not in summaries]
    if missing:
        for summary_by_text in _summarise_texts(missing, spec, compute, runtime.hub):
            summary_by_key = {keys[text]: summary for text, summary in summary_by_text.items()}
            runtime.cache.put(summary_by_key)
            summaries |= summary_by_key
    return {text: _pool(summaries[keys[model_inputs[text]]], spec) for text in texts}


def _summarise_texts(
    texts: list[str], spec: Input, compute: Compute, hub: Hub
) -> Iterator[dict[str, np.ndarray]]:
    """Run the model over the texts, and yield their summaries by text, a group at a time."""
    model = load_encoder(spec.encoder, compute, hub)
    windows = split_texts(hub.load_tokenizer(spec.encoder), model, texts, spec.max_tokens)
    token_counts = {text: sum(map(len, windows[text])) for text in texts}
    with progress.bar(describe_encoding(spec.text), sum(token_counts.values())) as advance:
        for group in _group_texts(windows, _CHECKPOINT_WINDOWS[compute.device.type]):
            outputs = encode_windows(model, [windows[text] for text in group], compute)
            if not all(np.isfinite(output).all() for output in outputs):
                raise Error(f"{spec.encoder} gave encodings that are not finite.")
            yield dict(zip(group, map(_summarise, outputs), strict=True))
            advance(sum(token_counts[text] for text in group))


def _summarise(output: np.ndarray) -> np.ndarray:
    """Reduce one text's windows × token poolings × dimensions to the summary that is cached.

    The summary has a row for each token pooling, summed over the windows. A last row holds the
    number of windows in every column, so that a mean can be taken later.
    """
    window_count = np.full_like(output[0, 0], len(output))
    return np.vstack([output.sum(0), window_count])


def _pool(summary: np.ndarray, spec: Input) -> np.ndarray:
    """Return a text's vector from its summary, under the token and window pooling of `spec`."""
    total = summary[_TOKEN_POOLINGS.index(spec.token_pooling)]
    window_count = summary[-1]
    return total if spec.window_pooling == "sum" else total / window_count


def load_encoder(name: str, compute: Compute, hub: Hub) -> Any:
    """Load the part of a model that encodes text, and put it on the device."""
    # Left to itself, transformers takes PyTorch's fused attention wherever a model has it.
    model = hub.load_model(name, attn_implementation="eager" if compute.plain else None)
    if hub.is_image_text(name):
        model = TextTower(model, name)
    elif model.main_input_name != "input_ids":
        raise Error(f"{name} is not a text encoder.")
    elif model.config.is_encoder_decoder:
        model = model.get_encoder()
    if not compute.plain:
        fuse_activations(model)
    return model.to(compute.device)


def fuse_activations(model: nn.Module) -> None:
    """Replace ALBERT's GELU, eight passes over its widest tensor, with PyTorch's single pass."""
    from transformers.activations import NewGELUActivation

    for module in list(model.modules()):
        for name, child in module.named_children():
            if isinstance(child, NewGELUActivation):
                setattr(module, name, nn.GELU(approximate="tanh"))


def split_texts(
    tokenizer: Any, model: Any, texts: list[str], max_tokens: int | None
) -> dict[str, list[Window]]:
    """Cut each text's first `max_tokens` tokens into overlapping windows that fit the model.

    Each window has the special tokens, such as [CLS] and [SEP], around it.
    """
    # The tokenizer's own `stride` cannot do this. A tokenizer written in Python, such as SigLIP's,
    # returns only the first window, and none can stop at `max_tokens` before it makes windows.
    window_size = min(WINDOW_TOKENS, tokenizer.model_max_length)
    window_size = min(window_size, getattr(model.config, "max_position_embeddings", window_size))
    prefix, suffix = _special_tokens(tokenizer)
    text_size = window_size - len(prefix) - len(suffix)
    overlap = min(OVERLAP_TOKENS, text_size // 2)
    windows_by_text = {}
    for text in texts:
        ids = tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"]
        ids = ids[:max_tokens]
        starts = range(0, max(len(ids) - overlap, 1), text_size - overlap)
        windows = [prefix + ids[start : start + text_size] + suffix for start in starts]
        if getattr(model, "needs_full_length", False):
            for window in windows:
                window += [tokenizer.pad_token_id] * (window_size - len(window))
        windows_by_text[text] = windows
    return windows_by_text


def _special_tokens(tokenizer: Any) -> tuple[list[int], list[int]]:
    """Return the ids that the tokenizer puts before a text, and those that it puts after."""
    sample = tokenizer("a", return_special_tokens_mask=True)
    ordinary = [i for i, is_special in enumerate(sample["special_tokens_mask"]) if not is_special]
    return sample["input_ids"][: ordinary[0]], sample["input_ids"][ordinary[-1] + 1 :]


def _group_texts(windows: dict[str, list[Window]], min_windows: int) -> Iterator[list[str]]:
    """Yield the texts, shortest first, in groups that are closed once they have `min_windows`."""
    group = []
    window_count = 0
    for text in sorted(windows, key=lambda text: sum(map(len, windows[text]))):
        group.append(text)
        window_count += len(windows[text])
        if window_count >= min_windows:
            yield group
            group = []
            window_count = 0
    if group:
        yield group


def encode_windows(model: Any, texts: list[list[Window]], compute: Compute) -> list[np.ndarray]:
    """Run the model over each text's windows.

    Return, for each text, an array of windows × token poolings (mean, sum, cls) × dimensions.
    """
    windows = [window for text in texts for window in text]
    batch_tokens = _BATCH_TOKENS[compute.device.type]
    if compute.plain:
        batches = list(_batch_by_text(texts, batch_tokens // WINDOW_TOKENS))
    else:
        batches = list(_batch_by_length(windows, batch_tokens))

    outputs = []
    for is_long, run_of_batches in groupby(batches, lambda batch: _is_long(windows[batch[0]])):
        # autocast keeps layer norms and sums in float32, and casts each weight once for the block.
        use_bfloat16 = compute.bfloat16 and is_long
        with torch.no_grad(), torch.autocast(compute.device.type, torch.bfloat16, use_bfloat16):
            for batch in run_of_batches:
                outputs.append(_forward(model, [windows[i] for i in batch], compute.device))

    original_order = np.argsort([i for batch in batches for i in batch])
    text_boundaries = np.cumsum([len(text) for text in texts])[:-1]
    return np.split(torch.cat(outputs).cpu().numpy()[original_order], text_boundaries)


def _is_long(window: Window) -> bool:
    """Tell whether a window is long enough to be encoded in bfloat16."""
    return len(window) >= _MIN_BFLOAT16_TOKENS


def _batch_by_text(texts: list[list[Window]], batch_size: int) -> Iterator[list[int]]:
    """Yield batches that never mix two texts. Windows are numbered from 0 across all the texts."""
    text_start = 0
    for text in texts:
        text_end = text_start + len(text)
        for start in range(text_start, text_end, batch_size):
            yield list(range(start, min(start + batch_size, text_end)))
        text_start = text_end


def _batch_by_length(windows: list[Window], batch_tokens: int) -> Iterator[list[int]]:
    """Yield batches of indices of windows of similar length, so that little of a batch is padding.

    The longest come first. Windows that may use bfloat16 never share a batch with the others.
    """
    longest_first = sorted(range(len(windows)), key=lambda i: -len(windows[i]))
    for _, group in groupby(longest_first, lambda i: _is_long(windows[i])):
        remaining = list(group)
        while remaining:
            batch_size = max(1, batch_tokens // len(windows[remaining[0]]))
            yield remaining[:batch_size]
            del remaining[:batch_size]


def _forward(model: Any, windows: list[Window], device: torch.device) -> Tensor:
    """Pad and encode one batch, and return windows × token poolings × dimensions."""
    lengths = np.array([len(window) for window in windows])
    is_token = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(is_token.shape, getattr(model.config, "pad_token_id", None) or 0, np.int64)
    ids[is_token] = np.concatenate(windows)
    mask = torch.from_numpy(is_token).to(device)
    # Most batches hold only full windows, and without a mask they get the fastest attention.
    output = model(
        input_ids=torch.from_numpy(ids).to(device), attention_mask=None if is_token.all() else mask
    )
    if isinstance(model, TextTower):
        # A tower pools for itself, so its one vector stands for every kind of pooling.
        return output[:, None].expand(-1, len(_TOKEN_POOLINGS), -1)
    hidden = output.last_hidden_state.float()
    total = (hidden * mask[..., None]).sum(1)
    pooler_output = getattr(output, "pooler_output", None)
    cls = hidden[:, 0] if pooler_output is None else pooler_output.float()
    return torch.stack([total / mask.sum(1, keepdim=True), total, cls], dim=1)


TRANSFORMER = Encoder(
    "transformer",
    accepts=lambda _: True,
    identify=_identify,
    encode=encode,
    options=("max_tokens", "token_pooling", "window_pooling", "article_pooling"),
)
