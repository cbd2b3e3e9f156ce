"""`export --prompts`: the prompts as JSON, in English or another language, for other tools."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from imagenet_wiki.dataset.contents import Contents, contents_of, extras_of, prompts_of, style_of
from imagenet_wiki.dataset.prompts import foreign_prompts, unique_names
from imagenet_wiki.options import ALL_LANGUAGES, parse_language_codes
from imagenet_wiki.support import Error, join_first_few, say, warn
from imagenet_wiki.workspace import Workspace

KEYS = ("name", "wnid")
CUPL, CLIP_BENCHMARK = FORMATS = ("cupl", "clip-benchmark")


@dataclass(frozen=True)
class PromptFile:
    key: str = "name"
    format: str = CUPL
    language: str | None = None  # if it is not the list's own
    templates: tuple[str, ...] = ()  # in place of the build's

    def __post_init__(self) -> None:
        for flag, value, known in (("key", self.key, KEYS), ("format", self.format, FORMATS)):
            if value not in known:
                raise Error(f"--{flag} {value} is none of {', '.join(known)}.")
        if self.language and [self.language] != [
            *{*parse_language_codes(self.language)} - {ALL_LANGUAGES}
        ]:
            raise Error(
                f"--language takes one code in lower case, such as fr, and not {self.language}."
            )


def names_file(path: Path) -> Path:
    """CLIP_benchmark looks each class's prompts up by its name, which it reads from this file."""
    return path.with_name(f"{path.stem}.classnames.json")


def prompt_files(
    workspace: Workspace, path: Path, wanted: PromptFile, best_guess: bool, workers: int | None
) -> tuple[dict[Path, str], int]:
    """The text of each file, and the number of classes in them."""
    contents = contents_of(workspace, workspace.choices(best_guess), workers)
    if wanted.language in (None, workspace.classes[0].language):
        found = prompts_of(workspace, contents, style_of(workspace, wanted.templates))
        prompts = {wnid: list(of_class) for wnid, of_class in found.items()}
        names = unique_names(workspace.classes)
    else:
        prompts, names = _in_language(workspace, contents, wanted)
    by_key = dict(zip(names if wanted.key == "name" else prompts, prompts.values(), strict=True))
    files: dict[Path, object] = {path: by_key}
    if wanted.format == CLIP_BENCHMARK:
        dataset = _dataset_name(workspace)
        files = {path: {dataset: by_key}, names_file(path): {dataset: list(by_key)}}
        say(
            f"Give CLIP_benchmark: --dataset {dataset} --custom_template_file {path} "
            f"--custom_classname_file {names_file(path)}"
        )
    texts = {
        p: json.dumps(value, indent=1, ensure_ascii=False) + "\n" for p, value in files.items()
    }
    return texts, len(by_key)


def _in_language(
    workspace: Workspace, contents: Contents, wanted: PromptFile
) -> tuple[dict[str, list[str]], list[str]]:
    code, options = wanted.language or "", workspace.options
    if {code, ALL_LANGUAGES}.isdisjoint(options.language_codes):
        raise Error(
            f"The last build did not look up the classes' names in the language `{code}`. "
            f"Build again with `--languages {code}`."
        )
    # The same question as the build's, so that the cache answers it.
    extras, texts = extras_of(workspace, contents, replace(options, facts=False))
    found = {
        c.wnid: t for c in contents.classes if (t := extras.translations.get(c.wnid, {}).get(code))
    }
    if not found:
        raise Error(f"No class has a name in {code}, so there are no prompts to write.")
    lacking = [c.names[0] for c in contents.classes if c.wnid not in found]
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
    prompts = {
        wnid: list(foreign_prompts(t.name, templates, texts.get((code, t.revision_id))))
        for wnid, t in found.items()
    }
    return prompts, _told_apart([t.name for t in found.values()], list(found))


def _told_apart(names: Sequence[str], ids: Sequence[str]) -> list[str]:
    uses = Counter(names)
    return [
        f"{name} ({id})" if uses[name] > 1 else name for name, id in zip(names, ids, strict=True)
    ]


def _dataset_name(workspace: Workspace) -> str:
    if [c.label for c in workspace.classes] == list(range(1000)):
        return "imagenet1k"
    return Path(workspace.locked_options["classes"].partition(", sha256")[0]).stem
