"""Finding likely titles for thousands of class names at once, for the matcher.

Each kind of search is one pass over the index. It is a hash join, so it never compares each name
with each title, and it keeps only its best few titles for a name. In the SQL, `wanted` is a table
of the values that are searched for.

A key is a name or a title without case, accents or spaces: the key of `Red fox` is `redfox`.
"""

from collections.abc import Iterable
from itertools import combinations

import pyarrow as pa
from rapidfuzz import fuzz

from imagenet_wiki.index.store import Index

# These bound how many candidates a search gives the matcher for one value.
_TITLES_PER_VALUE = 6
_TITLES_PER_LAST_WORDS = 30
_SPELLINGS_PER_KEY = 3

# In a shorter key, one changed letter mostly makes another word.
_MIN_MISSPELT_KEY_LENGTH = 6
# SQL shortlists spellings by their Jaro similarity, from 0 to 1. Those that are kept must also
# reach this ratio of rapidfuzz's, from 0 to 100. Lower values find more slips and more strangers.
_MIN_JARO_SIMILARITY = 0.88
_MIN_SPELLING_RATIO = 85

# Only titles up to this size are split into words, which bounds the cost of those searches.
_MAX_TITLE_BYTES = 50
_MAX_TITLE_WORDS = 4

_BY_OPENING_NAME = f"""
    SELECT key, min_by(title, (strlen(title), title), {_TITLES_PER_VALUE}) FROM names
    WHERE key IN (SELECT value FROM wanted) GROUP BY key
"""

# One or two slips change a key's length by at most two. They mostly leave its first five letters
# whole, or else its first letter and its last five. So we join on the length and on either.
_BY_SPELLING = f"""
    WITH probes AS (SELECT value, unnest(range(strlen(value) - 2, strlen(value) + 3)) AS size
                    FROM wanted),
    alike AS (
        SELECT value, key FROM titles JOIN probes ON key[:5] = value[:5] AND strlen(key) = size
        WHERE jaro_similarity(key, value, {_MIN_JARO_SIMILARITY}) > 0
        UNION
        SELECT value, key FROM titles JOIN probes
            ON key[1] || key[-5:] = value[1] || value[-5:] AND strlen(key) = size
        WHERE jaro_similarity(key, value, {_MIN_JARO_SIMILARITY}) > 0)
    SELECT value, min_by(key, (levenshtein(key, value), key), {_SPELLINGS_PER_KEY})
    FROM alike GROUP BY value
"""

# These are SQL expressions. The columns w0, w1... hold a title's words, without a final s.
_WORD_COLUMNS = [f"rtrim(words[{n + 1}], 's') AS w{n}" for n in range(_MAX_TITLE_WORDS)]
# Each run of up to three neighbouring words, as `word_run` writes it.
_WORD_RUNS = [
    " || ' ' || ".join(f"w{n}" for n in range(start, end))
    for start, end in combinations(range(_MAX_TITLE_WORDS + 1), 2)
    if end - start < _MAX_TITLE_WORDS
]
# Each pair of words, as `word_pair` writes it.
_WORD_PAIRS = [
    f"CASE WHEN w{a} < w{b} THEN w{a} || '|' || w{b} ELSE w{b} || '|' || w{a} END"
    for a, b in combinations(range(_MAX_TITLE_WORDS), 2)
]
# The titles of least cost are kept. Each word costs 1. A later word that starts with a capital, a
# digit or a bracket adds 2, since a title in sentence case is a kind of thing, and others are
# mostly proper names.
_BY_WORDS = rf"""
    WITH split AS (
        SELECT title, regexp_extract_all(lower(strip_accents(title)), '\pL{{2,}}') AS words
        FROM titles WHERE redirect IS NULL AND kind IS NULL
            AND strlen(title) <= {_MAX_TITLE_BYTES}),
    short AS (
        SELECT title, len(words) + 2 * regexp_matches(title, ' [A-Z0-9(]')::INT AS cost,
            {", ".join(_WORD_COLUMNS)}
        FROM split WHERE len(words) BETWEEN 2 AND {_MAX_TITLE_WORDS}),
    parts AS (
        SELECT title, cost, unnest([{", ".join(_WORD_RUNS + _WORD_PAIRS)}]) AS part FROM short)
    SELECT part, min_by(title, (cost, strlen(title), title), {_TITLES_PER_VALUE}) FROM parts
    WHERE part IN (SELECT value FROM wanted) GROUP BY part
"""

# A title that starts with a capital and has a digit after its first word is taken without its
# first word, and again without its first two.
_BY_LAST_WORDS = rf"""
    WITH ends AS (
        SELECT title, unnest([regexp_extract(title, '^(\S+ ){{1}}(.+)', 2),
                              regexp_extract(title, '^(\S+ ){{2}}(.+)', 2)]) AS rest
        FROM titles
        WHERE strlen(title) <= {_MAX_TITLE_BYTES} AND regexp_matches(title, '^[A-Z]\S* .*[0-9]'))
    SELECT key, min_by(title, (strlen(title), title), {_TITLES_PER_LAST_WORDS})
    FROM (SELECT title, lower(regexp_replace(rest, '[^[:alnum:]]', '', 'g')) AS key FROM ends)
    WHERE key IN (SELECT value FROM wanted) GROUP BY key
"""


def by_opening_name(index: Index, keys: Iterable[str]) -> dict[str, list[str]]:
    """Return, for each key, the titles of articles whose opening gives their subject that name."""
    return _search(index, _BY_OPENING_NAME, keys)


def spelled_alike(index: Index, keys: Iterable[str]) -> dict[str, list[str]]:
    """Return, for each key that is not too short, the titles' keys within a letter or two of it."""
    long_keys = [key for key in keys if len(key) >= _MIN_MISSPELT_KEY_LENGTH]
    shortlists = _search(index, _BY_SPELLING, long_keys)
    return {
        key: [other for other in shortlist if fuzz.ratio(key, other) >= _MIN_SPELLING_RATIO]
        for key, shortlist in shortlists.items()
    }


def by_parts(index: Index, parts: Iterable[str]) -> dict[str, list[str]]:
    """Return, for each part, the titles of articles of two to four words that contain it.

    A part is a string made by `word_run` or by `word_pair`.
    """
    return _search(index, _BY_WORDS, parts)


def by_last_words(index: Index, keys: Iterable[str]) -> dict[str, list[str]]:
    """Return, for each key of a product's model, the titles that put a maker's name before it.

    `737` finds `Boeing 737`, and `dc9` finds `McDonnell Douglas DC-9`. The maker's name is one or
    two words, and only titles with a digit are searched.
    """
    keys = list(keys)
    return _search(index, _BY_LAST_WORDS, keys) if keys else {}


def word_run(words: Iterable[str]) -> str:
    """Return the part for `by_parts` that finds these lower-case words side by side in a title."""
    return " ".join(word.rstrip("s") for word in words)


def word_pair(one: str, other: str) -> str:
    """Return the part for `by_parts` that finds two lower-case words anywhere in a title."""
    return "|".join(sorted([one.rstrip("s"), other.rstrip("s")]))


def _search(index: Index, query: str, values: Iterable[str]) -> dict[str, list[str]]:
    """Run one of this file's queries, and return its results for each value that has any."""
    wanted = pa.table({"value": pa.array(list(set(values)), pa.string())})
    return dict(index.sql(query, wanted=wanted))
