"""The weights that need no fitting: those of the two simplest rankers, which also start the fitted ones."""

from sightgraph.recommend.ranker.traits import CELLS_KM, WORDS

TRAITS = {
    **{"category": 1.0, "period": 0.8, "other": 0.8, "area": 0.8, WORDS: 0.3},
    **{"score": 0.1, "price": 0.1, "hours": 0.1},
    **dict.fromkeys(CELLS_KM, 0.2),
}
"""How much a shared trait of each group says about taste."""

NEW_CITY_WEIGHTS = {f"{group}/abroad": 0.6 * TRAITS[group] for group in ("category", "period", "other", WORDS)}
"""The weights of shared traits in a city that is new to the user. They are added to whichever ranker is chosen."""

AVERSION = 1.5
"""What dislikes take off a log score at most. It is not fitted: people do revisit the kinds of place that let
them down, so a fit would count a dislike as a weak like."""


def fixed_weights(ranker: str, likes: int) -> dict[str, float]:
    """Traits lead while a project has few likes. For `popularity`, taste decides only between near equals."""
    taste = 0.4 if ranker == "popularity" else 1
    traits = taste * (0.3 + 1.7 / (1 + likes / 20))
    lifts = {f"{group}/lift": traits * weight for group, weight in TRAITS.items()}
    return {"popularity/demand": 1, "visits/cosine": taste * 0.35} | lifts
