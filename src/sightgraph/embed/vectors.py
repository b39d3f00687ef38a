"""What a translation model has learnt. Light to import: nothing here needs Numba."""

from dataclasses import dataclass

import numpy as np

from sightgraph.core.arrays import Floats, Indices


@dataclass(frozen=True)
class TranslationVectors:
    """Float32 vectors of TransD, or of TransE, whose projection vectors are all zero."""

    entities: Floats  # (n_entities, d)
    relations: Floats  # (n_relations, d)
    entity_projections: Floats  # (n_entities, d)
    relation_projections: Floats  # (n_relations, d)
    losses: Floats  # (epochs,) mean margin loss of a pair of triples

    def project(self, entities: Indices, relations: Indices) -> Floats:
        """h' = h + (h_p·h) r_p, clipped to the unit ball as in training; (n,), (n,) -> (n, d)."""
        vectors = self.entities[entities]
        shifts = (self.entity_projections[entities] * vectors).sum(axis=-1, keepdims=True)
        projected = vectors + shifts * self.relation_projections[relations]
        clipped: Floats = projected / np.maximum(np.linalg.norm(projected, axis=-1, keepdims=True), 1)
        return clipped
