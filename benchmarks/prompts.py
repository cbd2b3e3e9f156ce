"""How well SigLIP classifies with our prompts and others', and what each kind of sentence adds.

python -m benchmarks.prompts DATA [--work DIR] [--choosing]

With --choosing it gives what each kind adds, on the three datasets that every choice was made on
and on ILSVRC's even labels. Without, it compares all five, and ILSVRC's odd labels, with others'.
"""

import json
from collections import Counter
from dataclasses import replace

import numpy as np

from benchmarks.suite import Labelled, arguments, built, datasets
from imagenet_wiki.benchmarks.data.prompt_files import PHOTO_TEMPLATE
from imagenet_wiki.benchmarks.reports.intervals import confidence_interval
from imagenet_wiki.classifier.towers import class_vectors
from imagenet_wiki.dataset.prompts.caption_words import read_caption_words
from imagenet_wiki.dataset.prompts.length import sentence_if_fits, sentence_with_clauses
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.visual import visual_sentences

OF_OTHERS = {"OpenAI": ("openai.json", 6), "CuPL": ("cupl.json", 8)}  # and the most for a class


def from_wikipedia(data: Labelled) -> dict[str, list[list[str]]]:
    """Return the kinds of prompt that are not shipped, by name, each with every class's sentences.

    `contrast` is the sentence with the most words that the other classes lack.
    """
    starts = [next(iter(of["name"])).rstrip(".") for of in data.by_kind]
    said = [
        [s for a in of[:1] for s in visual_sentences(a.sections, ENGLISH)[:12]]
        for of in data.articles
    ]
    said = [
        [s for s in of if sentence_if_fits(f"{start}. {s}")]
        for start, of in zip(starts, said, strict=True)
    ]
    uses = Counter(stem for of in said for stem in ENGLISH.grammar.stems(" ".join(of)))

    def rarity(text: str) -> float:
        return float(np.mean([1 / uses[stem] for stem in ENGLISH.grammar.stems(text)]))

    return {
        "definition": [
            [sentence_with_clauses(f"{start}, ", read_caption_words(a).definition) for a in of[:1]]
            for start, of in zip(starts, data.articles, strict=True)
        ],
        "appearance": [[f"{a}. {s}" for s in of[:2]] for a, of in zip(starts, said, strict=True)],
        "contrast": [
            [f"{a}. {s}" for s in sorted(of, key=rarity)[-1:]]
            for a, of in zip(starts, said, strict=True)
        ],
    }


def main() -> None:
    given, towers = arguments(__doc__)

    def top1(data: Labelled, prompts: list[list[str]]) -> np.ndarray:
        """Return the accuracy, in percent, of each class that has pictures."""
        vectors = class_vectors(towers, [list(filter(None, of)) for of in prompts]).numpy()
        right = (data.features @ vectors.T).argmax(1) == data.labels
        return np.array([100 * right[data.labels == c].mean() for c in np.unique(data.labels)])

    def compare(data: Labelled, others: dict[str, list[list[str]]]) -> None:
        ours = top1(data, data.prompts())
        print(f"{data.name}: ours {ours.mean():.1f}")
        for name, prompts in others.items():
            lead = confidence_interval((ours - (theirs := top1(data, prompts))).tolist(), -100)
            bounds = f"{lead.low:+z.1f} to {lead.high:+z.1f}"
            print(f"  {name} {theirs.mean():.1f}; ours {lead.mean:+z.1f} ({bounds})", flush=True)

    def kinds(data: Labelled) -> dict[str, list[list[str]]]:
        found = {f"without {kind}": data.prompts(without=kind) for kind in data.shipped[0][1:]}
        if data.name == "ILSVRC":
            return found
        found["with gloss"] = data.prompts(plus="gloss")
        for kind, more in from_wikipedia(data).items():
            found[f"with {kind}"] = [a + b for a, b in zip(data.prompts(), more, strict=True)]
        return found

    def bare(names: list[str]) -> list[list[str]]:
        return [[PHOTO_TEMPLATE.format(name)] for name in names]

    for data in datasets(given):
        others = {"bare names": bare(data.names)}
        for name, (file, most) in OF_OTHERS.items():
            written = json.loads((given.data / "suite" / data.name / file).read_bytes())
            others[name] = [written[id][:: -(-len(written[id]) // most)] for id in data.ids]
        compare(data, kinds(data) if given.choosing else others)

    files = (
        next((given.data / "testbed").glob("*multistream.xml.bz2")),
        given.data / "zsl/siglip.npz",
    )
    options = {"classes": "1k", "correspondences": given.data / "published", "links": "none"}
    data = built("ILSVRC", *files, given.work, **options)
    half = data.labels % 2 != given.choosing
    data = replace(data, features=data.features[half], labels=data.labels[half])
    written = json.loads((given.data / "class-lists" / "openai_imagenet_names.json").read_bytes())
    others = {"bare names": bare(data.names), "OpenAI's names": bare(written)}
    compare(data, kinds(data) if given.choosing else others)


if __name__ == "__main__":
    main()
