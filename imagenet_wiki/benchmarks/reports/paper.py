"""The papers' own figures, for the runs whose data are the papers'."""

import re
from dataclasses import dataclass

from imagenet_wiki.benchmarks.features.xian_files import BACKBONE
from imagenet_wiki.benchmarks.records import Record

_ENCODERS = {
    "GloVe": r"glove\.840b\.300d.*",
    "word2vec": r"googlenews-vectors-negative300.*",
    "ALBERT": r"(albert/)?albert-xxlarge-v2",
    "name vectors": r"imagenet_w2v\.mat",
}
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
_MP500 = {
    ("cada-vae", "GloVe", "article"): "– / 50.50 (Table 4)",
    ("cada-vae", "name vectors", "names"): "– / 38.63 (Table 4)",
    ("cada-vae", "ALBERT", "article"): "18.73 / 44.03 (one run)",
    ("simple", "GloVe", "article"): "16.37 / 45.05 (one run)",
    ("simple", "ALBERT", "article"): "16.69 / 42.59 (one run)",
}
# CADA-VAE on GloVe articles: top-5 of animals, plants and others, by (group left out, control).
_GROUPS = {
    (None, False): "65.3 / 19.6 / 52.0",
    ("animal", False): "16.6 / 17.7 / 53.0",
    ("animal", True): "60.6 / 21.6 / 41.7",
    ("plant", False): "63.1 / 16.2 / 52.3",
    ("plant", True): "62.3 / 21.3 / 52.3",
}


@dataclass(frozen=True)
class _Match:
    split: str
    encoder: str
    text: str


def accuracy(record: Record) -> str:
    """The paper's top-1 / top-5 for this run, or nothing. The settings may differ: it tuned."""
    setup = record.setup
    if setup.leave_out:
        return ""
    if setup.model == "grounded":
        protocol = setup.eval == "ilsvrc" and record.seen_classes >= 15_000
        same = protocol and setup.preset == "paper" and not setup.generalized
        return "3.1 / 9.5, top-10 21.0 (Hascoet et al.)" if same else ""
    if not (match := _match(record)):
        return ""
    if match.split == "mp500":
        return _MP500.get((setup.model, match.encoder, match.text), "")
    figures = _VALIDATION.get((match.encoder, match.text))
    return f"{figures[0]:.2f} / {figures[1]:.2f} (Table 3)" if figures else ""


def by_group(record: Record) -> str:
    setup = record.setup
    if setup.model != "cada-vae" or _match(record) != _Match("mp500", "GloVe", "article"):
        return ""
    return _GROUPS.get((setup.leave_out, setup.control), "")


def _match(record: Record) -> _Match | None:
    setup = record.setup
    split = {
        ("validation", 250): "validation",
        ("test", 500): "mp500",
        ("mp500", 500): "mp500",
    }.get((setup.eval, record.scores["unseen"].classes))
    if not split or setup.backbone != BACKBONE or setup.model not in ("simple", "cada-vae"):
        return None
    if setup.generalized or setup.images_per_class or len(setup.inputs) != 1:
        return None
    spec = setup.inputs[0]
    if set(spec.model_dump(exclude_defaults=True)) - {"encoder", "encoder_version", "text"}:
        return None
    names = [name for name, form in _ENCODERS.items() if re.fullmatch(form, spec.encoder.lower())]
    return _Match(split, names[0], spec.text) if names else None
