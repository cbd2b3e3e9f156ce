"""Names, glosses and ancestors from WordNet 3.0, whose noun offsets are ImageNet's ids."""

import io
import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from imagenet_wiki.classes.model import WNID, Ancestor, ImageClass, Sense
from imagenet_wiki.classes.taxonomy import Taxonomy, read_tables
from imagenet_wiki.support import Error, cache_folder, say
from imagenet_wiki.support.memo import Memo, code_version
from imagenet_wiki.text.names import name_key

DEBIAN_FOLDER = Path("/usr/share/wordnet")

_ENTRIES = {"data.noun": 82_115, "index.noun": 117_798}  # in WordNet 3.0
_OTHER_MEANINGS = 4
_TAXON = re.compile(r"(?:genus|(?:sub|super)?(?:family|order|class)|phylum) ([A-Z]\w+)")
_WITHOUT_NLTK = "`sudo apt-get install wordnet-base`, or give a WordNet 3.0 with --wordnet DIR."
_HOW_TO_GET_IT = f"Run `python -m nltk.downloader wordnet` or {_WITHOUT_NLTK}"

_opened: dict[Path, Taxonomy] = {}  # by the cache that it came through


@dataclass(frozen=True)
class Synset:
    names: tuple[str, ...]
    gloss: str
    ancestors: tuple[Ancestor, ...]
    senses: tuple[Sense, ...] = ()
    taxa: tuple[str, ...] = ()


def open_wordnet(folder: Path | None = None, offline: bool = False) -> Taxonomy:
    """That in `folder`, or else the first that is installed or can be downloaded."""
    if folder is None:
        return _usual(cache_folder() / "wordnet.sqlite", offline)
    for place in (folder, folder / "dict", folder / "corpora" / "wordnet"):
        if (place / "data.noun").is_file():
            return _read(place.resolve())[0]
    raise Error(f"{folder} holds no WordNet: it has no data.noun. {_HOW_TO_GET_IT}")


def _usual(cached: Path, offline: bool) -> Taxonomy:
    """WordNet 3.0 never changes, so a second build needs neither nltk nor its files."""
    memo = Memo(cached, code_version(Path(__file__).parent))
    if cached not in _opened:
        if tables := memo.get(["nouns"]).get("nouns"):
            _opened[cached] = Taxonomy(tables)
        else:
            _opened[cached], tables = _read(_located(offline))
            memo.put({"nouns": tables})
    return _opened[cached]


def _located(offline: bool) -> Any:
    import nltk

    if (root := _installed()) is None and not offline:
        say("Downloading WordNet 3.0 into nltk's data folder (11 MB)...")
        said = io.StringIO()
        try:
            nltk.download("wordnet", quiet=True, print_error_to=said)
        except (OSError, ValueError) as error:
            said.write(str(error))
        if (root := _installed()) is None:
            reason = " ".join(said.getvalue().replace("[nltk_data]", "").split()).rstrip(".")
            raise Error(
                f"WordNet is not installed, and the download failed. "
                f"nltk says: {reason or 'nothing'}. Without nltk's downloader, run {_WITHOUT_NLTK}"
            )
    if root is None:
        raise Error(f"WordNet is not installed, and --offline forbids a download. {_HOW_TO_GET_IT}")
    return root


def look_up(taxonomy: Taxonomy, wnid: str) -> Synset | None:
    if (offset := int(wnid[1:])) not in taxonomy:
        return None
    names = taxonomy.names(offset)
    senses = tuple(_sense(taxonomy, offset, name) for name in names)
    groups = sorted(name for group in taxonomy.groups(offset) for name in taxonomy.names(group))
    taxa = tuple(taxon[1] for name in groups if (taxon := _TAXON.fullmatch(name)))
    ancestors = _ancestors(taxonomy, tuple(sorted(taxonomy.parents(offset))))
    return Synset(names, taxonomy.definition(offset), ancestors, senses, taxa)


def joined(c: ImageClass, synset: Synset) -> ImageClass:
    """What the list says comes first, and WordNet's other names after its own."""
    senses = {name_key(n): sense for n, sense in zip(synset.names, synset.senses, strict=True)}
    given = set(map(name_key, c.names))
    names = (*c.names, *(name for name in synset.names if name_key(name) not in given))
    return replace(
        c,
        names=names,
        gloss=c.gloss or synset.gloss,
        ancestors=c.ancestors or synset.ancestors,
        senses=tuple(senses.get(name_key(name), Sense(1, ())) for name in names),
        taxa=(*c.taxa, *synset.taxa),
    )


def wnid_of(taxonomy: Taxonomy, synset: str) -> str:
    """Of a wnid, or of a name such as `bench.n.01`. Empty if WordNet has no such name."""
    if WNID.fullmatch(synset):
        return synset
    lemma, _, rank = synset.rpartition(".n.")
    return "".join(f"n{offset:08d}" for offset in taxonomy.offsets(lemma)[int(rank) - 1 :][:1])


@lru_cache(2**13)
def _ancestors(taxonomy: Taxonomy, parents: tuple[int, ...]) -> tuple[Ancestor, ...]:
    found: dict[int, Ancestor] = {}
    level, depth = list(parents), 1
    while level:
        found |= {up: Ancestor(f"n{up:08d}", taxonomy.names(up), depth) for up in level}
        level = sorted({up for s in level for up in taxonomy.parents(s)} - found.keys())
        depth += 1
    return tuple(found.values())


def _sense(taxonomy: Taxonomy, offset: int, name: str) -> Sense:
    offsets = taxonomy.offsets(name)
    others = [other for other in offsets if other != offset][:_OTHER_MEANINGS]
    texts = (f"{', '.join(taxonomy.names(o))}: {taxonomy.definition(o)}" for o in others)
    return Sense(offsets.index(offset) + 1, tuple(texts))


def _installed() -> Any:
    import nltk

    for resource in ("corpora/wordnet/", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(resource)
        except LookupError:
            continue
    return DEBIAN_FOLDER if (DEBIAN_FOLDER / "data.noun").is_file() else None


@cache
def _read(root: Any) -> tuple[Taxonomy, dict[str, Any]]:
    """`root` is a folder, or nltk's pointer into one or into its zip file."""

    def text(name: str) -> str:
        with (root / name).open("rb") if isinstance(root, Path) else root.join(name).open() as file:
            return file.read().decode()

    try:
        data, index = text("data.noun"), text("index.noun")
        found = re.search(r"Word[nN]et (\d+\+?\.?\d*) Copyright", data[:5000])
        if not found or found[1] != "3.0":
            raise Error(
                f"{root} holds WordNet {found[1] if found else 'of an unknown version'}, "
                f"but ImageNet's ids are those of 3.0. {_HOW_TO_GET_IT}"
            )
        for name, whole in (("data.noun", data), ("index.noun", index)):
            if len(re.findall(r"(?m)^\S.*\n", whole)) < _ENTRIES[name]:
                raise Error(f"{name} in {root} is cut short. {_HOW_TO_GET_IT}")
        tables = read_tables(data, index)
    except (OSError, ValueError, LookupError) as error:
        raise Error(f"The WordNet in {root} cannot be read ({error!r}). {_HOW_TO_GET_IT}") from None
    return Taxonomy(tables), tables
