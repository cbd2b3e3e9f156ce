"""Searching the titles for what a person typed, mistakes and all."""

from rapidfuzz import fuzz, utils

from imagenet_wiki.index.store import Index, Target
from imagenet_wiki.wiki import title_key

_SHORTLIST = 60
# Titles that hold the words, and titles that start alike and are spelled alike. The second kind
# lies in one range of the sorted table, so neither compares the query with every title's spelling.
_QUERY = f"""
    (SELECT key FROM titles WHERE contains(key, $1) ORDER BY strlen(key), key LIMIT {_SHORTLIST})
    UNION
    (SELECT key FROM titles WHERE key >= $2 AND key < $3 AND abs(strlen(key) - strlen($1)) <= 3
     ORDER BY jaro_similarity(key, $1) DESC, key LIMIT {_SHORTLIST})
"""


def search_titles(index: Index, query: str, limit: int = 9) -> list[Target]:
    """The pages whose title, or a redirect's, is nearest to `query`, best first."""
    if not (key := title_key(query[:255])):
        return []
    keys = [row[0] for row in index.sql(_QUERY, [key, key[0], key[0] + "\U0010ffff"])]
    words = query[:255].split()
    keys += [title_key(" ".join(words[:n])) for n in range(1, len(words))]  # less a qualifier
    typed = index.site.normalise(query)

    def nearness(title: str) -> tuple[bool, float, float]:
        whole = fuzz.ratio(query, title, processor=utils.default_process)
        other = title_key(title)
        return title == typed, max(whole, fuzz.ratio(key, other), 70 * (key in other)), whole

    titles = [entry.title for entries in index.by_key(keys).values() for entry in entries]
    titles = sorted((t for t in titles if nearness(t)[1] >= 60), key=nearness, reverse=True)
    targets = index.resolve(titles[: 3 * limit])
    found: dict[str, Target] = {}
    for title in titles:
        if target := targets.get(title):
            found.setdefault(target.entry.title, target)
    return list(found.values())[:limit]
