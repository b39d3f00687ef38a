"""Scoring with a fitted blend, and accounting for its scores."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from sightgraph.core.arrays import Arrays, Flags, Floats, Indices
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.network import Network
from sightgraph.recommend.ranker.cold_start import benefit_of_doubt, first_impressions
from sightgraph.recommend.ranker.config import BlendConfig
from sightgraph.recommend.ranker.features import NEW, SHELVES, VISITED, Evidence
from sightgraph.recommend.ranker.leave_one_out import LeftOut
from sightgraph.recommend.ranker.likes import Likes
from sightgraph.recommend.ranker.weights import AVERSION
from sightgraph.recommend.scorer import PAGED_DEPTH, POPULARITY, Explanation

_BLOCK_PAIRS = 40_000
_TYPICAL_PLACES, _FEWEST_TYPICAL = 48, 12
_MOST_CITED = 200
_EXPLAINED_RUN = _BLOCK_PAIRS // _MOST_CITED
_LONG_HISTORY = 12


class BlendScorer:
    """A score is about the chance that the user's next like is this place."""

    def __init__(self, graph: Graph, config: BlendConfig, arrays: Arrays) -> None:
        self._evidence, self._candidates = Evidence(graph, config, arrays), config.candidates
        self._networks = {shelf: Network.load(arrays, shelf) for shelf in SHELVES}
        self._families = {shelf: _families(network) for shelf, network in self._networks.items()}
        self._names = sorted({name for names, _ in self._families.values() for name in names})
        established = self._evidence.established
        self._typical = {VISITED: _spaced(established), NEW: _spaced(~established)}
        # A fitted ranker learnt its level from hidden places, which did have visitors.
        doubt = benefit_of_doubt(graph) if f"{NEW}.ndcg" in arrays else 1
        self._levels = np.where(established, 1, doubt * first_impressions(graph)).astype(np.float32)

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        columns, found = self.shortlist(histories, attractions, depth)
        scores = np.zeros((len(histories), len(attractions)), np.float32)
        np.maximum.at(scores, (np.arange(len(histories))[:, None], columns), found)
        return scores

    def shortlist(self, histories: Visits, attractions: Indices, depth: int) -> tuple[Indices, Floats]:
        """Candidates fill two thirds as many places of a list. A longer list doubles them, for its later places only.

        So that pages agree, a late candidate scores below the places that were settled without it.
        """
        count = self._candidates if depth <= PAGED_DEPTH else max(self._candidates, depth + depth // 2)
        columns, scores = self._shortlisted(histories, attractions, count)
        rows = np.arange(len(histories))[:, None] << 32
        while (settled := 2 * count // 3) < depth <= PAGED_DEPTH and count < len(attractions):
            scores[np.isin(rows | attractions[columns], histories.rows << 32 | histories.attractions)] = 0
            last = np.partition(scores, -settled)[:, [-settled]]
            wider, late = self._shortlisted(histories, attractions, count := 2 * count)
            late = np.minimum(late, np.where(last > 0, np.nextafter(last, 0), np.inf))
            late[np.isin(rows | wider, (rows | columns)[scores > 0])] = 0
            columns, scores = np.hstack([columns, wider]), np.hstack([scores, late])
        return columns, scores

    def explain(self, history: Visits, attractions: Indices) -> Explanation:
        return self.explain_all(history, [attractions])[0]

    def explain_all(self, histories: Visits, lists: Sequence[Indices]) -> list[Explanation]:
        """Short histories with lists of one length share a pass over the signals."""
        passes: dict[tuple[int, int], list[int]] = {}
        for row, likes in enumerate(histories.like_counts.tolist()):
            passes.setdefault((len(lists[row]), row if likes >= _LONG_HISTORY else -1), []).append(row)
        found: dict[int, Explanation] = {}
        for rows in passes.values():
            some = histories if len(passes) == 1 else histories.select(np.array(rows))
            found.update(
                zip(rows, self._explained(some, np.array([lists[row] for row in rows], np.int32)), strict=True)
            )
        return [found[row] for row in range(len(histories))]

    def _explained(self, whole: Visits, lists: Indices) -> Iterator[Explanation]:
        """A family's part is by how much its features lift the place above a typical one for this user.

        What a like counts for is measured, by scoring again without it. `lists` is (users, k).
        """
        own, cited, users = Likes.of(whole), whole.liked.nonzero()[0], len(whole)
        if is_long := users == 1 and len(cited) >= _LONG_HISTORY:
            cited = cited[dropped := np.argsort(-own.emphasis, kind="stable")[:_MOST_CITED]]
        histories, citing = whole.each_without(cited), whole.rows[cited]
        likes = LeftOut.each(own, dropped) if is_long else Likes.of(histories)
        owners, established = np.concatenate([np.arange(users), citing]), self._evidence.established.take(lists)
        shelves = {shelf: on for shelf, on in ((VISITED, established), (NEW, ~established)) if on.any()}
        drops = np.zeros((len(whole.attractions), lists.shape[1]))
        parts, influence = np.zeros((len(self._names), *lists.shape)), np.zeros((len(self._names), *drops.shape))
        for (shelf, on), start in product(shelves.items(), range(0, lists.shape[1], _EXPLAINED_RUN)):
            run, (names, families) = slice(start, start + _EXPLAINED_RUN), self._families[shelf]
            candidates, rows = lists[owners, run], np.array([self._names.index(name) for name in names])
            inputs, baseline = self._with_baseline(shelf, own, likes, candidates)
            scores = self._scores(shelf, histories, candidates, inputs) * on[owners, run]
            drops[cited, run] += scores[citing] - scores[users:]
            # A whole history's row has what each family gains over the baseline; the rest, what it loses with a like.
            after, inputs[:users] = inputs[owners], baseline
            lifts = np.maximum(self._networks[shelf].gains(inputs, after) @ families, 0)
            gained, lost = lifts[:users], lifts[users:]
            gained[..., names.index(POPULARITY)] += 1e-6
            part, all_lost = scores[:users, :, None] * gained / gained.sum(axis=2, keepdims=True), np.zeros_like(gained)
            np.add.at(all_lost, citing, lost)
            parts[rows, :, run] += part.transpose(2, 0, 1)
            shares = lost / np.maximum(all_lost, 1e-12)[citing]
            influence[rows[:, None], cited, run] += (part[citing] * shares).transpose(2, 0, 1)
        for row in range(users):
            used = (name for shelf, on in shelves.items() if on[row].any() for name in self._families[shelf][0])
            at, span = {name: self._names.index(name) for name in used}, whole.span(row)
            personal: dict[str, Floats] = {name: influence[at[name], span] for name in at if name != POPULARITY}
            yield Explanation({name: parts[at[name], row] for name in at}, personal, drops[span])

    def _with_baseline(self, shelf: str, whole: Likes, likes: Likes, candidates: Indices) -> tuple[Floats, Floats]:
        """The inputs, and for each whole history the mean of those of typical places."""
        typical, users, count = self._typical[shelf][None], len(whole.visits), candidates.shape[1]
        if len(candidates) > _LONG_HISTORY:
            inputs, usual = self._inputs(shelf, likes, candidates), self._inputs(shelf, whole, typical.repeat(users, 0))
        else:
            # For a few histories, more candidates cost less than another pass does.
            both = self._inputs(shelf, likes, np.concatenate([candidates, typical.repeat(len(candidates), 0)], axis=1))
            inputs, usual = both[:, :count].copy(), both[:users, count:]
        return inputs, usual.mean(axis=1, keepdims=True)

    def _shortlisted(self, histories: Visits, attractions: Indices, most: int) -> tuple[Indices, Floats]:
        """Each shelf's most promising places, as positions in `attractions`, and their scores."""
        shelves = list(self._shelves(attractions))
        shape, end = (len(histories), sum(min(most, len(own)) for _, own in shelves)), 0
        columns, scores = np.empty(shape, int), np.empty(shape, np.float32)
        for shelf, own in shelves:
            count, among = min(most, len(own)), attractions.take(own)
            size, run = max(1, min(_BLOCK_PAIRS // count, 256)), slice(end, end := end + count)
            for start, block in zip(range(0, len(histories), size), histories.blocks(size), strict=True):
                retriever, cells = self._evidence.shelf(shelf).retriever, (slice(start, start + size), run)
                columns[cells] = own[retriever.best(block, among, count)] if count < len(own) else own
                candidates = attractions[columns[cells]].astype(np.int32)
                scores[cells] = self._scores(shelf, block, candidates, self._inputs(shelf, Likes.of(block), candidates))
        return columns, scores

    def _shelves(self, attractions: Indices) -> Iterator[tuple[str, Indices]]:
        visited: Flags = self._evidence.established.take(attractions)
        for shelf, members in (VISITED, visited), (NEW, ~visited):
            if len(columns := members.nonzero()[0]):
                yield shelf, columns

    def _inputs(self, shelf: str, likes: Likes, candidates: Indices) -> Floats:
        return self._networks[shelf].inputs(self._evidence.shelf(shelf).features(likes, candidates), candidates.shape)

    def _scores(self, shelf: str, histories: Visits, candidates: Indices, inputs: Floats) -> Floats:
        values = self._networks[shelf](inputs) - AVERSION * self._evidence.traits.aversion(histories, candidates)
        return np.asarray(self._levels[candidates] * np.exp(values.clip(-35, 35)))


def _families(network: Network) -> tuple[list[str], Floats]:
    """The families that reasons report, and inputs by families: 1 where the input is of it."""
    each = np.array([name.partition("/")[0] for name in network.names.tolist()])
    names = sorted(set(each.tolist()) - {"user"})
    return names, (each[:, None] == names).astype(np.float32)


def _spaced(members: Flags) -> Indices:
    """Typical places of a shelf. Among very few, a place would be its own yardstick, so then all places count."""
    places = np.flatnonzero(members | (members.sum() < _FEWEST_TYPICAL)).astype(np.int32)
    return places.take(np.linspace(0, len(places) - 1, _TYPICAL_PLACES).astype(int))
