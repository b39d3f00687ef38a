"""The leading eigenvectors of co-visits: as factors of taste, and as a stand-in for the dense matrix of EASE."""

import numpy as np

from sightgraph.core.arrays import Arrays, Floats, Indices
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Sparse
from sightgraph.recommend.ranker.likes import Features, Likes, MeanProducts, as_points, products, unit
from sightgraph.recommend.ranker.traits import averaging, entry_rows, with_values

_FACTORS, _COARSE, _EASE_RANK = 64, 8, 128
_RIDGES = 40, 400


def fit_factors(graph: Graph, rng: np.random.Generator) -> Arrays:
    likes = repeat_users(graph)
    attraction_degrees = graph.like_counts[likes.indices] + 3
    user_degrees = np.diff(likes.indptr)[entry_rows(likes)] + 3
    normalised = with_values(likes, (attraction_degrees * user_degrees) ** -0.5)
    values, vectors = _eigen(normalised, _FACTORS, rng)
    return {"attraction_factors": as_points(vectors * np.sqrt(values))}


def taste_vectors(arrays: Arrays) -> Floats:
    """Unit vectors of the factors other than the first, which is popularity."""
    return unit(np.nan_to_num(arrays["attraction_factors"])[:, 1:])


def fit_ease(graph: Graph, rng: np.random.Generator) -> Arrays:
    values, vectors = _eigen(repeat_users(graph), _EASE_RANK, rng)
    return {"ease_values": values, "attraction_ease": as_points(vectors)}


def repeat_users(graph: Graph) -> Sparse:
    """Users by attractions, of the users with two likes or more."""
    likes = graph.liked_by.T.tocsr()
    return likes[np.flatnonzero(np.diff(likes.indptr) > 1)]


def _eigen(likes: Sparse, rank: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The largest eigenvalues of likesᵀ·likes, (rank,), and their vectors, (attractions, rank).

    This is randomised subspace iteration. Past the number of users all eigenvalues are 0, and two of those are kept.
    """
    rank = min(rank, likes.shape[0] + 2)
    count = likes.shape[1]
    # A large catalogue may have few liked places. The others' rows are 0, and some are kept only to fill the basis.
    is_liked, width = np.bincount(likes.indices, minlength=count) > 0, min(rank + 16, count)
    kept = np.sort(np.argsort(~is_liked, kind="stable")[: max(width, is_liked.sum())])
    likes = likes[:, kept]
    basis: Floats = rng.standard_normal((count, width), np.float32)[kept]
    for _ in range(4):
        basis = likes.T @ (likes @ basis)
        # Orthonormal through the small Gram matrix, which is several times faster than QR.
        values, rotation = np.linalg.eigh((basis.T @ basis).astype(float))
        lengths = np.sqrt(values.clip(values[-1] * 1e-6 + 1e-12))
        basis = basis @ (rotation / lengths).astype(np.float32)
    basis = np.linalg.qr(basis)[0]
    projected = likes @ basis
    values, rotation = np.linalg.eigh(projected.T @ projected)
    vectors = np.zeros((count, min(rank, width)), np.float32)
    # `eigh` gives the smallest first.
    vectors[kept] = basis @ rotation[:, ::-1][:, :rank]
    return values[::-1][:rank].clip(0), vectors


class Ease:
    """EASE (Steck 2019) scores x·G(G + λ)⁻¹ / (λ·diag (G + λ)⁻¹), for the matrix G of co-visits.

    Here the leading eigenvalues e shrink exactly, to e / (e + λ), and all the others by one factor. That takes
    only the plain co-visit counts and a correction of low rank.
    """

    def __init__(self, graph: Graph, arrays: Arrays) -> None:
        self._vectors = as_points(np.nan_to_num(arrays["attraction_ease"]))  # (attractions, rank)
        values = arrays["ease_values"]
        squares = self._vectors**2
        gram_diagonal = graph.liked_by @ (graph.visits.like_counts > 1)
        residual_diagonal = (gram_diagonal - squares @ values).clip(0)
        self._terms = {}
        for ridge in _RIDGES:
            shrunk_values = values / (values + ridge)
            tail_factor = 1 / (ridge + values[-1] / 2)
            correction = shrunk_values - values * tail_factor
            diagonal = (1 - squares @ shrunk_values).clip(1e-3) / (1 + residual_diagonal / ridge)
            self._terms[ridge] = correction, tail_factor, diagonal.astype(np.float32)

    def __call__(self, likes: Likes, candidates: Indices, covisits: Floats) -> Features:
        """`covisits` is x·G for the candidates, (users, n)."""
        users = likes.sum(self._vectors)
        scale = 200 / np.sqrt(np.maximum(likes.counts, 1))[:, None]
        features = {}
        for ridge, (correction, tail_factor, diagonal) in self._terms.items():
            low_rank = products(users * correction, self._vectors, candidates)
            scores = (low_rank + covisits * tail_factor) / diagonal.take(candidates)
            features[f"visits/ease {ridge}"] = np.arcsinh(scores * scale)
        return features


class Factors(MeanProducts):
    """The mean cosine of a candidate's factors with those of the likes."""

    def __init__(self, arrays: Arrays) -> None:
        factors = np.nan_to_num(arrays["attraction_factors"])
        super().__init__({"visits/coarse factors": unit(factors[:, :_COARSE]), "visits/factors": unit(factors)})


class BorrowedFactors:
    """The same for a place with no visitors, which takes the factors of the places that share its traits."""

    def __init__(self, graph: Graph, groups: dict[str, Sparse], arrays: Arrays) -> None:
        factors = np.nan_to_num(arrays["attraction_factors"])[:, 1:]
        self._own = taste_vectors(arrays)
        weighted = as_points(factors * np.sqrt(graph.like_counts + 3)[:, None])
        self._borrowed = {name: _borrowed(group, weighted) for name, group in groups.items()}

    def __call__(self, likes: Likes, candidates: Indices) -> Features:
        users = likes.sum(self._own) / (likes.counts[:, None] + 1)
        return {
            f"{name}/factors": products(users, points, rows.take(candidates))
            for name, (points, rows) in self._borrowed.items()
        }


def _borrowed(group: Sparse, factors: Floats) -> tuple[Floats, Indices]:
    """The distinct means of the factors of an attraction's traits, and each attraction's row among them."""
    means, lenders = averaging(group), np.flatnonzero(factors.any(axis=1))
    lending = np.unique(group[lenders].indices)
    means, trait_factors = means[:, lending], unit(group[lenders][:, lending].T @ factors[lenders])
    # Attractions with the same traits have the same sum of random numbers.
    sums = means @ np.random.default_rng(0).random(len(lending))
    _, first, rows = np.unique(sums, return_index=True, return_inverse=True)
    return as_points(means[first] @ trait_factors), rows.astype(np.int32)
