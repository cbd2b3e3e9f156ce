"""`--encoder tfidf`: a bag of words, which needs no pretrained model."""

from collections import Counter
from math import log

import numpy as np

from imagenet_wiki.benchmarks.data.words import inverse_document_frequencies, split_words
from imagenet_wiki.benchmarks.encoders.base import Encoder

# The most dimensions that a vector may have. Vectors are dense, so this bounds their memory.
_MAX_VOCABULARY_SIZE = 20_000


def encode_texts(texts: list[str]) -> dict[str, np.ndarray]:
    """Return each text's vector of (1 + log(count)) × IDF for each word, scaled to unit length.

    The vocabulary is the words that the most texts share. A text with none of them is left out.
    """
    documents = [Counter(split_words(text.lower())) for text in texts]
    idf = inverse_document_frequencies(documents)
    # A word that only one text has says nothing of how classes relate.
    idf_of_one_text = log(len(texts) + 1)
    shared_words = [word for word in idf if idf[word] < idf_of_one_text]
    shared_words.sort(key=lambda word: (idf[word], word))
    columns = {word: column for column, word in enumerate(shared_words[:_MAX_VOCABULARY_SIZE])}

    vectors = {}
    for text, counts in zip(texts, documents, strict=True):
        known_words = [word for word in counts if word in columns]
        if known_words:
            vector = np.zeros(len(columns), np.float32)
            weights = [(1 + log(counts[word])) * idf[word] for word in known_words]
            vector[[columns[word] for word in known_words]] = weights
            vectors[text] = vector / np.linalg.norm(vector)
    return vectors


TFIDF = Encoder(
    "tfidf",
    accepts=lambda name: name == "tfidf",
    identify=lambda *_: ("tfidf", "1"),
    encode=lambda job: job.pooled(encode_texts(job.texts(whole_dataset=True))),
)
