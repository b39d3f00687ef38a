"""How much a place with no visitors would draw, judged by its neighbours in the graph and on the map."""

import numpy as np

from sightgraph.core.arrays import Flags, Floats
from sightgraph.core.geo import in_space
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Sparse
from sightgraph.recommend.ranker.cold_start import benefit_of_doubt
from sightgraph.recommend.ranker.likes import Constants, Features
from sightgraph.recommend.ranker.signals.popularity import catalogue_features, demand
from sightgraph.recommend.ranker.traits import entry_rows
from sightgraph.recommend.scorers.popularity import fame

_NEIGHBOURS = 32
_SCALES_KM = 0.03, 0.15, 0.7
_RIDGE = 30


class Promise(Constants):
    """Each clue leaves the place itself out, so the visited places can teach a regression what the clues mean."""

    def __init__(self, graph: Graph, groups: dict[str, Sparse], visited: Flags, on_map: bool) -> None:
        fans, clues = graph.fan_counts.astype(float), catalogue_features(graph)
        estimate: Floats = np.zeros(len(fans))
        if visited.any():
            for name, group in groups.items():
                clues |= {f"popularity/{name} {key}": each for key, each in _peers(group, fans, visited).items()}
            if on_map:
                clues |= _neighbours(graph.coords, fans, visited)
            estimate = _regression(list(clues.values()), np.log(fans + 0.5), np.log(fame(graph)), visited)
        self.shares = demand(graph, np.where(visited, fans, estimate * benefit_of_doubt(graph)))
        clues["popularity/demand"] = np.log(self.shares)
        super().__init__(clues)


def _peers(group: Sparse, fans: Floats, visited: Flags) -> Features:
    """How the visited places that share a trait do. Small groups of peers say more than huge ones."""
    rows, count = entry_rows(group), len(fans)

    def of_others(values: Floats) -> Floats:
        return np.asarray(((values * visited) @ group)[group.indices] - (values * visited)[rows])

    peers, logs = of_others(np.ones(count)), np.log(fans + 0.5)
    weights = peers / (peers + 2) / np.log(peers + 3)

    def mean(values: Floats) -> Floats:
        return np.bincount(rows, values * weights, count) / (np.bincount(rows, weights, count) + 0.1)

    return {
        "typical": mean(of_others(logs - logs[visited].mean()) / (peers + 2)),
        "mean": mean(np.log((of_others(fans / (fans[visited].mean() + 1e-9)) + 2) / (peers + 2))),
        "peers": mean(np.log1p(peers)),
        "traits": np.log1p(np.diff(group.indptr)),
    }


def _neighbours(coords: Floats, fans: Floats, visited: Flags) -> Features:
    from scipy.spatial import KDTree

    points, known = in_space(coords), ~np.isnan(coords[:, 0])
    places, sources = np.flatnonzero(known), np.flatnonzero(known & visited)
    if len(sources) < 2:
        return {}
    km, found = KDTree(points[sources]).query(points[places], min(_NEIGHBOURS, len(sources)))
    others, logs = sources[found], np.log(fans + 0.5)
    features: Features = {"popularity/on the map": known.astype(float)}
    for scale in _SCALES_KM:
        weights = (others != places[:, None]) / (1 + (km / scale) ** 2)
        for name, values in {
            "typical": (weights * (logs[others] - logs[visited].mean())).sum(axis=1) / (weights.sum(axis=1) + 0.3),
            "crowds": np.log((weights * fans[others]).sum(axis=1) / fans.sum() + 1e-6),
            "density": np.log(weights.sum(axis=1) + 0.01),
        }.items():
            features[f"popularity/{scale} km {name}"] = spread = np.zeros(len(fans))
            spread[places] = values - values.mean()
    return features


def _regression(clues: list[Floats], log_fans: Floats, log_fame: Floats, visited: Flags) -> Floats:
    """The fans to expect of each place: its fame, corrected by a ridge regression on the clues."""
    table = np.column_stack([log_fame, *clues])
    table = (table - table[visited].mean(axis=0)) / (table.std(axis=0) + 1e-6)
    known, gaps = table[visited], (log_fans - log_fame)[visited]
    weights = np.linalg.solve(known.T @ known + _RIDGE * np.eye(known.shape[1]), known.T @ (gaps - gaps.mean()))
    return np.asarray(np.exp(np.minimum(log_fame + gaps.mean() + table @ weights, log_fans.max())))
