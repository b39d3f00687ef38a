"""Files of NumPy arrays with a JSON header: replaced atomically, and never pickled."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sightgraph.core.arrays import Arrays
from sightgraph.core.errors import StoreError
from sightgraph.store.drafts import draft_folder, make_folder, publish


def write_arrays(path: Path, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    """A reader sees the old file or the new one, whenever this process stops."""
    encoded = np.frombuffer(json.dumps(header, ensure_ascii=False).encode(), np.uint8)
    try:
        make_folder(path.parent)
        with draft_folder(path.parent, path.name) as draft:
            with (draft / "arrays").open("wb") as file:
                np.savez(file, allow_pickle=False, header=encoded, **arrays)
            publish(draft / "arrays", path)
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {error.strerror}.") from error


def read_arrays(path: Path) -> tuple[dict[str, Any], Arrays]:
    """The header, and the arrays made read-only."""
    try:
        with path.open("rb") as stream, np.lib.npyio.NpzFile(stream, allow_pickle=False) as file:
            arrays = dict(file)
            # Where its directory is damaged, zipfile may skip entries. The file's last record has their number.
            stream.seek(-12, os.SEEK_END)
            if int.from_bytes(stream.read(2), "little") != len(arrays):
                raise ValueError("some of its arrays are missing")
        header = dict(json.loads(arrays.pop("header").tobytes()))
        for array in arrays.values():
            array.setflags(write=False)
    except Exception as error:  # One wrong byte can make zipfile or NumPy raise nearly anything.
        raise StoreError(f"{path} is damaged or unreadable ({error}).") from error
    return header, arrays
