"""Whether the benchmarks extra is installed. This file needs none of it."""

from importlib.util import find_spec

from imagenet_wiki.support import Error

_EXTRA = ("torch", "transformers", "optuna", "scipy", "h5py", "PIL")


def require_extra(command: str) -> None:
    if missing := [name for name in _EXTRA if find_spec(name) is None]:
        advice = "In the checkout: pip install '.[benchmarks]'"
        raise Error(f"`{command}` needs {missing[0]}, from the benchmarks extra. {advice}")
