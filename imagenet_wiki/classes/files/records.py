"""Reading classes from records: the rows of a table with a header, or objects in JSON.

A field is something that we read of a class, such as its name or its gloss (its definition).
A column is what one file calls a field, such as `class_name`. A class's label is the number that
its dataset gives it. Its synset is its meaning in WordNet, given as a wnid such as n02084071 or as
a name such as dog.n.01.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from imagenet_wiki.classes.files.parsed_class import (
    SYNSET_NAME,
    ParsedClass,
    are_few,
    are_names_of_pictures,
    kind_of_kingdom,
    parse_ancestors,
    parse_class_string,
    parse_names,
    split_items,
)
from imagenet_wiki.classes.model import SPLITS, WNID, standard_split_name
from imagenet_wiki.support import Error, join_first_few, warn
from imagenet_wiki.support.tables import normalise_column_name

# The manual's own column of names. What a person writes there is taken exactly as it is.
_VERBATIM_NAMES_COLUMN = "names"
# iNaturalist gives the name of each class's folder of images here, which makes the best id.
_FOLDER_COLUMN = "image_dir_name"

# What datasets call each field. Of several columns that a file has, the first here is used.
COLUMNS_BY_FIELD = {
    "id": ("id", "class_id", "folder", _FOLDER_COLUMN, "code"),
    "synset": ("wnid", "synset", "synset_id", "wordnet_id"),
    "name": (
        _VERBATIM_NAMES_COLUMN,
        "name",
        "class_name",
        "classname",
        "class_names",
        "display_name",
        "label_name",
        "category_name",
        "label",
        "labels",
        "class",
        "classes",
        "category",
        "categories",
        "common_name",
        "species",
        "scientific_name",
        "latin_name",
    ),
    "gloss": ("gloss", "definition", "def", "description", "meaning"),
    "split": ("split", "set", "subset", "partition"),
    "number": ("position", "index", "idx", "class_index", "label_id", "coco_cat_id", "number"),
    "ancestors": ("ancestors",),
    "hint": ("kind", "supercategory", "superclass", "parent"),
}
# The labels are in the first of these that holds only numbers, as a column `label` or `id` may.
_LABEL_COLUMNS = [
    column
    for field in ("number", "name", "id")
    for column in COLUMNS_BY_FIELD[field]
    if column != _VERBATIM_NAMES_COLUMN
]
# Each of these that a file has adds to a class's names.
_SYNONYM_COLUMNS = ("synonyms", "common_name", "scientific_name", "latin_name")
# The columns that classify a species, the narrowest first.
RANKS = ("genus", "family", "order", "class", "phylum", "kingdom")

_WNID_OR_SYNSET_NAME = re.compile(f"{WNID.pattern}|{SYNSET_NAME.pattern}", re.IGNORECASE)
_WNID_OF_WRONG_LENGTH = re.compile(r"n(\d{6,7}|\d{9})", re.IGNORECASE)


class Record(NamedTuple):
    """One row of a table, or one object in JSON."""

    place: str  # the file and the line or entry, for messages
    cells: Mapping[str, str]  # the text in each column, by the column's name


def read_records(
    file: str, records: Sequence[Record], keep_numeric_ids: bool, name_column: str | None = None
) -> list[ParsedClass]:
    """Work out which column holds which field, and return a class for each record.

    `file` is the file's name, for messages. `name_column` is the column with the names, if the user
    gave `--column`. Without `keep_numeric_ids`, ids that are all numbers count only as labels, and
    the classes go by their names, as COCO's do.
    """
    if not records:
        return []
    if name_column is not None:
        name_column = normalise_column_name(name_column)
    if name_column:
        records = _one_record_for_each_name(file, records, name_column)

    columns = _filled_columns(records)
    numeric_columns = [column for column in columns if _is_numeric(records, column)]
    # Only beside a genus are `class` and `order` the ranks of a species.
    rank_columns = [rank for rank in RANKS if rank in columns] if "genus" in columns else []

    column_by_field = _recognise_columns(records[0], columns, numeric_columns, rank_columns)
    if name_column:
        column_by_field["name"] = name_column
    elif len(columns) == 1 and not column_by_field:
        column_by_field["name"] = columns[0]
    if not column_by_field.keys() & {"name", "synset", "id"}:
        raise Error(
            f"{file} has the fields {join_first_few(columns)}. Give --column with the one that has "
            "the names."
        )
    if column_by_field.get("name", "") not in (name_column, _VERBATIM_NAMES_COLUMN):
        _refuse_table_of_pictures(file, records, column_by_field.get("name", ""))

    label_columns = [column for column in _LABEL_COLUMNS if column in numeric_columns]
    if label_columns:
        column_by_field["number"] = label_columns[0]
    has_numeric_ids = column_by_field.get("id") in numeric_columns
    # iNaturalist's species, which come with their ranks, do go by their numbers.
    ids_are_only_labels = has_numeric_ids and not (keep_numeric_ids or rank_columns)
    if ids_are_only_labels or _FOLDER_COLUMN in columns:
        # If the file lacks this column, its classes are left with no id but their names.
        column_by_field["id"] = _FOLDER_COLUMN

    _warn_of_unused(file, columns, [*column_by_field.values(), *_SYNONYM_COLUMNS, *rank_columns])
    return [_parse_record(record, column_by_field, rank_columns) for record in records]


def _filled_columns(records: Sequence[Record]) -> list[str]:
    """Return the columns in which any record has some text, in the order in which they appear."""
    filled = (column for record in records for column, text in record.cells.items() if text)
    return list(dict.fromkeys(filled))


def _is_numeric(records: Sequence[Record], column: str) -> bool:
    return all(record.cells.get(column, "").isdecimal() for record in records)


def _recognise_columns(
    first_record: Record,
    columns: Sequence[str],
    numeric_columns: Sequence[str],
    rank_columns: Sequence[str],
) -> dict[str, str]:
    """Return the column of each field that the file has, as in `{"name": "class_name"}`.

    `columns` are all that hold any text. The ranks among them are used for no other field, and
    those that hold only numbers are not used for the names.
    """
    column_by_field = {}
    if "id" in first_record.cells:
        # This holds even if the column is empty, so that the missing ids are reported.
        column_by_field["id"] = "id"
    for field, known_columns in COLUMNS_BY_FIELD.items():
        usable = set(columns) - set(rank_columns)
        if field == "name":
            usable -= set(numeric_columns) - {_VERBATIM_NAMES_COLUMN}
        present = [column for column in known_columns if column in usable]
        if present:
            column_by_field[field] = present[0]
    for column, text in first_record.cells.items():
        # Open Images has ids such as /m/011k07, in a column called LabelName.
        if text.startswith("/m/"):
            column_by_field["id"] = column
            break
    return column_by_field


def _warn_of_unused(file: str, columns: Sequence[str], used_columns: Sequence[str]) -> None:
    unused = [column or "one without a name" for column in columns if column not in used_columns]
    if unused:
        warn(f"{file}: not used: {', '.join(unused)}. The manual lists the fields that are read.")


def _refuse_table_of_pictures(file: str, records: Sequence[Record], name_column: str) -> None:
    """Raise Error if the table has a row for each picture. Identical rows count as one here."""
    distinct_records = list({str(record.cells): record for record in records}.values())
    if _is_table_of_pictures(distinct_records, name_column):
        raise Error(
            f"{file} has a row for each picture. "
            f"To read each name once, give --column {name_column}."
        )


def _is_table_of_pictures(records: Sequence[Record], name_column: str) -> bool:
    names = [record.cells[name_column] for record in records if record.cells.get(name_column)]
    return are_names_of_pictures(names, records[0].cells.values())


def _one_record_for_each_name(
    file: str, records: Sequence[Record], name_column: str
) -> Sequence[Record]:
    """Reduce a table with a row for each picture to a record for each name, sorted by name.

    Only the columns that depend on the name alone are kept, such as a label. A table of classes
    comes back unchanged. Raise Error if many records have no name.
    """
    nameless = [record for record in records if not record.cells.get(name_column)]
    if not are_few(len(nameless), len(records)):
        raise Error(f"{nameless[0].place} has nothing in --column {name_column}.")
    if not _is_table_of_pictures(records, name_column):
        return records

    records = [record for record in records if record.cells.get(name_column)]
    record_by_name = {record.cells[name_column]: record for record in records}
    kept_columns = []
    for column in records[0].cells:
        pairs = {(record.cells[name_column], record.cells.get(column)) for record in records}
        if len(pairs) == len(record_by_name):
            kept_columns.append(column)
    warn(f"{file} repeats its names. Each is read once, in sorted order unless it has a label.")

    reduced = []
    for name in sorted(record_by_name):
        place, cells = record_by_name[name]
        reduced.append(Record(place, {column: cells.get(column, "") for column in kept_columns}))
    return reduced


def _parse_record(
    record: Record, column_by_field: Mapping[str, str], rank_columns: Sequence[str]
) -> ParsedClass:
    """Turn one record into a class, or raise Error.

    `column_by_field` says which column holds each field, and `rank_columns` are those of RANKS that
    the file has.
    """
    place, cells = record
    fields = dict.fromkeys(COLUMNS_BY_FIELD, "")
    fields |= {field: cells.get(column, "") for field, column in column_by_field.items()}
    if column_by_field.get("id") in cells and not fields["id"]:
        raise Error(f"{place}: the id is empty.")
    _check_wnid_length(fields["id"], place)
    _check_wnid_length(fields["synset"], place)
    class_id = _choose_id(fields)

    # The name's cell may hold more than names, such as a wnid, a number or a hint in brackets.
    if column_by_field.get("name") == _VERBATIM_NAMES_COLUMN:
        from_name = ParsedClass(
            class_id, place, split_items(fields["name"]), has_verbatim_names=True
        )
    else:
        from_name = parse_class_string(fields["name"], place)

    if _WNID_OR_SYNSET_NAME.fullmatch(fields["synset"]):
        synset = fields["synset"]
    elif _WNID_OR_SYNSET_NAME.fullmatch(class_id):
        synset = class_id
    else:
        synset = from_name.synset
    must_have_name = from_name.has_verbatim_names or "name" not in column_by_field
    if must_have_name and not (from_name.names or synset):
        raise Error(f"{place}: {class_id!r} is not a wnid, so it needs a name, or --column.")
    if fields["synset"] not in ("", synset, class_id):
        raise Error(f"{place}: {fields['synset']!r} is neither a wnid nor a name such as dog.n.01.")

    split = standard_split_name(fields["split"])
    if split and split not in SPLITS:
        raise Error(f"{place}: the split {split!r} is none of {', '.join(SPLITS)}.")

    taxa = [cells[rank] for rank in rank_columns if cells.get(rank)]
    return replace(
        from_name,
        wnid=class_id,
        names=tuple(dict.fromkeys([*from_name.names, *_synonyms(cells)])),
        gloss=" ".join(fields["gloss"].split()),
        split=split,
        ancestors=parse_ancestors(_ancestor_names(fields["ancestors"], taxa, from_name)),
        synset=synset.lower(),
        number=int(fields["number"]) if fields["number"].isdecimal() else from_name.number,
        hint=from_name.hint or fields["hint"],
        taxa=tuple(taxa[:2]) or from_name.taxa,
        is_id_a_name=class_id == fields["name"] and not fields["id"],
    )


def _check_wnid_length(text: str, place: str) -> None:
    if match := _WNID_OF_WRONG_LENGTH.fullmatch(text):
        raise Error(f"{place}: a wnid has eight digits. Is it meant as n{int(match[1]):08d}?")


def _choose_id(fields: Mapping[str, str]) -> str:
    """Return a class's id from the text of its fields: its own id, or else its wnid or its name."""
    if fields["id"]:
        class_id = fields["id"]
    elif SYNSET_NAME.fullmatch(fields["synset"]):
        # LVIS gives a synset such as bench.n.01, but its classes go by their names.
        class_id = fields["name"] or fields["synset"]
    else:
        class_id = fields["synset"] or fields["name"]
    return class_id.lower() if WNID.fullmatch(class_id) else class_id


def _synonyms(cells: Mapping[str, str]) -> list[str]:
    """Return the further names that a record has in columns such as `common_name`."""
    synonyms: list[str] = []
    for column in _SYNONYM_COLUMNS:
        names, _bracketed = parse_names(cells.get(column, ""))
        synonyms += names
    return synonyms


def _ancestor_names(ancestors_cell: str, taxa: Sequence[str], from_name: ParsedClass) -> list[str]:
    """Return the names of a class's ancestors, nearest first, from the first source that has any.

    The sources are the column `ancestors`, the `taxa` in the columns of ranks (narrowest first),
    and what was parsed from the name's cell, which may spell out a whole lineage.
    """
    names = list(split_items(ancestors_cell) or taxa)
    if not names:
        names = [ancestor.names[0] for ancestor in from_name.ancestors]
    if taxa:
        names.append(kind_of_kingdom(taxa[-1]))
    return names
