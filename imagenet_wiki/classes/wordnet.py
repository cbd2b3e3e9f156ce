"""Finding and opening WordNet 3.0, and looking up a class's names, gloss and ancestors in it.

A synset is one meaning in WordNet, and its offset is its number. ImageNet's id for a class, its
wnid, is "n" and that offset in eight digits. Offsets differ between versions, so only 3.0 will do.
A `Taxonomy` is all of WordNet's nouns, loaded.
"""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from imagenet_wiki.classes.model import WNID, Ancestor, ImageClass, Sense
from imagenet_wiki.classes.taxonomy import Taxonomy, build_tables
from imagenet_wiki.support import Error, cache_folder, say
from imagenet_wiki.support.disk_cache import DiskCache, code_version
from imagenet_wiki.text.names import name_key

# Debian's package wordnet-base installs here.
DEBIAN_FOLDER = Path("/usr/share/wordnet")

# The number of entries in each file of WordNet 3.0. A file with fewer has been cut short.
_DATA_NOUN_ENTRIES = 82_115
_INDEX_NOUN_ENTRIES = 117_798
# The licence at the top of data.noun names the version within this many characters.
_LICENCE_CHARACTERS = 5000
_VERSION_IN_LICENCE = re.compile(r"Word[nN]et (\d+\+?\.?\d*) Copyright")
# The licence's lines start with a space, and an entry's line does not.
_ENTRY_LINE = re.compile(r"^\S.*\n", re.MULTILINE)

# A class keeps this many other meanings of each of its names, which bounds its stored size.
_MAX_OTHER_MEANINGS = 4
# Classes with the same parents share one tuple of ancestors. This bounds how many are cached.
_CACHED_ANCESTRIES = 2**13
# This captures the Latin name in the name of a group, such as "genus Tinca".
_TAXON_NAME = re.compile(r"(?:genus|(?:sub|super)?(?:family|order|class)|phylum) ([A-Z]\w+)")

_INSTALL_WITHOUT_NLTK = (
    "`sudo apt-get install wordnet-base`, or give a WordNet 3.0 with --wordnet DIR."
)
_HOW_TO_INSTALL = f"Run `python -m nltk.downloader wordnet` or {_INSTALL_WITHOUT_NLTK}"

# What this process has opened already, by the cache file that it was loaded from or saved to.
_taxonomy_by_cache_file: dict[Path, Taxonomy] = {}


def open_wordnet(folder: Path | None = None, offline: bool = False) -> Taxonomy:
    """Open the WordNet in `folder`, or with no folder, the one that is cached or installed.

    If there is none, download it unless `offline`. Raise Error if that leaves none to open.
    """
    if folder is None:
        return _open_default(offline)
    for root in (folder, folder / "dict", folder / "corpora" / "wordnet"):
        if (root / "data.noun").is_file():
            taxonomy, _tables = _read_wordnet(root.resolve())
            return taxonomy
    raise Error(f"{folder} holds no WordNet: it has no data.noun. {_HOW_TO_INSTALL}")


def taxonomy_for(
    classes: Sequence[ImageClass], wordnet: str | Path | None = None
) -> Taxonomy | None:
    """Open WordNet again for classes that are already loaded, or return None if they need none.

    They need it if any has a meaning in WordNet, or has an English name whose meaning is left to
    be inferred. `wordnet` is the folder that `--wordnet` gave, if any. Nothing is downloaded.
    """
    if not any(c.meaning or (c.given and c.language == "en") for c in classes):
        return None
    try:
        return open_wordnet(None if wordnet is None else Path(wordnet), offline=True)
    except Error:
        if any(c.meaning or c.inferred_by for c in classes):
            raise
        # The classes were loaded without WordNet too, and the user was warned then.
        return None


def _open_default(offline: bool) -> Taxonomy:
    """Load WordNet from our cache, or else read the installed one and save it in the cache.

    WordNet 3.0 never changes, so a second build needs neither nltk nor WordNet's own files.
    """
    cache_file = cache_folder() / "wordnet.sqlite"
    if cache_file not in _taxonomy_by_cache_file:
        memo = DiskCache(cache_file, code_version(Path(__file__).parent))
        tables = memo.get(["nouns"]).get("nouns")
        if tables:
            taxonomy = Taxonomy(tables)
        else:
            taxonomy, tables = _read_wordnet(_find_or_download(offline))
            memo.put({"nouns": tables})
        _taxonomy_by_cache_file[cache_file] = taxonomy
    return _taxonomy_by_cache_file[cache_file]


def _find_or_download(offline: bool) -> Any:
    """Return WordNet's folder as `_find_installed` does, after downloading it if need be."""
    import nltk

    root = _find_installed()
    if root is not None:
        return root
    if offline:
        raise Error(
            f"WordNet is not installed, and --offline forbids a download. {_HOW_TO_INSTALL}"
        )

    say("Downloading WordNet 3.0 into nltk's data folder (11 MB)...")
    nltk_errors = io.StringIO()
    try:
        nltk.download("wordnet", quiet=True, print_error_to=nltk_errors)
    except (OSError, ValueError) as error:
        nltk_errors.write(str(error))
    root = _find_installed()
    if root is None:
        reason = " ".join(nltk_errors.getvalue().replace("[nltk_data]", "").split()).rstrip(".")
        raise Error(
            f"WordNet is not installed, and the download failed. nltk says: {reason or 'nothing'}. "
            f"Without nltk's downloader, run {_INSTALL_WITHOUT_NLTK}"
        )
    return root


def _find_installed() -> Any:
    """Return nltk's pointer to its WordNet, or else the path of Debian's, or else None."""
    import nltk

    for resource in ("corpora/wordnet/", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(resource)
        except LookupError:
            continue
    return DEBIAN_FOLDER if (DEBIAN_FOLDER / "data.noun").is_file() else None


@cache
def _read_wordnet(root: Any) -> tuple[Taxonomy, dict[str, Any]]:
    """Read and check WordNet's nouns. Return the taxonomy, and its tables for the cache.

    `root` is the path of a folder, or nltk's pointer into a folder or a zip file.
    """
    try:
        data = _read_file(root, "data.noun")
        index = _read_file(root, "index.noun")
        _check_version(root, data)
        _check_is_whole(root, "data.noun", data, _DATA_NOUN_ENTRIES)
        _check_is_whole(root, "index.noun", index, _INDEX_NOUN_ENTRIES)
        tables = build_tables(data, index, _read_file(root, "cntlist.rev"))
    except (OSError, ValueError, LookupError) as error:
        raise Error(
            f"The WordNet in {root} cannot be read ({error!r}). {_HOW_TO_INSTALL}"
        ) from None
    return Taxonomy(tables), tables


def _read_file(root: Any, name: str) -> str:
    """Return the text of the file `name` under `root`, which is a path or a pointer of nltk's."""
    if isinstance(root, Path):
        return (root / name).read_bytes().decode()
    with root.join(name).open() as file:
        return file.read().decode()


def _check_version(root: Any, data: str) -> None:
    """Raise Error unless `data`, the text of data.noun, says that it is WordNet 3.0."""
    match = _VERSION_IN_LICENCE.search(data[:_LICENCE_CHARACTERS])
    version = match[1] if match else "of an unknown version"
    if version != "3.0":
        raise Error(
            f"{root} holds WordNet {version}, but ImageNet's ids are those of 3.0. "
            f"{_HOW_TO_INSTALL}"
        )


def _check_is_whole(root: Any, file_name: str, text: str, expected_entries: int) -> None:
    if len(_ENTRY_LINE.findall(text)) < expected_entries:
        raise Error(f"{file_name} in {root} is cut short. {_HOW_TO_INSTALL}")


@dataclass(frozen=True)
class Synset:
    """What WordNet says of one meaning. The fields are those of `ImageClass`."""

    names: tuple[str, ...]
    gloss: str
    ancestors: tuple[Ancestor, ...]  # nearest first
    senses: tuple[Sense, ...] = ()  # one for each name
    taxa: tuple[str, ...] = ()  # the Latin names of the genus or family that it is a member of


def look_up_synset(taxonomy: Taxonomy, wnid: str) -> Synset | None:
    """Return what WordNet says of a wnid, or None if it has no such noun."""
    offset = int(wnid[1:])
    if offset not in taxonomy:
        return None
    names = taxonomy.names(offset)
    return Synset(
        names=names,
        gloss=taxonomy.definition(offset),
        ancestors=_ancestors(taxonomy, tuple(sorted(taxonomy.parents(offset)))),
        senses=tuple(_sense(taxonomy, offset, name) for name in names),
        taxa=_taxa(taxonomy, offset),
    )


def merge_with_synset(c: ImageClass, synset: Synset) -> ImageClass:
    """Return the class with what WordNet adds to it.

    The class keeps its own gloss and ancestors if it has any, and its own names come first.
    """
    own_keys = set(map(name_key, c.names))
    new_names = [name for name in synset.names if name_key(name) not in own_keys]
    names = (*c.names, *new_names)
    sense_by_key = dict(zip(map(name_key, synset.names), synset.senses, strict=True))
    # A name that the synset lacks is taken to have no other meaning.
    only_sense = Sense(rank=1, others=())
    return replace(
        c,
        names=names,
        gloss=c.gloss or synset.gloss,
        ancestors=c.ancestors or synset.ancestors,
        senses=tuple(sense_by_key.get(name_key(name), only_sense) for name in names),
        taxa=(*c.taxa, *synset.taxa),
    )


def synset_to_wnid(taxonomy: Taxonomy, synset: str) -> str:
    """Return the wnid for a name such as `bench.n.01`, the first meaning of the noun "bench".

    Return "" if WordNet has no such meaning. A `synset` that is a wnid already comes back as it is.
    """
    if WNID.fullmatch(synset):
        return synset
    lemma, _, rank = synset.rpartition(".n.")
    offsets = taxonomy.offsets(lemma)
    if not offsets or int(rank) > len(offsets):
        return ""
    return f"n{offsets[int(rank) - 1]:08d}"


@lru_cache(_CACHED_ANCESTRIES)
def _ancestors(taxonomy: Taxonomy, parents: tuple[int, ...]) -> tuple[Ancestor, ...]:
    """Return these parents and all the synsets above them, nearest first and each only once."""
    ancestor_by_offset: dict[int, Ancestor] = {}
    generation = list(parents)
    depth = 1
    while generation:
        for offset in generation:
            ancestor_by_offset[offset] = Ancestor(f"n{offset:08d}", taxonomy.names(offset), depth)
        above = {parent for offset in generation for parent in taxonomy.parents(offset)}
        generation = sorted(above - ancestor_by_offset.keys())
        depth += 1
    return tuple(ancestor_by_offset.values())


def _sense(taxonomy: Taxonomy, offset: int, name: str) -> Sense:
    """Rank the synset at `offset` among the meanings of `name`, and describe the other ones."""
    meanings = taxonomy.offsets(name)
    others = [other for other in meanings if other != offset][:_MAX_OTHER_MEANINGS]
    descriptions = tuple(
        f"{', '.join(taxonomy.names(other))}: {taxonomy.definition(other)}" for other in others
    )
    return Sense(meanings.index(offset) + 1, descriptions)


def _taxa(taxonomy: Taxonomy, offset: int) -> tuple[str, ...]:
    """Return the Latin names of the groups that a synset is a member of: "Tinca" for the tench."""
    names = sorted(name for group in taxonomy.groups(offset) for name in taxonomy.names(group))
    matches = map(_TAXON_NAME.fullmatch, names)
    return tuple(match[1] for match in matches if match)
