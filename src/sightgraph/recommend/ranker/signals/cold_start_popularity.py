"""How many likes to expect of a place with no visitors, judged by its neighbours in the graph and on the map."""

import numpy as np

from sightgraph.core.arrays import Flags, Floats
from sightgraph.core.geo import in_space
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Sparse
from sightgraph.recommend.ranker.cold_start import cold_start_discount
from sightgraph.recommend.ranker.likes import Constants, Features
from sightgraph.recommend.ranker.signals.popularity import catalogue_features, demand
from sightgraph.recommend.ranker.traits import entry_rows
from sightgraph.recommend.scorers.popularity import fame

_NEIGHBOURS = 32
_SCALES_KM = 0.03, 0.15, 0.7
_RIDGE = 30


class ColdStartPopularity(Constants):
    """Each predictor leaves the place itself out, so a regression on them can be fitted to the visited places."""

    def __init__(self, graph: Graph, groups: dict[str, Sparse], visited: Flags, on_map: bool) -> None:
        like_counts, predictors = graph.fan_counts.astype(float), catalogue_features(graph)
        estimate: Floats = np.zeros(len(like_counts))
        if visited.any():
            for name, group in groups.items():
                predictors |= {
                    f"popularity/{name} {key}": each for key, each in _peers(group, like_counts, visited).items()
                }
            if on_map:
                predictors |= _neighbours(graph.coords, like_counts, visited)
            estimate = _regression(list(predictors.values()), np.log(like_counts + 0.5), np.log(fame(graph)), visited)
        self.shares = demand(graph, np.where(visited, like_counts, estimate * cold_start_discount(graph)))
        predictors["popularity/demand"] = np.log(self.shares)
        super().__init__(predictors)


def _peers(group: Sparse, like_counts: Floats, visited: Flags) -> Features:
    """How the visited places that share a trait do. Small groups of peers say more than huge ones."""
    rows, count = entry_rows(group), len(like_counts)

    def of_others(values: Floats) -> Floats:
        return np.asarray(((values * visited) @ group)[group.indices] - (values * visited)[rows])

    peers, logs = of_others(np.ones(count)), np.log(like_counts + 0.5)
    weights = peers / (peers + 2) / np.log(peers + 3)

    def mean(values: Floats) -> Floats:
        return np.bincount(rows, values * weights, count) / (np.bincount(rows, weights, count) + 0.1)

    return {
        "typical": mean(of_others(logs - logs[visited].mean()) / (peers + 2)),
        "mean": mean(np.log((of_others(like_counts / (like_counts[visited].mean() + 1e-9)) + 2) / (peers + 2))),
        "peers": mean(np.log1p(peers)),
        "traits": np.log1p(np.diff(group.indptr)),
    }


def _neighbours(coords: Floats, like_counts: Floats, visited: Flags) -> Features:
    from scipy.spatial import KDTree

    points, known = in_space(coords), ~np.isnan(coords[:, 0])
    places, sources = np.flatnonzero(known), np.flatnonzero(known & visited)
    if len(sources) < 2:
        return {}
    km, found = KDTree(points[sources]).query(points[places], min(_NEIGHBOURS, len(sources)))
    others, logs = sources[found], np.log(like_counts + 0.5)
    features: Features = {"popularity/on the map": known.astype(float)}
    for scale in _SCALES_KM:
        weights = (others != places[:, None]) / (1 + (km / scale) ** 2)
        for name, values in {
            "typical": (weights * (logs[others] - logs[visited].mean())).sum(axis=1) / (weights.sum(axis=1) + 0.3),
            "crowds": np.log((weights * like_counts[others]).sum(axis=1) / like_counts.sum() + 1e-6),
            "density": np.log(weights.sum(axis=1) + 0.01),
        }.items():
            features[f"popularity/{scale} km {name}"] = spread = np.zeros(len(like_counts))
            spread[places] = values - values.mean()
    return features


def _regression(predictors: list[Floats], log_likes: Floats, log_fame: Floats, visited: Flags) -> Floats:
    """The likes to expect of each place: its fame, corrected by a ridge regression on the predictors."""
    table = np.column_stack([log_fame, *predictors])
    table = (table - table[visited].mean(axis=0)) / (table.std(axis=0) + 1e-6)
    known, gaps = table[visited], (log_likes - log_fame)[visited]
    weights = np.linalg.solve(known.T @ known + _RIDGE * np.eye(known.shape[1]), known.T @ (gaps - gaps.mean()))
    return np.asarray(np.exp(np.minimum(log_fame + gaps.mean() + table @ weights, log_likes.max())))
