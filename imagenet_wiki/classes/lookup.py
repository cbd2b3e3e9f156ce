"""Finding the class that a person means."""

from collections.abc import Sequence

from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.support import Error
from imagenet_wiki.text.names import as_typed


def find_class(classes: Sequence[ImageClass], query: str) -> ImageClass:
    """The class with this id or name. Anything else is refused, with the nearest matches."""
    found = find_classes(classes, query)
    if len(found) > 1:
        options = "".join(f"\n  {c.wnid}  {', '.join(c.names)}: {c.gloss}" for c in found)
        raise Error(f"{len(found)} classes are named {query!r}. Give the id of one:{options}")
    return found[0]


def find_classes(classes: Sequence[ImageClass], query: str) -> list[ImageClass]:
    """The class with this id, or all that have this name; at least one."""
    if found := classes_called(classes, query):
        return found

    from rapidfuzz import fuzz, process

    wanted = as_typed(query[:255])
    owners = {as_typed(word): c for c in classes for word in (c.wnid, *c.names)}
    nearest = [
        owners[word] for word, *_ in process.extract(wanted, list(owners), scorer=fuzz.ratio)
    ]
    listed = ", ".join(dict.fromkeys(f"{c.names[0]} ({c.wnid})" for c in nearest))
    raise Error(f"No class is called {query[:255]!r}. The nearest: {listed}.")


def classes_called(classes: Sequence[ImageClass], query: str) -> list[ImageClass]:
    """Return the class with this id, or all that have this name. There may be none."""
    wanted = as_typed(query[:255])
    found = [c for c in classes if c.wnid == query]
    found = found or [c for c in classes if as_typed(c.wnid) == wanted]
    return found or [c for c in classes if wanted in map(as_typed, c.names)]
