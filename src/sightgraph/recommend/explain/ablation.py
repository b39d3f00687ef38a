"""Explanations for a scorer without `explain`, measured by scoring again without each like."""

from dataclasses import dataclass

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.visits import Visits
from sightgraph.recommend.scorer import Explanation, Scorer

_PART = "model"
_MOST_LIKES = 200
"""Only this many likes are left out in turn, the best rated first."""


@dataclass(frozen=True)
class AblationExplainer:
    """Its reasons name a like but no path, since nothing says which facts or users the scorer relied on."""

    scorer: Scorer

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        return self.scorer.score(histories, attractions, depth)

    def explain(self, history: Visits, attractions: Indices) -> Explanation:
        """The score is one part, which the likes share by how far it falls without each of them."""
        likes = np.flatnonzero(history.liked)
        likes = likes[np.argsort(-history.strengths[likes], kind="stable")[:_MOST_LIKES]]
        scores = self.score(history.each_without(likes), attractions, len(attractions))
        whole, without_like = scores[0], scores[1:]

        drops = np.zeros((len(history.attractions), len(attractions)))
        drops[likes] = whole - without_like
        support = np.maximum(drops, 0)
        # The drops of a score that is not a sum can add up to more than the score.
        scale = np.minimum(1, whole / np.maximum(support.sum(axis=0), 1e-30))
        return Explanation({_PART: whole}, {_PART: support * scale}, drops)
