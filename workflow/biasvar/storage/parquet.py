"""Parquet files that say what they were made from.

Columns go to and from Arrow as raw buffers, because pyarrow's own conversions import pandas,
which would take longer than a small job's work.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from biasvar.arrays import Array
from biasvar.errors import BiasvarError
from biasvar.plan import FORMAT
from biasvar.storage.files import atomic

Description = dict[str, Any]  # what a file says of itself, as JSON


def column(values: Array) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(values, dtype=np.float64))
    return pa.Array.from_buffers(pa.float64(), np.size(values), [None, buffer])


def numbers(values: pa.ChunkedArray) -> Array:
    parts = [
        np.frombuffer(c.buffers()[1], float, len(c), 8 * c.offset) for c in values.chunks if len(c)
    ]
    return np.concatenate([np.empty(0), *parts])


def write_tables(
    path: Path, tables: Iterable[pa.Table], about: Description, **options: Any
) -> None:
    """Write tables with the same columns one after another, so that only one is in memory."""
    tables = iter(tables)
    first = next(tables)
    own = {"biasvar": json.dumps({"format": FORMAT, **about})}
    schema = first.schema.with_metadata({**(first.schema.metadata or {}), **own})
    text = [f.name for f in schema if f.type in (pa.string(), pa.large_string())]
    with (
        atomic(path) as draft,
        pq.ParquetWriter(
            draft, schema, use_dictionary=text, write_page_checksum=True, **options
        ) as writer,
    ):
        for table in chain([first], tables):
            writer.write_table(table)


def description(path: Path) -> Description:
    """What we recorded in the file; nothing if it is missing, cut short or not ours."""
    try:
        return _described(pq.read_metadata(path))
    except (OSError, ValueError, pa.ArrowException):
        return {}


def _described(metadata: pq.FileMetaData) -> Description:
    try:
        return json.loads(metadata.metadata[b"biasvar"])
    except (ValueError, KeyError, TypeError):
        return {}


def _file(path: Path) -> pq.ParquetFile:
    try:
        return pq.ParquetFile(path, page_checksum_verification=True)
    except (ValueError, pa.ArrowException) as error:  # a damaged footer can fail in many ways
        raise OSError from error


@contextmanager
def opened(path: Path, key: str | None = None) -> Iterator[tuple[pq.ParquetFile, Description]]:
    """The file and its description, if it is whole and was made from `key`."""
    try:
        with _file(path) as file:
            about = _described(file.metadata)
            if about.get("format", FORMAT) > FORMAT:
                raise BiasvarError(f"{path} was written by a newer biasvar; upgrade to open it")
            if not about or key not in (None, about.get("key")):
                raise OSError
            yield file, about
    except (OSError, pa.ArrowInvalid, pa.ArrowNotImplementedError):
        raise BiasvarError(
            f"{path} is missing, damaged or from another study; run the study again"
        ) from None


def is_intact(path: Path) -> bool:
    """Whether every page of the file passes its checksum."""
    try:
        with opened(path) as (file, _):
            for group in range(file.num_row_groups):
                file.read_row_group(group, use_threads=False)
    except BiasvarError:
        return False
    return True


def write_arrays(path: Path, arrays: dict[str, Array], about: Description) -> None:
    """One column, with each array flat in a row group of its own; shapes are in the description."""
    shapes = {name: array.shape for name, array in arrays.items()}
    tables = (pa.Table.from_arrays([column(array)], ["value"]) for array in arrays.values())
    write_tables(
        path, tables, {**about, "shapes": shapes}, compression="zstd", write_statistics=False
    )


def read_arrays(path: Path, key: str | None, prefix: str) -> dict[str, Array]:
    """The arrays whose names start with `prefix`, without it."""
    with opened(path, key) as (file, about):
        ends = np.cumsum([file.metadata.row_group(i).num_rows for i in range(file.num_row_groups)])
        arrays, start = {}, 0
        for name, shape in about["shapes"].items():
            stop = start + int(np.prod(shape))
            if name.startswith(prefix):
                groups = np.flatnonzero((ends > start) & (ends <= stop)).tolist()
                values = file.read_row_groups(groups, use_threads=False).column(0)
                arrays[name.removeprefix(prefix)] = numbers(values).reshape(shape)
            start = stop
        return arrays
