"""Labels for runs in reports, such as "Ridge, GloVe on articles (penalty 5)".

A label names a model ("Ridge") and a text ("GloVe on articles"). Throughout, `names` are the user's
own names for those, as `--name` gives them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from imagenet_wiki.benchmarks.experiment import Input, is_prompt_file
from imagenet_wiki.benchmarks.models import find_model
from imagenet_wiki.benchmarks.models.base import Model, TextSettings
from imagenet_wiki.benchmarks.registry import MODELS
from imagenet_wiki.benchmarks.runs.records import Setup
from imagenet_wiki.support import Error, join_first_few

# This much of a digest is added to a name that nothing else tells from another.
_DIGEST_CHARACTERS_SHOWN = 6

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


def label_setup(setup: Setup) -> str:
    """Return a label with the set-up's model and texts and, in brackets, whatever is unusual."""
    return _possible_labels(setup, {})[0]


def distinct_labels(setups: Sequence[Setup], names: Mapping[str, str]) -> list[str]:
    """Return, for each set-up, the shortest of its labels that no other of them shares."""
    choices = [_possible_labels(setup, names) for setup in setups]
    uses = Counter(label for labels in choices for label in set(labels))
    return [min(labels, key=uses.__getitem__) for labels in choices]


def name_texts(setups: Sequence[Setup], names: Mapping[str, str]) -> list[str]:
    """Return the name of each set-up's text. An encoder is named in full if two would be alike."""
    full_by_short = defaultdict(set)
    for setup in setups:
        full_by_short[_text_name(setup, names)].add(_text_name(setup, names, in_full=True))
    return [
        _text_name(setup, names, in_full=len(full_by_short[_text_name(setup, names)]) > 1)
        for setup in setups
    ]


def name_models(setups: Sequence[Setup], texts: list[str], names: Mapping[str, str]) -> list[str]:
    """Return the name of each set-up's model, such that no two with one of these `texts` share it.

    The runs of a model share a name where they can, even if each text has its own settings.
    """
    choices = [_possible_model_names(setup, names) for setup in setups]
    indices_by_model = defaultdict(list)
    for index, possible in enumerate(choices):
        indices_by_model[possible[0]].append(index)

    chosen: dict[int, str] = {}
    for indices in indices_by_model.values():
        for level in range(len(choices[0])):
            if len({(choices[i][level], texts[i]) for i in indices}) == len(indices):
                break
        # Settings that all of a model's runs share are shown, unless the user has named the model.
        shares_settings = len({choices[i][1] for i in indices}) == 1
        if shares_settings and not _own_model_name(setups[indices[0]], names):
            level = max(level, 1)
        chosen |= {index: choices[index][level] for index in indices}
    return [chosen[index] for index in range(len(setups))]


def check_names(setups: Sequence[Setup], names: Mapping[str, str]) -> None:
    """Raise an Error unless each of the user's names is for a model or text of these set-ups."""
    shown = [_model_title(setup) for setup in setups] + [_text_name(setup, {}) for setup in setups]
    known = set(shown)
    for setup in setups:
        known |= {setup.model, _model_with_settings(setup), _text_name(setup, {}, in_full=True)}
    for old, new in names.items():
        if old not in known:
            choices = join_first_few(list(map(repr, dict.fromkeys(shown))), most=20)
            raise Error(f"--name: {old!r} is no model or text of these runs. They have: {choices}.")
        if not new.strip():
            raise Error(f"--name: the new name of {old!r} is empty.")


def _possible_labels(setup: Setup, names: Mapping[str, str]) -> list[str]:
    """Return four labels for a set-up, from the shortest to the most exact."""
    own_name = _own_model_name(setup, names)
    model = own_name or _model_title(setup)
    notes = _unusual_settings(setup)
    short = ", ".join([model, _text_name(setup, names), *_left_out(setup)])
    full = ", ".join([model, _text_name(setup, names, in_full=True), *_left_out(setup)])
    return [
        short if own_name else _with_notes(short, notes),
        _with_notes(short, notes),
        _with_notes(full, notes),
        f"{_with_notes(full, notes)} ({setup.key[:_DIGEST_CHARACTERS_SHOWN]})",
    ]


def _possible_model_names(setup: Setup, names: Mapping[str, str]) -> list[str]:
    """Return four names for a set-up's model, from the shortest to the most exact."""
    name = ", ".join([_own_model_name(setup, names) or _model_title(setup), *_left_out(setup)])
    notes = _unusual_settings(setup)
    version = [f"version {setup.code[:_DIGEST_CHARACTERS_SHOWN]}"] if setup.code else []
    return [
        name,
        _with_notes(name, notes),
        _with_notes(name, notes + version),
        _with_notes(name, [*notes, setup.key[:_DIGEST_CHARACTERS_SHOWN]]),
    ]


def _built_in_model(setup: Setup) -> Model | None:
    """Return the set-up's model, or None for a user's own, since a report never imports code."""
    return find_model(setup.model) if setup.model in MODELS else None


def _model_title(setup: Setup) -> str:
    """Return what we call the set-up's model, such as "Ridge" or "mine:fit"."""
    model = _built_in_model(setup)
    return model.title if model and model.title else setup.model


def _model_with_settings(setup: Setup) -> str:
    """Return the model's title with its unusual settings, such as "Ridge (penalty 5)"."""
    return _with_notes(_model_title(setup), _unusual_settings(setup))


def _own_model_name(setup: Setup, names: Mapping[str, str]) -> str:
    """Return the user's name for the model with these very settings, or else with any, or ""."""
    for old in (_model_with_settings(setup), _model_title(setup), setup.model):
        if old in names:
            return names[old]
    return ""


def _text_name(setup: Setup, names: Mapping[str, str], in_full: bool = False) -> str:
    """Return the name of what describes the classes. `in_full` keeps the encoders' whole names."""
    if setup.corpus:
        short = full = f"words of {setup.corpus.name}"
    else:
        short = " + ".join(_label_input(spec, full_names=False) for spec in setup.inputs)
        full = " + ".join(_label_input(spec, full_names=True) for spec in setup.inputs)
    if in_full:
        return names.get(full, full)
    return names.get(full) or names.get(short, short)


def _left_out(setup: Setup) -> list[str]:
    """Return the phrase for the group that the run was trained without, if there is one."""
    if not setup.leave_out:
        return []
    return [f"{'control for' if setup.control else 'without'} {setup.leave_out}s"]


def _with_notes(label: str, notes: list[str]) -> str:
    return f"{label} ({', '.join(notes)})" if notes else label


def _unusual_settings(setup: Setup) -> list[str]:
    """Return a phrase for each way in which the set-up departs from the model's defaults.

    The defaults of a user's own model are not known, so all of its own settings count.
    """
    model = _built_in_model(setup)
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
