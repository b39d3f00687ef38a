"""Scans of a tile of scores while it is still in the processor's cache."""

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.embed._simd import Table, load, manhattan
from sightgraph.embed.jit import kernel

_RUN, _POINTS = 64, 32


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
                    slot = k - 1
                    while slot > 0 and best[row, slot - 1] < run[at]:
                        best[row, slot], columns[row, slot] = best[row, slot - 1], columns[row, slot - 1]
                        slot -= 1
                    best[row, slot], columns[row, slot] = run[at], first + start + at


@kernel
def manhattan_scores(aims: Table, points: Table, scores: Floats) -> None:
    """Minus the L1 distance of each aim to each point. A few points at a time stay in the first-level cache."""
    for start in range(0, len(points), _POINTS):
        for row in range(len(aims)):
            aim = load(aims, row)
            for column in range(start, min(start + _POINTS, len(points))):
                scores[row, column] = -manhattan(aim - load(points, column))
