"""How much an attraction draws, whoever is asking: overall, lately, among kinds of user, and by the catalogue."""

from typing import Any

import numpy as np

from sightgraph.core.arrays import Floats
from sightgraph.graph.graph import Graph
from sightgraph.graph.public import PublicGraph
from sightgraph.recommend.ranker.likes import Constants, Features
from sightgraph.recommend.scorers.popularity import fame
from sightgraph.recommend.validation import later_discoveries

_DAY = 86_400


def demand(graph: Graph, like_counts: Floats) -> Floats:
    """Each attraction's share of the next likes. The catalogue's fame leads until there are some dozens of likes."""
    renown, total = fame(graph), graph.fan_counts.sum()
    worth = 0.3 + 5 / (1 + total / 50)
    return np.asarray((like_counts + worth * renown / renown.mean()) / (total + worth * len(like_counts)), np.float32)


def catalogue_features(graph: Graph) -> Features:
    values = {"score": graph.ratings, "reviews": np.log1p(graph.review_counts), "price": np.log1p(graph.prices)}
    return {
        f"popularity/{name}": np.nan_to_num(each - np.nanmean(each))
        for name, each in values.items()
        if not np.isnan(each).all()
    }


class Popularity(Constants):
    def __init__(self, graph: Graph) -> None:
        log, count, total = graph.log, graph.attraction_count, graph.fan_counts.sum()
        sizes = graph.visits.like_counts

        def rescaled(counts: Floats) -> Floats:
            return np.asarray(counts * total / max(counts.sum(), 1e-9))

        # Lists are for users who come back, and those often like other places than the one-time reviewers.
        self.shares = demand(graph, rescaled(graph.fans @ ((sizes > 1) + 0.3)))
        counts: dict[str, Any] = {"fans": graph.fan_counts}
        # A public graph does not know who came back, and a feature that is left out counts as typical.
        if knows_users := not isinstance(graph, PublicGraph):
            counts |= {"regulars": graph.fans @ sizes, "rare": graph.fans @ (1 / sizes.clip(1))}
        values = {}
        if (dated := ~np.isnan(log.seconds)).any():
            liked = graph.visits.keep(graph.visits.liked & ~np.isnan(graph.visits.seconds))
            age = 1 - np.searchsorted(np.sort(log.seconds[dated]), liked.seconds) / dated.sum()
            counts["recent"] = np.bincount(liked.attractions, np.exp(-4 * age), count)
            if knows_users:
                counts["returning"] = np.bincount(log.attractions, later_discoveries(log) & log.liked, count)
            values["repeats"] = np.log((np.bincount(log.attractions, log.liked, count) + 2) / (graph.fan_counts + 2))
            days = np.unique(
                log.attractions[dated & log.liked] * 2.0**20
                + (log.seconds[dated & log.liked] / _DAY + 2**19).astype(int)
            )
            # Few days for many likes mark an event rather than a lasting sight.
            values["days"] = np.log(
                (np.bincount((days / 2**20).astype(int), minlength=count) + 1) / (graph.fan_counts + 1)
            )
        if (rated := ~np.isnan(graph.visits.ratings)).any():
            places, ratings = graph.visits.attractions[rated], graph.visits.ratings[rated]
            values["rating"] = np.bincount(places, ratings - ratings.mean(), count) / (
                np.bincount(places, minlength=count) + 5
            )
        values["demand"] = np.log(self.shares)
        values |= {name: np.log(demand(graph, rescaled(each)) / self.shares) for name, each in counts.items()}
        super().__init__({f"popularity/{name}": each for name, each in values.items()} | catalogue_features(graph))
