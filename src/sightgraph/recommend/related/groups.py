"""Attractions related to one, under the headings of the KG-CF paper's Figure 8 and a few more."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.geo import in_space
from sightgraph.graph.columns import Lists
from sightgraph.graph.graph import Graph, per_graph
from sightgraph.graph.ontology import LOCATIONS, family_of
from sightgraph.graph.public import PublicGraph, co_like_counts
from sightgraph.graph.twins import without_twins
from sightgraph.graph.visits import Visits
from sightgraph.recommend.explain.links import Joins, Path
from sightgraph.recommend.explain.reasons import MOST_REASONS
from sightgraph.recommend.explain.standings import city_entities
from sightgraph.recommend.explain.wording import Wording
from sightgraph.recommend.public import PublicScorer
from sightgraph.recommend.ranking import by_popularity
from sightgraph.recommend.recommender import rounded
from sightgraph.recommend.related._kernels import Sights, find_closest
from sightgraph.recommend.related.walk import Walk
from sightgraph.recommend.results import Reason, Recommendation
from sightgraph.recommend.scorer import ExplainingScorer
from sightgraph.recommend.scorers.popularity import fame

GROUPS = ("area", "period", "score", "category", "other", "visits")
_PAPERS_GROUPS = 3
_PROMINENCE_POWER, _PER_COSINE = 0.35, 3.0
"""What multiplies the walk's score besides kind and nearness: being well known, and a like meaning."""
_COMPARED = 100
"""So many of the closest places of the same category are compared in meaning."""

VectorsOf = Callable[[Indices], Floats | None]


class _Index:
    """Each link's members come in the order of popularity, which breaks ties."""

    def __init__(self, graph: Graph) -> None:
        order, ranks = by_popularity(graph)
        points, kinds = in_space(graph.coords), graph.main_kinds.codes.astype(int)
        self.sights = Sights(points, city_entities(graph), kinds, fame(graph).astype(float) ** _PROMINENCE_POWER, ranks)
        self.walk, self.everything = Walk(graph), np.arange(graph.attraction_count)
        members = graph.links.members > 0
        by_link = csr_array(members[order].T)
        self.members = Lists(by_link.indptr, order[by_link.indices])
        self.periods = members @ np.array([name == "dynasty" for name in graph.relations], int)[graph.links.relations]

    def having(self, links: Sequence[int]) -> Indices:
        """An attraction occurs once for each of the links that it has."""
        offsets = self.members.offsets
        each = [self.members.values[offsets[link] : offsets[link + 1]] for link in links]
        return np.concatenate(each) if each[1:] else each[0]


_index = per_graph(_Index)


def related(
    graph: Graph, attraction: int, allowed: Flags, k: int, language: str, vectors_of: VectorsOf | None
) -> list[Recommendation]:
    """Up to k attractions, dealt in turn to the groups that have any. The near and alike lead in each."""
    index, wording, history = _index(graph), Wording(graph, language), Visits.of_newcomer([attraction])
    scorer: ExplainingScorer = index.walk
    if isinstance(graph, PublicGraph):
        scorer = PublicScorer(graph, _index(graph.signed).walk, index.walk, full_sees_dislikes=True)
    allowed = without_twins(graph, allowed & ~graph.wholes.inside(history.attractions), history.attractions)
    walk, wanted = scorer.score(history, index.everything, k)[0], graph.wholes.outermost(allowed)
    wanted[attraction] = False
    scores: dict[int, float] = {}

    def closest(group: str, most: int) -> Iterator[int]:
        """No more of a tier can be needed than of the whole list, since each one is then in it."""
        for tier in filter(len, _tiers(graph, attraction, group)):
            best, values = np.empty(min(most, len(tier)), int), np.empty(min(most, len(tier)))
            found = best[: find_closest(index.sights, attraction, walk, wanted, tier, best, values)].tolist()
            scores.update(zip(found, values.tolist(), strict=False))
            yield from found

    compared = list(islice(closest("category", _COMPARED), _COMPARED)) if vectors_of else []
    if vectors_of and compared and (vectors := vectors_of(np.array([*compared, attraction]))) is not None:
        walk[compared] *= np.exp(_PER_COSINE * (vectors[:-1] @ vectors[-1]).clip(0))
    # The category picks first, unless that would leave no room for one of the paper's three groups.
    turns = dict.fromkeys(("category", *GROUPS)) if k > _PAPERS_GROUPS else GROUPS
    groups = _deal({group: closest(group, k) for group in turns}, k)
    if not (chosen := sorted(groups, key=lambda other: (-scores[other], index.sights.ranks[other]))):
        return []
    totals, joins, name = np.array([scores[other] for other in chosen]), Joins(graph, wording), wording.name(attraction)
    of_walk = scorer.explain(history, np.array(chosen)).parts
    table = np.array(list(of_walk.values()), float)
    parts = rounded((table * totals / np.maximum(table.sum(axis=0), 1e-300)).T)
    return [
        Recommendation(
            *(None, graph.entities[other], wording.name(other), rank, score),
            reasons=_reasons(joins, name, attraction, other, groups[other]),
            parts=dict(zip(of_walk, own, strict=True)),
            group=groups[other],
        )
        for rank, (other, score, own) in enumerate(zip(chosen, rounded(totals), parts, strict=True), 1)
    ]


def _tiers(graph: Graph, attraction: int, group: str) -> Iterator[Indices]:
    """The group's attractions, some more than once. For the area, the district comes before the rest of the city."""
    index = _index(graph)
    if group == "visits":
        yield from [np.flatnonzero(co_like_counts(graph, [attraction]))] if graph.users else ()
        return
    relations = {link: graph.relations[graph.links.relations[link]] for link in graph.links.of(attraction)}
    if group == "area":
        wanted = [{level} for level in reversed(LOCATIONS[1:])]
    else:
        wanted = [{name for name in relations.values() if family_of(name) == group}]
    levels = [links for names in wanted if (links := [link for link, name in relations.items() if name in names])]
    tiers = [index.having(links) for links in levels]
    # Places that have only the shared periods come before those that have others too.
    if group == "period" and tiers:
        shared = np.bincount(tiers[0]).take(tiers[0]) if levels[0][1:] else 1
        yield tiers[0][index.periods.take(tiers[0]) == shared]
    # A mountain with temples is first of all like other mountains.
    if group == "category" and tiers and (kind := index.sights.kinds[attraction]) >= 0:
        yield tiers[0].compress(index.sights.kinds.take(tiers[0]) == kind)
    # That two places lie in a catalogue's only city is worth saying only if nothing else joins them.
    if group == "area":
        count = graph.attraction_count
        narrower = [tier for tier in tiers if len(tier) < count or not np.bincount(tier, minlength=count).all()]
        tiers = narrower if len(relations) > len(tiers) - len(narrower) else tiers
    yield from tiers


def _deal(queues: dict[str, Iterator[int]], k: int) -> dict[int, str]:
    groups: dict[int, str] = {}
    while queues:
        for group, queue in list(queues.items()):
            if len(groups) == k:
                return groups
            if (other := next((each for each in queue if each not in groups), None)) is None:
                del queues[group]
            else:
                groups[other] = group
    return groups


def _reasons(joins: Joins, name: str, start: int, end: int, group: str) -> tuple[Reason, ...]:
    """The reason of the group first, then the most telling others."""
    paths, best = [*joins.through_facts(start, end), *joins.through_visitors(start, end)], dict[str, Path]()
    for path in sorted(paths, key=lambda path: path.family != group):
        best.setdefault(path.group, path)
    return tuple(Reason(path.word(name), path.steps()) for path in list(best.values())[:MOST_REASONS])
