"""The papers' own figures, for the runs whose data are the papers'."""

import re
from typing import Any

from imagenet_wiki.benchmarks.features.xian_files import BACKBONE
from imagenet_wiki.benchmarks.runs.records import Record

_ENCODERS = {
    "GloVe": r"glove\.840b\.300d.*",
    "word2vec": r"googlenews-vectors-negative300.*",
    "ALBERT": r"(albert/)?albert-xxlarge-v2",
    "name vectors": r"imagenet_w2v\.mat",
}
_SPLITS = {("validation", 250): "validation", ("test", 500): "mp500", ("mp500", 500): "mp500"}
# Top-1 and top-5, from Bujwid and Sullivan (2021) and their published results.
_VALIDATION = {
    ("GloVe", "article"): (40.24, 77.96),
    ("GloVe", "names"): (29.47, 59.26),
    ("GloVe", "gloss"): (22.41, 54.91),
    ("GloVe", "names+gloss"): (33.26, 65.47),
    ("word2vec", "article"): (36.14, 72.80),
    ("ALBERT", "article"): (31.29, 64.92),
    ("ALBERT", "abstract"): (22.71, 52.84),
    ("ALBERT", "names"): (14.19, 30.53),
    ("ALBERT", "gloss"): (19.67, 48.09),
    ("ALBERT", "names+gloss"): (21.38, 49.75),
    ("name vectors", "names"): (27.87, 61.91),
}
# By model, split, encoder and text.
_ACCURACY = {
    **{
        (model, "validation", *inputs): f"{top1:.2f} / {top5:.2f} (Table 3)"
        for model in ("simple", "cada-vae")
        for inputs, (top1, top5) in _VALIDATION.items()
    },
    ("cada-vae", "mp500", "GloVe", "article"): "– / 50.50 (Table 4)",
    ("cada-vae", "mp500", "name vectors", "names"): "– / 38.63 (Table 4)",
    ("cada-vae", "mp500", "ALBERT", "article"): "18.73 / 44.03 (one run)",
    ("simple", "mp500", "GloVe", "article"): "16.37 / 45.05 (one run)",
    ("simple", "mp500", "ALBERT", "article"): "16.69 / 42.59 (one run)",
}
# Top-5 of animals, plants and others, by the group left out, and whether it is the control.
_GROUPS = {
    ("cada-vae", "mp500", "GloVe", "article"): {
        (None, False): "65.3 / 19.6 / 52.0",
        ("animal", False): "16.6 / 17.7 / 53.0",
        ("animal", True): "60.6 / 21.6 / 41.7",
        ("plant", False): "63.1 / 16.2 / 52.3",
        ("plant", True): "62.3 / 21.3 / 52.3",
    }
}
# With the paper's preset, ILSVRC's classes unseen, and nearly all of the others seen.
_ON_ILSVRC = {"grounded": "3.1 / 9.5, top-10 21.0 (Hascoet et al.)"}


def accuracy(record: Record) -> str:
    """The paper's top-1 / top-5 for this run, or nothing. `differences` goes beside it."""
    setup = record.setup
    if setup.leave_out or setup.generalized:
        return ""
    if (setup.eval, setup.preset) == ("ilsvrc", "paper") and record.seen_classes >= 15_000:
        return _ON_ILSVRC.get(setup.model, "")
    return _marked(_ACCURACY.get(_key(record), ""), record)


def by_group(record: Record) -> str:
    by_left_out = _GROUPS.get(_key(record), {})
    return _marked(by_left_out.get((record.setup.leave_out, record.setup.control), ""), record)


def differences(records: list[Record]) -> list[str]:
    """Why the figures that stand beside these runs are not of the very same experiment."""
    shown = [record for record in records if accuracy(record) or by_group(record)]
    notes = [
        "The paper's figures are for comparison, and ours do not reproduce them exactly: its text "
        "is of its own dump and renderer, and its settings are those of its own search."
    ]
    if any(map(_averages_words, shown)):
        notes.append(
            "Other word tokens: the paper averages the vectors of Stanza's tokens, punctuation "
            "included, and we those of runs of letters and digits."
        )
    return notes if shown else []


def _averages_words(record: Record) -> bool:
    return bool(key := _key(record)) and key[2] in ("GloVe", "word2vec")


def _marked(figure: str, record: Record) -> str:
    return f"{figure}, with other word tokens" if figure and _averages_words(record) else figure


def _key(record: Record) -> Any:
    """The run's key in the tables above; None unless it has the paper's data."""
    setup = record.setup
    if setup.backbone != BACKBONE or setup.generalized or setup.images_per_class:
        return None
    plain = {"encoder", "encoder_version", "text"}
    if len(setup.inputs) != 1 or set(setup.inputs[0].model_dump(exclude_defaults=True)) - plain:
        return None
    [spec], split = setup.inputs, _SPLITS.get((setup.eval, record.scores["unseen"].classes))
    names = (name for name, form in _ENCODERS.items() if re.fullmatch(form, spec.encoder.lower()))
    return setup.model, split, next(names, None), spec.text
