"""A read-only table from the keys of names to attractions, in a fraction of the memory of a dict."""

import zlib
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sightgraph.core.arrays import Indices
from sightgraph.graph.columns import Texts

_MOST_NEAREST = 20


@dataclass(frozen=True)
class NameTable:
    """Key i has `lengths[i]` letters and leads to `attractions[i]`. `rows` are in the order of the keys' `hashes`.

    `initials` and `finals` are the code points of each key's first and last letter.
    """

    keys: Texts
    attractions: Indices
    hashes: Indices
    rows: Indices
    lengths: Indices
    initials: Indices
    finals: Indices

    @classmethod
    def of(cls, keys: Sequence[str], attractions: Sequence[int] | Indices) -> "NameTable":
        hashes = np.fromiter(map(_hash, keys), np.uint32, len(keys))
        order = np.argsort(hashes, kind="stable")
        lengths = np.fromiter(map(len, keys), np.int32, len(keys))
        letters, ends = np.frombuffer(f"{''.join(keys)} ".encode("utf-32-le"), "<u4"), lengths.cumsum()
        found = Texts.of(keys), np.asarray(attractions, np.int32), hashes[order], order.astype(np.int32)
        return cls(*found, lengths, letters[ends - lengths], letters[ends - 1])

    def get(self, key: str) -> tuple[int, ...]:
        """Each attraction once, in the order given."""
        wanted, (hashes, rows, attractions), found = _hash(key), self._views, []
        at = bisect_left(hashes, wanted)
        while at < len(hashes) and hashes[at] == wanted:
            if self.keys[row := rows[at]] == key:
                found.append(attractions[row])
            at += 1
        return tuple(dict.fromkeys(found))

    def nearest(self, key: str, typos: int) -> tuple[int, ...]:
        """The attractions whose keys are fewest typos away, of those keys that begin or end as this one does."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        lengths = self.lengths
        is_near_in_length = np.abs(lengths - len(key)) <= typos
        alike: list[str] = []
        for letters, letter in zip((self.initials, self.finals), (key[0], key[-1]), strict=True):
            rows = np.flatnonzero(is_near_in_length & (letters == ord(letter)))
            rows = rows[np.argsort(lengths[rows], kind="stable")]
            alike += dict.fromkeys(self.keys.take(rows))
        found = process.extract(key, alike, scorer=OSA.distance, score_cutoff=typos, limit=_MOST_NEAREST)
        return tuple(dict.fromkeys(each for name, gap, _ in found if gap == found[0][1] for each in self.get(name)))

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview, memoryview]:
        """They give Python's own integers, which makes one lookup several times faster than NumPy would."""
        return self.hashes.data, self.rows.data, self.attractions.data


def _hash(key: str) -> int:
    """The same in every process."""
    return zlib.crc32(key.encode("utf-8", "surrogatepass"))
