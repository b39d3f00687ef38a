"""Attractions that a source seems to list more than once. They stay apart until the user merges them."""

import numpy as np

from sightgraph.core.arrays import Flags, Indices
from sightgraph.graph.graph import Graph, per_graph


class StandIns:
    """The most liked allowed member of each group of twins stands in for the others. `kept` are allowed, less those."""

    def __init__(self, graph: Graph, allowed: Flags) -> None:
        self._groups, (members, groups) = graph.twin_groups.codes, _twins(graph)
        is_allowed = allowed.take(members)
        members, groups = members.compress(is_allowed), groups.compress(is_allowed)
        is_first = np.ones(len(members), bool)
        is_first[1:] = groups[1:] != groups[:-1]
        # The last entry is for those that have no twin.
        self._chosen = np.full(len(graph.twin_groups.distinct) + 1, -1)
        self._chosen[groups[is_first]] = members[is_first]
        self.kept = allowed.copy()
        self.kept[members[~is_first]] = False

    def of(self, attractions: Indices) -> Indices:
        chosen = self._chosen[self._groups[attractions]]
        return np.where(chosen >= 0, chosen, attractions)


def without_twins(graph: Graph, allowed: Flags, visited: Indices) -> Flags:
    """One of each group of twins, and none of a group that was visited."""
    return np.asarray(StandIns(graph, allowed).kept & ~twins_of(graph, visited))


def twins_of(graph: Graph, attractions: Indices) -> Flags:
    """The other members of their groups."""
    found, (members, groups) = np.zeros(graph.attraction_count, bool), _twins(graph)
    is_wanted = np.zeros(len(graph.twin_groups.distinct) + 1, bool)
    is_wanted[graph.twin_groups.codes[attractions]] = True
    found[members.compress(is_wanted.take(groups))] = True
    found[attractions] = False
    return found


@per_graph
def _twins(graph: Graph) -> tuple[Indices, Indices]:
    """The attractions that have twins, by group and then the most liked first, and their groups."""
    members = np.flatnonzero(graph.twin_groups.codes >= 0)
    members = members[
        np.lexsort((-graph.prominence[members], -graph.like_counts[members], graph.twin_groups.codes[members]))
    ]
    return members, graph.twin_groups.codes[members].astype(int)
