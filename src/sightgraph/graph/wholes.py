"""Which attractions lie inside which."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sightgraph.core.arrays import Flags, Indices

_DEEPEST = 8


@dataclass(frozen=True)
class Wholes:
    """`direct` has the whole of each attraction, or -1. `pairs` is (n, 2): a part, and a whole of it at any depth."""

    direct: Indices
    pairs: Indices

    @classmethod
    def of(cls, part_of_facts: Indices, attraction_count: int) -> "Wholes":
        """Links that run in a circle, or deeper than any real sights do, count for nothing."""
        links = part_of_facts[part_of_facts[:, ::2].max(axis=1, initial=0) < attraction_count]
        direct = np.full(attraction_count + 1, -1)
        direct[links[::-1, 0]] = links[::-1, 2]
        parts: Indices = np.flatnonzero(direct >= 0)
        above = parts
        for _ in range(_DEEPEST + 1):
            above = direct[above]
        direct[parts[above >= 0]] = -1
        parts = np.flatnonzero(direct >= 0)
        levels, above = [np.empty((0, 2), int)], direct[parts]
        while len(parts):
            levels.append(np.column_stack([parts, above]))
            has_more = direct[above] >= 0
            parts, above = parts[has_more], direct[above[has_more]]
        return cls(direct[:-1], np.vstack(levels))

    def parts(self, whole: int) -> list[int]:
        """Those directly inside it."""
        return list(self._by_whole.get(whole, ()))

    def inside(self, wholes: Indices) -> Flags:
        """The attractions that lie inside any of these."""
        return self._across(*self.ends[::-1], wholes)

    def around(self, parts: Indices) -> Flags:
        """The attractions that any of these lies inside."""
        return self._across(*self.ends, parts)

    def outermost(self, marked: Flags) -> Flags:
        """Those of the marked attractions that lie inside no other marked one."""
        found, (parts, wholes) = marked.copy(), self.ends
        found[parts.compress(marked.take(wholes))] = False
        return found

    def never_both(self, ranked: Indices, stands_alone: Flags) -> Flags:
        """Which of a ranking stay: a whole and not its parts, unless a part `stands_alone` and is ranked above it."""
        ranks = dict(zip(ranked.tolist(), range(len(ranked)), strict=True))
        pairs = []
        for part in np.flatnonzero(self.direct.take(ranked) >= 0).tolist():
            whole = ranked.item(part)
            while (whole := self.direct.item(whole)) >= 0:
                pairs += [(part, ranks[whole])] if whole in ranks else []
        parts, wholes = np.array(pairs, int).reshape(-1, 2).T
        stays = np.ones(len(ranked), bool)
        stays[wholes[stands_alone[parts] & (parts < wholes)]] = False
        stays[parts[stays[wholes]]] = False
        return stays

    @cached_property
    def ends(self) -> tuple[Indices, Indices]:
        """The two columns of `pairs`."""
        return self.pairs[:, 0].copy(), self.pairs[:, 1].copy()

    def _across(self, starts: Indices, ends: Indices, attractions: Indices) -> Flags:
        marked, found = np.zeros((2, len(self.direct)), bool)
        marked[attractions] = True
        found[ends.compress(marked.take(starts))] = True
        return found

    @cached_property
    def _by_whole(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        parts = np.flatnonzero(self.direct >= 0)
        for part, whole in zip(parts.tolist(), self.direct[parts].tolist(), strict=True):
            found.setdefault(whole, []).append(part)
        return found
