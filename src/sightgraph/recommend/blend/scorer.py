"""Scoring with a fitted blend, and accounting for its scores."""

from collections.abc import Iterator

import numpy as np

from sightgraph.core.arrays import Arrays, Flags, Floats, Indices
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.blend.config import BlendConfig
from sightgraph.recommend.blend.evidence import NEW, SHELVES, VISITED, Evidence
from sightgraph.recommend.blend.likes import Likes
from sightgraph.recommend.blend.novelty import benefit_of_doubt, first_impressions
from sightgraph.recommend.blend.weights import AVERSION
from sightgraph.recommend.network import Network
from sightgraph.recommend.scorer import POPULARITY, Explanation

_BLOCK_PAIRS = 40_000
_TYPICAL_PLACES = 48
_MOST_CITED = 200


class BlendScorer:
    """A score is about the chance that the user's next like is this place."""

    def __init__(self, graph: Graph, config: BlendConfig, arrays: Arrays) -> None:
        self._evidence, self._count, self._candidates = (
            Evidence(graph, config, arrays),
            graph.attraction_count,
            config.candidates,
        )
        self._networks = {shelf: Network.load(arrays, shelf) for shelf in SHELVES}
        # A fitted ranker learnt its level from hidden places, which did have visitors.
        doubt = benefit_of_doubt(graph) if f"{NEW}.ndcg" in arrays else 1
        self._levels = np.where(self._evidence.established, 1, doubt * first_impressions(graph)).astype(np.float32)

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        scores = np.zeros((len(histories), len(attractions)), np.float32)
        for shelf, columns in self._shelves(attractions):
            count = min(max(self._candidates, depth + depth // 2), len(columns))
            size = max(1, min(_BLOCK_PAIRS // count, 256))
            for start in range(0, len(histories), size):
                rows = np.arange(start, min(start + size, len(histories)))
                block = histories.select(rows)
                best = np.broadcast_to(columns, (len(rows), len(columns)))
                if count < len(columns):
                    rough = self._evidence.retrieve(shelf, block, attractions[columns])
                    best = columns[np.argpartition(-rough, count - 1)[:, :count]]
                candidates = attractions[best].astype(np.int32)
                scores[rows[:, None], best] = self._scores(
                    shelf, block, candidates, self._inputs(shelf, block, candidates)
                )
        return scores

    def explain(self, history: Visits, attractions: Indices) -> Explanation:
        """A family's part is by how much its features lift the place above a typical one for this user.

        What a like counts for is measured, by scoring again without it.
        """
        liked = np.flatnonzero(history.liked)
        cited = liked[np.argsort(-Likes.of(history, self._count).emphasis, kind="stable")[:_MOST_CITED]]
        histories = _each_left_out(history, cited)
        shape = len(history.attractions), len(attractions)
        parts: dict[str, Floats] = {}
        influence: dict[str, Floats] = {}
        drops = np.zeros(shape)
        for shelf, columns in self._shelves(attractions):
            network, members = self._networks[shelf], np.flatnonzero(self._evidence.shelf(shelf).members)
            typical = members[np.linspace(0, len(members) - 1, _TYPICAL_PLACES).astype(int)]
            baseline = self._inputs(shelf, history, typical[None]).mean(axis=1)
            families = np.array([name.partition("/")[0] for name in network.names.tolist()])
            for run in np.array_split(columns, len(columns) * len(histories) // _BLOCK_PAIRS + 1):
                candidates = np.tile(attractions[run].astype(np.int32), (len(histories), 1))
                inputs = self._inputs(shelf, histories, candidates)
                scores = self._scores(shelf, histories, candidates, inputs)
                drops[np.ix_(cited, run)] = scores[0] - scores[1:]
                gains, losses = network.gains(baseline, inputs[0]), network.gains(inputs[1:], inputs[0])
                lifts = {
                    name: gains[:, families == name].sum(axis=1).clip(0) for name in sorted({*families} - {"user"})
                }
                lifts[POPULARITY] += 1e-6
                total = np.sum(list(lifts.values()), axis=0)
                for name, lift in lifts.items():
                    parts.setdefault(str(name), np.zeros(len(attractions)))[run] = part = scores[0] * lift / total
                    if name != POPULARITY:
                        lost = losses[..., families == name].sum(axis=2).clip(0)
                        shares = lost / lost.sum(axis=0).clip(1e-12)
                        influence.setdefault(str(name), np.zeros(shape))[np.ix_(cited, run)] = part * shares
        return Explanation(parts, influence, drops)

    def _shelves(self, attractions: Indices) -> Iterator[tuple[str, Indices]]:
        visited: Flags = self._evidence.established[attractions]
        for shelf, members in (VISITED, visited), (NEW, ~visited):
            if members.any():
                yield shelf, np.flatnonzero(members)

    def _inputs(self, shelf: str, histories: Visits, candidates: Indices) -> Floats:
        features = self._evidence.shelf(shelf).features(Likes.of(histories, self._count), candidates)
        return self._networks[shelf].inputs(features, candidates.shape)

    def _scores(self, shelf: str, histories: Visits, candidates: Indices, inputs: Floats) -> Floats:
        values = self._networks[shelf](inputs) - AVERSION * self._evidence.traits.aversion(histories, candidates)
        return np.asarray(self._levels[candidates] * np.exp(values.clip(-35, 35)))


def _each_left_out(history: Visits, entries: Indices) -> Visits:
    """The history, and then a copy of it without each of these entries."""
    copies = history.select(np.zeros(len(entries) + 1, int))
    kept = np.ones(len(copies.attractions), bool)
    kept[copies.offsets[1:-1] + entries] = False
    return copies.keep(kept)
