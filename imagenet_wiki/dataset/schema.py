"""The dataset's columns. A released column keeps its name and type."""

import pyarrow as pa

# Format 1 lacks the columns after `status`, and format 2 those after `relations`.
FORMAT = 4
FIRST_FORMAT_WITH_NAME = 4  # It brought the column `name`, and the config `plain`.

_STRINGS = pa.list_(pa.string())
_RANKS = ("kingdom", "phylum", "class", "order", "family", "genus", "species")
_IDS = pa.list_(pa.int64())
_SECTION = pa.struct([("heading", pa.string()), ("level", pa.int32()), ("paragraphs", _STRINGS)])

CLASSES = pa.schema(
    [
        ("wnid", pa.string()),
        ("names", _STRINGS),
        ("gloss", pa.string()),
        ("group", pa.string()),
        ("label", pa.int64()),
        ("titles", _STRINGS),
        ("texts", _STRINGS),
        ("abstracts", _STRINGS),
        ("visual_texts", _STRINGS),
        ("urls", _STRINGS),
        ("page_ids", _IDS),
        ("revision_ids", _IDS),
        ("status", pa.string()),
        ("prompts", _STRINGS),
        ("position", pa.int64()),
        ("ancestors", _STRINGS),
        ("confidence", pa.float64()),
        ("relations", _STRINGS),
        ("chosen_by", pa.string()),
        ("prompt_sources", _STRINGS),
        ("inferred_by", pa.string()),
        ("wikidata_ids", _STRINGS),
        ("scientific_name", pa.string()),
        ("taxonomy", pa.struct([(rank, pa.string()) for rank in _RANKS])),
        ("image_urls", _STRINGS),
        ("name", pa.string()),
    ]
)

ARTICLES = pa.schema(
    [
        ("wnids", _STRINGS),
        ("title", pa.string()),
        ("page_id", pa.int64()),
        ("revision_id", pa.int64()),
        ("url", pa.string()),
        ("text", pa.string()),
        ("abstract", pa.string()),
        ("sections", pa.list_(_SECTION)),
        ("categories", _STRINGS),
    ]
)

LANGUAGES = pa.schema(
    [
        ("wnid", pa.string()),
        ("language", pa.string()),
        ("name", pa.string()),
        ("title", pa.string()),
        ("url", pa.string()),
        ("revision_id", pa.int64()),
        ("text", pa.string()),
        ("abstract", pa.string()),
    ]
)


def class_columns(dataset_format: int) -> pa.Schema:
    """Return the default config's columns in today's format, or in format 3 for `rebuild`."""
    if dataset_format >= FIRST_FORMAT_WITH_NAME:
        return CLASSES
    return CLASSES.remove(CLASSES.get_field_index("name"))
