"""What the user says of the prompts: their frame, their kind, and any that replace ours."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.lookup import find_classes
from imagenet_wiki.dataset.prompts.length import LIMIT, most_tokens
from imagenet_wiki.support import Error, counted, read_text, say, some, warn
from imagenet_wiki.support.literals import read_literal

OWN_PROMPTS = "prompts.json"  # in the curation folder
GAP = "{}"
_MOST_TEMPLATES = 100


@dataclass(frozen=True)
class Style:
    kind: str = ""
    templates: tuple[str, ...] = ()
    replaced: dict[str, list[str]] = field(default_factory=dict)  # by the class's id


def checked_templates(given: str | Sequence[str] | None) -> tuple[str, ...]:
    templates = [given] if isinstance(given, str) else given or []
    if len(templates) > _MOST_TEMPLATES:
        raise Error(f"--template is past the limit of {_MOST_TEMPLATES} templates.")
    # CLIP_benchmark's templates have {c}.
    templates = [" ".join(t.replace("{c}", GAP).split()) for t in templates]
    for template in templates:
        rest = template.replace(GAP, "", 1)
        if rest == template or "{" in rest or "}" in rest:
            raise Error(
                f"--template {template!r} needs exactly one {GAP}, where the class's name goes, "
                'as in "a satellite photo of {}."'
            )
        if most_tokens(rest) > LIMIT - 10:
            raise Error(f"--template {template[:40]!r}... leaves a model no room for the name.")
    return tuple(dict.fromkeys(templates))


def read_own_prompts(
    curation: Path, classes: Sequence[ImageClass], keys: Sequence[str]
) -> dict[str, list[str]]:
    """By the class's id. `keys` are the classes' names as `export --prompts` writes them."""
    path = curation / OWN_PROMPTS
    if not isinstance(found := read_literal(path, read_text(path).strip() or "{}"), dict):
        raise Error(f'{path} must hold {{"class": ["sentence", ...]}}.')
    by_key = {key: [c] for key, c in zip(keys, classes, strict=True)}
    replaced: dict[str, list[str]] = {}
    unknown = []
    for key, value in found.items():
        prompts = [value] if isinstance(value, str) else value
        is_list = isinstance(prompts, list) and all(
            isinstance(p, str) and p.strip() for p in prompts
        )
        if not (is_list and prompts):
            raise Error(f"{path}: {key!r} needs a list of one or more sentences.")
        if any(GAP in prompt for prompt in prompts):
            raise Error(f"{path}: a sentence of {key!r} has {GAP}. Write the name out.")
        try:
            named = by_key.get(key) or find_classes(classes, str(key))
        except Error:
            unknown.append(str(key))
            continue
        if len(named) > 1:
            raise Error(
                f"{path}: {key!r} is ambiguous. Give one of {some([c.wnid for c in named])}."
            )
        if named[0].wnid in replaced:
            raise Error(f"{path} has the class {named[0].wnid} twice, the second time as {key!r}.")
        replaced[named[0].wnid] = list(dict.fromkeys(" ".join(p.split()) for p in prompts))
    if unknown:
        warn(f"{path}: no class of this build is called {some(unknown, len(unknown))}.")
    if long := [w for w, prompts in replaced.items() if max(map(most_tokens, prompts)) > 2 * LIMIT]:
        warn(f"{path}: a model may read only the start of a long sentence of {some(long)}.")
    say(f"{path} replaces the prompts of {counted(len(replaced), 'class')}.")
    return replaced
