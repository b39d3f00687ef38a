"""The ways from one attraction to another that a reason can tell."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sightgraph.core.categories import Category, classify, path_of, shared_kind
from sightgraph.core.records import Triple
from sightgraph.graph.graph import Graph, per_graph
from sightgraph.graph.ontology import VISITED_WITH, family_of, group_of
from sightgraph.graph.public import co_like_counter
from sightgraph.recommend.explain.wording import Wording
from sightgraph.recommend.scorer import VISITS

_MOST_KEPT = 20_000


class Path(NamedTuple):
    """A way from one attraction to another. `word` makes its sentence from a phrase for the first one.

    The strengths of the paths through facts add up to 1; that of shared visitors is 1.
    """

    family: str
    group: str
    strength: float
    steps: Callable[[], tuple[Triple, ...]]
    word: Callable[[str], str]


class Joins:
    """For lists, which join the same places again and again. Most paths are only weighed, so steps are spelt late."""

    def __init__(self, graph: Graph, wording: Wording) -> None:
        self._graph, self._wording = graph, wording
        self._co_like_counts, self._described = co_like_counter(graph), _described_links(graph)
        self._links: dict[int, dict[int, int]] = {}
        self._by_facts: dict[tuple[int, int], list[Path]] = {}
        self._by_visitors: dict[tuple[int, int], list[Path]] = {}

    def through_facts(self, start: int, end: int) -> list[Path]:
        """One or two facts each, the most telling first: a rare value says more than a common one."""
        if (paths := self._by_facts.get((start, end))) is None:
            graph, (kinds, strengths) = self._graph, self._described
            if len(self._by_facts) > _MOST_KEPT:
                self._by_facts, self._links = {}, {}
            if start not in self._links:
                self._links[start] = graph.links.of(start)
            found = graph.links.shared(self._links[start], graph.links.of(end))
            found.sort(key=lambda each: -strengths[each[0]])
            total = sum([strengths[link] for link, _ in found])
            paths = self._by_facts[start, end] = [
                Path(
                    *kinds[link],
                    strengths[link] / total,
                    partial(_steps, graph, facts),
                    partial(self._wording.shared, link, facts[0]),
                )
                for link, facts in found
            ]
        return paths

    def through_kinds(self, start: int, end: int) -> list[Path]:
        """The narrowest built-in category that both main kinds lie under, with the facts of a shared category."""
        if not (kind := shared_kind(self._graph.main_kinds[start], self._graph.main_kinds[end])):
            return []
        shared = (each for each in self.through_facts(start, end) if each.family == "category")
        steps = next((each.steps for each in shared if self._is_about(each, kind)), tuple)
        return [Path("category", "category", 1, steps, partial(self._wording.shared_kind, kind))]

    def _is_about(self, path: Path, kind: Category) -> bool:
        return any(kind in path_of(each) for each in classify(path.steps()[0].tail.partition(":")[2]))

    def through_visitors(self, start: int, end: int) -> list[Path]:
        """The derived relation that stands for shared visitors, so that none of them is named."""
        if (paths := self._by_visitors.get((start, end))) is None:
            if len(self._by_visitors) > _MOST_KEPT:
                self._by_visitors = {}
            paths, ids = [], self._graph.attraction_ids
            if self._graph.users and (count := self._co_like_counts(start, end)):
                steps = (Triple(ids[start], VISITED_WITH, ids[end]),)
                paths.append(Path(VISITS, VISITED_WITH, 1, lambda: steps, partial(self._wording.visited_with, count)))
            self._by_visitors[start, end] = paths
        return paths


def _steps(graph: Graph, facts: tuple[int, ...]) -> tuple[Triple, ...]:
    return tuple(map(graph.triple, facts))


@per_graph
def _described_links(graph: Graph) -> tuple[list[tuple[str, str]], list[float]]:
    """Each link's family and group, and how much it says."""
    kinds = [(family_of(relation), group_of(relation)) for relation in graph.relations]
    return [kinds[each] for each in graph.links.relations.tolist()], (graph.link_weights / graph.links.sizes).tolist()
