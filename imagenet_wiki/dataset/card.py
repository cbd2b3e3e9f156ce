"""The dataset's card: YAML for `datasets` and the Hub, and the prose of dataset_card.md."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

import jinja2

from imagenet_wiki.dataset.addresses import is_withheld
from imagenet_wiki.dataset.card_edits import with_hashes
from imagenet_wiki.dataset.card_file import OUR_KEY, Card
from imagenet_wiki.dataset.lock import Lock
from imagenet_wiki.dataset.schema import FORMAT
from imagenet_wiki.decisions.status import STATUSES, Status, count_statuses
from imagenet_wiki.matching.result import Relation
from imagenet_wiki.support import escape_markdown

_CC_4_SINCE = "2023-06-07"  # when Wikimedia's terms of use moved to CC BY-SA 4.0
# A wheel carries the template beside this file; a checkout keeps it at its top.
_TEMPLATE_FOLDERS = [Path(__file__).parent, Path(__file__).parents[2]]


def write_card(
    folder: Path, lock: Lock, lock_digest: str, with_text: Mapping[str, int], shared: int
) -> None:
    """Write the card of a dataset into its folder.

    `with_text` counts the classes that have text, by split, and `shared` those that share a text
    with a class of another split.
    """
    origin, site, date, choices = lock.origin, lock.site, lock.date, lock.choices
    version = "3.0" if "" < date < _CC_4_SINCE else "4.0"
    facts = {"source": origin.name, "wiki": site.name, "date": date, "version": version}
    facts = {key: escape_markdown(value) for key, value in facts.items()}
    facts["as_of"] = date and f", as of {facts['date']}"
    description, attribution, licence = (
        Template(text).safe_substitute(facts)
        for text in (origin.description, origin.attribution, origin.licence)
    )
    classes, counts = len(lock.classes), count_statuses(lock.classes, choices)
    languages = sorted({code for of in lock.extras.translations.values() for code in of})
    uses_list = any(by_status["published"] for by_status in counts.values())
    metadata = {
        "pretty_name": "ImageNet-Wiki",
        "license": licence,
        "language": list(dict.fromkeys([site.language_code, *languages])),
        "task_categories": ["zero-shot-image-classification"],
        "tags": ["imagenet", "wikipedia", "wordnet"],
        "size_categories": [
            "n<1K" if classes < 1e3 else "1K<n<10K" if classes < 1e4 else "10K<n<100K"
        ],
        "configs": [_config(name, paths) for name, paths in lock.files.items()],
        OUR_KEY: {
            "format": FORMAT,
            "version": lock.versions["imagenet-wiki"],
            "source": origin.name,
            "route": origin.kind,
            "date": date,
            "best_guess": lock.options["best_guess"],
            "broader": lock.options["broader"],
            "published_correspondences": uses_list and lock.authors_list,
            "lock": lock_digest,
        },
    }
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATE_FOLDERS),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    prose = environment.get_template("dataset_card.md").render(
        **metadata[OUR_KEY],  # type: ignore[arg-type]
        description=description,
        uses_list=uses_list,
        attribution=attribution,
        classes=classes,
        statuses=STATUSES,
        counts=counts,
        with_text=with_text,
        shared=shared,
        later=[escape_markdown(f"{title}, {day}") for title, day in lock.later.items()],
        audit=lock.audit,
        options={name: escape_markdown(str(value)) for name, value in lock.options.items()},
        configs=lock.files,
        languages=languages,
        is_private=is_withheld(site.base),
        is_of_imagenet=any(c.synset for c in lock.classes),
        rendered_locally=list(map(escape_markdown, lock.extras.rendered_locally)),
        inferred=sum(bool(c.inferred_by) for c in lock.classes),
        chosen_by=Counter(choice.chosen_by for choice in choices.values() if choice.titles),
        with_broader=sum(
            c.status != Status.REVIEWED and Relation.SAME not in (c.relations or [Relation.SAME])
            for c in choices.values()
        ),
    )
    with_hashes(Card(metadata, prose)).write(folder)


def _config(name: str, paths: Mapping[str, str]) -> dict[str, Any]:
    """Return a config's entry in the YAML, given the path of each split's file."""
    data_files = [{"split": split, "path": path} for split, path in paths.items()]
    return {"config_name": name, "default": name == "default", "data_files": data_files}
