"""Tie ImageNet classes to their Wikipedia articles. docs/python.md describes this API."""

import lazy_loader

__version__ = "0.4.0"

# Each name in __init__.pyi is imported on first use, so that `imagenet-wiki --help` and worker
# processes start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
