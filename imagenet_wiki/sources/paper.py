"""`--dump published`: the text that Bujwid and Sullivan extracted, as a source."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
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
_MAX_PICKLE_BYTES = 2**28
_MAX_TITLE = 255


@dataclass
class PaperText(Source):
    folder: Path | None  # a copy of the release; None to download it
    context: SourceContext
    wiki, has_links = PAPER_SITE.name, False

    def open(self, known: KnownTitles) -> Pages:
        halves = published.halves_with(known.wnids) if known.wnids else published.HALVES
        if not (self.folder or halves):
            raise Error("The paper's text covers none of these classes. Give --dump a dump.")
        web, url = self.context.web, self.context.options.release
        return read_release(self.folder or download_release(halves, web, url))

    def list_to_use(self, correspondences: str | Path) -> str | Path:
        if correspondences not in (PUBLISHED, "none"):
            warn(f"The paper's text comes with its own list: {correspondences} is not used.")
        return "none"


def recognise(given: str | Path, context: SourceContext) -> Source | None:
    if given == PUBLISHED:
        return PaperText(None, context)
    is_copy = Path(given).is_dir() and _files(Path(given), TEXTS_FOLDER, "pkl")
    return PaperText(Path(given), context) if is_copy else None


def download_release(halves: Sequence[Half], web: Web, url: str | None) -> Path:
    folder = published.release_folder()
    address = f"{url or published.RELEASE_URL}/{TEXTS_FOLDER}"
    try:
        published.fetch_lists(halves, web, url)
        for half in halves:
            name = f"{TEXTS_FOLDER}_{half.name}.pkl"
            if (path := folder / TEXTS_FOLDER / name).exists() and file_digest(
                path, "git"
            ) != half.blob:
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
    """The release's articles as a dump, and each class's titles in it."""
    listed: dict[str, tuple[str, ...]] = {}
    for path in _files(folder, LISTS_FOLDER, "csv"):
        listed.update(read_correspondences(path))
    articles: dict[str, list[str]] = {}
    for path in _files(folder, TEXTS_FOLDER, "pkl"):
        articles.update(_read_articles(path))
        if file_digest(path, "git") not in [half.blob for half in published.HALVES]:
            warn(f"{path} is not, byte for byte, a file that the authors released.")

    texts: dict[str, str] = {}
    chosen = {wnid: titles for wnid, titles in listed.items() if not titles}
    for wnid, of_class in sorted(articles.items()):
        own: list[str] = []
        for title, text in zip(_titles(of_class, listed.get(wnid, ())), of_class, strict=True):
            variants = (variant_title(title, number) for number in count(1))
            own.append(next(v for v in variants if v not in own and texts.get(v, text) == text))
            texts[own[-1]] = text
        chosen[wnid] = tuple(own)

    extract = Extract.of(PUBLISHED, PUBLISHED, "")
    extract.begin(header_xml(PAPER_SITE))
    pages = {
        t: fetched(Page(t, ARTICLE, 0, 0, "", None, escape_paper_text(text)))
        for t, text in texts.items()
    }
    advice = partial(dumps_on_offer, Web(offline=True), "enwiki", None)  # It asks no host.
    return Pages(extract.write(pages), _ORIGIN, chosen, advice=advice, gathered_for=())


def _files(folder: Path, kind: str, suffix: str) -> list[Path]:
    """In the release's own layout, or loose in the folder."""
    pattern = f"{kind}_*.{suffix}"
    return sorted((folder / kind).glob(pattern)) or sorted(folder.glob(pattern))


def _titles(texts: list[str], listed: tuple[str, ...]) -> list[str]:
    """A text starts with its title. The list settles those that start otherwise."""
    lines = [text.strip().partition("\n")[0][:_MAX_TITLE] for text in texts]
    lines = ["".join(filter(str.isprintable, line)).strip() or "Untitled" for line in lines]
    unclaimed = [title for title in listed if title not in lines]
    if len(unclaimed) != sum(line not in listed for line in lines):
        return lines
    return [line if line in listed else unclaimed.pop(0) for line in lines]


class _PlainData(pickle.Unpickler):
    """Anything but strings, numbers and containers has to be looked up here, and so is refused."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return dict
        raise pickle.UnpicklingError(f"it asks for {module}.{name}, and only plain data is read")


def _read_articles(path: Path) -> dict[str, list[str]]:
    if path.stat().st_size > _MAX_PICKLE_BYTES:
        raise Error(f"{path} is over {_MAX_PICKLE_BYTES // 2**20} MiB, too large for the release.")
    with path.open("rb") as file:
        if file.peek(1).startswith(b"version https://git-lfs"):
            raise Error(f"{path} is a Git LFS pointer, not the file. Run `git lfs pull` there.")
        try:
            data = _PlainData(file).load()
        except Exception as error:  # A damaged pickle can raise almost anything.
            raise Error(f"{path} cannot be read as the release's pickle: {error}.") from None
    records = list(data.values()) if isinstance(data, Mapping) else data
    is_sound = isinstance(records, list | tuple) and all(map(_is_record, records))
    if not (is_sound and any(record.get("articles") for record in records)):
        raise Error(f"{path} does not hold the release's records, each with `wnid` and `articles`.")
    return {record["wnid"]: list(record.get("articles") or ()) for record in records}


def _is_record(record: object) -> bool:
    if not (isinstance(record, dict) and isinstance(record.get("wnid"), str)):
        return False
    texts = record.get("articles") or ()
    return isinstance(texts, list | tuple) and all(
        isinstance(text, str) and text.encode(errors="replace").decode() == text for text in texts
    )
