"""Finding titles for thousands of names at once, each kind of search in one pass over the index.

Every search is a hash join, so none compares each name with each title, and every one keeps only
its best few titles for a name.
"""

from collections.abc import Iterable
from itertools import combinations

import pyarrow as pa
from rapidfuzz import fuzz

from imagenet_wiki.index.store import Index

_FEW = 6
_SHORTEST_FUZZY, _MIN_RATIO = 6, 85
_MOST_WORDS = 4  # of a title that is found by its parts

_NAMED = f"""SELECT key, min_by(title, (strlen(title), title), {_FEW}) FROM names
             WHERE key IN (SELECT value FROM wanted) GROUP BY key"""

# One or two slips leave the first five letters whole, or else the first and the last five.
_SPELLED_ALIKE = """
    WITH probes AS (SELECT value, unnest(range(strlen(value) - 2, strlen(value) + 3)) AS size
                    FROM wanted),
    alike AS (
        SELECT value, key FROM titles JOIN probes ON key[:5] = value[:5] AND strlen(key) = size
        WHERE jaro_similarity(key, value, 0.88) > 0
        UNION
        SELECT value, key FROM titles JOIN probes
            ON key[1] || key[-5:] = value[1] || value[-5:] AND strlen(key) = size
        WHERE jaro_similarity(key, value, 0.88) > 0)
    SELECT value, min_by(key, (levenshtein(key, value), key), 3) FROM alike GROUP BY value
"""

_RUNS = [
    " || ' ' || ".join(f"w{n}" for n in range(first, last))
    for first, last in combinations(range(_MOST_WORDS + 1), 2)
    if last - first < _MOST_WORDS
]
_PAIRS = [
    f"CASE WHEN w{a} < w{b} THEN w{a} || '|' || w{b} ELSE w{b} || '|' || w{a} END"
    for a, b in combinations(range(_MOST_WORDS), 2)
]
# A title in sentence case is a kind of thing, and one with more capitals mostly a proper name.
_BY_PARTS = rf"""
    WITH split AS (
        SELECT title, regexp_extract_all(lower(strip_accents(title)), '\pL{{2,}}') AS w
        FROM titles WHERE redirect IS NULL AND kind IS NULL AND strlen(title) <= 50),
    short AS (
        SELECT title, len(w) + 2 * regexp_matches(title, ' [A-Z0-9(]')::INT AS cost,
            {", ".join(f"rtrim(w[{n + 1}], 's') AS w{n}" for n in range(_MOST_WORDS))}
        FROM split WHERE len(w) BETWEEN 2 AND {_MOST_WORDS}),
    parts AS (SELECT title, cost, unnest([{", ".join(_RUNS + _PAIRS)}]) AS part FROM short)
    SELECT part, min_by(title, (cost, strlen(title), title), {_FEW}) FROM parts
    WHERE part IN (SELECT value FROM wanted) GROUP BY part
"""
# `Boeing 737` and `McDonnell Douglas DC-9`, without the one or two words of their make.
_BY_LAST_WORDS = rf"""
    WITH ends AS (
        SELECT title, unnest([regexp_extract(title, '^(\S+ ){{1}}(.+)', 2),
                              regexp_extract(title, '^(\S+ ){{2}}(.+)', 2)]) AS rest
        FROM titles WHERE strlen(title) <= 50 AND regexp_matches(title, '^[A-Z]\S* .*[0-9]'))
    SELECT key, min_by(title, (strlen(title), title), {5 * _FEW})
    FROM (SELECT title, lower(regexp_replace(rest, '[^[:alnum:]]', '', 'g')) AS key FROM ends)
    WHERE key IN (SELECT value FROM wanted) GROUP BY key
"""


def by_opening_name(index: Index, keys: Iterable[str]) -> dict[str, list[str]]:
    """The articles whose opening calls their subject by a name with this key."""
    return _search(index, _NAMED, keys)


def spelled_alike(index: Index, keys: Iterable[str]) -> dict[str, list[str]]:
    """The keys of titles that differ from each key by a letter or two."""
    found = _search(index, _SPELLED_ALIKE, (key for key in keys if len(key) >= _SHORTEST_FUZZY))
    return {
        key: [other for other in others if fuzz.ratio(key, other) >= _MIN_RATIO]
        for key, others in found.items()
    }


def by_parts(index: Index, parts: Iterable[str]) -> dict[str, list[str]]:
    """The short titles that hold each `run` or `pair` of words."""
    return _search(index, _BY_PARTS, parts)


def by_last_words(index: Index, keys: Iterable[str]) -> dict[str, list[str]]:
    """The titles with a number in them whose last words have this key."""
    keys = list(keys)
    return _search(index, _BY_LAST_WORDS, keys) if keys else {}


def run(words: Iterable[str]) -> str:
    """Words that stand together in a title."""
    return " ".join(word.rstrip("s") for word in words)


def pair(one: str, other: str) -> str:
    """Two words that stand anywhere in a title."""
    one, other = one.rstrip("s"), other.rstrip("s")
    return f"{one}|{other}" if one < other else f"{other}|{one}"


def _search(index: Index, query: str, values: Iterable[str]) -> dict[str, list[str]]:
    wanted = pa.table({"value": pa.array(list(set(values)), pa.string())})
    return dict(index.sql(query, wanted=wanted))
