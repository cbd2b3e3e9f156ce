"""DuckDB, set up to query an index's Parquet files in bounded memory and without a network."""

import glob
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from imagenet_wiki.support import Error

Connection = duckdb.DuckDBPyConnection

# Past this, DuckDB spills to the index's folder: a higher limit would trade memory for time.
_MEMORY_LIMIT = "1500MB"
# What DuckDB and Arrow raise for a full disk or a damaged file.
_STORAGE_ERRORS = (
    duckdb.IOException,
    duckdb.InvalidInputException,
    duckdb.OutOfMemoryException,
    pa.ArrowException,
)


def connect(folder: Path) -> Connection:
    """Open an empty in-memory database, which spills into `folder` when it needs more room."""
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


def query(database: Connection, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    """Run an SQL statement and return all its rows. Ctrl-C stops it as it would any Python code."""
    # In the main thread, DuckDB turns Ctrl-C into a RuntimeError, and may run on regardless.
    with storage_errors_explained(), ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(lambda: database.execute(sql, parameters).fetchall()).result()
        except KeyboardInterrupt:
            database.interrupt()
            raise


def add_view(database: Connection, name: str, paths: list[Path]) -> None:
    """Let queries read the Parquet files at `paths` as one table called `name`."""
    # DuckDB would read a path as a pattern, and a folder called `a=b` as a column.
    patterns = [glob.escape(str(path)) for path in paths]
    with storage_errors_explained():
        database.read_parquet(patterns, hive_partitioning=False).create_view(name)


@contextmanager
def storage_errors_explained() -> Iterator[None]:
    """Turn a failure to read or write an index's files into an Error that says what to do."""
    try:
        yield
    except _STORAGE_ERRORS as error:
        raise Error(
            f"The index cannot be used: {error}\n"
            "If the disk is full, make room. If a file is damaged, remove the index with "
            "`imagenet-wiki indexes --remove NAME`, and build again."
        ) from None
