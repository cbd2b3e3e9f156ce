"""What the user says of the prompts: their frame, their kind, and any that replace ours."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from imagenet_wiki.dataset.prompts.length import TOKEN_LIMIT, estimate_tokens
from imagenet_wiki.support import Error

GAP = "{}"  # where a template takes the class's name
_MOST_TEMPLATES = 100  # OpenAI's longest list, for ImageNet, has 80
_NAME_TOKENS = 10  # that a template must leave for the name


@dataclass(frozen=True)
class Style:
    """The user's say in the prompts. A lock file stores these fields by name."""

    kind: str = ""  # the value of `--kind`
    templates: tuple[str, ...] = ()
    replaced: dict[str, list[str]] = field(default_factory=dict)  # by the class's id


def checked_templates(given: str | Sequence[str] | None) -> tuple[str, ...]:
    """Return the values of `--template`, tidied and without repeats, or raise Error."""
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
        if estimate_tokens(rest) > TOKEN_LIMIT - _NAME_TOKENS:
            raise Error(f"--template {template[:40]!r}... leaves a model no room for the name.")
    return tuple(dict.fromkeys(templates))
