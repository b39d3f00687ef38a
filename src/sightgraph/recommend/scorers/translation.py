"""What kg-cf and transe-cf share: embedding the graph, and the similarity of eq. 5."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.checks import check_choice
from sightgraph.core.progress import Progress
from sightgraph.embed.config import TranslationConfig
from sightgraph.graph.graph import Graph
from sightgraph.recommend.scorers.neighbours import NeighbourConfig

if TYPE_CHECKING:
    from sightgraph.embed.parameters import TranslationVectors


@dataclass(frozen=True)
class EmbeddedConfig(TranslationConfig, NeighbourConfig):
    """With `visits`, users are entities too, linked to what they liked."""

    visits: bool = True

    def __post_init__(self) -> None:
        TranslationConfig.__post_init__(self)
        NeighbourConfig.__post_init__(self)
        check_choice("visits", self.visits, True, False)

    @property
    def trust(self) -> tuple[float, float]:
        return (2 / 3, 1 / 3) if self.visits else (1, 0)


def embed_graph(
    model: Literal["transd", "transe"], graph: Graph, config: EmbeddedConfig, seed: int, progress: Progress
) -> tuple["TranslationVectors", Floats]:
    """All vectors, and those of the attractions alone: NaN for one in no triple, which training never moved."""
    from sightgraph.embed.translation import train_translation

    triples, kinds = graph.with_likes() if config.visits else (graph.facts, graph.entity_kinds)
    vectors = train_translation(model, triples, kinds, len(graph.relations) + 1, config, seed, progress).vectors
    linked = np.isin(np.arange(graph.attraction_count), triples[:, ::2])
    return vectors, np.where(linked[:, None], vectors.entities[: graph.attraction_count], np.nan)


def closeness(distances: Floats) -> Floats:
    """Eq. 5, 1 / (1 + Euclidean distance), in place."""
    distances += 1
    return np.reciprocal(distances, out=distances)


def vector_similarity(vectors: Floats) -> Callable[[Indices, Indices], Floats]:
    """Eq. 5 between rows of `vectors`; 0 for a row of NaN."""
    unknown, points = np.isnan(vectors[:, 0]), np.nan_to_num(vectors)
    squares, ones = (points * points).sum(axis=1), np.ones(len(points), points.dtype)
    # |a - b|² = a·(-2b) + |a|² + |b|², as a single matrix product.
    left, right = np.column_stack([points, squares, ones]), np.column_stack([-2 * points, ones, squares])

    def similarity(rows: Indices, columns: Indices) -> Floats:
        squared = left[rows] @ right.take(columns, axis=0).T
        result = closeness(np.sqrt(np.abs(squared, out=squared), out=squared))
        result[unknown[rows]] = 0
        result[:, unknown[columns]] = 0
        return result

    return similarity
