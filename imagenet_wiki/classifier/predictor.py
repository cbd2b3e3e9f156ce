"""From pictures to results, among a fixed list of classes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import torch

from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.data.dataset import ClassRow, Dataset
from imagenet_wiki.benchmarks.data.prompt_files import PHOTO_TEMPLATE
from imagenet_wiki.benchmarks.models.adapt import MIN_PICTURES
from imagenet_wiki.benchmarks.predictions import ClassScore, Prediction
from imagenet_wiki.classifier.class_folders import ClassFolders
from imagenet_wiki.classifier.encoding import PictureEncoder
from imagenet_wiki.classifier.example_sources import ExampleSource, encode_examples
from imagenet_wiki.classifier.examples import Examples
from imagenet_wiki.classifier.explain import Explainer
from imagenet_wiki.classifier.inputs import Input
from imagenet_wiki.classifier.probabilities import (
    Probabilities,
    compute_probabilities,
    unit_vectors,
)
from imagenet_wiki.classifier.shipped import vectors_for
from imagenet_wiki.classifier.text_scores import TextVectors, everyday_prompts
from imagenet_wiki.classifier.towers import Towers
from imagenet_wiki.support import format_count, join_first_few, say, warn

# Sentences are given for the winner and the runner-up.
_EXPLAINED_CLASSES = 2
_DECIMALS = 4


def encode_classes(towers: Towers, classes: Dataset) -> TextVectors:
    """Return the vectors that pictures are compared with, for these classes."""
    prompts = [row.prompts or [PHOTO_TEMPLATE.format(row.name)] for row in classes.classes]
    everyday = vectors_for(towers, everyday_prompts())
    return TextVectors(vectors_for(towers, prompts), everyday, towers.scale())


class Predictor:
    """A model with its classes' vectors. It does not change once made, so threads may share it."""

    def __init__(
        self,
        classes: Dataset,
        towers: Towers,
        examples: ExampleSource | None,
        articles: Path | None,
        picture_cache: Cache | None,
    ) -> None:
        """Encode the classes and examples. `articles` is the export to take sentences from."""
        self._folders = ClassFolders(classes.classes)
        self._rows = classes.classes
        self._index_by_id = {row.wnid: index for index, row in enumerate(self._rows)}
        self._towers = towers
        self._articles = articles
        self._texts = encode_classes(towers, classes)
        self._encoder = PictureEncoder(towers, self._texts.classes.shape[1], picture_cache)
        self._examples = None
        if examples is not None:
            labelled = encode_examples(examples, self._folders, self._encoder)
            labels = torch.tensor([self._index_by_id[wnid] for wnid in labelled.wnids])
            self._examples = Examples(unit_vectors(labelled.features), labels, self._texts)

    def predict(self, inputs: Iterable[Input], top: int, adapt: bool) -> list[Prediction]:
        """Return a result for each picture, in order, with its `top` classes or with an error."""
        encoded = self._encoder.encode(inputs)
        results = encoded.results
        features = encoded.features()
        # The place among the results of each row of features.
        places = np.array([place for place, result in enumerate(results) if not result.error])
        if adapt and len(places) < MIN_PICTURES:
            warn(f"--adapt changes nothing: it needs at least {MIN_PICTURES} pictures.")

        truths = self._classes_of_folders(encoded.folders)
        rank_count = max(top, _EXPLAINED_CLASSES) if self._articles else top
        scored_examples = 0
        for block in compute_probabilities(features, self._texts, self._examples, adapt):
            for place, (classes, none, answer), is_example in zip(
                places[block.rows],
                self._rank(block, rank_count),
                block.is_example.tolist(),
                strict=True,
            ):
                result = replace(results[place], classes=classes, none_of_these=none, answer=answer)
                truth = truths[place]
                if truth and is_example:
                    scored_examples += 1
                elif truth:
                    result = replace(result, truth=truth.name, is_right=answer == truth.wnid)
                results[place] = result
        if scored_examples:
            say(f"The accuracy leaves out {format_count(scored_examples, 'example')}.")

        if self._articles:
            self._add_sentences([results[place] for place in places], features, self._articles)
            results = [replace(result, classes=result.classes[:top]) for result in results]
        return results

    def _rank(
        self, block: Probabilities, count: int
    ) -> Iterator[tuple[list[ClassScore], float, str | None]]:
        """Yield each picture's best classes, its probability of "none of these", and its answer."""
        order = block.classes.argsort(dim=1, descending=True, stable=True)[:, :count]
        for indices, cosines, probabilities, none, is_none in zip(
            order.tolist(),
            block.cosines.gather(1, order).tolist(),
            block.classes.gather(1, order).tolist(),
            block.none.tolist(),
            block.is_none.tolist(),
            strict=True,
        ):
            classes = list(map(self._class_score, indices, cosines, probabilities))
            yield classes, round(none, _DECIMALS), None if is_none else classes[0].wnid

    def _class_score(self, index: int, cosine: float, probability: float) -> ClassScore:
        row = self._rows[index]
        return ClassScore(
            row.wnid,
            row.name,
            round(cosine, _DECIMALS),
            list(row.titles),
            list(row.urls),
            round(probability, _DECIMALS),
        )

    def _classes_of_folders(self, folders: list[tuple[str, ...]]) -> list[ClassRow | None]:
        """Return the class that each picture's folders name, or None.

        Unless most pictures have one, none has: a lone folder `beach` may well hold a holiday.
        """

        @cache
        def class_named(names: tuple[str, ...]) -> ClassRow | None:
            for name in names:
                wnids = self._folders.classes_called(name)
                if len(wnids) == 1:
                    return self._rows[self._index_by_id[wnids[0]]]
            return None

        truths = [class_named(names) for names in folders]
        if sum(truth is not None for truth in truths) <= len(truths) / 2:
            return [None] * len(truths)
        others = sorted({names[0] for names in folders if names and not class_named(names)})
        if others:
            warn(
                f"The accuracy leaves out folders of no class ({len(others):,}): "
                f"{join_first_few(others)}."
            )
        return truths

    def _add_sentences(self, results: list[Prediction], features: np.ndarray, export: Path) -> None:
        """Give each of a result's two best classes the sentences that set it apart."""
        wnids = {best.wnid for result in results for best in result.classes[:_EXPLAINED_CLASSES]}
        rows = [self._rows[self._index_by_id[wnid]] for wnid in sorted(wnids)]
        explainer = Explainer(export, rows, self._towers)
        for result, image in zip(results, features, strict=True):
            pair = result.classes[:_EXPLAINED_CLASSES]
            vectors = self._texts.classes[[self._index_by_id[best.wnid] for best in pair]].numpy()
            for best, own, rival in zip(pair, vectors, vectors[::-1], strict=True):
                best.sentences.extend(explainer.best_sentences(best.wnid, image, own - rival))
