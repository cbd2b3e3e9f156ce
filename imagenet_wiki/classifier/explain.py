"""The sentences of a class's article that fit a picture, and fit the runner-up less."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

from imagenet_wiki.benchmarks.data.dataset import ClassRow, article_rows
from imagenet_wiki.benchmarks.predictions import Sentence
from imagenet_wiki.classifier.towers import Towers
from imagenet_wiki.text import Article, Section
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.visual import first_sentence, visual_sentences

_TRIED, _SHOWN = 12, 3  # sentences of a class. Each costs as much time as a prompt.
_LENGTHS = range(25, 320)


class Explainer:
    def __init__(
        self, dataset: Path, rows: Sequence[ClassRow], wanted: Collection[int], towers: Towers
    ) -> None:
        """`wanted` are the places in `rows` of the classes that will be asked about."""
        titles = {title for n in wanted for title in rows[n].titles}
        articles = {row["title"]: _article(row) for row in article_rows(dataset, titles)}
        self._sentences = {n: [*_of_class(rows[n], articles)][:_TRIED] for n in sorted(wanted)}
        texts = [s.text for found in self._sentences.values() for s in found]
        vectors = towers.vectors(texts, "visual") if texts else np.empty((0, 0))
        ends = np.cumsum([len(found) for found in self._sentences.values()])
        self._vectors = dict(zip(self._sentences, np.split(vectors, ends), strict=False))

    def sentences(self, image: np.ndarray, place: int, apart: np.ndarray) -> list[Sentence]:
        """`apart` points from the rival class's vector to this class's."""
        if not (found := self._sentences[place]):
            return []
        fit = self._vectors[place] @ (image / np.linalg.norm(image))
        worth = _standardised(fit) + _standardised(self._vectors[place] @ apart) / 2
        best = sorted(np.argsort(-worth, kind="stable")[:_SHOWN], key=lambda n: -fit[n])
        return [replace(found[n], score=round(float(fit[n]), 4)) for n in best]


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-9)


def _article(row: dict[str, Any]) -> Article:
    sections = (Section(s["heading"], s["level"], tuple(s["paragraphs"])) for s in row["sections"])
    return Article(tuple(sections), title=row["title"], url=row["url"] or "")


def _of_class(row: ClassRow, articles: dict[str, Article]) -> Iterator[Sentence]:
    for title, url in zip(row.titles, row.urls or [""] * len(row.titles), strict=True):
        if whole := articles.get(title):
            heading = unquote(url.partition("#")[2]).replace("_", " ")
            yield from _of_article(whole, (heading and whole.section(heading)) or whole)


def _of_article(whole: Article, part: Article) -> Iterator[Sentence]:
    texts = [first_sentence(part.sections, ENGLISH), *visual_sentences(part.sections, ENGLISH)]
    if len(texts) == 1:  # It has none on appearance.
        texts += [*ENGLISH.grammar.sentences(part.abstract)][:_SHOWN]
    written = [
        (section.heading, sentence)
        for section in whole.sections
        for paragraph in section.paragraphs
        for sentence in ENGLISH.grammar.sentences(paragraph)
    ]
    # A description has lost its measures and range, and the article's own words are quoted.
    found = (next((w for w in written if _is_from(text, w[1])), None) for text in texts if text)
    for heading, text in dict.fromkeys(filter(None, found)):
        if len(text) in _LENGTHS:
            anchor = f"#{quote(heading.replace(' ', '_'))}" if heading and whole.url else ""
            source = f"{whole.title} § {heading}" if heading else whole.title
            yield Sentence(text, 0.0, source, whole.url + anchor)


def _is_from(text: str, sentence: str) -> bool:
    words = re.findall(r"\w+", text)
    return bool(words) and words[0] in sentence and {*words} <= {*re.findall(r"\w+", sentence)}
