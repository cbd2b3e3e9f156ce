"""The dataset's card: YAML for `datasets` and the Hub, and the prose of dataset_card.md.

A card speaks only of what its dataset has: the options that bore on it, and the columns with data.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template
from typing import Any

import jinja2

from imagenet_wiki.classes.curated import curated_line
from imagenet_wiki.classes.model import WNID
from imagenet_wiki.dataset.addresses import is_withheld
from imagenet_wiki.dataset.card_edits import with_hashes
from imagenet_wiki.dataset.card_file import OUR_KEY, Card
from imagenet_wiki.dataset.card_languages import language_metadata
from imagenet_wiki.dataset.lock import Lock
from imagenet_wiki.decisions.status import BY_PEOPLE, STATUSES, Status, count_statuses
from imagenet_wiki.matching.result import ChosenBy, Relation
from imagenet_wiki.options import NONE, WIKI
from imagenet_wiki.sources.links import UNAVAILABLE, WIKIDATA
from imagenet_wiki.support import escape_markdown

_IMAGENET_TITLE = "ImageNet-Wiki"
_CC_4_SINCE = "2023-06-07"  # when Wikimedia's terms of use moved to CC BY-SA 4.0
# A wheel carries the template beside this file; a checkout keeps it at its top.
_TEMPLATE_FOLDERS = [Path(__file__).parent, Path(__file__).parents[2]]
# These options bear only on the classes that were left to the matcher.
_MATCHER_OPTIONS = ("links", "proposals", "method", "rules", "threshold", "best_guess")
# A title keeps no other characters of a file's name, so that it is safe in Markdown and BibTeX.
_UNSAFE_IN_TITLE = re.compile(r"[^\w .,'()-]|_")
# This finds the first line of the dataset's own BibTeX entry, and any address that follows it.
_ENTRY_START = re.compile(r"^(@misc\{imagenet-wiki-\w+,\n)(?:  url +=.*\n)?", re.MULTILINE)


@dataclass(frozen=True)
class Tally:
    """What the rows of a dataset came to hold."""

    with_text: dict[str, int]  # classes, by split
    shared_across_splits: int  # classes whose text a class of another split has too
    filled_columns: set[str]  # of the default config, those that have a value in any row


def write_card(folder: Path, lock: Lock, lock_digest: str, tally: Tally) -> None:
    """Write the card of a dataset into its folder."""
    metadata = _metadata(lock, lock_digest)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATE_FOLDERS),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    template = environment.get_template("dataset_card.md")
    prose = template.render(**metadata[OUR_KEY], **_template_values(lock, tally))
    with_hashes(Card(metadata, prose)).write(folder)


def with_hub_address(card: Card, url: str) -> Card:
    """Return the card with this address in the dataset's BibTeX entry, if it has such an entry.

    Later exports keep the address, as they do any line that they did not write.
    """
    prose = _ENTRY_START.sub(lambda start: f"{start[1]}  url    = {{{url}}},\n", card.prose)
    return replace(card, prose=prose)


def _metadata(lock: Lock, lock_digest: str) -> dict[str, Any]:
    """Return the card's YAML."""
    tags = {"imagenet": _is_of_imagenet(lock), "wikipedia": True, "wordnet": _uses_wordnet(lock)}
    return {
        "pretty_name": _title(lock),
        "license": _filled_in(lock.origin.licence, lock),
        **language_metadata([lock.site.language_code, *_other_languages(lock)]),
        "task_categories": ["zero-shot-image-classification"],
        "tags": [tag for tag, applies in tags.items() if applies],
        "size_categories": [_size_category(len(lock.classes))],
        "configs": [_config(name, paths) for name, paths in lock.files.items()],
        OUR_KEY: {
            "format": lock.dataset_format,
            "version": lock.versions["imagenet-wiki"],
            "source": lock.origin.name,
            "route": lock.origin.kind,
            "date": lock.date,
            "best_guess": lock.options["best_guess"],
            "broader": lock.options["broader"],
            "published_correspondences": _uses_list(lock) and lock.authors_list,
            "lock": lock_digest,
        },
    }


def _template_values(lock: Lock, tally: Tally) -> dict[str, Any]:
    """Return what dataset_card.md is filled in with, beside the values under OUR_KEY."""
    choices = lock.choices.values()
    statuses = {choice.status for choice in choices}
    options = _options_used(lock)
    return {
        "title": _title(lock),
        "year": lock.date[:4],
        "description": _filled_in(lock.origin.description, lock),
        "attribution": _filled_in(lock.origin.attribution, lock),
        "uses_list": _uses_list(lock),
        "uses_wordnet": _uses_wordnet(lock),
        "is_of_imagenet": _is_of_imagenet(lock),
        "is_of_our_sets": lock.is_of_our_sets,
        "is_private": is_withheld(lock.site.base),
        # A wiki renders even an old revision with its templates of the day.
        "has_wikis_text": options.get("render") == WIKI or bool(options.get("texts")),
        "classes": len(lock.classes),
        "has_gaps": max(c.position for c in lock.classes) >= len(lock.classes),
        "statuses": [status for status in STATUSES if status in statuses],
        "counts": count_statuses(lock.classes, lock.choices),
        "with_text": tally.with_text,
        "shared": tally.shared_across_splits,
        "columns": tally.filled_columns,
        "later": [escape_markdown(f"{title}, {day}") for title, day in lock.later.items()],
        "audit": lock.audit,
        "options": {name: escape_markdown(str(value)) for name, value in options.items()},
        "configs": lock.files,
        "languages": _other_languages(lock),
        "rendered_locally": list(map(escape_markdown, lock.extras.rendered_locally)),
        "inferred": sum(bool(c.inferred_by) for c in lock.classes),
        "named_by_model": sum(
            bool(c.written_name) and not c.is_named_by_list for c in lock.classes
        ),
        "misleading_glosses": _count_misleading_glosses(lock),
        "chosen_by": Counter(choice.chosen_by for choice in choices if choice.titles),
        "with_broader": sum(
            choice.status != Status.REVIEWED
            and Relation.SAME not in (choice.relations or [Relation.SAME])
            for choice in choices
        ),
    }


def _title(lock: Lock) -> str:
    """Return "ImageNet-Wiki" for one of our sets, and otherwise a title that names the list."""
    if lock.is_of_our_sets:
        return _IMAGENET_TITLE
    # The lock gives a file as "NAME, sha256 DIGEST", and a folder by its name.
    list_name = str(lock.options.get("classes", "")).partition(", sha256 ")[0] or "a list"
    title = f"Wikipedia articles for the {lock.options.get('kind', '')} classes of {list_name}"
    return " ".join(_UNSAFE_IN_TITLE.sub(" ", title).split())


def _options_used(lock: Lock) -> dict[str, Any]:
    """Return the options that bore on at least one class, by name."""
    choices = lock.choices.values()
    unused = set()
    if not _uses_list(lock):
        unused.add("correspondences")
    if all(choice.status in BY_PEOPLE and not choice.offered_by for choice in choices):
        unused.update(_MATCHER_OPTIONS)
    if not any(choice.offered_by in (ChosenBy.PROPOSAL, ChosenBy.BOTH) for choice in choices):
        unused.add("proposals")
    if not any(c.synset for c in lock.classes) and lock.options.get("links") == WIKIDATA:
        unused.add("links")  # Wikidata's links are found by WordNet id.
    return {
        name: value
        for name, value in lock.options.items()
        if name not in unused and value is not False and value not in (NONE, UNAVAILABLE)
    }


def _uses_list(lock: Lock) -> bool:
    """Say whether any class follows the list that `--correspondences` imported."""
    return any(choice.status == Status.PUBLISHED for choice in lock.choices.values())


def _is_of_imagenet(lock: Lock) -> bool:
    """Say whether most classes go by a wnid, as ImageNet's do."""
    return sum(bool(WNID.fullmatch(c.wnid)) for c in lock.classes) > len(lock.classes) / 2


def _uses_wordnet(lock: Lock) -> bool:
    """Say whether WordNet gave any class a name, a gloss or an ancestor."""
    return any(c.meaning or any(ancestor.wnid for ancestor in c.ancestors) for c in lock.classes)


def _count_misleading_glosses(lock: Lock) -> int:
    """Count the classes that we name for their photographs, which do not show their gloss."""
    lines = [curated_line(c) for c in lock.classes if c.written_name]
    return sum(bool(line and line.photographs_show) for line in lines)


def _other_languages(lock: Lock) -> list[str]:
    """Return the codes of the languages that `--languages` gave any class a name in."""
    return sorted({code for names in lock.extras.translations.values() for code in names})


def _filled_in(text: str, lock: Lock) -> str:
    """Fill in a sentence of the source's, which may hold `$source`, `$date` and their like."""
    licence_version = "3.0" if "" < lock.date < _CC_4_SINCE else "4.0"
    values = {
        "source": escape_markdown(lock.origin.name),
        "wiki": escape_markdown(lock.site.name),
        "date": escape_markdown(lock.date),
        "version": escape_markdown(licence_version),
    }
    values["as_of"] = lock.date and f", as of {values['date']}"
    return Template(text).safe_substitute(values)


def _size_category(rows: int) -> str:
    """Return the Hub's name for the size of a dataset with so many rows."""
    if rows < 1_000:
        return "n<1K"
    return "1K<n<10K" if rows < 10_000 else "10K<n<100K"


def _config(name: str, paths: Mapping[str, str]) -> dict[str, Any]:
    """Return a config's entry in the YAML, given the path of each split's file."""
    data_files = [{"split": split, "path": path} for split, path in paths.items()]
    return {"config_name": name, "default": name == "default", "data_files": data_files}
