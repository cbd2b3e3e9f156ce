"""What the commands do, as functions: from a source to a dataset."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from imagenet_wiki import progress
from imagenet_wiki.classes import DEFAULT_SET, load_classes
from imagenet_wiki.dataset.export import Report, export_dataset
from imagenet_wiki.dataset.folder import check_replaceable
from imagenet_wiki.errors import Error
from imagenet_wiki.index.ingest import build_index, index_folder
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.result import Match
from imagenet_wiki.matching.settings import load_settings
from imagenet_wiki.network import is_offline
from imagenet_wiki.review.choices import BY_PEOPLE, Choice, settled_choices
from imagenet_wiki.review.log import decided_titles
from imagenet_wiki.sources.paper import is_release
from imagenet_wiki.sources.release import load_correspondences
from imagenet_wiki.sources.resolve import PUBLISHED, SAMPLE, SAMPLE_CLASSES, STREAMS, Source
from imagenet_wiki.sources.routes import AUTO, SCAN, Places, Router, say_whole_dump_is_needed
from imagenet_wiki.sources.wanted import Wanted
from imagenet_wiki.sources.web import Web
from imagenet_wiki.workspace import Counts, Workspace, open_workspace, save_workspace, using


def build(
    dump: str | Path,
    *,
    classes: str | Path | None = None,
    correspondences: str | Path = "published",
    route: str = AUTO,
    dump_dir: str | Path | None = None,
    mirror: str | None = None,
    api: str | None = None,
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
    places = Places.of(dump_dir, mirror, api, release)
    correspondences = _list_for(dump, correspondences)
    classes = classes or (SAMPLE_CLASSES if dump == SAMPLE else DEFAULT_SET)
    image_classes = load_classes(classes, wordnet=wordnet, offline=offline)
    wnids = [c.wnid for c in image_classes]

    with Web(offline) as web:
        # Loaded once the source is known to be sound, and before any of it is fetched or scanned.
        imported = cache(
            partial(load_correspondences, correspondences, image_classes, web, places.release)
        )

        def wanted(wiki: str) -> Wanted:
            reviewed = decided_titles(curation, wiki)
            return Wanted(wnids, imported()[0], reviewed)

        router = Router(web, places, route, lambda whole: index_folder(whole, work).exists())
        source = router.source(dump, wanted)
        published, by_authors = imported()
        if (own := source.correspondences) is not None:
            published, by_authors = {wnid: own[wnid] for wnid in wnids if wnid in own}, True

        def scan(source: Source) -> tuple[Index, dict[str, Choice]]:
            build_index(source.dump, work, workers, None if source.origin.is_partial else scheduler)
            index = Index(source.dump, work)
            return index, settled_choices(index, image_classes, published, curation)

        with using(work):
            index, settled = scan(source)
            # Only the pages show that a redirect dangles, or that a title has changed its subject.
            left = [wnid for wnid in wnids if wnid not in settled or settled[wnid].lapsed]
            if left and source.origin.route == STREAMS and route == AUTO:
                say_whole_dump_is_needed(left)
                source = replace(router, route=SCAN).source(dump, wanted)
                index, settled = scan(source)
            if source.origin.is_partial:
                matches = dict.fromkeys(wnids, Match())
            else:
                decided = {wnid: c.titles for wnid, c in settled.items() if c.status in BY_PEOPLE}
                matches = match_classes(index, image_classes, decided, settings, workers)
            origin = replace(source.origin, authors_list=by_authors)
            workspace = Workspace(work, curation, origin, index, image_classes, published, matches)
            save_workspace(workspace)
            report = export_dataset(workspace, out, best_guess, workers)
        if left and origin.is_partial:
            router.warn_of_undecided(left, source)
        return report


def ingest(
    dump: str | Path,
    *,
    dump_dir: str | Path | None = None,
    mirror: str | None = None,
    release: str | None = None,
    work: str | Path = ".imagenet-wiki",
    workers: int | None = None,
    scheduler: str | None = None,
    offline: bool = False,
) -> dict[str, int]:
    """Index a dump, and count its articles, redirects and categories."""
    with Web(is_offline(offline)) as web:
        router = Router(web, Places.of(dump_dir, mirror, None, release), SCAN)
        source = router.source(dump, lambda _: Wanted())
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


def _list_for(dump: str | Path, correspondences: str | Path) -> str | Path:
    """The published list is of no use to the sample, and the paper's text has it already."""
    is_paper = dump == PUBLISHED or is_release(Path(dump))
    if is_paper and correspondences not in (PUBLISHED, "none"):
        progress.warn(f"The paper's text comes with its own list: {correspondences} is not used.")
    is_needless = is_paper or (dump == SAMPLE and correspondences == PUBLISHED)
    return "none" if is_needless else correspondences
