"""Finding the class that a person means."""

from collections.abc import Sequence

from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.errors import Error


def find_class(classes: Sequence[ImageClass], query: str) -> ImageClass:
    """The class with this id or name. Anything else is refused, with the nearest matches."""
    wanted = _fold(query)
    found = [c for c in classes if _fold(c.wnid) == wanted]
    found = found or [c for c in classes if wanted in map(_fold, c.names)]
    if len(found) == 1:
        return found[0]
    if found:
        options = "".join(f"\n  {c.wnid}  {', '.join(c.names)}: {c.gloss}" for c in found)
        raise Error(f"{len(found)} classes are named {query!r}. Give the id of one:{options}")

    from rapidfuzz import fuzz, process

    owners = {_fold(word): c for c in classes for word in (c.wnid, *c.names)}
    nearest = [
        owners[word] for word, *_ in process.extract(wanted, list(owners), scorer=fuzz.ratio)
    ]
    listed = ", ".join(dict.fromkeys(f"{c.names[0]} ({c.wnid})" for c in nearest))
    raise Error(f"No class is called {query!r}. The nearest: {listed}.")


def _fold(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())
