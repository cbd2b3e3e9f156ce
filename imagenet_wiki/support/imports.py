"""Keeping a slow import out of a process of our own."""

import sys
from collections.abc import Callable


class _NoPandas:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("imagenet-wiki does without pandas", name=name)


def keep_pandas_out() -> Callable[[], None]:
    """Arrow and DuckDB import it wherever it is installed, only to ask if a value is a DataFrame.

    That costs a third of a second and 50 MB. Returns the function that lets it in again.
    """
    sys.meta_path.insert(0, finder := _NoPandas())
    return lambda: sys.meta_path.remove(finder)
