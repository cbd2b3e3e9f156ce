"""From the entries of a list to whole classes, with what WordNet adds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten

from imagenet_wiki.classes.files.entry import ListedClass, names_in
from imagenet_wiki.classes.model import WNID, Ancestor, ImageClass, Sense
from imagenet_wiki.classes.senses import GuessedSense, guess_senses
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import Synset, look_up, wnid_of
from imagenet_wiki.support import Error, some, warn
from imagenet_wiki.text.names import is_latin, name_key

_DOUBTFUL = 0.6  # the chance below which a guessed meaning is named


def is_bare(entry: ListedClass) -> bool:
    return not (entry.synset or entry.gloss or entry.ancestors)


def describe(
    listed: Sequence[ListedClass], taxonomy: Taxonomy | None, kind: str | None
) -> list[ImageClass]:
    """With no `taxonomy`, by the list alone."""
    if taxonomy is None:
        return [_as_listed(entry) for entry in listed]
    listed = _with_taxa(listed, taxonomy)
    classes, known, strange = [], {}, []
    for number, entry in enumerate(listed):
        wnid = wnid_of(taxonomy, entry.synset) if entry.synset else ""
        if wnid and (synset := look_up(taxonomy, wnid)):
            if not _agrees(entry, wnid, synset, taxonomy):
                strange.append(f"{entry.wnid} ({(entry.names or [entry.hint])[0]})")
            known[number] = int(wnid[1:])
            classes.append(replace(_joined(entry, synset), synset=wnid, meaning=wnid))
        elif entry.names:
            strange += [f"{entry.wnid} ({entry.synset} is not in it)"] if entry.synset else []
            classes.append(_as_listed(entry))
        else:
            raise Error(f"{entry.place}: {entry.synset} is not a noun of WordNet 3.0.")
    if strange:
        warn(f"Classes that WordNet does not know as listed ({len(strange):,}): {some(strange)}.")
    unsettled = [
        n for n, e in enumerate(listed) if is_bare(e) or (kind and not (e.ancestors or n in known))
    ]
    if kind and not unsettled:
        warn(f"--kind {kind} is not used: the list says what each of its classes is.")
    if unsettled:
        guesses = guess_senses(listed, known, taxonomy, kind)
        for number in filter(guesses.__contains__, unsettled):
            classes[number] = _guessed(listed[number], guesses[number], taxonomy)
    if doubtful := [c.names[0] for c in classes if c.certainty < _DOUBTFUL]:
        warn(
            f"Names whose meaning is in doubt ({len(doubtful):,}): {some(doubtful)}. "
            "`show` gives the one taken. Settle it with --kind, or a gloss in the list."
        )
    return classes


def _as_listed(entry: ListedClass) -> ImageClass:
    synset = entry.synset if WNID.fullmatch(entry.synset) else ""
    described = (
        entry.names,
        entry.gloss or ("" if entry.ancestors else entry.hint),
        entry.split,
        None,
        entry.ancestors,
    )
    return ImageClass(entry.wnid, *described, taxa=entry.taxa, synset=synset)


def _joined(entry: ListedClass, synset: Synset) -> ImageClass:
    """What the list says comes first, and WordNet's other names after its own."""
    senses = {name_key(n): sense for n, sense in zip(synset.names, synset.senses, strict=True)}
    given = set(map(name_key, entry.names))
    names = (*entry.names, *(name for name in synset.names if name_key(name) not in given))
    return ImageClass(
        entry.wnid,
        names,
        entry.gloss or synset.gloss,
        entry.split,
        ancestors=entry.ancestors or synset.ancestors,
        senses=tuple(senses.get(name_key(name), Sense(1, ())) for name in names),
        taxa=(*entry.taxa, *synset.taxa),
    )


def _guessed(entry: ListedClass, guess: GuessedSense, taxonomy: Taxonomy) -> ImageClass:
    wnid = f"n{guess.offset:08d}"
    synset = look_up(taxonomy, wnid)
    assert synset is not None
    if guess.is_own:
        return replace(_joined(entry, synset), certainty=round(guess.chance, 3), meaning=wnid)
    above = (replace(a, depth=a.depth + 1) for a in synset.ancestors)
    return replace(_as_listed(entry), ancestors=(Ancestor(wnid, synset.names, 1), *above))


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
    lines = [f"Read {len(classes):,} classes from {path}, starting with:"]
    for c in classes[:shown]:
        about = c.gloss or (f"a kind of {c.ancestors[0].names[0]}" if c.ancestors else "")
        said = shorten(", ".join(c.names[:3]) + (about and f": {about}"), 70, placeholder="...")
        lines.append(f"  {c.position}  {c.wnid}  {said}")
    return "\n".join(lines)
