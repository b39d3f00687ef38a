"""The ways from one attraction to another that a reason can tell."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from sightgraph.core.categories import Category, classify, path_of, shared_kind
from sightgraph.core.records import Triple
from sightgraph.graph.graph import Graph, per_graph
from sightgraph.graph.ontology import VISITED_WITH, family_of, group_of
from sightgraph.graph.public import co_like_counter
from sightgraph.recommend.explain.wording import Wording
from sightgraph.recommend.scorer import VISITS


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
    """For one list, whose lines have the same few starts. Most paths are only weighed, so steps are spelt on demand."""

    def __init__(self, graph: Graph, wording: Wording) -> None:
        self._graph, self._wording = graph, wording
        self._co_like_counts = co_like_counter(graph)
        self._links_of, self._described = cache(graph.links.of), _described_links(graph)
        self._known: dict[tuple[int, int], list[Path]] = {}

    def through_facts(self, start: int, end: int) -> list[Path]:
        """One or two facts each, the most telling first: a rare value says more than a common one."""
        if (start, end) not in self._known:
            graph, (kinds, strengths) = self._graph, self._described
            found = graph.links.shared(self._links_of(start), self._links_of(end))
            found.sort(key=lambda each: -strengths[each[0]])
            total = sum([strengths[link] for link, _ in found])
            self._known[start, end] = [
                Path(
                    *kinds[link],
                    strengths[link] / total,
                    partial(_steps, graph, facts),
                    partial(self._wording.shared, link, facts[0]),
                )
                for link, facts in found
            ]
        return self._known[start, end]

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
        graph = self._graph
        if not graph.users or not (count := self._co_like_counts(start, end)):
            return []
        step = Triple(graph.entities[start], VISITED_WITH, graph.entities[end])
        return [Path(VISITS, VISITED_WITH, 1, lambda: (step,), partial(self._wording.visited_with, count))]


def _steps(graph: Graph, facts: tuple[int, ...]) -> tuple[Triple, ...]:
    return tuple(map(graph.triple, facts))


@per_graph
def _described_links(graph: Graph) -> tuple[list[tuple[str, str]], list[float]]:
    """Each link's family and group, and how much it says."""
    kinds = [(family_of(relation), group_of(relation)) for relation in graph.relations]
    return [kinds[each] for each in graph.links.relations.tolist()], (graph.link_weights / graph.links.sizes).tolist()
