"""The weights that are set rather than fitted on the project's own reviews."""

import numpy as np

from sightgraph.graph.graph import Graph
from sightgraph.recommend.ranker.traits import CELLS_KM, WORDS

TRAITS = {
    **{"category": 1.0, "period": 0.8, "other": 0.8, "area": 0.8, WORDS: 0.3},
    **{"score": 0.1, "price": 0.1, "hours": 0.1},
    **dict.fromkeys(CELLS_KM, 0.2),
}
"""How much a shared trait of each group says about taste."""

STATED_WEIGHTS = {"kind/stated": 5.0, "user/stated": -6.5, "meaning/stated": 2.0} | {
    f"{group}/stated": 0.6 * TRAITS[group] for group in ("category", "period", "other", WORDS)
}
"""Taste in a new city, for likes that a visitor names. Reviews hold no such likes, so there is nothing to fit it on.

`user/stated` takes off about what the best-liked kind gains, so that other cities do not crowd out that of the likes.
"""

AVERSION = 1.5
"""What dislikes take off a log score at most. It is not fitted: people do revisit the kinds of place that let
them down, so a fit would count a dislike as a weak like."""


def fixed_weights(ranker: str, likes: int) -> dict[str, float]:
    """The two simplest rankers, which also start the fitted ones.

    Traits lead while a project has few likes. For `popularity`, taste decides only between near equals.
    """
    taste = 0.15 if ranker == "popularity" else 1
    traits = taste * (0.3 + 1.7 / (1 + likes / 20))
    lifts = {f"{group}/lift": traits * weight for group, weight in TRAITS.items()}
    return {"popularity/demand": 1, "visits/cosine": taste * 0.35} | lifts


def catalogue_weights(graph: Graph) -> dict[str, float]:
    """For a project with too few reviews to fit on. They were tuned on validation slices of the benchmark sets."""
    # Where a source's categories give main kinds, those say what a place is, and the rest are side tags.
    has_category = np.diff(graph.categories.indptr) > 0
    has_stated_kind = has_category & (graph.main_kinds.codes >= 0) & ~graph.kind_is_inferred
    without_kinds = 1 - float(has_stated_kind.sum() / max(has_category.sum(), 1))
    without_likes = 1 / (1 + graph.like_total / 100)
    return {
        "popularity/demand": 1,
        "popularity/prominence": 0.8 * without_likes,
        "popularity/beyond famous": -0.8 * without_likes,
        "popularity/like the likes": 7 * without_likes,
        "visits/cosine": 1,
        "kind/focus": 2.0,
        "kind/new city": 4.5,
        "meaning/mean": 9.0,
        "meaning/new city": -5.0,
        "category/sum": 3.5 * without_kinds,
        "distance/nearby": 2.5,
        "words/sum": 1.0,
        "period/lift": 0.8,
        "other/lift": 0.8,
        "area/lift": 1.0,
        "user/away": -9.0,
    }
