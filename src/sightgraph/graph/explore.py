"""Pieces of the graph for people to look at: what lies around an entity, and what joins two. Never a user."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from sightgraph.core.checks import check_choice
from sightgraph.core.errors import ConfigError
from sightgraph.core.names import clean
from sightgraph.core.records import Triple
from sightgraph.core.requests.graph import NeighboursRequest, PathsRequest
from sightgraph.graph.adjacency import ChainSearch, adjacency
from sightgraph.graph.captions import caption
from sightgraph.graph.graph import Graph, per_outline
from sightgraph.graph.ontology import ATTRACTION, USER, VISITED


class Node(NamedTuple):
    """`id` is the entity as `export triples` spells it, and `degree` counts its facts in the whole graph."""

    id: str
    kind: str
    name: str
    degree: int


class Fold(NamedTuple):
    """The entity has `more` facts of this relation, after those that are shown."""

    entity: str
    relation: str
    more: int


@dataclass(frozen=True)
class Subgraph:
    """The entities asked for are the first `nodes`. `truncated` says that a relation was folded or a search cut."""

    nodes: list[Node]
    edges: list[Triple]
    folded: list[Fold]
    paths: list[list[Triple]]
    truncated: bool

    def to_dict(self) -> dict[str, Any]:
        return {
            "nodes": [each._asdict() for each in self.nodes],
            "edges": [each.to_dict() for each in self.edges],
            "folded": [each._asdict() for each in self.folded],
            "paths": [[each.to_dict() for each in path] for path in self.paths],
            "truncated": self.truncated,
        }


def neighbours(graph: Graph, asked: NeighboursRequest) -> Subgraph:
    """Up to k facts of each relation, best known first. `relation` and `offset` give the next ones."""
    k, language, centre, around = asked.k, asked.language, find_entity(graph, asked.entity), adjacency(graph)
    if asked.relation is not None:
        check_choice("relation", asked.relation, *(name for name in graph.relations if name != VISITED))
    first, last = around.offsets[centre : centre + 2].tolist()
    starts = first + np.flatnonzero(np.diff(around.relations[first:last], prepend=-1))
    facts, folded = [], []
    for start, stop in pairwise([*starts.tolist(), last]):
        relation = graph.relations[around.relations[start]]
        if asked.relation in (None, relation):
            facts += around.facts[start:stop][asked.offset : asked.offset + k].tolist()
            if (more := stop - start - asked.offset - k) > 0:
                folded.append(Fold(graph.entities[centre], relation, more))
    return Subgraph(_nodes(graph, [centre], facts, language), list(map(graph.triple, facts)), folded, [], bool(folded))


def paths(graph: Graph, asked: PathsRequest) -> Subgraph:
    """Up to k separate chains of at most six facts, the shortest and most telling first.

    A chain's facts are in order from start to end, and each keeps its own direction.
    """
    start, end, k, language = asked.start, asked.end, asked.k, asked.language
    ends = [find_entity(graph, start), find_entity(graph, end)]
    if ends[0] == ends[1]:
        raise ConfigError(f"end is {end[:200]!r}, which is the start too; give two different entities.", field="end")
    search = ChainSearch(adjacency(graph), *ends)
    chains = [each.facts for each in islice(iter(search.next, None), k)]
    found = [list(map(graph.triple, each)) for each in chains]
    return Subgraph(_nodes(graph, ends, list(chain(*chains)), language), list(chain(*found)), [], found, search.cut)


def find_entity(graph: Graph, text: str) -> int:
    """An entity by its spelling, else an attraction by any id or name. A user is as unknown as a misspelling."""
    index = _spellings(graph).get(clean(text))
    return graph.places.find(text) if index is None else index


@per_outline
def _spellings(graph: Graph) -> dict[str, int]:
    public = np.flatnonzero(~graph.of_kind(ATTRACTION) & ~graph.of_kind(USER))
    return {graph.entities[index]: index for index in public.tolist()}


def _nodes(graph: Graph, asked: Sequence[int], facts: list[int], language: str) -> list[Node]:
    around, nodes = adjacency(graph), []
    for entity in dict.fromkeys([*asked, *graph.facts[facts, ::2].ravel().tolist()]):
        kind, name = graph.kinds[graph.entity_kinds[entity]], caption(graph, entity, language)
        nodes.append(Node(graph.entities[entity], kind, name, around.degree(entity)))
    return nodes
