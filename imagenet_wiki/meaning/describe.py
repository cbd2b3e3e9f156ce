"""From the entries of a list to whole classes, with what WordNet adds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten

from imagenet_wiki.classes.files.entry import ListedClass, names_in
from imagenet_wiki.classes.model import WNID, ImageClass, ListEntry
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import Synset, joined, look_up, wnid_of
from imagenet_wiki.meaning.bounds import of_kind
from imagenet_wiki.meaning.infer import read_list
from imagenet_wiki.support import Error, counted, some, warn
from imagenet_wiki.text.names import is_latin, name_key


def is_bare(entry: ListedClass) -> bool:
    return not (entry.synset or entry.gloss or entry.ancestors)


def describe(
    listed: Sequence[ListedClass], taxonomy: Taxonomy | None, kind: str | None
) -> list[ImageClass]:
    """With no `taxonomy`, by the list alone."""
    if taxonomy is None:
        return [_left_open(e, kind) if is_bare(e) else _as_listed(e) for e in listed]
    listed = _with_taxa(listed, taxonomy)
    classes, strange = [], []
    for entry in listed:
        wnid = wnid_of(taxonomy, entry.synset) if entry.synset else ""
        if wnid and (synset := look_up(taxonomy, wnid)):
            if not _agrees(entry, wnid, synset, taxonomy):
                strange.append(f"{entry.wnid} ({(entry.names or [entry.hint])[0]})")
            c = joined(_as_listed(entry), synset)
            is_own = name_key(c.names[0]) != name_key(synset.names[0])
            classes.append(replace(c, synset=wnid, meaning=wnid, is_named_by_list=is_own))
        elif entry.names:
            strange += [f"{entry.wnid} ({entry.synset} is not in it)"] if entry.synset else []
            classes.append(_as_listed(entry))
        else:
            raise Error(f"{entry.place}: {entry.synset} is not a noun of WordNet 3.0.")
    if strange:
        warn(f"Classes that WordNet does not know as listed ({len(strange):,}): {some(strange)}.")
    for number, entry in enumerate(listed):
        if is_bare(entry) or (kind and not (entry.ancestors or classes[number].meaning)):
            classes[number] = _left_open(entry, kind)
    if any(c.given for c in classes):
        classes = read_list(classes, taxonomy).classes
        _warn_if_kind_fits_few(classes, kind, taxonomy)
        _warn_of_header(classes, taxonomy)
        return classes
    if kind:
        warn(f"--kind {kind} is used only in prompts: the list says what each of its classes is.")
    return classes


def _warn_if_kind_fits_few(classes: list[ImageClass], kind: str | None, taxonomy: Taxonomy) -> None:
    known = [c for c in classes if kind and c.given and taxonomy.meanings(c.names[0])]
    outside = [c.names[0] for c in known if not (c.guesses and c.guesses[0].is_own)]
    if len(outside) > max(4, 0.8 * len(known)):
        warn(
            f"--kind {kind} rules out all that WordNet has for most names, such as "
            f"{some(outside, 3)}, and any article on something else. If the word is only for "
            "prompts, use --template."
        )


def _warn_of_header(classes: list[ImageClass], taxonomy: Taxonomy) -> None:
    """A spreadsheet's column is headed `Flower`, and nothing else in the file shows it."""
    first, *others = classes
    name = first.names[0]
    kinds = [of_kind(name, meaning, taxonomy) for meaning in taxonomy.meanings(name)]
    known = [int(c.guesses[0].wnid[1:]) for c in others if c.guesses and c.guesses[0].is_own]
    if first.given and any(
        sum(kind.hold(offset, taxonomy) for offset in known) >= max(3, 0.8 * len(known))
        for kind in kinds
    ):
        warn(f"The other classes are kinds of {name}. If that is a header, give --column {name}.")


def _as_listed(entry: ListedClass) -> ImageClass:
    return ImageClass(
        entry.wnid,
        entry.names,
        entry.gloss,
        entry.split,
        ancestors=entry.ancestors,
        taxa=entry.taxa,
        synset=entry.synset if WNID.fullmatch(entry.synset) else "",
    )


def _left_open(entry: ListedClass, kind: str | None) -> ImageClass:
    given = ListEntry(entry.names, entry.gloss, entry.hint, entry.bracketed, kind or "", entry.taxa)
    return replace(_as_listed(entry), given=given)


def _agrees(entry: ListedClass, wnid: str, synset: Synset, taxonomy: Taxonomy) -> bool:
    """Whether the name beside a wnid is known to fit it. One that is another thing's is refused."""
    names = entry.names or names_in(entry.hint)[0]
    if not names or not set(map(name_key, synset.names)).isdisjoint(map(name_key, names)):
        return True
    offset = int(wnid[1:])
    words = {w.rstrip("s") for name in names for w in re.findall("[a-z]{3,}", name.lower())}
    meanings = [other for name in names for other in taxonomy.meanings(name)]
    own = {w.rstrip("s") for name in synset.names for w in re.findall("[a-z]{3,}", name.lower())}
    if words & taxonomy.words(offset) or any(own & taxonomy.words(other) for other in meanings):
        return True
    # After a wnid on a line, a word such as `train` is as likely a remark as a name.
    if meanings and entry.names and not (entry.gloss and entry.ancestors):
        raise Error(
            f"{entry.place}: {wnid} is {synset.names[0]} in WordNet, and {names[0]} is something "
            "else. Mend the wnid or the name, or leave one of them out."
        )
    return False


def _with_taxa(listed: Sequence[ListedClass], taxonomy: Taxonomy) -> list[ListedClass]:
    """Mark the Latin names that WordNet lacks."""

    def genus(name: str) -> str:
        english = list(filter(taxonomy.is_word, name.split()))
        return name.split()[0] if " " in name and is_latin(name, english=english) else ""

    marked = []
    for entry in listed:
        if entry.names and not (entry.taxa or entry.synset):
            entry = replace(entry, taxa=tuple(filter(None, map(genus, entry.names))))
        marked.append(entry)
    return marked


def how_it_was_read(classes: Sequence[ImageClass], path: object, shown: int = 3) -> str:
    lines = [f"Read {counted(len(classes), 'class')} from {path}, starting with:"]
    for c in classes[:shown]:
        about = c.gloss or (f"a kind of {c.ancestors[0].names[0]}" if c.ancestors else "")
        said = shorten(", ".join(c.names[:3]) + (about and f": {about}"), 70, placeholder="...")
        lines.append(f"  {c.position}  {c.wnid}  {said}{' (inferred)' if c.inferred_by else ''}")
    return "\n".join(lines)
