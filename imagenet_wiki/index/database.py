"""DuckDB, set up to query the index in bounded memory and without a network."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from imagenet_wiki.errors import Error

_MEMORY_LIMIT = "1500MB"  # Past this it spills to the index's folder.


def connect(folder: Path) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(
        config={
            "memory_limit": _MEMORY_LIMIT,
            "temp_directory": str(folder / "spill"),
            "autoinstall_known_extensions": False,
        }
    )
    database.execute("SET enable_progress_bar = false")
    database.execute("SET parquet_metadata_cache = true")
    return database


@contextmanager
def expected_failures(folder: Path) -> Iterator[None]:
    """DuckDB has exceptions of its own for Ctrl-C, a full disk and a damaged file."""
    try:
        yield
    except (duckdb.IOException, duckdb.InvalidInputException, duckdb.OutOfMemoryException) as error:
        raise Error(
            f"The index failed: {error}\nFree some disk space, or delete {folder} if damaged."
        ) from None
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


def add_view(database: duckdb.DuckDBPyConnection, name: str, paths: list[Path]) -> None:
    # DuckDB reads a path as a pattern, and a folder called `a=b` as a column.
    patterns = [glob.escape(str(path)) for path in paths]
    database.read_parquet(patterns, hive_partitioning=False).create_view(name)
