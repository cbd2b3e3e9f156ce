"""A class list within JSON, YAML or Python: a list, or a mapping by label, wnid or name."""

import re
from typing import Any

from imagenet_wiki.classes.files.entry import ListedClass, are_labels, from_label
from imagenet_wiki.classes.files.records import read_records
from imagenet_wiki.classes.model import WNID
from imagenet_wiki.support import Error, some, warn
from imagenet_wiki.support.literals import find_key
from imagenet_wiki.support.tables import column_name

# Where COCO, Hugging Face, YOLO and torchvision keep the list within a larger file, the best first.
_HOMES = (
    *("categories", "id2label", "names", "classes", "class_to_idx", "class_names", "labels"),
    *("label2id", "idx_to_class", "classnames", "label_names"),
)
_CODE = re.compile(r"[\w.-]*\d[\w.-]*|/[gm]/\w+")


def read_nested(file: str, data: Any, column: str | None) -> list[ListedClass]:
    if column not in (None, "key", "value") and not _are_records(data, column):
        if (data := find_key(file, data, [column])) is None:
            raise Error(f"--column {column}: {file} has no list or mapping under that key.")
        column = None
    if isinstance(data, dict) and {"columns", "data"} <= data.keys():  # pandas' orient="split"
        data = [dict(zip(map(str, data["columns"]), row, strict=False)) for row in data["data"]]
    while isinstance(data, dict) and not _are_records(data):
        inner = find_key(file, data, _HOMES)
        if inner is None and len(data) == 1 and not column:  # CLIP_benchmark: {dataset: [names]}
            inner = next(v if isinstance(v, list | dict) else None for v in data.values())
        if inner is None:
            break
        data = inner
    if isinstance(data, dict):
        return _from_mapping(file, data, column)
    if not isinstance(data, list):
        raise Error(f"{file} holds neither a list of classes nor a mapping of them.")
    places = [f"{file}, entry {number}" for number in range(1, len(data) + 1)]
    if all(isinstance(value, str) for value in data):
        return [from_label(value.strip(), place) for place, value in zip(places, data, strict=True)]
    records = [(place, _cells(place, value)) for place, value in zip(places, data, strict=True)]
    return read_records(file, records, False, column)


def _are_records(data: Any, field: str = "") -> bool:
    values = list(data.values()) if isinstance(data, dict) else data
    return (
        isinstance(values, list)
        and len(values) > 1
        and all(
            isinstance(record, dict)
            and not any(isinstance(value, dict) or key == "_type" for key, value in record.items())
            and (column_name(field) in map(column_name, record) if field else "0" not in record)
            for record in values
        )
    )


def _from_mapping(file: str, data: dict[str, Any], column: str | None) -> list[ListedClass]:
    places = [f"{file}, entry {number}" for number in range(1, len(data) + 1)]
    rows, values = list(zip(places, data, data.values(), strict=True)), list(data.values())
    by_id = column == "value" or all(map(_CODE.fullmatch, data))
    numbers = [int(value) for value in values if str(value).isdecimal()]
    if data and len(numbers) == len(data) and are_labels(numbers):
        return [from_label(key.strip(), place, int(value)) for place, key, value in rows]
    if column == "key" or all(map(_is_prose, values)):
        warn(f"{file}: only its keys are read, as the classes' names.")
        return [from_label(key.strip(), place) for place, key, _ in rows]
    if not (by_id or _are_records(data)):
        raise Error(
            f"{file} is a mapping with the keys {some(list(data), 5)}, and not surely one of "
            "classes. Give --column with the key that has their list. If the keys or the values "
            "are themselves the names, give --column key or --column value."
        )
    records = []
    for place, key, value in rows:
        cells = {field: cell for field, cell in _cells(place, value).items() if cell}
        records.append((place, {"id" if by_id or "name" in cells else "name": key} | cells))
    # Flowers-102 files its images by number, from 1. A list from 0 is a model's labels.
    return read_records(file, records, "0" not in data, None if column == "value" else column)


def _is_prose(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(v, str) and v.count(" ") > 5 for v in value)


def _cells(place: str, value: Any) -> dict[str, str]:
    if isinstance(value, dict):
        return {column_name(k): _text(v) for k, v in value.items() if not isinstance(v, dict)}
    parts = value if isinstance(value, list) else [value]
    if not (parts and all(isinstance(part, str) for part in parts)):
        raise Error(f"{place} is {str(value)[:40]}, and neither a name nor a record of a class.")
    wnid = next(filter(WNID.fullmatch, parts), "")
    return {"wnid": wnid, "name": _text([part for part in parts if part != wnid])}


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "|".join(map(str, value))
    return "" if value is None else str(value).strip()
