"""What a person would call a run."""

import re
from pathlib import Path
from typing import Any

from imagenet_wiki.benchmarks.experiment import Input, is_prompt_file
from imagenet_wiki.benchmarks.models import find_model
from imagenet_wiki.benchmarks.models.base import TextSettings
from imagenet_wiki.benchmarks.registry import MODELS
from imagenet_wiki.benchmarks.runs.records import Setup

_ENCODERS = {
    r"tfidf": "TF-IDF",
    r"glove.*": "GloVe",
    r"googlenews-vectors.*": "word2vec",
    r"imagenet_w2v\.mat": "word2vec of Changpinyo et al.",
    r"albert-(\w+)-v2": r"ALBERT-\1",
    r"all-minilm-l6-v2": "MiniLM",
    r"all-mpnet-base-v2": "MPNet",
    r"siglip-.*": "SigLIP",
    r"siglip2-.*": "SigLIP 2",
    r"clip-vit-.*": "CLIP",
}
_TEXTS = {
    "article": "articles",
    "abstract": "abstracts",
    "visual": "visual text",
    "gloss": "glosses",
    "names+gloss": "names and glosses",
}
_OPTIONS = {
    "weight": "weight {:g}",
    "idf": "IDF-weighted",
    "max_tokens": "first {} tokens",
    "token_pooling": "{} of tokens",
    "window_pooling": "{} of windows",
    "article_pooling": "{} of articles",
}


def label(setup: Setup, exact: bool = False) -> str:
    """The model, its texts, and whatever is not as the preset has it.

    `exact` gives encoders their whole names, to tell two rows apart.
    """
    # A model of the user's is known here by its name alone, and is never imported.
    model = find_model(setup.model) if setup.model in MODELS else None
    usual = {
        k: f.default for k, f in (model.settings if model else TextSettings).model_fields.items()
    }
    usual |= model.paper if model and setup.preset == "paper" else {}
    parts = [(model and model.title) or setup.model]
    parts += [" + ".join(_input(spec, exact) for spec in setup.inputs)] if setup.inputs else []
    parts += [f"words of {setup.corpus.name}"] if setup.corpus else []
    if setup.leave_out:
        parts.append(f"{'control for' if setup.control else 'without'} {setup.leave_out}s")
    changed = (["paper's settings"] if setup.preset == "paper" else []) + [
        f"{key.replace('_', ' ')} {_value(value)}"
        for key, value in setup.settings.items()
        if value != usual.get(key)
    ]
    changed += ["plain float32"] if setup.plain else []
    return ", ".join(parts) + (f" ({', '.join(changed)})" if changed else "")


def _input(spec: Input, exact: bool) -> str:
    name = spec.encoder.rpartition("/")[2]
    if name.lower().endswith(".npz"):
        said = f"vectors of {Path(name).stem}"
    elif name.lower().endswith(".mat") and spec.text != "names":
        said = "attributes" + (f" of {name}" if exact else "")
    else:
        found = ((re.fullmatch(form, name.lower()), title) for form, title in _ENCODERS.items())
        short = next((match.expand(title) for match, title in found if match), name)
        text = (
            Path(spec.text).stem if is_prompt_file(spec.text) else _TEXTS.get(spec.text, spec.text)
        )
        said = f"{name if exact else short} on {text}"
    options = spec.model_dump(exclude_defaults=True, include=set(_OPTIONS))
    notes = ", ".join(_OPTIONS[key].format(value) for key, value in options.items())
    return f"{said} ({notes})".replace("cls of tokens", "[CLS]") if notes else said


def _value(value: Any) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)
