"""Tie ImageNet classes to their Wikipedia articles. docs/python.md describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.4.0"
__all__ = [
    "Error", "accept_above", "build", "classify", "decide", "decide_from", "diff", "evaluate",
    "export", "export_correspondences", "export_prompts", "export_sheet", "indexes", "ingest",
    "load_classes", "open_workspace", "plain_text", "publish", "rebuild", "show", "status",
    "undo_decision",
]  # fmt: skip

if TYPE_CHECKING:
    from imagenet_wiki import text as text
    from imagenet_wiki.api.building import build, indexes, ingest
    from imagenet_wiki.api.classifying import classify
    from imagenet_wiki.api.comparing import diff
    from imagenet_wiki.api.deciding import accept_above, decide, decide_from, undo_decision
    from imagenet_wiki.api.exporting import (
        export,
        export_correspondences,
        export_prompts,
        export_sheet,
    )
    from imagenet_wiki.api.inspecting import evaluate, show, status
    from imagenet_wiki.api.rebuilding import rebuild
    from imagenet_wiki.classes import load_classes
    from imagenet_wiki.dataset.publish import publish
    from imagenet_wiki.support import Error
    from imagenet_wiki.text import plain_text
    from imagenet_wiki.workspace import open_workspace
else:
    # Imported on first use, so that `imagenet-wiki --help` and worker processes start quickly.
    _MODULES = (
        *("support", "text", "classes", "workspace", "api.inspecting", "api.exporting"),
        *("api.deciding", "api.building", "api.comparing", "api.rebuilding", "dataset.publish"),
        "api.classifying",
    )

    def __getattr__(name: str) -> object:
        if name == "text":
            return import_module(".text", __name__)
        for place in _MODULES if name in __all__ else ():
            if callable(found := getattr(import_module(f".{place}", __name__), name, None)):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
