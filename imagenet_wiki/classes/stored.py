"""Converting classes to and from the JSON that the work folder and lock files hold.

The JSON is an object with two lists. "ancestors" has every distinct ancestor once, as
`[wnid, names, depth]`, since thousands of classes share them. "classes" has a record for each
class, with its fields by name, and with its ancestors as indices into the first list.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from imagenet_wiki.classes.model import Ancestor, ImageClass, ListEntry, Sense

_DEFAULT_BY_FIELD = {field.name: field.default for field in fields(ImageClass)}


def classes_as_json(classes: Sequence[ImageClass]) -> dict[str, list[Any]]:
    """Return the classes as an object for `json.dumps`, with the keys "ancestors" and "classes"."""
    ancestors = dict.fromkeys(ancestor for c in classes for ancestor in c.ancestors)
    index_by_ancestor = {ancestor: index for index, ancestor in enumerate(ancestors)}
    return {
        "ancestors": [[ancestor.wnid, ancestor.names, ancestor.depth] for ancestor in ancestors],
        "classes": [_class_to_record(c, index_by_ancestor) for c in classes],
    }


def classes_from_json(stored: dict[str, Any]) -> list[ImageClass]:
    """Rebuild the classes from an object that `classes_as_json` made."""
    ancestors = [Ancestor(wnid, tuple(names), depth) for wnid, names, depth in stored["ancestors"]]
    return [_record_to_class(record, ancestors) for record in stored["classes"]]


def _class_to_record(c: ImageClass, index_by_ancestor: Mapping[Ancestor, int]) -> dict[str, Any]:
    """Return a class's fields by name, leaving out those that have their default value."""
    record = {}
    for name, default in _DEFAULT_BY_FIELD.items():
        value = getattr(c, name)
        if value != default:
            record[name] = value
    record["ancestors"] = [index_by_ancestor[ancestor] for ancestor in c.ancestors]
    return record


def _record_to_class(record: dict[str, Any], ancestors: Sequence[Ancestor]) -> ImageClass:
    """Rebuild one class. `ancestors` is the shared list that the record's indices point into."""
    values = {name: _list_to_tuple(value) for name, value in record.items()}
    values["ancestors"] = tuple(ancestors[index] for index in record["ancestors"])
    senses = record.get("senses", ())
    values["senses"] = tuple(Sense(rank, tuple(others)) for rank, others in senses)
    values["guesses"] = tuple(tuple(guess) for guess in record.get("guesses", ()))
    if record.get("given"):
        values["given"] = ListEntry(*map(_list_to_tuple, record["given"]))
    return ImageClass(**values)


def _list_to_tuple(value: Any) -> Any:
    return tuple(value) if type(value) is list else value
