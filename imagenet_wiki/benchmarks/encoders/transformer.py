"""A Hugging Face text encoder over overlapping windows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch

from imagenet_wiki.benchmarks import hub
from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.devices import Compute
from imagenet_wiki.benchmarks.encoders.base import Encoder, Encoding, Job, Resources
from imagenet_wiki.benchmarks.encoders.text_tower import TextTower
from imagenet_wiki.benchmarks.experiment import Input
from imagenet_wiki.support import Error, progress

WINDOW, OVERLAP = 256, 50
_POOLINGS = ("mean", "sum", "cls")
# Tokens in a batch, and windows that are sorted together before their texts are cached.
_BATCH_TOKENS = {"cpu": 2048, "cuda": 32768}
_ROUND_WINDOWS = {"cpu": 64, "cuda": 8192}
_SHORT = 32  # A window of fewer tokens stays in float32: it is cheap, and bfloat16 upsets it most.

Window = list[int]


def _identify(spec: Input, on: Resources) -> tuple[str, str]:
    path = Path(spec.encoder)
    if not path.exists() and (
        path.is_absolute() or path.suffix in {".txt", ".gz", ".bin", ".mat", ".npz"}
    ):
        raise Error(f"{spec.encoder}: no such file. Check the path given as the encoder.")
    if spec.token_pooling != "mean" and hub.is_image_text(spec.encoder, on.offline):
        raise Error(f"token_pooling does not apply to {spec.encoder}, which pools for itself.")
    return hub.identify(spec.encoder, on.cache, on.offline)


def encode(job: Job) -> Encoding:
    on = job.on
    job = replace(job, names_as_photo=hub.is_image_text(job.spec.encoder, on.offline))
    vectors = encode_texts(job.texts(), job.spec, job.version, on.cache, on.compute, on.offline)
    return job.pooled(vectors)._replace(is_image_text=job.names_as_photo)


def encode_texts(
    texts: Sequence[str], spec: Input, version: str, cache: Cache, compute: Compute, offline: bool
) -> dict[str, np.ndarray]:
    """A pass, cached by text, serves every pooling variant of its precision."""
    # One token's state has no mean to even out its rounding: ALBERT's falls to cosine 0.995.
    compute = replace(compute, float32=True) if spec.token_pooling == "cls" else compute
    settings = [version, WINDOW, OVERLAP, spec.max_tokens, compute.bfloat16]
    is_lower = hub.reads_lower_case(spec.encoder, offline)
    read = {text: text.lower() if is_lower else text for text in texts}
    keys = {text: digest([settings, text]) for text in read.values()}
    stored = cache.get(list(keys.values()))
    if missing := [text for text in keys if keys[text] not in stored]:
        model = load_encoder(spec.encoder, compute, offline)
        tokenizer = hub.load_tokenizer(spec.encoder, offline)
        windows = split_texts(tokenizer, model, missing, spec.max_tokens)
        tokens = {text: sum(map(len, windows[text])) for text in missing}
        with progress.bar(f"Encoding {spec.text}", sum(tokens.values())) as advance:
            for group in _rounds(windows, _ROUND_WINDOWS[compute.device.type]):
                pooled = encode_windows(model, [windows[text] for text in group], compute)
                if not all(np.isfinite(rows).all() for rows in pooled):
                    raise Error(f"{spec.encoder} gave encodings that are not finite.")
                done = {keys[t]: _summary(rows) for t, rows in zip(group, pooled, strict=True)}
                cache.put(done)
                stored |= done
                advance(sum(tokens[text] for text in group))
    return {text: _pool(stored[keys[read[text]]], spec) for text in texts}


def _summary(windows: np.ndarray) -> np.ndarray:
    """Each token pooling summed over a text's windows, then a row that holds their number."""
    return np.vstack([windows.sum(0), np.full_like(windows[0, :1], len(windows))])


def _pool(summary: np.ndarray, spec: Input) -> np.ndarray:
    total = summary[_POOLINGS.index(spec.token_pooling)]
    return total if spec.window_pooling == "sum" else total / summary[-1]


def load_encoder(name: str, compute: Compute, offline: bool) -> Any:
    # Left to itself, transformers takes PyTorch's fused attention wherever a model has it.
    model = hub.load_model(name, offline, attn_implementation="eager" if compute.plain else None)
    if hub.is_image_text(name, offline):
        model = TextTower(model, name)
    elif model.main_input_name != "input_ids":
        raise Error(f"{name} is not a text encoder.")
    elif model.config.is_encoder_decoder:
        model = model.get_encoder()
    if not compute.plain:
        fuse_activations(model)
    return model.to(compute.device)


def fuse_activations(model: torch.nn.Module) -> None:
    """ALBERT's GELU is written as eight passes over its widest tensor; PyTorch has it as one."""
    from transformers.activations import NewGELUActivation

    for module in list(model.modules()):
        for name, child in module.named_children():
            if isinstance(child, NewGELUActivation):
                setattr(module, name, torch.nn.GELU(approximate="tanh"))


def split_texts(
    tokenizer: Any, model: Any, texts: list[str], max_tokens: int | None
) -> dict[str, list[Window]]:
    """Each text's windows, with the special tokens around each."""
    size = min(WINDOW, tokenizer.model_max_length)
    size = min(size, getattr(model.config, "max_position_embeddings", size))
    frame = tokenizer("a", return_special_tokens_mask=True)
    plain = [i for i, special in enumerate(frame["special_tokens_mask"]) if not special]
    before, after = frame["input_ids"][: plain[0]], frame["input_ids"][plain[-1] + 1 :]
    room = size - len(before) - len(after)
    overlap = min(OVERLAP, room // 2)
    windows = {}
    for text in texts:
        ids = tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"]
        ids = ids[:max_tokens]
        starts = range(0, max(len(ids) - overlap, 1), room - overlap)
        windows[text] = [before + ids[start : start + room] + after for start in starts]
        if getattr(model, "needs_full_length", False):
            windows[text] = [w + [tokenizer.pad_token_id] * (size - len(w)) for w in windows[text]]
    return windows


def _rounds(windows: dict[str, list[Window]], limit: int) -> Iterator[list[str]]:
    group, count = [], 0
    for text in sorted(windows, key=lambda text: sum(map(len, windows[text]))):
        group.append(text)
        count += len(windows[text])
        if count >= limit:
            yield group
            group, count = [], 0
    if group:
        yield group


def encode_windows(model: Any, texts: list[list[Window]], compute: Compute) -> list[np.ndarray]:
    """For each text, an array of windows × token poolings × dimensions."""
    windows = [window for text in texts for window in text]
    ends = np.cumsum([len(text) for text in texts])[:-1]
    budget = _BATCH_TOKENS[compute.device.type]
    if compute.plain:
        by_text = np.split(np.arange(len(windows)), ends)
        size = budget // WINDOW
        batches = [t[i : i + size].tolist() for t in by_text for i in range(0, len(t), size)]
    else:
        batches = list(_by_length(windows, budget))
    outputs = []
    for is_long, alike in groupby(batches, lambda batch: len(windows[batch[0]]) >= _SHORT):
        # autocast keeps layer norms and sums in float32, and casts each weight once for the block.
        bfloat16 = torch.autocast(compute.device.type, torch.bfloat16, compute.bfloat16 and is_long)
        with torch.no_grad(), bfloat16:
            outputs += [_forward(model, [windows[i] for i in b], compute.device) for b in alike]
    in_order = np.argsort([i for batch in batches for i in batch])
    return np.split(torch.cat(outputs).cpu().numpy()[in_order], ends)


def _by_length(windows: list[Window], budget: int) -> Iterator[list[int]]:
    """Batches of like length across texts, the longest first, so that little is padding."""
    order = sorted(range(len(windows)), key=lambda i: -len(windows[i]))
    for _, group in groupby(order, lambda i: len(windows[i]) >= _SHORT):
        left = list(group)
        while left:
            size = max(1, budget // len(windows[left[0]]))
            yield left[:size]
            del left[:size]


def _forward(model: Any, windows: list[Window], device: torch.device) -> torch.Tensor:
    lengths = np.array([len(window) for window in windows])
    real = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(real.shape, getattr(model.config, "pad_token_id", None) or 0, np.int64)
    ids[real] = np.concatenate(windows)
    mask = torch.from_numpy(real).to(device)
    # Most batches hold only full windows, and without a mask they get the fastest attention.
    output = model(
        input_ids=torch.from_numpy(ids).to(device), attention_mask=None if real.all() else mask
    )
    if isinstance(model, TextTower):
        return output[:, None].expand(-1, len(_POOLINGS), -1)
    hidden = output.last_hidden_state.float()
    total = (hidden * mask[..., None]).sum(1)
    cls = getattr(output, "pooler_output", None)
    cls = hidden[:, 0] if cls is None else cls.float()
    return torch.stack([total / mask.sum(1, keepdim=True), total, cls], dim=1)


_OPTIONS = ("max_tokens", "token_pooling", "window_pooling", "article_pooling")
TRANSFORMER = Encoder("transformer", lambda _: True, _identify, encode, _OPTIONS)
