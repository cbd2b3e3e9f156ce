"""Loading the classes of a set or a file, and completing each with what WordNet says of it.

A wnid is the id of a synset, which is one meaning in WordNet. A gloss is a definition. An entry of
a list is bare if it has only names, so that its meaning has to be inferred. Nothing is guessed
here: a bare name gains only the kind that the user states.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import shorten

import regex

from imagenet_wiki.classes.curated import with_curated_name
from imagenet_wiki.classes.files import read_class_file
from imagenet_wiki.classes.files.parsed_class import ParsedClass, parse_names
from imagenet_wiki.classes.model import WNID, ImageClass, InferredBy, ListEntry
from imagenet_wiki.classes.sets import DEFAULT_SET, SETS, usual_splits, wnids_in_set
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import (
    Synset,
    look_up_synset,
    merge_with_synset,
    open_wordnet,
    synset_to_wnid,
)
from imagenet_wiki.meaning.header import check_first_line_is_class
from imagenet_wiki.meaning.kinds import (
    ancestors_under,
    choose_kind_synset,
    is_kind_of,
    kind_of_class,
    possible_meanings,
    words_of,
)
from imagenet_wiki.meaning.spellings import with_spellings
from imagenet_wiki.support import Error, format_count, is_offline, join_first_few, say, warn
from imagenet_wiki.text.names import name_key

# Two letters in a row that are not Latin, or one Chinese character, which can be a whole name.
_NON_LATIN_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]{2}|\p{Han}")
_UNKNOWN_LANGUAGE = "und"  # ISO 639's code for an undetermined language

# `--kind` gets a warning if it rules out this share of the names that WordNet knows,
_MAX_SHARE_OUTSIDE_KIND = 0.8
# and this many, since a short list reaches that share by chance.
_MIN_NAMES_OUTSIDE_KIND = 5

_PREVIEW_CLASSES = 3
_PREVIEW_CHARACTERS = 70  # of each class's name and gloss


def load_classes(
    classes: str | Path = DEFAULT_SET,
    *,
    kind: str | None = None,
    column: str | None = None,
    language: str = "en",
    wordnet: str | Path | None = None,
    offline: bool = False,
) -> list[ImageClass]:
    """Return the classes of a set such as "1k", a file or a folder, in the order of their labels.

    `kind` is what they all are, such as bird. `column` is the column or key that has the names.
    `language` is the code of the names' language; WordNet is used only for English. `wordnet` is
    the folder that holds WordNet, and `offline` forbids downloading it.
    """
    entries = _read_entries(classes, column)
    language = _detect_language(entries, language)
    taxonomy = None
    if language == "en":
        taxonomy = _open_wordnet_if_useful(entries, kind, wordnet, is_offline(offline))
    if taxonomy is None:
        described = [_as_bare(e, kind) if _is_bare(e) else _as_listed(e) for e in entries]
    else:
        described = _describe_with_wordnet(entries, taxonomy, kind)
        if column is None:
            check_first_line_is_class(Path(classes), entries, taxonomy)

    ilsvrc_labels = {wnid: label for label, wnid in enumerate(wnids_in_set("1k"))}
    loaded = []
    for entry, image_class in zip(entries, described, strict=True):
        wnid = image_class.synset if WNID.fullmatch(entry.synset) else image_class.wnid
        loaded.append(
            replace(
                image_class,
                split=image_class.split or _default_split(wnid),
                label=ilsvrc_labels.get(wnid),
                position=entry.number or 0,
                language=language,
            )
        )
    return [with_curated_name(image_class) for image_class in loaded]


def preview_classes(classes: Sequence[ImageClass], path: object) -> str:
    """Return a message that shows the first classes of the list at `path`, as they were read."""
    lines = [f"Read {format_count(len(classes), 'class')} from {path}, starting with:"]
    for image_class in classes[:_PREVIEW_CLASSES]:
        summary = image_class.name
        if image_class.gloss:
            summary += f": {image_class.gloss}"
        elif image_class.ancestors:
            summary += f": a kind of {image_class.ancestors[0].names[0]}"
        summary = shorten(summary, _PREVIEW_CHARACTERS, placeholder="...")
        lines.append(f"  {image_class.position}  {image_class.wnid}  {summary}")
    return "\n".join(lines)


def _read_entries(classes: str | Path, column: str | None) -> list[ParsedClass]:
    """Return the entries of the set, file or folder that `--classes` names."""
    if isinstance(classes, str) and classes.lower() in SETS:
        if column:
            raise Error(f"--column is for a file of classes, and {classes} is one of our sets.")
        return [
            ParsedClass(wnid, classes, synset=wnid, number=number)
            for number, wnid in enumerate(wnids_in_set(classes.lower()))
        ]
    if Path(classes).exists():
        return read_class_file(Path(classes), column)
    raise Error(f"--classes {classes} is neither a file, a folder nor a set: {', '.join(SETS)}.")


def _default_split(wnid: str) -> str:
    """Return the split of a class whose list gives it none."""
    if wnid in usual_splits():
        return usual_splits()[wnid]
    # Any other wnid is an unseen class, which must not end up among the training classes.
    return "extra" if WNID.fullmatch(wnid) else "train"


def _detect_language(entries: list[ParsedClass], expected: str) -> str:
    """Return the code of the list's language, and tell the user of any doubt about it.

    `expected` is the wiki's language. A list that names synsets is English, whatever the wiki.
    """
    if any(entry.synset for entry in entries):
        return "en"
    if expected != "en":
        say(f"The list is read as being in the wiki's language, {expected}.")
        return expected
    foreign = [entry.names[0] for entry in entries if _NON_LATIN_SCRIPT.search(entry.names[0])]
    if len(foreign) > len(entries) / 2:
        warn(
            f"Names such as {foreign[0]} are not English. They match only titles that are spelled "
            "so, and get no English prompt. Give their own Wikipedia, as in --dump jawiki-live."
        )
        return _UNKNOWN_LANGUAGE
    if foreign:
        warn(
            f"Names that are not English, in English prompts ({len(foreign):,}): "
            f"{join_first_few(foreign)}."
        )
    return "en"


def _open_wordnet_if_useful(
    entries: list[ParsedClass], kind: str | None, folder: str | Path | None, offline: bool
) -> Taxonomy | None:
    """Open WordNet, or return None if the list says all that WordNet would.

    If WordNet cannot be had and the list can do without it, warn and return None.
    """
    is_required = bool(kind or folder) or not all(entry.names for entry in entries)
    would_add_something = any(
        _is_bare(entry) or (entry.synset and not (entry.gloss and entry.ancestors))
        for entry in entries
    )
    if not (is_required or would_add_something):
        return None
    try:
        return open_wordnet(None if folder is None else Path(folder), offline)
    except Error as error:
        if is_required:
            raise
        warn(f"{error} Going on by the list alone, which settles fewer classes.")
        return None


def _describe_with_wordnet(
    entries: Sequence[ParsedClass], taxonomy: Taxonomy, kind: str | None
) -> list[ImageClass]:
    """Return a class for each entry, completed from its synset or from its stated kind."""
    entries = with_spellings(entries, taxonomy)
    classes = _join_with_synsets(entries, taxonomy)
    for position, entry in enumerate(entries):
        # `--kind` also applies to an entry that has a gloss, if nothing says what kind it is of.
        needs_kind = kind and not (entry.ancestors or classes[position].meaning)
        if _is_bare(entry) or needs_kind:
            if not is_kind_of(entry.bracketed, entry.names[0], taxonomy):
                entry = replace(entry, bracketed="")
            classes[position] = _as_bare(entry, kind)

    bare_names = [c.names[0] for c in classes if c.given]
    if kind and not bare_names:
        warn(f"--kind {kind} is used only in prompts: the list says what each of its classes is.")
    kind_synset = choose_kind_synset(kind, bare_names, taxonomy) if kind and bare_names else None
    classes = [_with_stated_kind(c, kind_synset, taxonomy) for c in classes]
    if kind:
        _warn_if_kind_fits_few(classes, kind, taxonomy)
    return classes


def _with_stated_kind(c: ImageClass, kind_synset: int | None, taxonomy: Taxonomy) -> ImageClass:
    """Return a bare name with the ancestors of its bracket's kind, or else of `--kind`'s synset."""
    if c.given is None:
        return c
    if c.given.bracketed:
        kind_synset = choose_kind_synset(c.given.bracketed, c.names[:1], taxonomy)
    if kind_synset is None:
        return c
    return replace(c, ancestors=ancestors_under(kind_synset, taxonomy), inferred_by=InferredBy.KIND)


def _join_with_synsets(entries: Sequence[ParsedClass], taxonomy: Taxonomy) -> list[ImageClass]:
    """Return a class for each entry. One that names a synset gains WordNet's description of it."""
    classes = []
    mismatches = []
    for entry in entries:
        wnid = synset_to_wnid(taxonomy, entry.synset) if entry.synset else ""
        synset = look_up_synset(taxonomy, wnid) if wnid else None
        if wnid and synset:
            if not _check_name_fits_synset(entry, wnid, synset, taxonomy):
                mismatches.append(f"{entry.wnid} ({entry.names[0] if entry.names else entry.hint})")
            image_class = merge_with_synset(_as_listed(entry), synset)
            is_renamed = bool(entry.bracketed) or (
                name_key(image_class.names[0]) != name_key(synset.names[0])
            )
            classes.append(
                replace(image_class, synset=wnid, meaning=wnid, is_named_by_list=is_renamed)
            )
        elif entry.names:
            if entry.synset:
                mismatches.append(f"{entry.wnid} ({entry.synset} is not in it)")
            classes.append(_as_listed(entry))
        else:
            raise Error(f"{entry.place}: {entry.synset} is not a noun of WordNet 3.0.")
    if mismatches:
        count = len(mismatches)
        warn(
            f"Classes that WordNet does not know as listed ({count:,}): "
            f"{join_first_few(mismatches)}."
        )
    return classes


def _is_bare(entry: ParsedClass) -> bool:
    return not (entry.synset or entry.gloss or entry.ancestors)


def _as_listed(entry: ParsedClass) -> ImageClass:
    """Return a class that has only what its list says."""
    return ImageClass(
        entry.wnid,
        entry.names,
        entry.gloss,
        entry.split,
        ancestors=entry.ancestors,
        taxa=entry.taxa,
        synset=entry.synset if WNID.fullmatch(entry.synset) else "",
        written_name=entry.whole_name if entry.names[:1] != (entry.whole_name,) else "",
        parts=entry.parts,
    )


def _as_bare(entry: ParsedClass, kind: str | None) -> ImageClass:
    """Return a class whose meaning is to be inferred. Its `given` keeps what the user said."""
    given = ListEntry(entry.names, entry.gloss, entry.hint, entry.bracketed, kind or "", entry.taxa)
    return replace(_as_listed(entry), given=given)


def _check_name_fits_synset(
    entry: ParsedClass, wnid: str, synset: Synset, taxonomy: Taxonomy
) -> bool:
    """Say whether the name that a list writes beside a wnid is known to fit that wnid's `synset`.

    Raise an error if WordNet knows the name only as something else, since the wnid is then likely
    a mistake. A name that WordNet lacks gives False.
    """
    names = entry.names or parse_names(entry.hint)[0]
    if not names or not set(map(name_key, synset.names)).isdisjoint(map(name_key, names)):
        return True
    # A loose name will do if it shares a word with the synset's gloss or ancestors,
    if words_of(" ".join(names)) & taxonomy.words(int(wnid[1:])):
        return True
    # or if one of its own meanings is described by a word of the synset's names.
    other_meanings = [meaning for name in names for meaning in taxonomy.meanings(name)]
    synset_words = words_of(" ".join(synset.names))
    if any(synset_words & taxonomy.words(meaning) for meaning in other_meanings):
        return True
    # A mere hint is never refused: after a wnid, a word such as "train" may be only a remark.
    if other_meanings and entry.names and not (entry.gloss and entry.ancestors):
        raise Error(
            f"{entry.place}: {wnid} is {synset.names[0]} in WordNet, and {names[0]} is something "
            "else. Mend the wnid or the name, or leave one of them out."
        )
    return False


def _warn_if_kind_fits_few(classes: list[ImageClass], word: str, taxonomy: Taxonomy) -> None:
    """Warn if `--kind` rules out every meaning of most of the names that WordNet knows."""
    known_count = 0
    outside = []
    for image_class in classes:
        kind = kind_of_class(image_class, taxonomy)
        meanings = possible_meanings(image_class.names[0], taxonomy)
        if kind and meanings:
            known_count += 1
            if not any(kind.includes(meaning, taxonomy) for meaning in meanings):
                outside.append(image_class.name)
    are_most_outside = len(outside) > _MAX_SHARE_OUTSIDE_KIND * known_count
    if are_most_outside and len(outside) >= _MIN_NAMES_OUTSIDE_KIND:
        warn(
            f"--kind {word} rules out all that WordNet has for most names, such as "
            f"{join_first_few(outside, 3)}, and any article on something else. If the word is only "
            f"for prompts, use --template."
        )
