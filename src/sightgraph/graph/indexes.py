"""Indexes that take long to make from a graph, and that a project therefore keeps on disk."""

from collections.abc import Callable
from typing import Protocol, TypeVar

Index = TypeVar("Index")


class Indexes(Protocol):
    def __call__(self, name: str, build: Callable[[], Index]) -> Index:
        """What `build` gives, now or in an earlier process. store/cache.py says what it may be made of."""


def built_afresh(name: str, build: Callable[[], Index]) -> Index:
    return build()
