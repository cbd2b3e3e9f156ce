"""Zero-shot benchmarks on an exported dataset. docs/benchmarks.md is the manual."""

import lazy_loader

# Each name in __init__.pyi is imported on first use, so that the workers that count words start
# without torch.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
