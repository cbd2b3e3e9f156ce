"""Reading classes from parsed JSON, YAML or Python, where they may be part of a larger file.

The classes are a list, or a mapping whose keys are their labels (numbers), ids or names. Each class
is a string, a list of synonyms, or a record, which is a flat dict of fields.
"""

import re
from typing import Any

from imagenet_wiki.classes.files.parsed_class import (
    ParsedClass,
    look_like_labels,
    parse_class_string,
)
from imagenet_wiki.classes.files.records import Record, read_records
from imagenet_wiki.classes.model import WNID
from imagenet_wiki.support import Error, join_first_few, warn
from imagenet_wiki.support.literals import find_nested_container
from imagenet_wiki.support.tables import normalise_column_name

# COCO, Hugging Face, YOLO and torchvision keep their classes under these keys. The first one wins.
_CLASS_LIST_KEYS = (
    "categories",
    "id2label",
    "names",
    "classes",
    "class_to_idx",
    "class_names",
    "labels",
    "label2id",
    "idx_to_class",
    "classnames",
    "label_names",
)
# A key is an id, and not a name, if it is one word with a digit, or is like Open Images' /m/011k07.
_ID_KEY = re.compile(r"[\w.-]*\d[\w.-]*|/[gm]/\w+")
# A string with more spaces than this is taken for a sentence about a class, and not for a name.
_MAX_SPACES_IN_NAME = 5


def read_nested(file: str, data: Any, column: str | None) -> list[ParsedClass]:
    """Find and read the classes in `data`, the parsed content of the file that `file` names.

    `column` is the value of `--column`, if any. It is "key" or "value" for the side of a mapping
    that has the names, the field of each record that has them, or the key that the list is under.
    """
    if column is not None and column not in ("key", "value") and not _are_records(data, column):
        data = find_nested_container(file, data, [column])
        if data is None:
            raise Error(f"--column {column}: {file} has no list or mapping under that key.")
        column = None
    if isinstance(data, dict) and "columns" in data and "data" in data:
        # pandas writes a table so with orient="split".
        header = list(map(str, data["columns"]))
        data = [dict(zip(header, row, strict=False)) for row in data["data"]]

    data = _descend_to_classes(file, data, column)
    if isinstance(data, dict):
        return _read_mapping(file, data, column)
    if isinstance(data, list):
        return _read_list(file, data, column)
    raise Error(f"{file} holds neither a list of classes nor a mapping of them.")


def _descend_to_classes(file: str, data: Any, column: str | None) -> Any:
    """Return the part of `data` that holds the classes, going down the keys that datasets use."""
    while isinstance(data, dict) and not _are_records(data):
        inner = find_nested_container(file, data, _CLASS_LIST_KEYS)
        if inner is None and len(data) == 1 and not column:
            # CLIP_benchmark keeps the list under a single key, the name of the dataset.
            [inner] = data.values()
        if not isinstance(inner, list | dict):
            break
        data = inner
    return data


def _are_records(data: Any, required_field: str = "") -> bool:
    """Say whether a list or mapping holds several records, each with `required_field` if given."""
    values = list(data.values()) if isinstance(data, dict) else data
    if not isinstance(values, list) or len(values) < 2:
        return False
    return all(_is_record(value, required_field) for value in values)


def _is_record(value: Any, required_field: str) -> bool:
    """Say whether a value is a flat dict of one class's fields, with `required_field` if given."""
    if not isinstance(value, dict) or any(isinstance(inner, dict) for inner in value.values()):
        return False
    if "_type" in value:
        # This is a feature of a Hugging Face dataset, such as its ClassLabel.
        return False
    if required_field:
        return normalise_column_name(required_field) in map(normalise_column_name, value)
    # A dict with the key "0" maps labels to names, and so holds all the classes.
    return "0" not in value


def _read_list(file: str, values: list[Any], column: str | None) -> list[ParsedClass]:
    """Read a list with an item for each class. `column` is the records' field with the names."""
    value_by_place = dict(zip(_places(file, len(values)), values, strict=True))
    if all(isinstance(value, str) for value in values):
        return [parse_class_string(text.strip(), place) for place, text in value_by_place.items()]
    records = [Record(place, _to_cells(value, place)) for place, value in value_by_place.items()]
    return read_records(file, records, keep_numeric_ids=False, name_column=column)


def _read_mapping(file: str, mapping: dict[str, Any], column: str | None) -> list[ParsedClass]:
    """Read a mapping with an entry for each class, whether the names are its keys or its values.

    `column` is "key", "value", the records' field with the names, or None to go by the content.
    """
    key_by_place = dict(zip(_places(file, len(mapping)), mapping, strict=True))
    if _are_labels(list(mapping.values())):
        return [
            parse_class_string(key.strip(), place, int(mapping[key]))
            for place, key in key_by_place.items()
        ]
    if column == "key" or all(map(_has_sentences, mapping.values())):
        warn(f"{file}: only its keys are read, as the classes' names.")
        return [parse_class_string(key.strip(), place) for place, key in key_by_place.items()]

    keys_are_ids = column == "value" or all(map(_ID_KEY.fullmatch, mapping))
    if not (keys_are_ids or _are_records(mapping)):
        raise Error(
            f"{file} is a mapping with the keys {join_first_few(list(mapping), 5)}, which may not "
            "be classes. Give --column with the key that has their list. If the keys or the "
            f"values are themselves the names, give --column key or --column value."
        )
    records = []
    for place, key in key_by_place.items():
        cells = {field: cell for field, cell in _to_cells(mapping[key], place).items() if cell}
        field_of_key = "id" if keys_are_ids or "name" in cells else "name"
        records.append(Record(place, {field_of_key: key} | cells))
    return read_records(
        file,
        records,
        # Flowers-102 files its images by number, from 1. Numbers from 0 are only a model's labels.
        keep_numeric_ids="0" not in mapping,
        name_column=None if column == "value" else column,
    )


def _places(file: str, count: int) -> list[str]:
    """Return what messages call each of a file's first `count` entries."""
    return [f"{file}, entry {number}" for number in range(1, count + 1)]


def _are_labels(values: list[Any]) -> bool:
    """Say whether the values of a mapping are all numbers, and look like the classes' labels."""
    if not values or not all(str(value).isdecimal() for value in values):
        return False
    return look_like_labels([int(value) for value in values])


def _has_sentences(value: Any) -> bool:
    """Say whether a value is a list with a sentence in it, such as a class's prompts."""
    if not isinstance(value, list):
        return False
    return any(isinstance(item, str) and item.count(" ") > _MAX_SPACES_IN_NAME for item in value)


def _to_cells(value: Any, place: str) -> dict[str, str]:
    """Turn one class into a row of a table, as the text of each cell by its column's name.

    `value` is a record, a name, or a list of names that may hold a wnid, as
    `["n01440764", "tench"]` does. For anything else, raise Error and name `place`.
    """
    if isinstance(value, dict):
        return {
            normalise_column_name(field): _cell_text(content)
            for field, content in value.items()
            if not isinstance(content, dict)
        }
    strings = value if isinstance(value, list) else [value]
    if not strings or not all(isinstance(string, str) for string in strings):
        raise Error(f"{place} is {str(value)[:40]}, and neither a name nor a record of a class.")
    wnid = next(filter(WNID.fullmatch, strings), "")
    names = [string for string in strings if string != wnid]
    return {"wnid": wnid, "name": _cell_text(names)}


def _cell_text(value: Any) -> str:
    """Return a value as the text of a cell, with a bar between the items of a list."""
    if isinstance(value, list):
        return "|".join(map(str, value))
    return "" if value is None else str(value).strip()
