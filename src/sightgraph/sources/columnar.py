"""Parquet files and data frames."""

import io
from typing import Any

from sightgraph.core.errors import ConfigError, InputError
from sightgraph.sources.table import MAX_FILE_BYTES, Table, from_values


def read_parquet(source: str, data: bytes) -> Table:
    import arro3.io

    # The library reports a bad footer by a Rust panic, with noise on standard error.
    if not data.endswith(b"PAR1"):
        raise InputError.about(source, "not a readable Parquet file: it is cut short, or of another format")
    columns: dict[int, list[object]] = {}
    unpacked = 0
    try:
        reader = arro3.io.read_parquet(io.BytesIO(data))
        names = reader.schema.names
        for batch in reader:
            unpacked += batch.nbytes
            if unpacked > MAX_FILE_BYTES:
                raise ValueError(f"it unpacks to over the limit of {MAX_FILE_BYTES >> 30} GB")
            for position, name in enumerate(names):
                # pandas saves its row labels under this name.
                if not name.startswith("__index_level_"):
                    columns.setdefault(position, []).extend(batch.column(position).to_pylist())
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # Its panics derive from nothing narrower.
        raise InputError.about(source, f"not a readable Parquet file ({error})") from None
    header = [names[position] for position in columns] or names
    return from_values(source, header, zip(*columns.values(), strict=True))


def read_frame(source: str, native: Any) -> Table:
    """A pandas, Polars or Arrow table. A named pandas index counts as a column."""
    import narwhals

    if narwhals.dependencies.is_pandas_dataframe(native) and any(native.index.names):
        native = native.reset_index(drop=any(name in native.columns for name in native.index.names))
    try:
        frame = narwhals.from_native(native, eager_only=True)
    except TypeError:
        kind = type(native).__name__
        raise ConfigError(f"Cannot read a {kind}. Give a path, a data frame or a list of dicts.") from None
    except narwhals.exceptions.NarwhalsError as error:
        raise InputError.about(source, str(error)) from None
    columns = [
        [None if missing else value for value, missing in zip(each.to_list(), each.is_null().to_list(), strict=True)]
        for each in frame.iter_columns()
    ]
    return from_values(source, frame.columns, zip(*columns, strict=True))
