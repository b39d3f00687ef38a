"""Scans of a tile of scores while it is still in the processor's cache."""

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.embed._simd import Table, first_above, item, load, manhattan, set_item, store, zeros
from sightgraph.embed.jit import inline, kernel

_RUN, _POINTS = 64, 32
SIDE_BY_SIDE = 6


@kernel
def count_better(
    scores: Floats, first: int, bounds: Floats, spans: Indices, known: Indices, raw: Indices, skipped: Indices
) -> None:
    """Add to `raw` the scores above each row's two `bounds`, (n, 2): so a tie adds 1, and a better score 2.

    The tile's columns start at entity `first`. The same count for the entities known[spans[row]], which ascend,
    goes to `skipped`; spans advance past the tile.
    """
    for row in range(len(scores)):
        low, high, count = bounds[row, 0], bounds[row, 1], np.int32(0)
        for column in range(scores.shape[1]):
            count = np.int32(count + np.int32(scores[row, column] >= low) + np.int32(scores[row, column] > high))
        raw[row] += count
        while spans[row, 0] < spans[row, 1] and known[spans[row, 0]] < first + scores.shape[1]:
            score = scores[row, known[spans[row, 0]] - first]
            skipped[row] += int(score >= low) + int(score > high)
            spans[row, 0] += 1


@inline
def _insert(best: Floats, columns: Indices, score: np.float32, column: int) -> None:
    slot = len(best) - 1
    while slot > 0 and best[slot - 1] < score:
        best[slot], columns[slot] = best[slot - 1], columns[slot - 1]
        slot -= 1
    best[slot], columns[slot] = score, column


@kernel
def keep_best(scores: Floats, first: int, best: Floats, columns: Indices) -> None:
    """Merge a tile into each row's `best` scores, (n, k) and descending, and their `columns`."""
    k = best.shape[1]
    for row in range(len(scores)):
        for start in range(0, scores.shape[1], _RUN):
            run, floor, count = scores[row, start : start + _RUN], best[row, k - 1], np.int32(0)
            # Nearly every run holds nothing better, which this loop finds out without a branch.
            for at in range(len(run)):
                count = np.int32(count + np.int32(run[at] > floor))
            for at in range(len(run) if count else 0):
                if run[at] > best[row, k - 1]:
                    _insert(best[row], columns[row], run[at], first + start + at)


@kernel
def keep_best_products(
    queries: Table, points: Floats, floors: Table, products: Table, best: Floats, columns: Indices
) -> None:
    """The same for the products with all points, which never leave the registers unless one is good enough.

    `queries` has a row for each axis and a column for each query, as `floors` has for the last of their `best`.
    """
    last = len(points) - 1
    for start in range(0, len(points), SIDE_BY_SIDE):
        a, b, c = points[start], points[min(start + 1, last)], points[min(start + 2, last)]
        d, e, f = points[min(start + 3, last)], points[min(start + 4, last)], points[min(start + 5, last)]
        of_a = of_b = of_c = of_d = of_e = of_f = zeros(queries)
        for axis in range(len(queries)):
            own = load(queries, axis)
            of_a, of_b, of_c = of_a + a[axis] * own, of_b + b[axis] * own, of_c + c[axis] * own
            of_d, of_e, of_f = of_d + d[axis] * own, of_e + e[axis] * own, of_f + f[axis] * own
        store(products, 0, of_a)
        store(products, 1, of_b)
        store(products, 2, of_c)
        store(products, 3, of_d)
        store(products, 4, of_e)
        store(products, 5, of_f)
        for at in range(min(SIDE_BY_SIDE, len(points) - start)):
            for _ in range(len(best)):
                query = first_above(load(products, at), load(floors, 0))
                if query >= len(best):
                    break
                _insert(best[query], columns[query], item(products, at, query), start + at)
                set_item(floors, 0, query, best[query, -1])
                set_item(products, at, query, best[query, -1])


@kernel
def manhattan_scores(aims: Table, points: Table, scores: Floats) -> None:
    """Minus the L1 distance of each aim to each point. A few points at a time stay in the first-level cache."""
    for start in range(0, len(points), _POINTS):
        for row in range(len(aims)):
            aim = load(aims, row)
            for column in range(start, min(start + _POINTS, len(points))):
                scores[row, column] = -manhattan(aim - load(points, column))
