"""Triples as questions: given one end and the relation, which entities complete it?"""

import numpy as np

from sightgraph.core.arrays import Indices

TAIL, HEAD = SIGNS = 1, -1
"""The end that is asked for, as the sign of the relation's vector: |h + r - t| = |t - r - h|."""


def ends(triples: Indices, sign: int) -> tuple[Indices, Indices]:
    """The entities that are given, and those that are asked for."""
    return (triples[:, 0], triples[:, 2]) if sign == TAIL else (triples[:, 2], triples[:, 0])


class Answers:
    """The known answers to every question about one end."""

    def __init__(self, triples: Indices, sign: int) -> None:
        self._sign = sign
        keys, asked = self._keys(triples), ends(triples, sign)[1]
        order = np.lexsort((asked, keys))
        keys, asked = keys[order], asked[order]
        distinct = (np.diff(keys, prepend=-1) != 0) | (np.diff(asked, prepend=-1) != 0)
        self._sorted, self.entities = keys[distinct], asked[distinct].astype(np.int32)

    def spans(self, triples: Indices) -> Indices:
        """(n, 2): where the answers to each triple's question start and stop in `entities`. They ascend."""
        keys = self._keys(triples)
        return np.column_stack([np.searchsorted(self._sorted, keys), np.searchsorted(self._sorted, keys, "right")])

    def _keys(self, triples: Indices) -> Indices:
        return triples[:, 1].astype(np.int64) << 32 | ends(triples, self._sign)[0]
