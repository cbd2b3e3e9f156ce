"""Finding a class by the id or name that a person typed."""

from collections.abc import Sequence

from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.support import Error
from imagenet_wiki.text.names import typed_key

# A class file may have no longer name or id, so the rest of a query cannot help.
_MAX_QUERY_CHARACTERS = 255


def find_class(classes: Sequence[ImageClass], query: str) -> ImageClass:
    """Return the one class whose id or name is `query`. Raise Error if none or several are."""
    matches = find_classes(classes, query)
    if len(matches) > 1:
        options = "".join(f"\n  {c.wnid}  {_all_names(c)}: {c.gloss}" for c in matches)
        raise Error(f"{len(matches)} classes are named {query!r}. Give the id of one:{options}")
    return matches[0]


def find_classes(classes: Sequence[ImageClass], query: str) -> list[ImageClass]:
    """Return the class whose id is `query`, or else all the classes that have it as a name.

    Raise Error, with the nearest names, if there is none.
    """
    matches = classes_called(classes, query)
    if matches:
        return matches
    query = query[:_MAX_QUERY_CHARACTERS]
    suggestions = dict.fromkeys(f"{c.name} ({c.wnid})" for c in _nearest(classes, query))
    raise Error(f"No class is called {query!r}. The nearest: {', '.join(suggestions)}.")


def classes_called(classes: Sequence[ImageClass], query: str) -> list[ImageClass]:
    """Return the class whose id is `query`, or else all that have it as a name. There may be none.

    Letter case, underscores and extra spaces are forgiven. An exact id comes first, and a mere part
    of a name last.
    """
    with_exact_id = [c for c in classes if c.wnid == query]
    if with_exact_id:
        return with_exact_id
    wanted = typed_key(query[:_MAX_QUERY_CHARACTERS])
    with_id = [c for c in classes if typed_key(c.wnid) == wanted]
    if with_id:
        return with_id
    with_name = [c for c in classes if wanted in map(typed_key, (c.name, *c.names))]
    return with_name or [c for c in classes if wanted in map(typed_key, c.parts)]


def _all_names(image_class: ImageClass) -> str:
    return ", ".join(dict.fromkeys([image_class.name, *image_class.names]))


def _nearest(classes: Sequence[ImageClass], query: str) -> list[ImageClass]:
    """Return the classes of the few ids and names that are spelled most like `query`."""
    from rapidfuzz import fuzz, process

    class_by_name = {typed_key(name): c for c in classes for name in (c.wnid, c.name, *c.names)}
    ranked = process.extract(typed_key(query), list(class_by_name), scorer=fuzz.ratio)
    return [class_by_name[name] for name, _score, _index in ranked]
