"""A cache of the built graph, so that a command need not read the whole database. Safe to delete."""

import logging
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from sightgraph.core.errors import StoreError
from sightgraph.graph.graph import Graph
from sightgraph.graph.log import ReviewLog
from sightgraph.store.arrays import read_arrays, write_arrays
from sightgraph.store.connections import explained
from sightgraph.store.drafts import sweep

log = logging.getLogger(__name__)

CACHE = "graph-cache.npz"


def load_snapshot(folder: Path, key: str) -> tuple[str, Graph] | None:
    """The cached graph with its data's revision, if it was built from the catalogue and code that `key` stands for."""
    try:
        return read_snapshot(folder, key)
    except StoreError:
        return None


def read_snapshot(folder: Path, key: str) -> tuple[str, Graph] | None:
    """As `load_snapshot`, but a file that is missing or damaged raises."""
    header, arrays = read_arrays(folder / CACHE)
    if header.pop("key", None) != key:
        return None
    try:
        reviews = ReviewLog(*(arrays.pop(f"log.{each.name}") for each in fields(ReviewLog)))
        return header.pop("revision"), Graph(**{**header, **arrays, "log": reviews})
    except (KeyError, TypeError) as error:
        raise StoreError(f"{folder / CACHE} is damaged or unreadable ({error}).") from error


def differences(first: Graph, second: Graph) -> list[str]:
    """The names of the fields in which two graphs differ."""
    others = _values(second)
    return [name for name, value in _values(first).items() if not _same(value, others[name])]


def save_snapshot(folder: Path, key: str, revision: str, graph: Graph) -> None:
    values = _values(graph)
    arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
    header = {name: value for name, value in values.items() if name not in arrays}
    try:
        write_arrays(folder / CACHE, {**header, "key": key, "revision": revision}, arrays)
    except StoreError as error:
        log.debug("The graph is not cached: %s", error)


def delete_snapshot(folder: Path) -> None:
    """With the drafts that killed processes left."""
    with explained(folder, write=True):
        (folder / CACHE).unlink(missing_ok=True)
    sweep(folder, CACHE)


def _values(graph: Graph) -> dict[str, Any]:
    values = {each.name: getattr(graph, each.name) for each in fields(Graph) if each.name != "log"}
    return values | {f"log.{each.name}": getattr(graph.log, each.name) for each in fields(ReviewLog)}


def _same(first: object, second: Any) -> bool:
    if isinstance(first, np.ndarray):
        return np.array_equal(first, second, equal_nan=first.dtype.kind == "f")
    return bool(first == second)
