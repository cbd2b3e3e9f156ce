"""Turning the options of a command line or a Python call into an experiment and its data.

Throughout, `options` maps each option's keyword to its value, as in {"max_tokens": 100} for
`--max-tokens 100`. An option that is absent, or None, takes its default.
"""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from imagenet_wiki.benchmarks import plugins
from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.data import joining
from imagenet_wiki.benchmarks.data.corpus import Corpus
from imagenet_wiki.benchmarks.data.dataset import Dataset, load_dataset
from imagenet_wiki.benchmarks.encoders import find_encoder
from imagenet_wiki.benchmarks.encoders.base import Resources
from imagenet_wiki.benchmarks.experiment import Experiment, Input
from imagenet_wiki.benchmarks.features import Features, open_features
from imagenet_wiki.benchmarks.hub import Hub
from imagenet_wiki.benchmarks.models import find_model
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runtime import choose_compute
from imagenet_wiki.support import (
    DEFAULT_OUT_FOLDER,
    DEFAULT_WORK_FOLDER,
    Error,
    join_first_few,
    warn,
)
from imagenet_wiki.support.validation import validate_as

# The options that say how to encode a text, such as "idf" and "max_tokens".
_ENCODING_OPTIONS = [key for key in Input.model_fields if key not in ("encoder", "text")]
# An error quotes at most this much of what was typed, so that it stays a short message.
_MAX_QUOTED_CHARACTERS = 200


def parse_pairs(values: list[str] | None, flag: str) -> dict[str, str]:
    """Turn the NAME=VALUE values of a repeated option into a dict. `flag` names it in errors."""
    pairs = {}
    for text in values or []:
        name, equals, value = text.partition("=")
        if not equals:
            raise Error(f"{flag} takes NAME=VALUE, and {text!r} has no =.")
        pairs[name.strip()] = value.strip()
    return pairs


def parse_settings(values: list[str] | None) -> dict[str, Any]:
    """Turn the values of `--set` into a model's settings: ["epochs=3"] gives {"epochs": 3}.

    Values are read as YAML, so `512`, `true`, `null` and `[512, 256]` need no further quotes.
    """
    pairs = parse_pairs(values, "--set")
    try:
        return {name.replace("-", "_"): yaml.safe_load(value) for name, value in pairs.items()}
    except (yaml.YAMLError, ValueError, RecursionError):
        quoted = " ".join(values or [])[:_MAX_QUOTED_CHARACTERS]
        raise Error(f"--set: cannot read {quoted}. Write a list as [1,2].") from None


def format_settings(settings: dict[str, Any]) -> str:
    """Write a model's settings as flags for a shell: {"epochs": 3} gives "--set epochs=3"."""
    flags = []
    for name, value in settings.items():
        pair = f"{name}={json.dumps(value, separators=(',', ':'))}"
        flags.append(f"--set {shlex.quote(pair)}")
    return " ".join(flags)


def parse_inputs(options: Mapping[str, Any], default_text: str = "article") -> list[Input]:
    """Pair each `--encoder` with a `--text`, in order. Without an encoder there are no inputs.

    A single encoder goes with every text, and a single text with every encoder. An option such as
    `--idf` is passed only to the encoders that it applies to.
    """
    encoders = [plugins.load(encoder) for encoder in _as_list(options.get("encoder"))]
    texts = [str(text) for text in _as_list(options.get("text"))] or [default_text]
    if len(encoders) > 1 and len(texts) > 1 and len(encoders) != len(texts):
        raise Error(
            f"{len(encoders)} --encoder and {len(texts)} --text cannot be paired. "
            "Give as many of each, or just one of either."
        )
    encoding = {key: options[key] for key in _ENCODING_OPTIONS if options.get(key)}
    for key in encoding:
        if not any(key in find_encoder(encoder).options for encoder in encoders):
            raise Error(f"--{key.replace('_', '-')} applies to none of the encoders given.")
    if not encoders:
        return []

    if len(encoders) == 1:
        encoders *= len(texts)
    elif len(texts) == 1:
        texts *= len(encoders)
    inputs = []
    for encoder, text in zip(encoders, texts, strict=True):
        fields = {"encoder": encoder, "text": text}
        for key, value in encoding.items():
            if key in find_encoder(encoder).options:
                fields[key] = value
        inputs.append(validate_as(Input, fields, "Options"))
    return inputs


def _as_list(value: Any) -> list[Any]:
    """Return an option that may be absent, single or repeated as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def parse_experiment(options: Mapping[str, Any], eval_with_unseen: str = "test") -> Experiment:
    """Build the Experiment that the options describe, and load any plugin that they name.

    `eval_with_unseen` is the default of `--eval` when `--unseen` is given.
    """
    fields = {key: options[key] for key in Experiment.model_fields if options.get(key) is not None}
    fields["model"] = plugins.load(fields.get("model", "simple"))
    # The other defaults depend on the model, so its name is checked first.
    model = find_model(validate_as(Experiment, fields, "Options").model)
    if options.get("unseen"):
        fields.setdefault("eval", eval_with_unseen)
    else:
        fields.setdefault("eval", "validation" if model.trains else "all")
    fields["inputs"] = parse_inputs(options, "article" if model.trains else "prompts")
    experiment = validate_as(Experiment, fields, "Options")

    name = experiment.model
    if model.encoder and (options.get("encoder") or options.get("text")):
        warn(f"{name} learns from {model.encoder.kind}, and uses no --encoder or --text.")
    if options.get("corpus") and not model.encoder:
        raise Error(f"--corpus is for a model that counts words, and {name} does not.")
    return experiment


def open_resources(options: Mapping[str, Any]) -> Resources:
    """Open all that encoders need: the dataset, the cache, the device and the corpus."""
    dump = Path(options["corpus"]) if options.get("corpus") else None
    return Resources(
        compute=choose_compute(options.get("device") or "auto", options.get("plain", False)),
        dataset=load_dataset(Path(options.get("dataset") or DEFAULT_OUT_FOLDER)),
        cache=Cache(Path(options.get("work") or DEFAULT_WORK_FOLDER)),
        corpus=Corpus(dump, options.get("workers"), options.get("scheduler")),
        hub=Hub(options.get("offline", False)),
        by_position=options.get("by_position", False),
    )


def open_bench(features_path: str | Path | None, options: Mapping[str, Any]) -> Bench:
    """Open all that runs need: what `open_resources` does, and the image features.

    The dataset's splits are replaced by the features' own if they have any, or else by `--unseen`.
    """
    resources = open_resources(options)
    dataset = resources.dataset
    features = open_features(features_path, dataset, resources.cache, resources.by_position)
    if options.get("backbone_saw"):
        features.backbone_saw = options["backbone_saw"]

    unseen_file = options.get("unseen")
    if features.splits and unseen_file:
        raise Error(f"{features.name} has splits of its own, so --unseen does not apply.")
    if features.splits:
        _warn_of_classes_left_out(dataset, features)
        resources.dataset = joining.with_splits(dataset, features.splits)
    elif unseen_file:
        unseen = joining.read_class_list(Path(unseen_file), dataset, resources.by_position)
        resources.dataset = joining.with_unseen(dataset, unseen)
    return Bench(**vars(resources), features=features)


def _warn_of_classes_left_out(dataset: Dataset, features: Features) -> None:
    """Name the dataset's classes that are in none of the features' own splits."""
    names = [row.name for row in dataset.classes if row.wnid not in features.splits]
    if names:
        warn(
            f"{len(names)} classes are not in {features.name}, and are left out: "
            f"{join_first_few(names)}."
        )
