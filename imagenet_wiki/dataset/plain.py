"""The config `plain`: a flat table that a training loop can index by label.

It has no list and no null, so PyTorch's DataLoader can batch its rows as they are.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.dataset.lock import Lock
from imagenet_wiki.dataset.parts import Related
from imagenet_wiki.dataset.prompts import unique_names

_TEXT_COLUMNS = ("wnid", "name", "title", "text", "abstract", "url", "relation")


def in_label_order(lock: Lock) -> list[ImageClass]:
    """Return a dataset's classes in the order of their list.

    In ImageNet's sets ILSVRC's classes come first, so that each has its usual label.
    """
    classes = sorted(lock.classes, key=lambda c: c.position)
    if lock.is_of_our_sets:
        classes.sort(key=lambda c: (c.label is None, c.label or 0))
    return classes


def plain_schema(classes: Sequence[ImageClass]) -> pa.Schema:
    """Return the table's columns, with the note by which `datasets` makes `label` a ClassLabel."""
    features: dict[str, Any] = {"label": {"names": unique_names(classes), "_type": "ClassLabel"}}
    features |= {column: {"dtype": "string", "_type": "Value"} for column in _TEXT_COLUMNS}
    columns = [("label", pa.int64()), *((column, pa.string()) for column in _TEXT_COLUMNS)]
    return pa.schema(columns, {"huggingface": json.dumps({"info": {"features": features}})})


def plain_rows(
    classes: Sequence[ImageClass], chosen: Mapping[str, Related]
) -> Iterator[dict[str, Any]]:
    """Yield a row for each class, with its first article. A class with none has empty strings."""
    for label, c in enumerate(classes):
        row = dict.fromkeys(_TEXT_COLUMNS, "") | {"label": label, "wnid": c.wnid, "name": c.name}
        if chosen[c.wnid]:
            article, relation = chosen[c.wnid][0]
            row |= {
                "title": article.title,
                "text": article.text,
                "abstract": article.abstract,
                "url": article.url,
                "relation": relation,
            }
        yield row
