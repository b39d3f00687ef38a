"""Files of NumPy arrays with a JSON header: replaced atomically, and never pickled."""

import json
import os
import uuid
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sightgraph.core.arrays import Arrays
from sightgraph.core.errors import StoreError


def write_arrays(path: Path, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    """A reader sees the old file or the new one, whenever this process stops."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    encoded = np.frombuffer(json.dumps(header, ensure_ascii=False).encode(), np.uint8)
    try:
        path.parent.mkdir(exist_ok=True)
        try:
            with draft.open("wb") as file:
                np.savez(file, allow_pickle=False, header=encoded, **arrays)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {error.strerror}.") from error


def read_arrays(path: Path) -> tuple[dict[str, Any], Arrays]:
    """The header, and the arrays made read-only."""
    try:
        with path.open("rb") as stream, np.lib.npyio.NpzFile(stream, allow_pickle=False) as file:
            arrays = dict(file)
        header = dict(json.loads(arrays.pop("header").tobytes()))
        for array in arrays.values():
            array.setflags(write=False)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, EOFError, zipfile.BadZipFile) as error:
        raise StoreError(f"{path} is damaged or unreadable ({error}).") from error
    return header, arrays
