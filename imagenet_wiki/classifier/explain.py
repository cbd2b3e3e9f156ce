"""`--explain`: the sentences of a class's article that fit a picture, and fit its rival less."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
from huggingface_hub import metadata_load

from imagenet_wiki.benchmarks.data.dataset import ClassRow, article_rows
from imagenet_wiki.benchmarks.predictions import Sentence
from imagenet_wiki.classifier.towers import Towers
from imagenet_wiki.text import Article, Section
from imagenet_wiki.text.languages import language_of
from imagenet_wiki.text.visual import first_sentence, visual_sentences

# How many of a class's sentences are compared with a picture. Each takes as long as a prompt.
_SENTENCES_TRIED = 12
_SENTENCES_SHOWN = 3
# A sentence of fewer bytes says little. In bytes, a word is about as long in any script.
_MIN_SENTENCE_BYTES = 25
# The model would not read the end of a longer one.
_MAX_SENTENCE_CHARACTERS = 320
# The weight of setting the class apart from its rival, beside that of fitting the picture.
_CONTRAST_WEIGHT = 0.5
_TINY = 1e-9


class Explainer:
    """The sentences of some classes' articles, with their vectors."""

    def __init__(self, export: Path, rows: Sequence[ClassRow], towers: Towers) -> None:
        """Read and encode the sentences of these classes, from the dataset in `export`."""
        language = _language_of_export(export)
        titles = {title for row in rows for title in row.titles}
        articles = {
            row["title"]: _as_article(row, language) for row in article_rows(export, titles)
        }
        self._sentences = {
            row.wnid: list(islice(_sentences_of_class(row, articles), _SENTENCES_TRIED))
            for row in rows
        }
        texts = [sentence.text for found in self._sentences.values() for sentence in found]
        self._vectors = {}
        if texts:
            self._vectors = dict(zip(texts, towers.vectors(texts, "visual"), strict=True))

    def best_sentences(self, wnid: str, image: np.ndarray, contrast: np.ndarray) -> list[Sentence]:
        """Return the class's best sentences for a picture's features, the best fit first.

        `contrast` points from the rival class's vector to this class's.
        """
        sentences = self._sentences[wnid]
        if not sentences:
            return []
        vectors = np.stack([self._vectors[sentence.text] for sentence in sentences])
        image = image.astype(np.float32)
        fits = vectors @ image / (np.linalg.norm(image) + _TINY)
        merits = _standardise(fits) + _CONTRAST_WEIGHT * _standardise(vectors @ contrast)
        best = np.argsort(-merits, kind="stable")[:_SENTENCES_SHOWN]
        scored = [replace(sentences[index], score=round(float(fits[index]), 4)) for index in best]
        return sorted(scored, key=lambda sentence: -sentence.score)


def _standardise(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + _TINY)


def _language_of_export(export: Path) -> str:
    """Return the code of the articles' language, which is the first that the card lists."""
    card = metadata_load(export / "README.md") or {}
    languages = card.get("language") or "en"
    return languages if isinstance(languages, str) else languages[0]


def _as_article(row: dict[str, Any], language: str) -> Article:
    """Return the article in a row of an export's config `articles`."""
    sections = tuple(
        Section(section["heading"], section["level"], tuple(section["paragraphs"]))
        for section in row["sections"]
    )
    return Article(sections, title=row["title"], url=row["url"] or "", language=language)


def _sentences_of_class(row: ClassRow, articles: dict[str, Article]) -> Iterator[Sentence]:
    """Yield the sentences that describe a class. A URL with an anchor means only that section."""
    for title, url in zip(row.titles, row.urls or [""] * len(row.titles), strict=True):
        article = articles.get(title)
        if article is None:
            continue
        heading = unquote(url.partition("#")[2]).replace("_", " ")
        section = article.section(heading) if heading else None
        yield from _quote(_descriptions(section or article, article.language), article)


def _descriptions(article: Article, language_code: str) -> list[str]:
    """Return the first sentence and those on appearance, or the opening if there are none such."""
    language = language_of(language_code)
    others = visual_sentences(article.sections, language)
    if not others:
        others = list(islice(language.grammar.sentences(article.abstract), _SENTENCES_SHOWN))
    return [first_sentence(article.sections, language), *others]


def _quote(descriptions: list[str], article: Article) -> Iterator[Sentence]:
    """Yield the article's own sentence for each description, which may have lost some words."""
    grammar = language_of(article.language).grammar
    heading_by_sentence: dict[str, str] = {}
    for section in article.sections:
        for paragraph in section.paragraphs:
            for sentence in grammar.sentences(paragraph):
                heading_by_sentence.setdefault(sentence, section.heading)
    originals = [_find_original(text, list(heading_by_sentence)) for text in descriptions]
    for text in dict.fromkeys(originals):
        if len(text.encode()) < _MIN_SENTENCE_BYTES or len(text) >= _MAX_SENTENCE_CHARACTERS:
            continue
        heading = heading_by_sentence[text]
        if not heading:
            yield Sentence(text, 0.0, article.title, article.url)
        else:
            url = f"{article.url}#{quote(heading.replace(' ', '_'))}" if article.url else ""
            yield Sentence(text, 0.0, f"{article.title} § {heading}", url)


def _find_original(description: str, sentences: list[str]) -> str:
    """Return the first of the sentences that has all the words of a description, or else ""."""
    words = re.findall(r"\w+", description)
    for sentence in sentences if words else []:
        # The first test is only the quicker one.
        if words[0] in sentence and set(words) <= set(re.findall(r"\w+", sentence)):
            return sentence
    return ""
