"""The retrievers and signals of one graph, for its established (warm) attractions and its new (cold) ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from sightgraph.core.arrays import Arrays, Flags, Floats, Indices
from sightgraph.core.progress import Progress
from sightgraph.graph.graph import Graph
from sightgraph.recommend.network import Network
from sightgraph.recommend.ranker.cold_start import established
from sightgraph.recommend.ranker.config import CATALOGUE, BlendConfig
from sightgraph.recommend.ranker.likes import Constants, Features, Likes, Signal
from sightgraph.recommend.ranker.retrieval import CatalogueRetriever, PoolRetriever, Retriever
from sightgraph.recommend.ranker.signals.affinity import FameAffinity, KindAffinity
from sightgraph.recommend.ranker.signals.als import Als, fit_als
from sightgraph.recommend.ranker.signals.cold_start_popularity import ColdStartPopularity
from sightgraph.recommend.ranker.signals.covisits import Covisits, SampledCovisits
from sightgraph.recommend.ranker.signals.distance import Distance, Nearby
from sightgraph.recommend.ranker.signals.embeddings import Embeddings, fit_embeddings
from sightgraph.recommend.ranker.signals.factors import (
    BorrowedFactors,
    Ease,
    Factors,
    fit_ease,
    fit_factors,
    repeat_users,
)
from sightgraph.recommend.ranker.signals.history import History
from sightgraph.recommend.ranker.signals.meaning import Meaning, fit_meaning, stored_meaning
from sightgraph.recommend.ranker.signals.new_city import NewCity
from sightgraph.recommend.ranker.signals.period_popularity import PeriodPopularity
from sightgraph.recommend.ranker.signals.popularity import Popularity, prominence_feature, visitor_features
from sightgraph.recommend.ranker.signals.shared_traits import SharedTraits
from sightgraph.recommend.ranker.traits import CELLS_KM, trait_groups
from sightgraph.recommend.validation import city_codes

DerivedSignal = Callable[[Likes, Indices, Features], Features]

WARM, COLD = SEGMENTS = "visited", "new"
"""The values are the prefixes of stored arrays."""
TRIP = f"{WARM}.trip"
"""The prefix of the warm ranker's correction for a new city."""
_BANDS = "score", "price", "hours"
"""Groups of traits that are no reason to go, unless reviews show otherwise."""


def fit_signals(graph: Graph, config: BlendConfig, segment: str, seed: int, progress: Progress) -> Arrays:
    """What the segment's signals learn ahead. The warm segment's arrays serve the cold one too."""
    rng = np.random.default_rng(seed)
    arrays = fit_factors(graph, rng) | {"attraction_fans": graph.like_counts.astype(np.float32)}
    if config.graph:
        arrays |= fit_meaning(graph.text_vectors)
    if segment == WARM:
        arrays |= fit_ease(graph, rng) | fit_als(repeat_users(graph), arrays["attraction_factors"])
        if config.graph and config.embeddings:
            arrays |= fit_embeddings(graph, seed, progress)
    return arrays


@dataclass(frozen=True)
class Segment:
    """Attractions that are ranked on the same signals."""

    members: Flags
    retriever: Retriever
    signals: Sequence[Signal]
    derived: DerivedSignal

    def features(self, likes: Likes, candidates: Indices) -> Features:
        candidates = np.ascontiguousarray(candidates, np.int32)
        features: Features = {}
        for signal in self.signals:
            features |= signal(likes, candidates)
        return features | self.derived(likes, candidates, features)


class FeatureBuilder:
    """Builds each segment on first use. `established` marks the attractions of the warm one."""

    def __init__(self, graph: Graph, config: BlendConfig, arrays: Arrays) -> None:
        if not config.graph:
            unknown = np.full(graph.attraction_count, np.nan)
            graph = replace(
                graph, ratings=unknown, review_counts=unknown, prices=unknown, prominence=np.ones_like(unknown)
            )
        self._graph, self._arrays = graph, arrays
        self._uses_graph, self._is_unfitted = config.graph, str(arrays.get(f"{COLD}.ranker")) == CATALOGUE
        groups = graph.indexes("traits", partial(trait_groups, graph)) if config.graph else {}
        self._groups = {name: each for name, each in groups.items() if not (self._is_unfitted and name in _BANDS)}
        self._on_map = not CELLS_KM.keys().isdisjoint(self._groups)
        self._popularity = Popularity(graph)
        self.established = established(graph, arrays["attraction_fans"] > 0)
        self.traits = SharedTraits(self._groups, self._popularity.shares)
        self._is_large = graph.like_total > config.exact_likes
        self._meaning = stored_meaning(arrays)
        self._new_city = NewCity(city_codes(graph) if config.graph else np.full(graph.attraction_count, -1))

    def segment(self, name: str) -> Segment:
        return self._warm if name == WARM else self._cold

    @cached_property
    def _warm(self) -> Segment:
        graph, shares = self._graph, self._popularity.shares
        covisits = (SampledCovisits if self._is_large else Covisits)(graph, shares, Ease(graph, self._arrays))
        signals: list[Signal] = [self._popularity, covisits]
        if not self._is_unfitted:
            signals += [Factors(self._arrays), Als(self._arrays)]
            if "subgraphs" in self._arrays:
                signals.append(Embeddings(self._arrays))
            if not np.isnan(graph.visits.seconds[graph.visits.liked]).all():
                signals.append(PeriodPopularity(graph))
            if self._uses_graph and (by_visitors := visitor_features(graph)):
                signals.append(Constants(by_visitors))
        return self._segment(WARM, self.established, shares, signals)

    @cached_property
    def _cold(self) -> Segment:
        expected = ColdStartPopularity(self._graph, self._groups, self.established, self._on_map, self._meaning)
        signals: list[Signal] = [expected]
        if not self._is_unfitted:
            signals.append(BorrowedFactors(self._graph, self._groups, self._arrays))
        return self._segment(COLD, ~self.established, expected.shares, signals)

    @cached_property
    def _quick(self) -> list[Signal]:
        """The signals of both segments that cost little for each place, however long the history."""
        signals: list[Signal] = []
        if self._uses_graph and len(self._graph.main_kinds.distinct):
            signals.append(KindAffinity(self._graph))
        if self._meaning is not None:
            signals.append(Meaning(self._meaning))
        if self._is_unfitted:
            signals += [FameAffinity(self._graph), Constants(prominence_feature(self._graph))]
        return signals

    def _segment(self, name: str, members: Flags, shares: Floats, own: list[Signal]) -> Segment:
        signals: list[Signal] = [*own, self.traits, *self._quick]
        if self._on_map:
            signals.append((Nearby if self._is_unfitted else Distance)(self._graph.coords))
        retriever = self._retriever(name, members, shares)
        if self._is_unfitted:
            return Segment(members, retriever, signals, self._new_city.for_catalogue)
        has_set_weights = name == WARM and "category/abroad" in self._arrays.get(f"{WARM}.names", ())
        derived = self._new_city.for_set_weights if has_set_weights else self._new_city.for_fitted
        return Segment(members, retriever, [*signals, History(self._popularity.shares)], derived)

    def _retriever(self, name: str, members: Flags, shares: Floats) -> Retriever:
        graph, walks = self._graph, name == WARM
        if self._is_large:
            return PoolRetriever(graph, self.traits, shares, np.flatnonzero(members), walks=walks)
        if self._is_unfitted and name == COLD:
            weights = Network.load(self._arrays, name).weights
            return CatalogueRetriever(graph, self.traits, shares, self._quick, self._new_city, weights)
        return Retriever(graph, self.traits, shares, walks=walks)
