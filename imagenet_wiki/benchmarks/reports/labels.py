"""Labels for runs in reports, such as "Ridge, GloVe on articles (penalty 5)"."""

import re
from pathlib import Path
from typing import Any

from imagenet_wiki.benchmarks.experiment import Input, is_prompt_file
from imagenet_wiki.benchmarks.models import find_model
from imagenet_wiki.benchmarks.models.base import Model, TextSettings
from imagenet_wiki.benchmarks.registry import MODELS
from imagenet_wiki.benchmarks.runs.records import Setup

# The short names of well-known encoders, by a pattern for their whole name in lower case.
_ENCODER_TITLES = {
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
# What a label calls each `--text`, where that is not the option's own value.
_TEXT_TITLES = {
    "article": "articles",
    "abstract": "abstracts",
    "visual": "visual text",
    "gloss": "glosses",
    "names+gloss": "names and glosses",
}
# How a label mentions each option of an input that is not at its default.
_OPTION_TEMPLATES = {
    "weight": "weight {:g}",
    "idf": "IDF-weighted",
    "max_tokens": "first {} tokens",
    "token_pooling": "{} of tokens",
    "window_pooling": "{} of windows",
    "article_pooling": "{} of articles",
}


def label_setup(setup: Setup, full_names: bool = False) -> str:
    """Return a label with the set-up's model and texts and, in brackets, whatever is unusual.

    `full_names` keeps encoders' whole names, to tell apart two rows that would share a label.
    """
    # A user's own model is known here by its name alone, so that a report never imports code.
    model = find_model(setup.model) if setup.model in MODELS else None
    parts = [model.title if model and model.title else setup.model]
    if setup.inputs:
        parts.append(" + ".join(_label_input(spec, full_names) for spec in setup.inputs))
    if setup.corpus:
        parts.append(f"words of {setup.corpus.name}")
    if setup.leave_out:
        parts.append(f"{'control for' if setup.control else 'without'} {setup.leave_out}s")
    return _with_notes(", ".join(parts), _unusual_settings(setup, model))


def _with_notes(label: str, notes: list[str]) -> str:
    return f"{label} ({', '.join(notes)})" if notes else label


def _unusual_settings(setup: Setup, model: Model | None) -> list[str]:
    """Return a phrase for each way in which the set-up departs from the model's defaults.

    `model` is None for a user's own model, whose defaults are not known.
    """
    settings_class = model.settings if model else TextSettings
    expected = {name: field.default for name, field in settings_class.model_fields.items()}
    notes = []
    if setup.preset == "paper":
        notes.append("paper's settings")
        if model:
            expected |= model.paper
    for name, value in setup.settings.items():
        if value != expected.get(name):
            notes.append(f"{name.replace('_', ' ')} {_format_value(value)}")
    if setup.plain:
        notes.append("plain float32")
    return notes


def _format_value(value: Any) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def _label_input(spec: Input, full_names: bool) -> str:
    """Return a label for one encoder and its text, such as "GloVe on articles (IDF-weighted)"."""
    name = spec.encoder.rpartition("/")[2]
    if name.lower().endswith(".npz"):
        label = f"vectors of {Path(name).stem}"
    elif name.lower().endswith(".mat") and spec.text != "names":
        label = f"attributes of {name}" if full_names else "attributes"
    else:
        label = f"{name if full_names else _encoder_title(name)} on {_text_title(spec.text)}"

    notes = []
    options = spec.model_dump(exclude_defaults=True, include=set(_OPTION_TEMPLATES))
    for option, value in options.items():
        notes.append("[CLS]" if value == "cls" else _OPTION_TEMPLATES[option].format(value))
    return _with_notes(label, notes)


def _encoder_title(name: str) -> str:
    """Return the short name of a well-known encoder. Any other name is returned as it is."""
    for pattern, title in _ENCODER_TITLES.items():
        if match := re.fullmatch(pattern, name.lower()):
            return match.expand(title)
    return name


def _text_title(text: str) -> str:
    """Return what a label calls a value of `--text`."""
    return Path(text).stem if is_prompt_file(text) else _TEXT_TITLES.get(text, text)
