"""Each kernel, and each approximation, against plain NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from sightgraph.graph.visits import Visits
from sightgraph.recommend.ranker._kernels import (
    Rows,
    add_product,
    add_walks,
    trait_sums,
    weighted_least_squares,
)
from sightgraph.recommend.ranker.likes import Likes, part_products, products
from sightgraph.recommend.ranker.signals._kernels import as_table, covisit_scratch, covisit_sums
from sightgraph.recommend.ranker.signals.factors import Ease, fit_ease

USERS, PLACES = 12, 9


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def liked(rng):
    return (rng.random((USERS, PLACES)) < 0.35).astype(np.float32)


@pytest.fixture
def candidates(rng):
    return rng.integers(0, PLACES, (USERS, 4), np.int32)


def likes_of(liked):
    matrix = csr_array(liked)
    unknown = np.full(matrix.nnz, np.nan)
    return Likes(Visits(np.arange(len(liked)), matrix.indptr, matrix.indices, unknown, unknown))


def rows(dense):
    return Rows.of(csr_array(dense))


def test_products(rng, liked, candidates):
    users, points = rng.standard_normal((USERS, 5), np.float32), rng.standard_normal((PLACES, 5), np.float32)
    assert_allclose(products(users, points, candidates), np.take_along_axis(users @ points.T, candidates, 1), atol=1e-5)
    add_product(rows(liked), rows(points), out := np.ones((USERS, 5), np.float32))
    assert_allclose(out, 1 + liked @ points, atol=1e-5)


def test_sums_over_likes(rng, liked, candidates):
    users, points = rng.standard_normal((USERS, 5), np.float32), rng.standard_normal((PLACES, 5), np.float32)
    likes, (who, where) = likes_of(liked), np.nonzero(liked)
    assert_allclose(likes.sum(points, np.full(len(who), 2)), 2 * liked @ points, atol=1e-5)
    assert_allclose(likes.distances(users, points), np.linalg.norm(users[who] - points[where], axis=1), rtol=1e-5)
    last = np.take_along_axis(users[:, 2:] @ points[:, 2:].T, candidates, 1)
    assert_allclose(part_products(users, points, np.array([0, 2, 5]), candidates)[1], last, atol=1e-5)
    offsets, columns, counts = likes.profiles(rows(points > 0), 5)
    assert_allclose(csr_array((counts, columns, offsets.astype(int)), (USERS, 5)).toarray(), liked @ (points > 0))


def test_walks(rng, liked):
    damping, out = rng.random(USERS, np.float32) + 0.1, np.zeros(liked.shape, np.float32)
    scratch = np.zeros(USERS, np.float32), np.empty(USERS, np.uint32)
    add_walks(rows(liked), rows(liked.T), rows(liked), damping, scratch, out)
    expected = liked @ liked.T * damping @ liked
    assert_allclose(out, expected / expected.sum(axis=1, keepdims=True).clip(1e-9), rtol=1e-5)


def test_closeness_leaves_out_unknown_points(rng, liked, candidates):
    points = rng.standard_normal((PLACES, 3), np.float32)
    points[0] = np.nan
    sums, nearest = likes_of(liked).closeness([np.full(int(liked.sum()), 2)], points, (0.5,), candidates)
    distances = np.nan_to_num(np.linalg.norm(points[candidates][:, :, None] - points, axis=3), nan=np.inf)
    assert_allclose(sums[0, 0], (2 * liked[:, None] / (1 + distances / 0.5)).sum(axis=2), rtol=1e-5)
    assert_allclose(nearest, np.where(liked[:, None], distances, np.inf).min(axis=2), rtol=1e-5)


def test_trait_sums(rng, liked, candidates):
    traits, groups = (rng.random((PLACES, PLACES)) < 0.4) / 2, np.arange(PLACES) % 2
    profiles = rows(weights := liked * rng.random(liked.shape))
    out = np.zeros((2, 2, *candidates.shape), np.float32)
    trait_sums(
        profiles,
        np.tile(profiles.values[:, None], 2),
        rows(traits),
        groups,
        candidates,
        np.zeros(PLACES, np.int32),
        out,
    )
    for group in 0, 1:
        expected = np.take_along_axis((weights * (groups == group)) @ traits.T, candidates, 1)
        assert_allclose(out[group], [expected, 2 * expected], atol=1e-6)


def test_covisits_weigh_every_user_but_the_one_asking(rng, liked, candidates):
    weights = np.column_stack([np.ones(PLACES), rng.random((PLACES, 4)), np.zeros((PLACES, 3))]).astype(np.float32)
    sizes = np.column_stack([liked.sum(axis=1).clip(1), 1 + rng.random(USERS)]).astype(np.float32)
    out, totals = np.zeros((*candidates.shape, 8), np.float32), np.zeros((USERS, 8), np.float32)
    scratch, likes = covisit_scratch(USERS), rows(liked)
    own, tables = as_table(weights[likes.columns]), (as_table(out.reshape(-1, 8)), as_table(totals))
    covisit_sums(likes, own, np.arange(USERS), rows(liked.T), sizes, candidates, scratch, *tables)
    assert not scratch[0].any()

    shared, inverse, root, rare, stressed = ((liked * each) @ liked.T * (1 - np.eye(USERS)) for each in weights.T[:5])
    size, rare = sizes[:, 0], rare / sizes[:, 1]
    damping, alike = (size + 2) ** -0.5, np.minimum.outer(size, size) / np.maximum.outer(size, size)
    channels = [shared, inverse / size, root * damping, rare**2, rare**5, shared**2 * damping]
    for channel, others in enumerate([*channels, root * alike / size, stressed * damping]):
        assert_allclose(out[..., channel], np.take_along_axis(others @ liked, candidates, 1), rtol=1e-4)
        assert_allclose(totals[:, channel], (others @ liked * (1 - liked)).sum(axis=1), rtol=1e-4)


def test_conjugate_gradients_solve_the_least_squares(rng, liked):
    points, out = rng.standard_normal((PLACES, 4), np.float32) / 3, np.zeros((USERS, 4), np.float32)
    weighted_least_squares(rows(liked), points, np.float32(8), 6, np.zeros((3, 4), np.float32), out)
    for row, mask in zip(out, liked > 0, strict=True):
        own = points[mask]
        assert_allclose(row, np.linalg.solve(np.eye(4) + 7 * own.T @ own, 8 * own.sum(axis=0)), atol=1e-3)


def test_ease_of_full_rank_is_the_closed_form(rng, project, graph_of):
    liked = (rng.random((200, PLACES)) < 0.5).astype(np.float32)
    liked = liked[liked.sum(axis=1) > 1]
    project.import_attractions([{"id": each, "name": "X"} for each in range(PLACES)])
    project.import_reviews([{"user": user, "attraction": place} for user, place in np.argwhere(liked).tolist()])
    graph, gram, user = graph_of(project), liked.T @ liked, np.eye(PLACES)[:1]
    found = Ease(graph, fit_ease(graph, rng))(likes_of(user), np.arange(1, PLACES, dtype=np.int32)[None], gram[:1, 1:])
    inverse = np.linalg.inv(gram + 40 * np.eye(PLACES))
    assert_allclose(np.sinh(found["visits/ease 40"][0]) / 200, -inverse[0, 1:] / np.diag(inverse)[1:], atol=1e-3)
