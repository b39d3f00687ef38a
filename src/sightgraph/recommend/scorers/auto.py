"""The default model, which `ranker` implements. Its kernels load only on use."""

import time

import numpy as np

from sightgraph.core.arrays import Arrays
from sightgraph.core.events import KINDS, VIEW
from sightgraph.core.progress import Progress
from sightgraph.graph.graph import Graph
from sightgraph.graph.public import FEWEST_SHARING
from sightgraph.recommend.ranker.config import EVENT_WEIGHTS, LATEST_SEEN, PENDING, BlendConfig
from sightgraph.recommend.ratings import fit_ratings
from sightgraph.recommend.scorer import Age, Method, Scorer

_FEW_LIKES, _DAY = 100, 86_400
_FACTORS = "attraction_factors", "attraction_ease", "attraction_als_16", "attraction_als_64"


def _fit(graph: Graph, config: BlendConfig, seed: int, progress: Progress) -> Arrays:
    from sightgraph.recommend.ranker.fitting import fit_blend

    # Retraining tells by these which users and which likes are new to the model.
    latest = graph.log.seconds[graph.log.seconds <= time.time() + _DAY].max(initial=-1e18)
    seen = {"user_seen": np.ones(len(graph.users), np.float16), LATEST_SEEN: np.array(latest)}
    return fit_blend(graph, config, seed, progress) | fit_ratings(graph, seed) | seen


def _scorer(graph: Graph, config: BlendConfig, arrays: Arrays) -> Scorer:
    from sightgraph.recommend.ranker.event_scorer import EventScorer

    return EventScorer(graph, config, arrays)


def _summary(arrays: Arrays) -> dict[str, object]:
    summary: dict[str, object] = {}
    for prefix, label in ("visited", "visited_places"), ("new", "new_places"), ("visited.trip", "new_city"):
        if f"{prefix}.ranker" in arrays:
            summary[f"{label}_ranker"] = str(arrays[f"{prefix}.ranker"])
        for name, heading, digits in ("shares", "shares", 2), ("ndcg", "ndcg@10", 4):
            if f"{prefix}.{name}" in arrays:
                tried, values = arrays[f"{prefix}.tried"].tolist(), arrays[f"{prefix}.{name}"].round(digits).tolist()
                summary[f"{label}_{heading}"] = dict(zip(tried, values, strict=True))
    if EVENT_WEIGHTS in arrays:
        weights = zip(KINDS, arrays[EVENT_WEIGHTS].round(2).tolist(), strict=True)
        summary["event_weights"] = dict(list(weights)[VIEW:])
    if f"{PENDING}.rates" in arrays:
        rates = zip(KINDS, arrays[f"{PENDING}.rates"].round(4).tolist(), strict=True)
        summary["converted_next"] = {kind: rate for kind, rate in rates if not np.isnan(rate)}
    return summary


def _age(graph: Graph, arrays: Arrays) -> Age:
    """The blend reads most of its signals from the graph as it stands, so small changes do it no harm."""
    if (likes := graph.like_total) <= _FEW_LIKES or likes <= 2 * arrays["attraction_fans"].sum() + _FEW_LIKES:
        return "fresh"
    return "stale" if "visited.ndcg" in arrays else "outgrown"


def _blinded(arrays: Arrays) -> Arrays:
    """The rankers know no place, and the text vectors no user. Factors become zeros and the embeddings go."""
    kept = {name: each for name, each in arrays.items() if name.startswith(("visited.", "new.", "attraction_meaning"))}
    zeros = {name: np.zeros((len(arrays[name]), 2), np.float32) for name in _FACTORS}
    like_counts = np.where(arrays["attraction_fans"] >= FEWEST_SHARING, arrays["attraction_fans"], 0)
    return kept | zeros | {"ease_values": np.zeros(2, np.float32), "attraction_fans": like_counts}


def _knows_users(arrays: Arrays) -> bool:
    return bool(arrays["attraction_fans"].any())


METHOD = Method(BlendConfig, _scorer, _fit, _summary, _age, blinded=_blinded, knows_users=_knows_users)
