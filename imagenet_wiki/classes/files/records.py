"""Classes as records with named fields: the rows of a CSV file, or objects in JSON."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from imagenet_wiki.classes.files.entry import (
    FILE_NAME,
    KINGDOMS,
    SYNSET_NAME,
    ListedClass,
    ancestor_of,
    from_label,
    is_mostly_repeats,
    items,
    names_in,
)
from imagenet_wiki.classes.model import SPLITS, WNID, split_named
from imagenet_wiki.support import Error, some, warn
from imagenet_wiki.support.tables import column_name

# What datasets call each field. Of several that a file has, the first is used.
FIELDS = {
    "id": ("id", "class_id", "folder", "image_dir_name", "code"),
    "synset": ("wnid", "synset", "synset_id", "wordnet_id"),
    "name": (
        *("names", "name", "class_name", "classname", "class_names", "display_name", "label_name"),
        *("category_name", "label", "labels", "class", "classes", "category", "categories"),
        *("common_name", "species", "scientific_name", "latin_name"),
    ),
    "gloss": ("gloss", "definition", "def", "description", "meaning"),
    "split": ("split", "set", "subset", "partition"),
    "number": ("position", "index", "idx", "class_index", "label_id", "coco_cat_id", "number"),
    "ancestors": ("ancestors",),
    "hint": ("kind", "supercategory", "superclass", "parent"),
}
_SYNONYMS = ("synonyms", "common_name", "scientific_name", "latin_name")
RANKS = ("genus", "family", "order", "class", "phylum", "kingdom")
_SYNSET = re.compile(f"{WNID.pattern}|{SYNSET_NAME.pattern}", re.IGNORECASE)
_MISTYPED_WNID = re.compile(r"n(\d{6,7}|\d{9})", re.IGNORECASE)

Fielded = tuple[str, Mapping[str, str]]  # its place, for messages, and its cells by column


def read_records(
    file: str, records: Sequence[Fielded], number_is_id: bool, column: str | None = None
) -> list[ListedClass]:
    """COCO's `id` is a label, and its folders go by name: there, a number is no class's id."""
    if not records:
        return []
    column = column and column_name(column)
    if column:
        records = _once_each(file, records, column)
    columns = list(dict.fromkeys(c for _, cells in records for c, value in cells.items() if value))
    numeric = [c for c in columns if all(cells.get(c, "").isdecimal() for _, cells in records)]
    ranks = [rank for rank in RANKS if rank in columns] if "genus" in columns else []
    roles = {"id": "id"} if "id" in records[0][1] else {}
    for role, known in FIELDS.items():
        unfit = {*ranks, *numeric} - {"names"} if role == "name" else ranks
        if found := [c for c in known if c in columns and c not in unfit]:
            roles[role] = found[0]
    if mids := [c for c, cell in records[0][1].items() if cell.startswith("/m/")]:  # Open Images
        roles["id"] = mids[0]
    if column or (len(columns) == 1 and not roles):
        roles["name"] = column or columns[0]
    if not roles.keys() & {"name", "synset", "id"}:
        raise Error(f"{file} has the fields {some(columns)}. Give --column with the names' one.")
    distinct = list({str(cells): (place, cells) for place, cells in records}.values())
    if (name := roles.get("name", "")) not in (column, "names") and _is_of_pictures(distinct, name):
        raise Error(f"{file} has a row for each picture. For each name once, give --column {name}.")
    labels = [c for c in (*FIELDS["number"], *FIELDS["name"][1:], *FIELDS["id"]) if c in numeric]
    roles |= {"number": labels[0]} if labels else {}
    if (roles.get("id") in numeric and not (number_is_id or ranks)) or "image_dir_name" in columns:
        roles["id"] = "image_dir_name"
    used = {*roles.values(), *_SYNONYMS, *ranks}
    if unused := [c or "one without a name" for c in columns if c not in used]:
        warn(f"{file}: not used: {', '.join(unused)}. The manual lists the fields that are read.")
    return [_read(place, cells, roles, ranks) for place, cells in records]


def _is_of_pictures(records: Sequence[Fielded], column: str) -> bool:
    names = [cells[column] for _, cells in records if cells.get(column)]
    has_files = any(map(FILE_NAME.search, records[0][1].values()))
    return len(set(names)) < len(names) and (has_files or is_mostly_repeats(names))


def _once_each(file: str, records: Sequence[Fielded], column: str) -> Sequence[Fielded]:
    """Of a table with a row for each picture: its names, with what goes with each, sorted."""
    if empty := [place for place, cells in records if not cells.get(column)]:
        raise Error(f"{empty[0]} has nothing in --column {column}.")
    if not _is_of_pictures(records, column):
        return records
    named = {cells[column]: (place, cells) for place, cells in records}
    pairs = {c: {(row[column], row.get(c)) for _, row in records} for c in records[0][1]}
    kept = [c for c in pairs if len(pairs[c]) == len(named)]
    warn(f"{file} repeats its names. Each is read once, in sorted order unless it has a label.")
    return [(at, {c: row.get(c, "") for c in kept}) for _, (at, row) in sorted(named.items())]


def _read(
    place: str, cells: Mapping[str, str], roles: Mapping[str, str], ranks: Collection[str]
) -> ListedClass:
    value = {role: cells.get(roles.get(role, "-"), "") for role in FIELDS}
    if roles.get("id") in cells and not value["id"]:
        raise Error(f"{place}: the id is empty.")
    for given in (value["id"], value["synset"]):
        if typo := _MISTYPED_WNID.fullmatch(given):
            raise Error(f"{place}: a wnid has eight digits. Is it meant as n{int(typo[1]):08d}?")
    identifier = value["id"] or (value["name"] if SYNSET_NAME.fullmatch(value["synset"]) else "")
    identifier = identifier or value["synset"] or value["name"]
    identifier = identifier.lower() if WNID.fullmatch(identifier) else identifier
    entry = from_label(value["name"], place)
    if roles.get("name") == "names":  # Our own column: a person wrote these as they are meant.
        entry = ListedClass(identifier, place, items(value["name"]), is_as_meant=True)
    synset = next(filter(_SYNSET.fullmatch, (value["synset"], identifier)), entry.synset)
    if not (entry.names or synset):
        raise Error(f"{place}: {identifier!r} is no wnid, so it needs a name, or --column.")
    if value["synset"] not in ("", synset, identifier):
        raise Error(f"{place}: {value['synset']!r} is neither a wnid nor a name such as dog.n.01.")
    if (split := split_named(value["split"])) and split not in SPLITS:
        raise Error(f"{place}: the split {split!r} is none of {', '.join(SPLITS)}.")
    others = (name for column in _SYNONYMS for name in names_in(cells.get(column, ""))[0])
    taxa = [cells[rank] for rank in ranks if cells.get(rank)]
    lineage = items(value["ancestors"]) or taxa or [a.names[0] for a in entry.ancestors]
    lineage = [*lineage, KINGDOMS.get(taxa[-1].lower(), "organism")] if taxa else lineage
    return replace(
        entry,
        wnid=identifier,
        names=tuple(dict.fromkeys((*entry.names, *others))),
        gloss=" ".join(value["gloss"].split()),
        split=split,
        ancestors=tuple(ancestor_of(text, depth) for depth, text in enumerate(lineage, start=1)),
        synset=synset.lower(),
        number=int(value["number"]) if value["number"].isdecimal() else entry.number,
        hint=entry.hint or value["hint"],
        taxa=tuple(taxa[:2]) or entry.taxa,
        is_id_a_name=identifier == value["name"] and not value["id"],
    )
