"""Ranking by vectors: where true answers stand among all entities, and each query's best k."""

from collections.abc import Callable, Iterator

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.threads import in_order
from sightgraph.embed._ranking_kernels import (
    SIDE_BY_SIDE,
    count_better,
    keep_best,
    keep_best_products,
    manhattan_scores,
)
from sightgraph.embed._simd import empty_table, register_floats, to_table
from sightgraph.embed.answers import SIGNS, Answers, ends
from sightgraph.embed.parameters import TranslationVectors

_ROWS, _COLUMNS = 256, 768
"""A tile of scores fits the second-level cache."""
_TIE = 5e-7
"""Scores this close are equal, as far as float32 can tell."""


def top_k(queries: Floats, points: Floats, k: int) -> tuple[Indices, Floats]:
    """For each query, the rows of the k points with the highest dot product, and those products, best first."""
    queries, points = (np.ascontiguousarray(each, np.float32) for each in (queries, points))
    shape, width = (len(queries), min(k, len(points))), register_floats()
    best, columns = np.full(shape, -np.inf, np.float32), np.zeros(shape, np.int32)

    def scan(first: int) -> None:
        padded, products = np.zeros((width, queries.shape[1]), np.float32), empty_table(SIDE_BY_SIDE, width)
        for start in range(first, min(first + _ROWS, len(queries)), width):
            rows = slice(start, min(start + width, first + _ROWS))
            padded[: len(best[rows])] = queries[rows]
            floors = to_table(np.full((1, width), -np.inf, np.float32))
            keep_best_products(to_table(padded.T), points, floors, products, best[rows], columns[rows])

    list(in_order(scan, range(0, len(queries) if best.size else 0, _ROWS)))
    return columns, best


class LinkRanker:
    """`known` triples are those that a filtered rank passes over."""

    def __init__(self, known: Indices) -> None:
        self._answers = {sign: Answers(known, sign) for sign in SIGNS}

    def ranks(self, vectors: TranslationVectors, triples: Indices) -> tuple[Floats, Floats]:
        """Raw and filtered ranks, each (n, 2), of the tail and of the head of triples that are among `known`.

        Entities that tie share the mean of their ranks.
        """
        raw, filtered = np.empty((2, len(triples), 2))
        everything = np.arange(len(vectors.parameters.entities))

        def rank(relation: int) -> None:
            rows = np.flatnonzero(triples[:, 1] == relation)
            space = Space(vectors, everything, relation)
            for end, sign in enumerate(SIGNS):
                for block in np.array_split(rows, -(-len(rows) // _ROWS)):
                    raw[block, end], filtered[block, end] = self._count(space, sign, triples[block])

        relations, sizes = np.unique(triples[:, 1], return_counts=True)
        list(in_order(rank, relations[np.argsort(-sizes)].tolist()))
        return raw, filtered

    def _count(self, space: "Space", sign: int, triples: Indices) -> tuple[Floats, Floats]:
        answers, (given, asked) = self._answers[sign], ends(triples, sign)
        aims = space.aims(given, sign)
        true, spans = space.scores(aims, asked)[:, None], answers.spans(triples)
        bounds = true + np.array([-_TIE, _TIE], np.float32) * (1 + np.abs(true))
        everyone, skipped = np.zeros((2, len(triples)), np.int64)
        for first, tile in space.tiles(aims):
            count_better(tile, first, bounds, spans, answers.entities, everyone, skipped)
        # The true answer ties with itself, and is among the skipped.
        return np.maximum((everyone + 1) / 2, 1), 1 + (everyone - skipped) / 2


class Space:
    """Some entities as one relation sees them, as answers to its questions. A higher score is a nearer answer."""

    def __init__(self, vectors: TranslationVectors, entities: Indices, relation: int) -> None:
        self._vectors, self._relation = vectors, relation
        self._table = vectors.projected(entities, relation)
        self._points = self._table["values"][:, : vectors.dimensions]
        if vectors.norm == 2:
            # -|a - p|²/2 is a·p - |p|²/2, but for a term that is the same for every p.
            self._points = np.column_stack([self._points, np.einsum("ij,ij->i", self._points, self._points) / -2])

    def aims(self, given: Indices, sign: int) -> Floats:
        shift = self._vectors.parameters.relations["values"][self._relation, : self._vectors.dimensions]
        aims = self._vectors.project(given, self._relation) + np.float32(sign) * shift
        return np.pad(aims, ((0, 0), (0, 1)), constant_values=1) if self._vectors.norm == 2 else aims

    def scores(self, aims: Floats, rows: Indices) -> Floats:
        """Of one answer for each aim."""
        points = self._points[rows]
        return np.asarray((aims * points if self._vectors.norm == 2 else -np.abs(aims - points)).sum(axis=1))

    def tiles(self, aims: Floats) -> Iterator[tuple[int, Floats]]:
        if self._vectors.norm == 2:
            yield from _products(aims, self._points)
            return
        table = to_table(aims)
        for part, tile in _empty_tiles(len(aims), len(self._table)):
            manhattan_scores(table, self._table[part], tile)
            yield part.start, tile

    def best(self, given: Indices, sign: int, k: int) -> tuple[Indices, Floats]:
        """For each given entity, the rows of its k nearest answers, and their scores."""
        return _best(self.aims(given, sign), self.tiles, min(k, len(self._table)))


def _best(queries: Floats, tiles: Callable[[Floats], Iterator[tuple[int, Floats]]], k: int) -> tuple[Indices, Floats]:
    best, columns = np.full((len(queries), k), -np.inf, np.float32), np.zeros((len(queries), k), np.int32)

    def scan(start: int) -> None:
        rows = slice(start, start + _ROWS)
        for first, tile in tiles(queries[rows]):
            keep_best(tile, first, best[rows], columns[rows])

    list(in_order(scan, range(0, len(queries) if k else 0, _ROWS)))
    return columns, best


def _products(queries: Floats, points: Floats) -> Iterator[tuple[int, Floats]]:
    for part, tile in _empty_tiles(len(queries), len(points)):
        yield part.start, np.matmul(queries, points[part].T, out=tile)


def _empty_tiles(rows: int, columns: int) -> Iterator[tuple[slice, Floats]]:
    width = _ROWS * _COLUMNS // rows
    memory = np.empty(rows * width, np.float32)
    for first in range(0, columns, width):
        yield slice(first, first + width), memory[: rows * min(width, columns - first)].reshape(rows, -1)
