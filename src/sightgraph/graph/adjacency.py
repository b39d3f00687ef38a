"""The facts at each entity, and the cheapest chain of them between two. Users and visits are left out."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.graph import Graph, per_graph
from sightgraph.graph.ontology import LOCATIONS, USER, VISITED, weight_of

_LONGEST = 6
_ENTRIES_PER_STEP = 30_000


@dataclass(frozen=True)
class Adjacency:
    """Entity e has the entries offsets[e] to offsets[e + 1]: by relation, its own facts first, then the best known.

    An entry has a fact, its relation, the entity at its other end, and a cost from 1 up that is lower the more it says.
    """

    offsets: Indices
    facts: Indices
    relations: Indices
    ends: Indices
    costs: Floats

    def degree(self, entity: int) -> int:
        return int(self.offsets[entity + 1] - self.offsets[entity])


@per_graph
def adjacency(graph: Graph) -> Adjacency:
    heads, relations, tails = graph.facts.T
    private = graph.of_kind(USER)
    is_visit = np.array([name == VISITED for name in graph.relations], bool)[relations]
    shown = np.flatnonzero(~(private[heads] | private[tails] | is_visit | (heads == tails)))
    starts, ends = np.append(heads[shown], tails[shown]), np.append(tails[shown], heads[shown])
    facts, degrees = np.tile(shown, 2), np.bincount(starts, minlength=len(graph.entities))
    fame, ratings = degrees.astype(float), np.zeros(len(degrees))
    fame[: graph.attraction_count], ratings[: graph.attraction_count] = graph.renown, np.nan_to_num(graph.ratings)
    ranks = np.argsort(np.lexsort((-ratings, -fame)))
    keys = starts, relations[facts], np.repeat([0, 1], len(shown)), ranks[ends]
    order = np.argsort(np.ravel_multi_index(keys, (len(ranks) + 1, len(graph.relations) + 1, 2, len(ranks) + 1)))
    starts, ends, facts = starts[order], ends[order], facts[order]
    # A rare value says more than a common one, and of two equal ways the one through a famous place is better.
    tolls = 0.02 * np.log1p(degrees) + 0.01 * ranks / max(len(ranks), 1)
    costs = np.array(list(map(_cost, graph.relations)))[relations[facts]] + tolls[starts] + tolls[ends]
    return Adjacency(np.append(0, np.cumsum(degrees)), facts.astype(np.int32), relations[facts], ends, costs)


def _cost(relation: str) -> float:
    """Two steps through a band of scores or prices cost more than four that mean something."""
    return 1 if weight_of(relation) >= 1 else 1.3 if relation in LOCATIONS else 2.5


class Chain(NamedTuple):
    """`facts` lead from one entity to another through the entities `between`."""

    facts: list[int]
    between: list[int]


class ChainSearch:
    """Spreads from both ends until they meet, so that crossing a hub does not need its members.

    Each step follows a bounded number of entries, and `cut` says whether any was left out.
    """

    def __init__(self, around: Adjacency, start: int, end: int) -> None:
        self._around, self._ends, self.cut = around, (start, end), False
        self._used_entities: list[int] = []
        self._used_facts: list[int] = []

    def next(self) -> Chain | None:
        """The cheapest chain that shares no fact and no inner entity with those before it."""
        sides = [_Side(self._around, each, self._used_entities, self._used_facts) for each in self._ends]
        for steps in range(1, _LONGEST + 1):
            self.cut |= sides[(steps - 1) % 2].spread()
            costs = sides[0].costs + sides[1].costs
            # Whatever has not met yet has more steps, each of which costs 1 or more.
            if costs[meeting := int(costs.argmin())] <= steps + 1:
                break
        if np.isinf(costs[meeting]):
            return None
        first, second = (side.back_from(meeting) for side in sides)
        between = {*first.between, *second.between} - set(self._ends)
        chain = Chain([*reversed(first.facts), *second.facts], sorted(between))
        self._used_entities += chain.between
        self._used_facts += chain.facts
        return chain


class _Side:
    """The cheapest known way from one entity to each other one."""

    def __init__(self, around: Adjacency, origin: int, used_entities: list[int], used_facts: list[int]) -> None:
        self._around, self._origin, self._used = around, origin, (used_entities, used_facts)
        self.costs = np.full(len(around.offsets) - 1, np.inf)
        self.costs[origin] = 0
        self._entries, self._frontier = np.empty(len(self.costs), int), np.array([origin])

    def spread(self) -> bool:
        """Take one more step, and say whether it was cut. Hubs share the allowance equally."""
        around, frontier = self._around, self._frontier
        degrees = around.offsets[frontier + 1] - around.offsets[frontier]
        taken = degrees if degrees.sum() <= _ENTRIES_PER_STEP else degrees.clip(0, _ENTRIES_PER_STEP // len(frontier))
        entries = np.repeat(around.offsets[frontier] - taken.cumsum() + taken, taken) + np.arange(taken.sum())
        ends, costs = around.ends[entries], np.repeat(self.costs[frontier], taken) + around.costs[entries]
        costs[np.isin(ends, self._used[0]) | np.isin(around.facts[entries], self._used[1])] = np.inf
        better = costs < self.costs[ends]
        entries, ends, costs = entries[better], ends[better], costs[better]
        np.minimum.at(self.costs, ends, costs)
        best = costs == self.costs[ends]
        self._frontier, first = np.unique(ends[best], return_index=True)
        self._entries[self._frontier] = entries[best][first]
        return bool((taken < degrees).any())

    def back_from(self, entity: int) -> Chain:
        chain = Chain([], [])
        while entity != self._origin:
            chain.between.append(entity)
            chain.facts.append(int(self._around.facts[entry := self._entries[entity]]))
            entity = int(np.searchsorted(self._around.offsets, entry, "right")) - 1
        return chain
