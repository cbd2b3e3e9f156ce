"""What the commands do, as functions: from a source to a dataset."""

from pathlib import Path

from imagenet_wiki.classes import DEFAULT_SET, load_classes
from imagenet_wiki.dataset.export import Report, export_dataset
from imagenet_wiki.dataset.folder import check_replaceable
from imagenet_wiki.errors import Error
from imagenet_wiki.index.ingest import build_index
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.settings import load_settings
from imagenet_wiki.network import address, is_offline
from imagenet_wiki.review.choices import BY_PEOPLE, settled_choices
from imagenet_wiki.sources.release import load_correspondences
from imagenet_wiki.sources.resolve import SAMPLE, SAMPLE_CLASSES, resolve_source
from imagenet_wiki.sources.web import Web
from imagenet_wiki.workspace import Counts, Workspace, open_workspace, save_workspace, using


def build(
    dump: str | Path,
    *,
    classes: str | Path | None = None,
    correspondences: str | Path = "published",
    release: str | None = None,
    best_guess: bool = False,
    out: str | Path = "imagenet-wiki",
    work: str | Path = ".imagenet-wiki",
    curation: str | Path = "curation",
    wordnet: Path | None = None,
    method: str = "ranked",
    rules: Path | None = None,
    threshold: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    offline: bool = False,
) -> Report:
    """Index a dump, match the classes to its articles, and export the dataset."""
    out, work, curation, offline = Path(out), Path(work), Path(curation), is_offline(offline)
    # Whatever can be refused is refused before the long pass.
    check_replaceable(out)
    if out.resolve() in (work.resolve(), *work.resolve().parents):
        raise Error(
            f"The work folder would lie inside the dataset. Choose an --out other than {out}."
        )
    settings = load_settings(method, rules, threshold)
    if dump == SAMPLE:
        classes = classes or SAMPLE_CLASSES
        correspondences = "none" if correspondences == "published" else correspondences
    image_classes = load_classes(classes or DEFAULT_SET, wordnet=wordnet, offline=offline)
    with Web(offline) as web:
        published, _ = load_correspondences(
            correspondences, image_classes, web, address(release, "release")
        )
    source = resolve_source(dump)

    with using(work):
        build_index(source.dump, work, workers, scheduler)
        index = Index(source.dump, work)
        settled = settled_choices(index, image_classes, published, curation)
        decided = {wnid: c.titles for wnid, c in settled.items() if c.status in BY_PEOPLE}
        matches = match_classes(index, image_classes, decided, settings, workers)
        workspace = Workspace(
            work, curation, source.origin, index, image_classes, published, matches
        )
        save_workspace(workspace)
        return export_dataset(workspace, out, best_guess, workers)


def ingest(
    dump: str | Path,
    *,
    work: str | Path = ".imagenet-wiki",
    workers: int | None = None,
    scheduler: str | None = None,
    offline: bool = False,
) -> dict[str, int]:
    """Index a dump, and count its articles, redirects and categories."""
    source = resolve_source(dump)
    with using(Path(work)):
        build_index(source.dump, Path(work), workers, scheduler)
        return Index(source.dump, Path(work)).counts


def export(
    *,
    best_guess: bool = False,
    out: str | Path = "imagenet-wiki",
    work: str | Path = ".imagenet-wiki",
    curation: str | Path = "curation",
    workers: int | None = None,
) -> Report:
    """Export the last build again, with the decisions made since."""
    workspace = open_workspace(work, curation)
    with using(workspace.work):
        return export_dataset(workspace, Path(out), best_guess, workers)


def status(*, work: str | Path = ".imagenet-wiki", curation: str | Path = "curation") -> Counts:
    """The number of classes by split, then status."""
    workspace = open_workspace(work, curation)
    return workspace.counts(workspace.choices())
