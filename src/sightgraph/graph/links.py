"""The short paths between attractions, indexed so that no search ever walks a hub."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from sightgraph.core.arrays import Flags, Indices
from sightgraph.graph.visits import Sparse

DIRECT = -1


@dataclass(frozen=True)
class Links:
    """A link is something that two or more attractions have in common.

    That is one relation to one entity (both of the Qin dynasty), one relation from one entity (both built
    by one architect), or a fact that joins two attractions, whose entity is DIRECT. `members` is
    attractions by links; each entry is 1 + the index of the fact that makes the attraction a member.
    """

    members: Sparse
    relations: Indices
    entities: Indices
    sizes: Indices

    @classmethod
    def find(cls, facts: Indices, attraction_count: int, hidden: Flags) -> "Links":
        """Index the facts. No link passes through an entity marked `hidden`."""
        heads, relations, tails = facts.astype(np.int64).T
        usable = (heads != tails) & ~hidden[heads] & ~hidden[tails]
        outgoing, incoming = usable & (heads < attraction_count), usable & (tails < attraction_count)
        direct, stride = outgoing & incoming, len(hidden)
        out, into, between = map(np.flatnonzero, (outgoing, incoming, direct))
        # For each membership: the fact behind it, its attraction, its entity, and a key that names the link.
        fact = np.concatenate([out, into, between, between])
        attraction = np.concatenate([heads[out], tails[into], heads[between], tails[between]])
        entity = np.concatenate([tails[out], heads[into], np.full(2 * len(between), DIRECT)])
        out_keys, in_keys = relations[out] * stride + tails[out], relations[into] * stride + heads[into]
        key = np.concatenate([3 * out_keys, 3 * in_keys + 1, *[3 * between + 2] * 2])
        _, link, sizes = np.unique(key, return_inverse=True, return_counts=True)
        shared, any_member = sizes > 1, np.empty(len(sizes), int)
        any_member[link] = np.arange(len(link))
        kept, renumbered = shared[link], np.cumsum(shared) - 1
        members = csr_array(
            (fact[kept] + 1, (attraction[kept], renumbered[link[kept]])),
            (attraction_count, int(shared.sum())),
        )
        return cls(members, relations[fact[any_member[shared]]], entity[any_member[shared]], sizes[shared])

    def of(self, attraction: int) -> dict[int, int]:
        """The attraction's links, each with the fact behind it."""
        (offsets, links, facts), _ = self._views
        span = slice(offsets[attraction], offsets[attraction + 1])
        return {link: fact - 1 for link, fact in zip(links[span], facts[span], strict=True)}

    def shared(self, ours: dict[int, int], theirs: dict[int, int]) -> list[tuple[int, tuple[int, ...]]]:
        """Of two attractions' links, each shared one, rarest first, with the one or two facts that join them."""
        shared = sorted(sorted(ours.keys() & theirs.keys()), key=self._views[1].__getitem__)
        return [(link, (ours[link],) if ours[link] == theirs[link] else (ours[link], theirs[link])) for link in shared]

    @cached_property
    def _views(self) -> tuple[list[memoryview], memoryview]:
        """Several times faster to index than the arrays."""
        return [each.data for each in (self.members.indptr, self.members.indices, self.members.data)], self.sizes.data
