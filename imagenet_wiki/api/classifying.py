"""From a folder of photographs and a list of names to results."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from imagenet_wiki.benchmarks.extra import require_extra
from imagenet_wiki.benchmarks.predictions import Prediction
from imagenet_wiki.dataset.prompts.style import checked_templates
from imagenet_wiki.support import DEFAULT_WORK_FOLDER, Error, StrPath, join_first_few, say, warn
from imagenet_wiki.support.outputs import check_replaceable
from imagenet_wiki.work_folder import make_work_folder


def classify(
    pictures: StrPath | Iterable[StrPath],
    *,
    classes: StrPath | None = None,
    dataset: StrPath | None = None,
    dump: StrPath | None = None,
    column: str | None = None,
    kind: str | None = None,
    template: str | Sequence[str] | None = None,
    model: StrPath | None = None,
    top: int = 5,
    explain: bool = False,
    adapt: bool = False,
    csv: StrPath | None = None,
    html: StrPath | None = None,
    force: bool = False,
    api: str | None = None,
    contact: str | None = None,
    device: str = "auto",
    work: StrPath = DEFAULT_WORK_FOLDER,
    offline: bool = False,
) -> list[Prediction]:
    """The likeliest classes of each picture, of each in a folder, or of each row of features.

    A picture that cannot be read has an `error`, and does not stop the rest.
    """
    require_extra("classify")
    from imagenet_wiki.api.class_sources import ClassSource, from_dataset, open_classes
    from imagenet_wiki.benchmarks.features.pictures import find_pictures
    from imagenet_wiki.benchmarks.runtime import open_runtime
    from imagenet_wiki.classifier import page, run, tables
    from imagenet_wiki.classifier.towers import open_towers

    # Whatever can be refused is refused before the long steps.
    of_build = {
        "classes": classes,
        "dump": dump,
        "column": column,
        "kind": kind,
        "template": template,
    }
    if dataset and (flags := [flag for flag, value in of_build.items() if value]):
        raise Error(f"--dataset has its classes and prompts already. Leave out --{flags[0]}.")
    if top < 1:
        raise Error("top must be 1 or more.")
    if csv and html and Path(csv).resolve() == Path(html).resolve():
        raise Error("--csv and --html each need a file of their own.")
    if csv:
        check_replaceable(Path(csv), tables.FILE_KIND, force)
    if html:
        check_replaceable(Path(html), page.FILE_KIND, force)
    templates = checked_templates(template)
    files = find_pictures(map(Path, [pictures] if isinstance(pictures, str | Path) else pictures))
    if not files:
        raise Error("Give at least one picture or folder.")
    make_work_folder(Path(work))
    stored = run.read_feature_files(files)
    name = run.model_for(str(model or ""), [*stored.values()])
    runtime = open_runtime(Path(work), device, offline)
    cache = runtime.cache
    towers = open_towers(name, runtime)

    if dataset:
        among, folder = from_dataset(Path(dataset)), Path(dataset) if explain else None
    else:
        source = ClassSource(
            classes, dump, column, kind, templates, api, contact, Path(work), offline
        )
        among, folder = open_classes(source)
    if explain and not any(row.titles for row in among.classes):
        warn("--explain has no sentences to give: no class has an article. --dump names a source.")
    elif explain and (without := [row.name for row in among.classes if not row.titles]):
        warn(
            f"Classes with no article have no sentences ({len(without):,}): "
            f"{join_first_few(without)}. To choose theirs, run `imagenet-wiki build` and `review` "
            "on the list, and classify again."
        )
    explain_from = folder if explain else None
    results = run.classify_pictures(files, stored, among, towers, cache, top, adapt, explain_from)
    if csv:
        tables.write_csv(Path(csv), results, force)
        say(f"Wrote {csv}.")
    if html:
        page.write_page(Path(html), results, towers.name, cache, force)
        say(f"Wrote {html}. Open it in a browser.")
    return results
