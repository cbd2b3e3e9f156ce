"""`export --prompts`: the prompts as JSON, in English or another language, for other tools."""

import json
import shlex
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from imagenet_wiki.dataset.contents import Contents, contents_of, prompts_of, style_of
from imagenet_wiki.dataset.extras.look_up import extras_of
from imagenet_wiki.dataset.prompts import foreign_prompts, unique_names
from imagenet_wiki.options import ALL_LANGUAGES, parse_language_codes
from imagenet_wiki.support import Error, join_first_few, say, warn
from imagenet_wiki.wiki.language_codes import standard_code, wiki_code
from imagenet_wiki.workspace import Workspace

KEYS = ("name", "wnid")
CUPL = "cupl"
CLIP_BENCHMARK = "clip-benchmark"
FORMATS = (CUPL, CLIP_BENCHMARK)

_ILSVRC_CLASSES = 1000
_ILSVRC_DATASET = "imagenet1k"  # as CLIP_benchmark calls it


@dataclass(frozen=True)
class PromptFile:
    """The options of `export --prompts`, which are checked when this is made."""

    key: str = "name"  # what the file lists each class's prompts under
    format: str = CUPL
    language: str | None = None  # if it is not the list's own
    templates: tuple[str, ...] = ()  # in place of the build's

    def __post_init__(self) -> None:
        if self.key not in KEYS:
            raise Error(f"--key {self.key} is none of {', '.join(KEYS)}.")
        if self.format not in FORMATS:
            raise Error(f"--format {self.format} is none of {', '.join(FORMATS)}.")
        if self.language:
            codes = set(parse_language_codes(self.language))
            if codes != {self.language} or self.language == ALL_LANGUAGES:
                raise Error(
                    f"--language takes one code in lower case, such as fr, and not {self.language}."
                )


def names_file(path: Path) -> Path:
    """Return the path, beside a file of prompts, of the class names that CLIP_benchmark needs."""
    return path.with_name(f"{path.stem}.classnames.json")


def prompt_files(
    workspace: Workspace, path: Path, wanted: PromptFile, best_guess: bool, workers: int | None
) -> tuple[dict[Path, str], int]:
    """Return the text of each file that is to be written, and the number of classes in them."""
    contents = contents_of(workspace, workspace.choices(best_guess), workers)
    if wanted.language in (None, workspace.classes[0].language):
        found = prompts_of(workspace, contents, style_of(workspace, wanted.templates))
        prompts = {wnid: list(of_class) for wnid, of_class in found.items()}
        names = unique_names(workspace.classes)
    else:
        prompts, names = _prompts_in_language(workspace, contents, wanted)
    keys = names if wanted.key == "name" else list(prompts)
    prompts_by_key = dict(zip(keys, prompts.values(), strict=True))
    if wanted.format == CUPL:
        return {path: _as_json(prompts_by_key)}, len(prompts_by_key)

    dataset = _dataset_name(workspace)
    say(_clip_benchmark_advice(dataset, path))
    texts = {
        path: _as_json({dataset: prompts_by_key}),
        names_file(path): _as_json({dataset: list(prompts_by_key)}),
    }
    return texts, len(prompts_by_key)


def _clip_benchmark_advice(dataset: str, path: Path) -> str:
    """Return the options with which CLIP_benchmark reads the prompts in `path`, for the user."""
    files = ["--custom_template_file", str(path), "--custom_classname_file", str(names_file(path))]
    if dataset == _ILSVRC_DATASET:
        return f"Give CLIP_benchmark: {shlex.join(['--dataset', dataset, *files])}"
    # It refuses a name that it does not know, unless that is a WebDataset's.
    options = shlex.join(["--dataset", f"wds/{dataset}", "--dataset_root", "FOLDER", *files])
    return (
        f"Give CLIP_benchmark: {options}\nFOLDER has your pictures as a WebDataset, with the "
        "classes numbered in the order of your list."
    )


def _as_json(value: object) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False) + "\n"


def _prompts_in_language(
    workspace: Workspace, contents: Contents, wanted: PromptFile
) -> tuple[dict[str, list[str]], list[str]]:
    """Return the prompts by class id, and the names, of the classes that the language names."""
    code = wanted.language or ""
    options = workspace.options
    same_language = (code, standard_code(code), wiki_code(code))
    if {*same_language, ALL_LANGUAGES}.isdisjoint(options.language_codes):
        raise Error(
            f"The last build did not look up the classes' names in the language `{code}`. "
            f"Build again with `--languages {code}`."
        )
    # Some languages have two codes. Names are under the build's, which for `all` is the standard.
    code = next((c for c in same_language if c in options.language_codes), standard_code(code))
    # This is the same question as the build's, so that the cache answers it.
    extras, texts = extras_of(workspace, contents, replace(options, facts=False))
    translations = {
        c.wnid: extras.translations[c.wnid][code]
        for c in contents.classes
        if code in extras.translations.get(c.wnid, {})
    }
    if not translations:
        raise Error(f"No class has a name in {code}, so there are no prompts to write.")
    lacking = [c.name for c in contents.classes if c.wnid not in translations]
    if lacking and wanted.format == CLIP_BENCHMARK:
        raise Error(
            f"CLIP_benchmark takes a class's place in the file for its label, and these have no "
            f"name in {code} ({len(lacking):,}): {join_first_few(lacking)}. Use --format cupl "
            "--key wnid."
        )
    if lacking:
        warn(
            f"Classes with no name in {code} are left out, so a class's place in the file is not "
            f"its label ({len(lacking):,}): {', '.join(lacking)}."
        )

    templates = wanted.templates or options.templates
    if templates and not wanted.templates:
        say(f"The names go into the build's template, {templates[0]!r}. --template gives another.")
    if not options.texts:
        say("Build with --texts to add each article's opening sentence.")
    prompts = {}
    for wnid, translation in translations.items():
        article = texts.get((code, translation.revision_id))
        prompts[wnid] = list(foreign_prompts(translation.name, templates, article))
    names = {wnid: translation.name for wnid, translation in translations.items()}
    return prompts, _make_unique(names)


def _make_unique(names: Mapping[str, str]) -> list[str]:
    """Return the names, which are by class id. One that several classes share gets the id added."""
    uses = Counter(names.values())
    return [f"{name} ({wnid})" if uses[name] > 1 else name for wnid, name in names.items()]


def _dataset_name(workspace: Workspace) -> str:
    """Return CLIP_benchmark's name for ILSVRC's classes, or else the stem of the list's file."""
    if [c.label for c in workspace.classes] == list(range(_ILSVRC_CLASSES)):
        return _ILSVRC_DATASET
    return Path(workspace.locked_options["classes"].partition(", sha256")[0]).stem
