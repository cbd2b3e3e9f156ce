"""From what is typed on a command line to an experiment, and back.

`typed` is a command's options by parameter name.
"""

import json
import shlex
from pathlib import Path
from typing import Any

import yaml

from imagenet_wiki import progress
from imagenet_wiki.benchmarks.bench import Bench, open_bench
from imagenet_wiki.benchmarks.corpus import Corpus
from imagenet_wiki.benchmarks.encoders import takes_option
from imagenet_wiki.benchmarks.experiment import Experiment, Input, parse
from imagenet_wiki.errors import Error


def pairs(words: list[str] | None, option: str) -> dict[str, str]:
    found = {}
    for word in words or []:
        key, equals, value = word.partition("=")
        if not equals:
            raise Error(f"{option} takes NAME=VALUE, and {word!r} has no =.")
        found[key.strip()] = value.strip()
    return found


def _settings(words: list[str] | None) -> dict[str, Any]:
    """Values are read as YAML, so `512`, `true`, `null` and `[512, 256]` need no more quotes."""
    try:
        return {k.replace("-", "_"): yaml.safe_load(v) for k, v in pairs(words, "--set").items()}
    except yaml.YAMLError:
        raise Error(f"--set: cannot read {' '.join(words or [])}. A list is [1,2].") from None


def as_flags(settings: dict[str, Any]) -> str:
    words = (f"{key}={json.dumps(value, separators=(',', ':'))}" for key, value in settings.items())
    return " ".join(f"--set {shlex.quote(word)}" for word in words)


def inputs(typed: dict[str, Any]) -> list[Input]:
    """Pair encoders with texts in order. A single one of either goes with all of the other."""
    encoders, texts = list(typed["encoders"] or []), list(typed["texts"] or ["article"])
    if len(encoders) > 1 and len(texts) > 1 and len(encoders) != len(texts):
        raise Error(f"{len(encoders)} --encoder and {len(texts)} --text cannot be paired.")
    options = {key: typed[key] for key in Input.model_fields if typed.get(key)}
    for option in options:
        if not any(takes_option(encoder, option) for encoder in encoders):
            raise Error(f"--{option.replace('_', '-')} applies to none of the encoders given.")
    count = max(len(encoders), len(texts)) if encoders else 0
    return [
        parse(
            Input,
            {"encoder": encoder, "text": text}
            | {key: value for key, value in options.items() if takes_option(encoder, key)},
            "Options",
        )
        for encoder, text in zip((encoders * count)[:count], (texts * count)[:count], strict=True)
    ]


def experiment(typed: dict[str, Any]) -> Experiment:
    chosen = {key: typed[key] for key in Experiment.model_fields if key in typed}
    chosen |= {"inputs": inputs(typed), "settings": _settings(typed["settings"])}
    if typed["model"] == "grounded" and (typed["encoders"] or typed["texts"]):
        progress.warn("grounded learns from counts of words, and uses no --encoder or --text.")
    if typed["model"] != "grounded" and typed["corpus"]:
        raise Error("--corpus is for --model grounded.")
    return parse(Experiment, chosen, "Options")


def bench(typed: dict[str, Any]) -> Bench:
    dump = Path(typed["corpus"]) if typed["corpus"] else None
    return open_bench(
        Path(typed["dataset"]),
        typed["features"],
        Path(typed["work"]),
        backbone_saw=typed.get("backbone_saw"),
        corpus=Corpus(dump, typed["workers"], typed["scheduler"]),
        device=typed["device"],
        plain=typed["plain"],
        offline=typed["offline"],
    )
