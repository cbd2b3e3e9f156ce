"""Searching the titles for what a person typed, mistakes and all."""

from rapidfuzz import fuzz, utils

from imagenet_wiki.index.rows import Target
from imagenet_wiki.index.store import Index
from imagenet_wiki.text.names import title_key

_SHORTLIST = 20
_NEAR = 75  # Below this, a title only has some letters in common with the query.
# Keys that start with the query, and keys with its first letter that are spelled alike. Each lies
# in one range of a sorted table. The same query on reversed keys finds those that end alike.
_STARTING_ALIKE = f"""
    (SELECT key FROM {{table}} WHERE key >= $1 AND key < $1 || chr(1114111)
     GROUP BY key ORDER BY strlen(key), key LIMIT {_SHORTLIST})
    UNION
    (SELECT key FROM {{table}} WHERE key >= $2 AND key < $2 || chr(1114111)
        AND abs(strlen(key) - strlen($1)) <= 3 AND jaro_similarity(key, $1, 0.7) > 0
     GROUP BY key ORDER BY jaro_similarity(key, $1) DESC, key LIMIT {_SHORTLIST})
"""


def search_titles(index: Index, query: str, limit: int = 9) -> dict[str, Target]:
    """The titles nearest to `query`, best first, each with a page that no other leads to."""
    query = query[:255]
    if not (key := title_key(query)):
        return {}
    typed, words = index.site.normalise(query), query.split()

    def key_nearness(other: str) -> float:
        return max(fuzz.ratio(key, other), _NEAR if key in other else 0)

    def nearness(title: str) -> tuple[bool, float, float]:
        whole = fuzz.ratio(query, title, processor=utils.default_process)
        return title == typed, max(whole, key_nearness(title_key(title))), whole

    asked = index.ask_wiki(query)
    alike = _starting_alike(index, "titles", key)
    alike |= {other[::-1] for other in _starting_alike(index, "endings", key[::-1])}
    keys = sorted(alike, key=lambda other: (-key_nearness(other), len(other), other))[:_SHORTLIST]
    keys += [key, *map(title_key, asked)]
    keys += [title_key(" ".join(words[:n])) for n in range(1, len(words))]  # less a qualifier
    titles = [entry.title for entries in index.by_key(keys).values() for entry in entries]
    titles = sorted((t for t in titles if nearness(t)[1] >= _NEAR), key=nearness, reverse=True)
    titles = [*titles[: limit // 2], *asked, *titles[limit // 2 : 2 * limit]]
    targets = index.resolve(titles)
    best: dict[str, str] = {}
    for title in filter(targets.__contains__, titles):
        best.setdefault(targets[title].entry.title, title)
    return {title: targets[title] for title in list(best.values())[:limit]}


def _starting_alike(index: Index, table: str, key: str) -> set[str]:
    return {row[0] for row in index.sql(_STARTING_ALIKE.format(table=table), [key, key[0]])}
