"""The weights that need no fitting: those of the two simplest rankers, which also start the fitted ones."""

from sightgraph.recommend.blend.traits import CELLS_KM, WORDS

_TRAITS = {
    **{"category": 1.0, "period": 0.8, "other": 0.8, "area": 0.8, WORDS: 0.3},
    **{"score": 0.1, "price": 0.1, "hours": 0.1},
    **dict.fromkeys(CELLS_KM, 0.2),
}
_TASTE = {"visits/cosine": 0.8} | {f"{name}/lift": weight for name, weight in _TRAITS.items()}

AVERSION = 1.5
"""What dislikes take off a log score at most. It is not fitted: people do revisit the kinds of place that let
them down, so a fit would count a dislike as a weak like."""


def set_weights(ranker: str) -> dict[str, float]:
    """For `popularity`, taste only decides between places of about the same draw."""
    scale = 0.2 if ranker == "popularity" else 1
    return {"popularity/demand": 1.0} | {name: scale * weight for name, weight in _TASTE.items()}


def retrieval_weight(group: str) -> float:
    return 0.7 * _TRAITS[group]
