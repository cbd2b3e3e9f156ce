"""Tie ImageNet classes to their Wikipedia articles. docs/python.md describes this API."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `imagenet-wiki --help` and worker processes start quickly.
_EXPORTS = {
    "Error": "errors",
    "build": "pipeline",
    "export": "pipeline",
    "ingest": "pipeline",
    "status": "pipeline",
    "show": "matching.inspection",
    "evaluate": "matching.inspection",
    "publish": "dataset.publish",
    "accept_above": "review.api",
    "decide": "review.api",
    "decide_from": "review.api",
    "undo_decision": "review.api",
    "export_correspondences": "review.api",
    "export_sheet": "review.api",
    "load_classes": "classes",
    "open_workspace": "workspace",
    "plain_text": "text",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *_EXPORTS])
