"""Searching the index's titles for what a person typed, mistakes and all.

A key is a title without case, accents, spaces or qualifier: the key of `Red Fox (film)` is
`redfox`. Similarities run from 0 to 100, as rapidfuzz gives them.
"""

from typing import NamedTuple

from rapidfuzz import fuzz, utils

from imagenet_wiki.index.rows import Target
from imagenet_wiki.index.store import Index
from imagenet_wiki.text.names import title_key

# MediaWiki allows no longer title.
_MAX_QUERY_LENGTH = 255
# This bounds how many similar keys are fetched and scored.
_SHORTLIST_LENGTH = 20
# Below this, a title only has some letters in common with the query.
_MIN_SIMILARITY = 75

# These loose limits pass over the keys that are too unlike the query's to be worth sorting.
_MAX_LENGTH_DIFFERENCE = 3
_MIN_JARO_SIMILARITY = 0.7
# The last character of Unicode, so every key that starts with a prefix sorts before prefix + this.
_LAST_CHARACTER = "chr(1114111)"
# $1 is a key, and $2 its first letter. We take the shortest keys that start with $1, and the most
# similar keys that start with $2. Each kind lies in one range of the sorted table.
_KEYS_STARTING_ALIKE = f"""
    (SELECT key FROM {{table}} WHERE key >= $1 AND key < $1 || {_LAST_CHARACTER}
     GROUP BY key ORDER BY strlen(key), key LIMIT {_SHORTLIST_LENGTH})
    UNION
    (SELECT key FROM {{table}} WHERE key >= $2 AND key < $2 || {_LAST_CHARACTER}
        AND abs(strlen(key) - strlen($1)) <= {_MAX_LENGTH_DIFFERENCE}
        AND jaro_similarity(key, $1, {_MIN_JARO_SIMILARITY}) > 0
     GROUP BY key ORDER BY jaro_similarity(key, $1) DESC, key LIMIT {_SHORTLIST_LENGTH})
"""


class _Score(NamedTuple):
    """How well a title fits a query. A greater tuple is a better fit."""

    is_exact: bool
    similarity: float  # of the two keys or of the two whole texts, whichever is higher
    text_similarity: float  # of the two whole texts


def search_titles(index: Index, query: str, limit: int = 9) -> dict[str, Target]:
    """Return up to `limit` titles like `query`, best first, each with the page that it leads to.

    Of several titles that lead to one page, only the best is returned. If the index draws on a live
    wiki, the results of that wiki's own search are among them.
    """
    query = query[:_MAX_QUERY_LENGTH]
    if not title_key(query):
        return {}
    wiki_titles = index.ask_wiki(query)
    ranked = _rank_titles(index, query, wiki_titles)
    # The wiki's results follow our best few. We take spare titles, as several may share a page.
    half = limit // 2
    titles = [*ranked[:half], *wiki_titles, *ranked[half : 2 * limit]]
    targets = index.resolve(titles)
    best_title_by_page: dict[str, str] = {}
    for title in titles:
        if title in targets:
            best_title_by_page.setdefault(targets[title].entry.title, title)
    best_titles = list(best_title_by_page.values())[:limit]
    return {title: targets[title] for title in best_titles}


def _rank_titles(index: Index, query: str, wiki_titles: list[str]) -> list[str]:
    """Return the index's titles that are like the query, best first.

    `wiki_titles`, the results of the wiki's own search, are considered too.
    """
    query_key = title_key(query)
    keys = [*_shortlist_keys(index, query_key), query_key, *map(title_key, wiki_titles)]
    # The last words may be a qualifier, which a key lacks: "red fox film" is `Red Fox (film)`.
    words = query.split()
    keys += [title_key(" ".join(words[:count])) for count in range(1, len(words))]
    titles = [row.title for rows in index.by_key(keys).values() for row in rows]

    exact_title = index.site.normalise(query)
    scores = {}
    for title in titles:
        text_similarity = fuzz.ratio(query, title, processor=utils.default_process)
        similarity = max(text_similarity, _key_similarity(query_key, title_key(title)))
        scores[title] = _Score(title == exact_title, similarity, text_similarity)
    similar = [title for title in titles if scores[title].similarity >= _MIN_SIMILARITY]
    return sorted(similar, key=lambda title: scores[title], reverse=True)


def _shortlist_keys(index: Index, query_key: str) -> list[str]:
    """Return the keys most like the query's, among those that start or end as it does."""
    keys = _keys_starting_alike(index, "titles", query_key)
    # The table `endings` holds every key spelled backwards.
    reversed_keys = _keys_starting_alike(index, "endings", query_key[::-1])
    keys |= {key[::-1] for key in reversed_keys}
    ranked = sorted(keys, key=lambda key: (-_key_similarity(query_key, key), len(key), key))
    return ranked[:_SHORTLIST_LENGTH]


def _keys_starting_alike(index: Index, table: str, key: str) -> set[str]:
    """Return some keys of `table` that start with `key`, or resemble it and share its initial."""
    rows = index.sql(_KEYS_STARTING_ALIKE.format(table=table), [key, key[0]])
    return {other_key for (other_key,) in rows}


def _key_similarity(query_key: str, key: str) -> float:
    """Return how alike two keys are. A key that contains the query's is always alike enough."""
    similarity = fuzz.ratio(query_key, key)
    return max(similarity, _MIN_SIMILARITY) if query_key in key else similarity
