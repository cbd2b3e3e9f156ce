"""From what a command line or a call gives to an experiment, and back.

`typed` is their options by keyword. One that is absent, or None, has its default.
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
from imagenet_wiki.benchmarks.data.dataset import load_dataset
from imagenet_wiki.benchmarks.devices import choose_compute
from imagenet_wiki.benchmarks.encoders import find_encoder
from imagenet_wiki.benchmarks.encoders.base import Resources
from imagenet_wiki.benchmarks.experiment import Experiment, Input
from imagenet_wiki.benchmarks.features import open_features
from imagenet_wiki.benchmarks.models import find_model
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.support import OUT, WORK, Error, some, warn
from imagenet_wiki.support.validation import parse

_TEXT_OPTIONS = [key for key in Input.model_fields if key not in ("encoder", "text")]


def pairs(words: list[str] | None, option: str) -> dict[str, str]:
    found = {}
    for word in words or []:
        key, equals, value = word.partition("=")
        if not equals:
            raise Error(f"{option} takes NAME=VALUE, and {word!r} has no =.")
        found[key.strip()] = value.strip()
    return found


def settings(words: list[str] | None) -> dict[str, Any]:
    """Values are read as YAML, so `512`, `true`, `null` and `[512, 256]` need no more quotes."""
    try:
        return {k.replace("-", "_"): yaml.safe_load(v) for k, v in pairs(words, "--set").items()}
    except (yaml.YAMLError, ValueError, RecursionError):
        raise Error(f"--set: cannot read {' '.join(words or [])[:200]}. A list is [1,2].") from None


def as_flags(settings: dict[str, Any]) -> str:
    words = (f"{key}={json.dumps(value, separators=(',', ':'))}" for key, value in settings.items())
    return " ".join(f"--set {shlex.quote(word)}" for word in words)


def _several(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def inputs(typed: Mapping[str, Any], usual_text: str = "article") -> list[Input]:
    """Pair encoders with texts in order. A single one of either goes with all of the other."""
    encoders = [plugins.load(encoder) for encoder in _several(typed.get("encoder"))]
    texts = [str(text) for text in _several(typed.get("text"))] or [usual_text]
    if len(encoders) > 1 and len(texts) > 1 and len(encoders) != len(texts):
        raise Error(f"{len(encoders)} --encoder and {len(texts)} --text cannot be paired.")
    options = {key: typed[key] for key in _TEXT_OPTIONS if typed.get(key)}
    for option in options:
        if not any(option in find_encoder(encoder).options for encoder in encoders):
            raise Error(f"--{option.replace('_', '-')} applies to none of the encoders given.")
    count = max(len(encoders), len(texts)) if encoders else 0
    return [
        parse(
            Input,
            {"encoder": encoder, "text": text}
            | {
                key: value for key, value in options.items() if key in find_encoder(encoder).options
            },
            "Options",
        )
        for encoder, text in zip((encoders * count)[:count], (texts * count)[:count], strict=True)
    ]


def experiment(typed: Mapping[str, Any], usual_split: str = "test") -> Experiment:
    """`usual_split` is the default beside --unseen."""
    chosen = {key: typed[key] for key in Experiment.model_fields if typed.get(key) is not None}
    chosen["model"] = plugins.load(chosen.get("model", "simple"))
    model = find_model(parse(Experiment, chosen, "Options").model)
    usual = "validation" if model.trains else "all"
    chosen.setdefault("eval", usual_split if typed.get("unseen") else usual)
    chosen["inputs"] = inputs(typed, "article" if model.trains else "prompts")
    parsed = parse(Experiment, chosen, "Options")
    if (own := model.encoder) and (typed.get("encoder") or typed.get("text")):
        warn(f"{parsed.model} learns from {own.kind}, and uses no --encoder or --text.")
    if typed.get("corpus") and not own:
        raise Error(f"--corpus is for a model that counts words, and {parsed.model} does not.")
    return parsed


def resources(typed: Mapping[str, Any]) -> Resources:
    dump = Path(typed["corpus"]) if typed.get("corpus") else None
    return Resources(
        compute=choose_compute(typed.get("device") or "auto", typed.get("plain", False)),
        dataset=load_dataset(Path(typed.get("dataset") or OUT)),
        cache=Cache(Path(typed.get("work") or WORK)),
        corpus=Corpus(dump, typed.get("workers"), typed.get("scheduler")),
        offline=typed.get("offline", False),
        by_position=typed.get("by_position", False),
    )


def bench(features: str | Path | None, typed: Mapping[str, Any]) -> Bench:
    on = resources(typed)
    opened = open_features(features, on.dataset, on.cache, on.by_position)
    opened.backbone_saw = typed.get("backbone_saw") or opened.backbone_saw
    if opened.splits:
        if typed.get("unseen"):
            raise Error(f"{opened.name} has splits of its own, so --unseen does not apply.")
        if others := [row.name for row in on.dataset.classes if row.wnid not in opened.splits]:
            warn(
                f"{len(others)} classes are not in {opened.name}, and are left out: {some(others)}."
            )
        on.dataset = joining.with_splits(on.dataset, opened.splits)
    elif typed.get("unseen"):
        unseen = joining.read_class_list(Path(typed["unseen"]), on.dataset, on.by_position)
        on.dataset = joining.with_unseen(on.dataset, unseen)
    return Bench(**vars(on), features=opened)
