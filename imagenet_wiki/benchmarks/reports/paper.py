"""The figures that the papers published, to be shown beside runs on the papers' own data.

"The paper" is Bujwid and Sullivan (2021). Only the grounded model's figure is Hascoet et al.'s.
"""

import re

from imagenet_wiki.benchmarks.features.xian_files import BACKBONE
from imagenet_wiki.benchmarks.runs.records import Record

# One of the paper's experiments: its model, split, encoder and text.
_Key = tuple[str, str, str, str]

# The paper's encoders, each with a pattern for the name of its file or model in lower case.
_ENCODER_PATTERNS = {
    "GloVe": r"glove\.840b\.300d.*",
    "word2vec": r"googlenews-vectors-negative300.*",
    "ALBERT": r"(albert/)?albert-xxlarge-v2",
    "name vectors": r"imagenet_w2v\.mat",
}
# The paper's name for a split, by our `--eval` and the number of unseen classes that it must have.
_SPLITS = {("validation", 250): "validation", ("test", 500): "mp500", ("mp500", 500): "mp500"}
# Top-1 and top-5 on the validation split, by encoder and text, from the paper and its published
# results. They are shown beside either of the paper's models.
_TABLE_3 = {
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
_TABLE_3_MODELS = ("simple", "cada-vae")
# Top-1 and top-5 on the test split.
_TEST_ACCURACY: dict[_Key, str] = {
    ("cada-vae", "mp500", "GloVe", "article"): "– / 50.50 (Table 4)",
    ("cada-vae", "mp500", "name vectors", "names"): "– / 38.63 (Table 4)",
    ("cada-vae", "mp500", "ALBERT", "article"): "18.73 / 44.03 (one run)",
    ("simple", "mp500", "GloVe", "article"): "16.37 / 45.05 (one run)",
    ("simple", "mp500", "ALBERT", "article"): "16.69 / 42.59 (one run)",
}
# The one experiment that the paper scores by group.
_GROUPS_EXPERIMENT: _Key = ("cada-vae", "mp500", "GloVe", "article")
# Its top-5 on animals, plants and others, by the group left out and whether the run is the control.
_GROUP_ACCURACY = {
    (None, False): "65.3 / 19.6 / 52.0",
    ("animal", False): "16.6 / 17.7 / 53.0",
    ("animal", True): "60.6 / 21.6 / 41.7",
    ("plant", False): "63.1 / 16.2 / 52.3",
    ("plant", True): "62.3 / 21.3 / 52.3",
}
# Hascoet et al.'s result, with ILSVRC's classes unseen.
_GROUNDED_ACCURACY = "3.1 / 9.5, top-10 21.0 (Hascoet et al.)"
# They train on 20,000 classes. A run with at least this many counts as their experiment.
_MIN_GROUNDED_SEEN_CLASSES = 15_000


def accuracy(record: Record) -> str:
    """Return the published top-1 / top-5 for this run's experiment, or "" if there is none."""
    setup = record.setup
    if setup.leave_out or setup.generalized:
        return ""
    is_hascoets_protocol = setup.eval == "ilsvrc" and setup.preset == "paper"
    if is_hascoets_protocol and record.seen_classes >= _MIN_GROUNDED_SEEN_CLASSES:
        return _GROUNDED_ACCURACY if setup.model == "grounded" else ""
    key = _experiment_key(record)
    if key is None:
        return ""
    model, split, encoder, text = key
    if split == "validation" and model in _TABLE_3_MODELS and (encoder, text) in _TABLE_3:
        top1, top5 = _TABLE_3[encoder, text]
        return _with_tokens_remark(f"{top1:.2f} / {top5:.2f} (Table 3)", record)
    return _with_tokens_remark(_TEST_ACCURACY.get(key, ""), record)


def accuracy_by_group(record: Record) -> str:
    """Return the paper's top-5 on animals / plants / others for this run, or "" if it has none."""
    if _experiment_key(record) != _GROUPS_EXPERIMENT:
        return ""
    figure = _GROUP_ACCURACY.get((record.setup.leave_out, record.setup.control), "")
    return _with_tokens_remark(figure, record)


def comparison_notes(records: list[Record]) -> list[str]:
    """Return the notes on how these runs differ from the published figures shown beside them."""
    compared = [record for record in records if accuracy(record) or accuracy_by_group(record)]
    if not compared:
        return []
    notes = [
        "The paper's figures are for comparison, and ours do not reproduce them exactly: its text "
        "is of its own dump and renderer, and its settings are those of its own search."
    ]
    if any(map(_averages_word_vectors, compared)):
        notes.append(
            "Other word tokens: the paper averages the vectors of Stanza's tokens, punctuation "
            "included, and we those of runs of letters and digits."
        )
    return notes


def _averages_word_vectors(record: Record) -> bool:
    """Tell whether the run is one of the paper's experiments with GloVe or word2vec."""
    key = _experiment_key(record)
    if key is None:
        return False
    _, _, encoder, _ = key
    return encoder in ("GloVe", "word2vec")


def _with_tokens_remark(figure: str, record: Record) -> str:
    """Add a remark to a published figure if the paper split its text into words in another way."""
    if figure and _averages_word_vectors(record):
        return f"{figure}, with other word tokens"
    return figure


def _experiment_key(record: Record) -> _Key | None:
    """Return which of the paper's experiments the run is, or None if its data or options differ."""
    setup = record.setup
    if setup.backbone != BACKBONE or setup.generalized or setup.images_per_class:
        return None
    split = _SPLITS.get((setup.eval, record.scores["unseen"].classes))
    if split is None or len(setup.inputs) != 1:
        return None
    [spec] = setup.inputs
    options = set(spec.model_dump(exclude_defaults=True)) - {"encoder", "encoder_version", "text"}
    if options:
        return None
    for encoder, pattern in _ENCODER_PATTERNS.items():
        if re.fullmatch(pattern, spec.encoder.lower()):
            return setup.model, split, encoder, spec.text
    return None
