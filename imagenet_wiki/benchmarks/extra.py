"""A check that the optional `benchmarks` extra is installed. This file imports none of it."""

from importlib.util import find_spec

from imagenet_wiki.support import Error

_EXTRA_MODULES = ("torch", "transformers", "optuna", "scipy", "h5py", "PIL", "pillow_heif")


def require_extra(command: str) -> None:
    """Raise an Error that says how to install the extra, if `command` would fail without it."""
    missing = [name for name in _EXTRA_MODULES if find_spec(name) is None]
    if missing:
        advice = "In the checkout: pip install '.[benchmarks]'"
        raise Error(f"`{command}` needs {missing[0]}, from the benchmarks extra. {advice}")
