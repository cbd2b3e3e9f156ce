"""`Classifier` and `classify`: from pictures and a list of names to results.

The classifier's own modules need torch, so they are imported only once `require_extra` has passed.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from numbers import Integral
from pathlib import Path
from typing import Any

from imagenet_wiki.api.class_sources import ClassSource, as_set_or_path, open_classes
from imagenet_wiki.benchmarks.data.dataset import ClassRow
from imagenet_wiki.benchmarks.extra import require_extra
from imagenet_wiki.benchmarks.predictions import Prediction
from imagenet_wiki.dataset.prompts.style import checked_templates
from imagenet_wiki.support import (
    DEFAULT_WORK_FOLDER,
    Error,
    StrPath,
    cache_folder,
    join_first_few,
    progress,
    say,
    warn,
)
from imagenet_wiki.support.outputs import check_replaceable
from imagenet_wiki.work_folder import make_work_folder


class Classifier:
    """An image-text model with a list of classes. It loads once, and threads may share it.

    >>> classifier = Classifier(["emu", "ostrich"])
    >>> classifier.predict("bird.jpg")[0].answer
    'emu'
    """

    def __init__(
        self,
        classes: StrPath | Iterable[str] | None = None,
        *,
        model: StrPath | None = None,
        kind: str | None = None,
        template: str | Sequence[str] | None = None,
        examples: StrPath | Mapping[str, Any] | None = None,
        column: str | None = None,
        dataset: StrPath | None = None,
        dump: StrPath | None = None,
        explain: bool = False,
        api: str | None = None,
        contact: str | None = None,
        device: str = "auto",
        work: StrPath | None = None,
        offline: bool = False,
        verbose: bool = False,
    ) -> None:
        """Load the model, and encode the classes. The keywords are the flags of the command.

        `classes` may also be a list of names, and `examples` a dict of pictures by class. The
        features of picture files are cached only if there is a `work` folder. Progress and warnings
        are printed only if `verbose`.
        """
        require_extra("classify")
        from imagenet_wiki.benchmarks.runtime import open_runtime
        from imagenet_wiki.classifier.example_sources import open_examples
        from imagenet_wiki.classifier.feature_files import FeatureFile, choose_model
        from imagenet_wiki.classifier.predictor import Predictor
        from imagenet_wiki.classifier.towers import open_towers

        if dataset:
            _refuse_beside_dataset(
                classes=classes, dump=dump, column=column, kind=kind, template=template
            )
        templates = checked_templates(template)
        self._verbose = verbose
        with self._messages(), as_set_or_path(classes) as set_or_path:
            example_source = None if examples is None else open_examples(examples)
            if work:
                make_work_folder(Path(work))
            runtime = open_runtime(Path(work) if work else cache_folder(), device, offline)
            feature_files = [example_source] if isinstance(example_source, FeatureFile) else []
            towers = open_towers(choose_model(model, feature_files), runtime)
            source = ClassSource(
                classes=set_or_path,
                dataset=Path(dataset) if dataset else None,
                dump=dump,
                explain=explain,
                column=column,
                kind=kind,
                templates=templates,
                api=api,
                contact=contact,
                work=Path(work or DEFAULT_WORK_FOLDER),
                offline=offline,
            )
            among, export = open_classes(source)
            if explain:
                _warn_of_classes_without_articles(among.classes)
            if not work:
                # With no cache of pictures, the first `predict` would have to wait for this.
                towers.load()
            articles = export.absolute() if export and explain else None
            picture_cache = runtime.cache if work else None
            self._predictor = Predictor(among, towers, example_source, articles, picture_cache)
        self.model: str = towers.name
        self.classes: list[ClassRow] = among.classes

    def predict(self, pictures: Any, top: int = 5, *, adapt: bool = False) -> list[Prediction]:
        """Return a result for each picture, in order, with its `top` likeliest classes.

        `pictures` is one or several of these: a path of a picture, a folder or a features file, a
        PIL image, an array, bytes, or an open file. A picture that cannot be read has an `error`,
        and does not stop the rest. With `adapt`, the pictures also learn from each other.
        """
        from imagenet_wiki.classifier.inputs import open_inputs

        _check_top(top)
        with self._messages():
            return self._predictor.predict(open_inputs(pictures), top, adapt)

    def _messages(self) -> AbstractContextManager[None]:
        """Return a context in which messages are hidden, unless the classifier is verbose."""
        return nullcontext() if self._verbose else progress.silenced()


def classify(
    pictures: Any,
    *,
    classes: StrPath | Iterable[str] | None = None,
    dataset: StrPath | None = None,
    dump: StrPath | None = None,
    column: str | None = None,
    kind: str | None = None,
    template: str | Sequence[str] | None = None,
    examples: StrPath | Mapping[str, Any] | None = None,
    model: StrPath | None = None,
    top: int = 5,
    explain: bool = False,
    adapt: bool = False,
    csv: StrPath | None = None,
    html: StrPath | None = None,
    sort_into: StrPath | None = None,
    force: bool = False,
    api: str | None = None,
    contact: str | None = None,
    device: str = "auto",
    work: StrPath = DEFAULT_WORK_FOLDER,
    offline: bool = False,
) -> list[Prediction]:
    """Make a `Classifier`, predict once, and write the files asked for, as the command does."""
    require_extra("classify")
    from imagenet_wiki.benchmarks.cache import Cache
    from imagenet_wiki.classifier import page, sorting, spreadsheet
    from imagenet_wiki.classifier.class_folders import ClassFolders
    from imagenet_wiki.classifier.feature_files import FeatureFile, choose_model
    from imagenet_wiki.classifier.inputs import Input, open_inputs

    # Whatever can be refused is refused before the long steps.
    _check_top(top)
    if csv and html and Path(csv).resolve() == Path(html).resolve():
        raise Error("--csv and --html each need a file of their own.")
    if csv:
        check_replaceable(Path(csv), spreadsheet.FILE_KIND, force)
    if html:
        check_replaceable(Path(html), page.FILE_KIND, force)
    inputs: Sequence[Input] = list(open_inputs(pictures))
    if not inputs:
        raise Error("Give at least one picture or folder.")
    if sort_into:
        inputs = sorting.pictures_to_sort(inputs, Path(sort_into))
    feature_files = [item for item in inputs if isinstance(item, FeatureFile)]

    classifier = Classifier(
        classes,
        model=choose_model(model, feature_files) if feature_files else model,
        kind=kind,
        template=template,
        examples=examples,
        column=column,
        dataset=dataset,
        dump=dump,
        explain=explain,
        api=api,
        contact=contact,
        device=device,
        work=work,
        offline=offline,
        verbose=True,
    )
    results = classifier.predict(inputs, top, adapt=adapt)

    if csv:
        spreadsheet.write_csv(Path(csv), results, force)
        say(f"Wrote {csv}.")
    if html:
        has_articles = any(row.titles for row in classifier.classes)
        run = page.RunDescription(classifier.model, explain, has_articles)
        page.write_page(Path(html), results, run, Cache(Path(work)), force)
        say(f"Wrote {html}. Open it in a browser.")
    if sort_into:
        sorting.sort_pictures(Path(sort_into), results, ClassFolders(classifier.classes))
    return results


def _check_top(top: int) -> None:
    if not isinstance(top, Integral) or top < 1:
        raise Error("top must be a whole number, 1 or more.")


def _refuse_beside_dataset(**options: object) -> None:
    """Raise an Error if any of these options was given, since a dataset has settled them all."""
    for name, value in options.items():
        if value:
            raise Error(f"--dataset has its classes and prompts already. Leave out --{name}.")


def _warn_of_classes_without_articles(classes: list[ClassRow]) -> None:
    """Say which classes `--explain` can give no sentences for."""
    without = [row.name for row in classes if not row.titles]
    if len(without) == len(classes):
        warn(
            "--explain has no sentences to give: no class has an article. Name a source, as in "
            "--dump enwiki-live."
        )
    elif without:
        warn(
            f"Classes with no article have no sentences ({len(without):,}): "
            f"{join_first_few(without)}. To choose theirs, run `imagenet-wiki build` and `review` "
            "on the list, and classify again."
        )
