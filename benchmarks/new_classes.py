"""What helps on classes that are really new: one change at a time to recipes/new-classes.toml.

    python benchmarks/new_classes.py DATA --dataset DIR --work WORK

DIR and WORK are those of a build of the testbed. Only the training classes are read: each is held
out twice, with its whole subtree. Ideas that were not shipped are written out here.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from math import log
from pathlib import Path

import numpy as np
from torch.nn.functional import normalize

import imagenet_wiki
from imagenet_wiki.benchmarks import arguments, plugins
from imagenet_wiki.benchmarks.data.words import inverse_document_frequencies, split_words
from imagenet_wiki.benchmarks.experiment import Experiment, Input
from imagenet_wiki.benchmarks.models.base import Scorer, Task
from imagenet_wiki.benchmarks.models.linear import RidgeSettings, fit_ridge
from imagenet_wiki.benchmarks.recipes import Overrides, read_recipes
from imagenet_wiki.benchmarks.reports import Result
from imagenet_wiki.benchmarks.runs import protocol
from imagenet_wiki.index.articles import fetch_articles
from imagenet_wiki.text import Article
from imagenet_wiki.text.languages import language_of

SEEDS = 6
ENGLISH = language_of("en")
Weighted = Iterable[tuple[str, float]]  # pieces of text, and what each of their words counts


def by_section(article: Article) -> Weighted:
    for section in article.sections:
        is_visual = not section.heading or ENGLISH.visual.visual_heading.search(section.heading)
        is_unrelated = ENGLISH.visual.unrelated_heading.search(section.heading)
        yield " ".join(section.paragraphs), 3 if is_visual else 0.3 if is_unrelated else 1


def by_sentence(article: Article) -> Weighted:
    for sentence in ENGLISH.grammar.sentences(article.text):
        looks = ENGLISH.visual.looks.intersection(split_words(sentence[:1].lower() + sentence[1:]))
        yield sentence, 1 + min(len(looks), 3)


def write_tfidf(path: Path, pieces: dict[str, Weighted]) -> str:
    """As `--encoder tfidf` does, but with weights."""
    documents = {wnid: Counter[str]() for wnid in pieces}
    for wnid, texts in pieces.items():
        for text, weight in texts:
            counts = Counter(split_words(text.lower()))
            documents[wnid].update({word: count * weight for word, count in counts.items()})
    documents = {wnid: counts for wnid, counts in documents.items() if counts}
    idf = inverse_document_frequencies(documents.values())
    shared = sorted((w for w in idf if idf[w] < log(len(documents) + 1)), key=lambda w: (idf[w], w))
    columns = {word: i for i, word in enumerate(shared[:20_000])}
    vectors = np.zeros((len(documents), len(columns)), np.float32)
    for vector, counts in zip(vectors, documents.values(), strict=True):
        for word in counts.keys() & columns.keys():
            vector[columns[word]] = min(counts[word], 1 + log(max(counts[word], 1))) * idf[word]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
    np.savez(path, vectors=vectors, wnids=list(documents))
    return str(path)


def texts_to_try(work: Path) -> dict[str, dict[str, Weighted]]:
    workspace = imagenet_wiki.open_workspace(work=work)
    own = {wnid: choice.titles for wnid, choice in workspace.choices().items()}
    names = {
        c.wnid: [a.names[0][:1].upper() + a.names[0][1:] for a in c.ancestors if a.depth <= 3]
        for c in workspace.classes
    }
    found = workspace.index.resolve({name for each in names.values() for name in each})
    above = {w: [found[n].entry.title for n in each if n in found][:2] for w, each in names.items()}
    wanted = {title for titles in (*own.values(), *above.values()) for title in titles}
    articles, _ = fetch_articles(workspace.index, wanted, workspace.origin.markup, 1)

    def read(titles: dict, weigh: Callable[[Article], Weighted]) -> dict[str, Weighted]:
        return {
            wnid: [piece for title in each if title in articles for piece in weigh(articles[title])]
            for wnid, each in titles.items()
        }

    return {
        "sections": read(own, by_section),
        "sentences": read(own, by_sentence),
        "ancestors' articles": read(above, lambda article: [(article.text, 1)]),
        "ancestors' names": {
            c.wnid: [("".join(split_words(a.names[0])), 1) for a in c.ancestors]
            for c in workspace.classes
        },
    }


def standardised(task: Task, settings: RidgeSettings) -> Scorer:
    """Each class's scores get mean 0 and deviation 1 over the training images."""
    score = fit_ridge(task, settings)
    scores = score(task.images)
    return lambda images: (score(images) - scores.mean(0)) / scores.std(0)


def centred(task: Task, settings: RidgeSettings) -> Scorer:
    """What the unseen classes' classifiers have in common is taken out."""
    weights = normalize(fit_ridge(task, settings).weight)
    return lambda images: images @ normalize(weights - weights.mean(0)).T


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--dataset", type=Path, default=Path("imagenet-wiki"))
    parser.add_argument("--work", type=Path, default=Path(".imagenet-wiki"))
    options = parser.parse_args()
    glove = {"glove": str(options.data / "zsl" / "glove.6B.50d.subset.txt.gz")}
    path = Path(__file__).parent / "recipes" / "new-classes.toml"
    [recipe] = read_recipes([path], Overrides(glove, {"eval": "subtrees"}))
    (_, chosen), (_, four_texts) = recipe.runs[:2]
    bench = arguments.open_bench(options.data / "zsl" / "features.npz", vars(options))

    def changed(**fields: object) -> Experiment:
        return chosen.model_copy(update=fields)

    with tempfile.TemporaryDirectory() as scratch:
        files = {
            name: write_tfidf(Path(scratch, f"{number}.npz"), pieces)
            for number, (name, pieces) in enumerate(texts_to_try(options.work).items())
        }
        tries = {
            "the recipe": chosen,
            "best.toml's four texts": four_texts,
            "without the correction for hubs": changed(settings={}),
            "without GloVe": changed(inputs=chosen.inputs[:3]),
            "standardised scores for hubs": changed(model=plugins.load(standardised), settings={}),
            "centred classifiers for hubs": changed(model=plugins.load(centred), settings={}),
        }
        for name, file in files.items():
            weighed = [Input(encoder=file), *chosen.inputs[1:]]
            added = [*chosen.inputs, Input(encoder=file, weight=0.35)]
            label = f"plus {name}" if "ancestors" in name else f"with weights for {name}"
            tries[label] = changed(inputs=added if "ancestors" in name else weighed)
        print("| on subtrees | top-1 | top-5 | top-5, against the recipe |\n" + "|---" * 4 + "|")
        rows: list[Result] = []
        for label, experiment in tries.items():
            records = protocol.run(bench, experiment, SEEDS, Path(scratch))
            rows.append(row := Result(label, records, Path(scratch)))
            mean, low, high, _ = row.difference(rows[0])
            change = f"{mean:+z.1f} ({low:+z.1f} to {high:+z.1f})" * (row is not rows[0])
            print(f"| {label} | {row.top1:.1f} | {row.top5:.1f} | {change} |", flush=True)


if __name__ == "__main__":
    main()
