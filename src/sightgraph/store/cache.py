"""The files of the built graph and its indexes, which processes map into memory and so share. Safe to delete."""

import logging
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
from scipy.sparse import csr_array

from sightgraph.core.arrays import Arrays
from sightgraph.core.errors import StoreError
from sightgraph.graph.columns import equal
from sightgraph.graph.indexes import Index
from sightgraph.store.arrays import read_arrays, write_arrays
from sightgraph.store.connections import explained
from sightgraph.store.drafts import sweep

log = logging.getLogger(__name__)

CACHE, INDEXES = "graph-cache.npz", "graph-indexes"


def write_values(path: Path, header: Mapping[str, Any], values: Mapping[str, object]) -> None:
    """Values are arrays, sparse matrices, what JSON can hold, or dataclasses and dicts of those.

    An object that occurs twice is written once.
    """
    arrays: Arrays = {}
    parts: list[dict[str, Any]] = []
    numbers: dict[int, int] = {}

    def described(part: Any) -> dict[str, Any]:
        if isinstance(part, np.ndarray):
            arrays[name := str(len(arrays))] = part
            return {"array": name}
        if isinstance(part, csr_array):
            return {"sparse": list(map(number_of, (part.data, part.indices, part.indptr))), "shape": part.shape}
        if is_dataclass(part):
            own = {each.name: number_of(getattr(part, each.name)) for each in fields(part)}
            return {"class": type(part).__name__, "fields": own}
        if isinstance(part, dict) and any(isinstance(each, csr_array) or is_dataclass(each) for each in part.values()):
            return {"fields": {name: number_of(each) for name, each in part.items()}}
        return {"value": part}

    def number_of(part: object) -> int:
        if id(part) not in numbers:
            parts.append(described(part))
            numbers[id(part)] = len(parts) - 1
        return numbers[id(part)]

    named = {name: number_of(each) for name, each in values.items()}
    write_arrays(path, {**header, "values": named, "parts": parts}, arrays)


class CachedValues:
    """What `write_values` wrote. A file that is missing or damaged raises."""

    def __init__(self, path: Path) -> None:
        # A writer that was killed just after it had finished leaves a file that nobody needs to write again.
        sweep(path.parent, path.name)
        self._path, (self.header, self._arrays) = path, read_arrays(path, mapped=True)
        self._restored: dict[int, Any] = {}

    def value(self, name: str, classes: Iterable[type]) -> Any:
        """It may be made of these classes only."""
        try:
            return self._part(self.header["values"][name], {each.__name__: each for each in classes})
        except (LookupError, TypeError, ValueError) as error:
            raise StoreError(f"{self._path} is damaged or unreadable ({error}).") from error

    def _part(self, number: int, classes: Mapping[str, type]) -> Any:
        if number not in self._restored:
            part = self.header["parts"][number]
            if "fields" in part:
                own = {name: self._part(each, classes) for name, each in part["fields"].items()}
                found = classes[part["class"]](**own) if "class" in part else own
            elif "sparse" in part:
                data, indices, offsets = (self._part(each, classes) for each in part["sparse"])
                found = csr_array((data, indices, offsets), tuple(part["shape"]))
            else:
                found = self._arrays[part["array"]] if "array" in part else part["value"]
            self._restored[number] = found
        return self._restored[number]


@dataclass(frozen=True)
class StoredIndexes:
    """The `Indexes` of the one graph that `key` stands for, with a file for each.

    Without `is_outdated` they are only read. It is asked after a write, since a user may have been erased meanwhile.
    """

    folder: Path
    key: Callable[[], str]
    classes: tuple[type, ...]
    is_outdated: Callable[[], bool] | None

    def __call__(self, name: str, build: Callable[[], Index]) -> Index:
        path = self.folder / INDEXES / f"{name}.npz"
        try:
            if (cached := CachedValues(path)).header.get("key") == self.key():
                return cast("Index", cached.value(name, self.classes))
        except StoreError as error:
            log.debug("The stored index is not used: %s", error)
        index = build()
        try:
            if self.is_outdated:
                write_values(path, {"key": self.key()}, {name: index})
                if self.is_outdated():
                    path.unlink(missing_ok=True)
        except (StoreError, OSError) as error:
            log.debug("The index is not stored: %s", error)
        return index


def differences(first: Any, second: Any, prefix: str = "") -> Iterator[str]:
    """The paths of the fields in which two such dataclasses differ."""
    for field in fields(first):
        ours, theirs = getattr(first, field.name), getattr(second, field.name)
        if is_dataclass(ours):
            yield from differences(ours, theirs, f"{prefix}{field.name}.")
        elif not equal(ours, theirs):
            yield prefix + field.name


def delete_cache(folder: Path) -> None:
    """With the indexes, and the drafts that killed processes left."""
    with explained(folder, write=True):
        (folder / CACHE).unlink(missing_ok=True)
        for path in (folder / INDEXES).glob("*.npz"):
            path.unlink(missing_ok=True)
    # Another process may be writing one at this moment, and then deletes it itself.
    shutil.rmtree(folder / INDEXES, ignore_errors=True)
    sweep(folder, CACHE)
