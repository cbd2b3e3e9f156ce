"""From the name of a set, or a class file, to whole classes."""

from dataclasses import replace
from pathlib import Path

import regex

from imagenet_wiki.classes.files import read_class_file
from imagenet_wiki.classes.files.entry import ListedClass
from imagenet_wiki.classes.model import WNID, ImageClass
from imagenet_wiki.classes.sets import DEFAULT_SET, SETS, members, usual_splits
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import open_wordnet
from imagenet_wiki.meaning.describe import describe, is_bare
from imagenet_wiki.support import Error, is_offline, say, some, warn

_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]{2}|\p{Han}")


def load_classes(
    classes: str | Path = DEFAULT_SET,
    *,
    kind: str | None = None,
    column: str | None = None,
    language: str = "en",
    wordnet: str | Path | None = None,
    offline: bool = False,
) -> list[ImageClass]:
    """The classes of a set, a list or a folder, in the order of their labels.

    `kind` is what they all are, such as bird. `column` is the column or key that has the names.
    `language` is that of a list's names. WordNet says nothing of any but English ones.
    """
    if isinstance(classes, str) and classes.lower() in SETS:
        if column:
            raise Error(f"--column is for a file of classes, and {classes} is one of our sets.")
        wnids = enumerate(members(classes.lower()))
        listed = [ListedClass(wnid, classes, synset=wnid, number=n) for n, wnid in wnids]
    elif Path(classes).exists():
        listed = read_class_file(Path(classes), column)
    else:
        raise Error(
            f"--classes {classes} is neither a file, a folder nor a set: {', '.join(SETS)}."
        )
    labels = {wnid: label for label, wnid in enumerate(members("1k"))}
    loaded = []
    language = _language_of(listed, language)
    is_english = language == "en"
    taxonomy = _wordnet_for(listed, kind, wordnet, is_offline(offline)) if is_english else None
    for entry, c in zip(listed, describe(listed, taxonomy, kind), strict=True):
        wnid = c.synset if WNID.fullmatch(entry.synset) else c.wnid
        # A wnid outside the 1,500 is an unseen class: it must not end up among the seen ones.
        usual = usual_splits().get(wnid, "extra" if WNID.fullmatch(wnid) else "train")
        c = replace(c, split=c.split or usual, label=labels.get(wnid), position=entry.number or 0)
        loaded.append(c if is_english else replace(c, language=language))
    return loaded


def _language_of(listed: list[ListedClass], expected: str) -> str:
    """A list that ties its classes to WordNet is English, whatever the wiki."""
    if any(entry.synset for entry in listed):
        return "en"
    names = [entry.names[0] for entry in listed]
    foreign = [name for name in names if _OTHER_SCRIPT.search(name)]
    if expected == "en" and len(foreign) > len(names) / 2:
        warn(
            f"Names such as {foreign[0]} are not English. They match only titles that are spelled "
            "so, and get no English prompt. Give their own Wikipedia, as in --dump jawiki-live."
        )
        return "und"
    if expected == "en" and foreign:
        warn(f"Names that are not English, in English prompts ({len(foreign):,}): {some(foreign)}.")
    if expected != "en":
        say(f"The list is read as being in the wiki's language, {expected}.")
    return expected


def _wordnet_for(
    listed: list[ListedClass], kind: str | None, folder: str | Path | None, offline: bool
) -> Taxonomy | None:
    """None if the list says all that WordNet would, or can do without one that is missing."""
    is_needed = bool(kind or folder) or not all(entry.names for entry in listed)
    if not is_needed and not any(
        is_bare(e) or (e.synset and not (e.gloss and e.ancestors)) for e in listed
    ):
        return None
    try:
        return open_wordnet(None if folder is None else Path(folder), offline)
    except Error as error:
        if is_needed:
            raise
        warn(f"{error} Going on by the list alone, which settles fewer classes.")
        return None
