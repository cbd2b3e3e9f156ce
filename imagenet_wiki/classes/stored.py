"""Classes as JSON, for the work folder and for lock files. A field at its default is left out."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from imagenet_wiki.classes.model import Ancestor, Hypothesis, ImageClass, ListEntry, Sense

_DEFAULTS = {field.name: field.default for field in fields(ImageClass)}


def classes_as_json(classes: Sequence[ImageClass]) -> dict[str, list[Any]]:
    # Thousands of classes share their ancestors, so each is stored once.
    ancestors = dict.fromkeys(ancestor for c in classes for ancestor in c.ancestors)
    numbers = {ancestor: number for number, ancestor in enumerate(ancestors)}

    def record(c: ImageClass) -> dict[str, Any]:
        values = {k: value for k, usual in _DEFAULTS.items() if (value := getattr(c, k)) != usual}
        return values | {"ancestors": [numbers[ancestor] for ancestor in c.ancestors]}

    return {
        "ancestors": [[a.wnid, a.names, a.depth] for a in ancestors],
        "classes": list(map(record, classes)),
    }


def classes_from_json(stored: dict[str, Any]) -> list[ImageClass]:
    ancestors = [Ancestor(wnid, tuple(names), depth) for wnid, names, depth in stored["ancestors"]]

    def image_class(record: dict[str, Any]) -> ImageClass:
        values: Any = {key: _frozen(value) for key, value in record.items()}
        values["ancestors"] = tuple(ancestors[number] for number in record["ancestors"])
        values["senses"] = tuple(Sense(rank, tuple(of)) for rank, of in record.get("senses", ()))
        values["guesses"] = tuple(Hypothesis(*guess) for guess in record.get("guesses", ()))
        if given := record.get("given"):
            values["given"] = ListEntry(*map(_frozen, given))
        return ImageClass(**values)

    return list(map(image_class, stored["classes"]))


def _frozen(value: Any) -> Any:
    return tuple(value) if type(value) is list else value
