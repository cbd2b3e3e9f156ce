"""`--dump published`: the text that Bujwid and Sullivan extracted, as a source.

Their release has two *halves*: ImageNet's 1,000 classes, and the 500 test classes. Each half has a
pickle of texts, and a list of the classes' titles.
"""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from imagenet_wiki.classes import published
from imagenet_wiki.classes.correspondences import read_correspondences
from imagenet_wiki.classes.published import LISTS_FOLDER, PUBLISHED, TEXTS_FOLDER, Half
from imagenet_wiki.sources.hosts import dumps_on_offer
from imagenet_wiki.sources.source import (
    BY_WIKIPEDIANS,
    ONLY_CHOSEN,
    KnownTitles,
    Origin,
    Pages,
    Source,
    SourceContext,
)
from imagenet_wiki.support import Error, file_digest, warn
from imagenet_wiki.support.download import RemoteFile, download
from imagenet_wiki.support.http import Web, WebError
from imagenet_wiki.text.paper import escape_paper_text, variant_title
from imagenet_wiki.text.site import ARTICLE, Page, Site
from imagenet_wiki.wiki.extract import Extract, fetched, header_xml

# Under a name of its own, so that no decision made on Wikipedia's dumps alters the paper's data.
PAPER_SITE = Site(name="published_release")
_ORIGIN = Origin(
    PUBLISHED,
    PUBLISHED,
    "2020-01-20",
    """\
The text is Bujwid and Sullivan's own, from their release ImageNet-Wiki v1.0.0, unchanged. They
extracted it from the dump enwiki-20200120. The release has no ids or categories: page and revision
ids are 0, and a URL leads to the page as it is today.""",
    BY_WIKIPEDIANS.format(url="that of its page"),
    markup="paper",
    limitation=ONLY_CHOSEN,
)
# A pickle is read into memory whole, and the release's texts need a small part of this.
_MAX_PICKLE_BYTES = 2**28
# MediaWiki's titles are no longer than this.
_MAX_TITLE_CHARACTERS = 255


@dataclass
class PaperText(Source):
    """The texts of the published release."""

    folder: Path | None  # a copy of the release; None to download it
    context: SourceContext
    wiki = PAPER_SITE.name
    has_links = False

    def open(self, known: KnownTitles) -> Pages:
        """Read the user's copy, or else download the halves that have some of the classes."""
        if self.folder:
            return read_release(self.folder)
        halves = published.halves_with(known.wnids) if known.wnids else published.HALVES
        if not halves:
            raise Error("The paper's text covers none of these classes. Give --dump a dump.")
        folder = download_release(halves, self.context.web, self.context.options.release)
        return read_release(folder)

    def list_to_use(self, correspondences: str | Path) -> str | Path:
        """Return "none", since the release brings its own list of titles."""
        if correspondences not in (PUBLISHED, "none"):
            warn(f"The paper's text comes with its own list: {correspondences} is not used.")
        return "none"


def recognise(given: str | Path, context: SourceContext) -> Source | None:
    """Return this source if `--dump` is `published` or a copy of the release, and else None."""
    if given == PUBLISHED:
        return PaperText(None, context)
    is_copy = Path(given).is_dir() and _release_files(Path(given), TEXTS_FOLDER, "pkl")
    return PaperText(Path(given), context) if is_copy else None


def download_release(halves: Sequence[Half], web: Web, url: str | None) -> Path:
    """Download these halves into the cache, unless they are there intact. Return their folder."""
    folder = published.release_folder()
    address = f"{url or published.RELEASE_URL}/{TEXTS_FOLDER}"
    try:
        published.fetch_lists(halves, web, url)
        for half in halves:
            name = f"{TEXTS_FOLDER}_{half.name}.pkl"
            path = folder / TEXTS_FOLDER / name
            if path.exists() and file_digest(path, "git") != half.blob:
                path.unlink()
            if not path.exists():
                size = web.size(f"{address}/{name}") or 0
                file = RemoteFile(f"{address}/{name}", size, f"git:{half.blob}")
                download(web, [file], folder / TEXTS_FOLDER, "the paper's text")
    except WebError as error:
        raise Error(
            f"The published release could not be downloaded: {error}. "
            "If you have a copy, give its folder with --dump PATH."
        ) from None
    return folder


def read_release(folder: Path) -> Pages:
    """Return the release's articles as a dump, with each class's titles in that dump."""
    listed: dict[str, tuple[str, ...]] = {}
    for path in _release_files(folder, LISTS_FOLDER, "csv"):
        listed.update(read_correspondences(path))
    texts_by_class: dict[str, list[str]] = {}
    for path in _release_files(folder, TEXTS_FOLDER, "pkl"):
        texts_by_class.update(_read_pickle(path))
        if file_digest(path, "git") not in [half.blob for half in published.HALVES]:
            warn(f"{path} is not, byte for byte, a file that the authors released.")

    text_by_title: dict[str, str] = {}
    titles_by_class = {wnid: titles for wnid, titles in listed.items() if not titles}
    for wnid, texts in sorted(texts_by_class.items()):
        own_titles: list[str] = []
        for title, text in zip(_titles_of(texts, listed.get(wnid, ())), texts, strict=True):
            free_title = _free_title(title, text, text_by_title, own_titles)
            own_titles.append(free_title)
            text_by_title[free_title] = text
        titles_by_class[wnid] = tuple(own_titles)

    extract = Extract.of(PUBLISHED, PUBLISHED, "")
    extract.begin(header_xml(PAPER_SITE))
    pages = {
        title: fetched(Page(title, ARTICLE, 0, 0, "", None, escape_paper_text(text)))
        for title, text in text_by_title.items()
    }
    advice = partial(dumps_on_offer, Web(offline=True), "enwiki", None)  # It asks no host.
    return Pages(extract.write(pages), _ORIGIN, titles_by_class, advice=advice, gathered_for=())


def _free_title(
    title: str, text: str, text_by_title: Mapping[str, str], own_titles: Sequence[str]
) -> str:
    """Return `title`, or a numbered variant of it if the class or another text has it already."""
    number = 1
    while True:
        variant = variant_title(title, number)
        if variant not in own_titles and text_by_title.get(variant, text) == text:
            return variant
        number += 1


def _release_files(folder: Path, kind: str, suffix: str) -> list[Path]:
    """Return the files of one kind, from the release's subfolder or else from `folder` itself."""
    pattern = f"{kind}_*.{suffix}"
    return sorted((folder / kind).glob(pattern)) or sorted(folder.glob(pattern))


def _titles_of(texts: list[str], listed: tuple[str, ...]) -> list[str]:
    """Return a title for each of a class's texts, which as a rule is the text's first line.

    If as many texts start otherwise as `listed` has titles left over, those get them in order.
    """
    first_lines = []
    for text in texts:
        line = text.strip().partition("\n")[0][:_MAX_TITLE_CHARACTERS]
        first_lines.append("".join(filter(str.isprintable, line)).strip() or "Untitled")
    left_over = [title for title in listed if title not in first_lines]
    if len(left_over) != sum(line not in listed for line in first_lines):
        return first_lines
    return [line if line in listed else left_over.pop(0) for line in first_lines]


class _PlainDataUnpickler(pickle.Unpickler):
    """An unpickler that reads only strings, numbers and containers, and so can run no code."""

    def find_class(self, module: str, name: str) -> Any:
        """Refuse every class that a pickle asks for, but give a dict for an OrderedDict."""
        if (module, name) == ("collections", "OrderedDict"):
            return dict
        raise pickle.UnpicklingError(f"it asks for {module}.{name}, and only plain data is read")


def _read_pickle(path: Path) -> dict[str, list[str]]:
    """Return each class's texts from one of the release's pickles, by wnid."""
    if path.stat().st_size > _MAX_PICKLE_BYTES:
        raise Error(f"{path} is over {_MAX_PICKLE_BYTES // 2**20} MiB, too large for the release.")
    with path.open("rb") as file:
        if file.peek(1).startswith(b"version https://git-lfs"):
            raise Error(f"{path} is a Git LFS pointer, not the file. Run `git lfs pull` there.")
        try:
            data = _PlainDataUnpickler(file).load()
        except Exception as error:  # A damaged pickle can raise almost anything.
            raise Error(f"{path} cannot be read as the release's pickle: {error}.") from None
    records = list(data.values()) if isinstance(data, Mapping) else data
    is_sound = isinstance(records, list | tuple) and all(map(_is_record, records))
    if not (is_sound and any(record.get("articles") for record in records)):
        raise Error(f"{path} does not hold the release's records, each with `wnid` and `articles`.")
    return {record["wnid"]: list(record.get("articles") or ()) for record in records}


def _is_record(record: object) -> bool:
    """Say whether this is a class's record: a wnid, and any texts that UTF-8 can encode."""
    if not (isinstance(record, dict) and isinstance(record.get("wnid"), str)):
        return False
    texts = record.get("articles") or ()
    return isinstance(texts, list | tuple) and all(
        isinstance(text, str) and text.encode(errors="replace").decode() == text for text in texts
    )
