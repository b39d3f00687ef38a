"""Each baseline against its equation, worked out densely."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import eye_array

from sightgraph.core.geo import haversine_km
from sightgraph.recommend.evaluate import baselines
from sightgraph.recommend.evaluate.baselines import baselines_for, ease, item_knn, nearby, rp3beta, shared_attributes


def weights(spread, count=40):
    """Row j holds the scores for someone who likes only place j."""
    return spread(eye_array(count, dtype=np.float32, format="csr"), np.arange(count))


@pytest.fixture
def likes(graph):
    return graph.fans.T.toarray().astype(float)


def test_item_knn_keeps_the_highest_shrunk_cosines(graph, likes, monkeypatch):
    monkeypatch.setattr(baselines, "BLOCK_CELLS", 300)
    lengths = np.linalg.norm(likes, axis=0)
    cosines = likes.T @ likes / (np.outer(lengths, lengths) + 5) * (1 - np.eye(40))
    assert_allclose(weights(item_knn(graph, 40, 5)), cosines, 1e-5)
    nearest = np.sort(weights(item_knn(graph, 3, 5)))
    assert_allclose(nearest[:, -3:], np.sort(cosines)[:, -3:], 1e-5)
    assert not nearest[:, :-3].any()


def test_rp3beta_is_a_walk_divided_by_popularity(graph, likes):
    to_user, to_place = (likes / likes.sum(axis=0)).T, likes / likes.sum(axis=1, keepdims=True)
    expected = to_user**0.5 @ to_place**0.5 / likes.sum(axis=0) ** 0.3 * (1 - np.eye(40))
    assert_allclose(weights(rp3beta(graph, 40, 0.5, 0.3)), expected, 1e-5)


def test_ease_is_a_ridge_regression_among_the_most_liked_places(graph, likes, monkeypatch):
    monkeypatch.setattr(baselines, "EASE_PLACES", 12)
    kept, expected = np.argsort(-likes.sum(axis=0), kind="stable")[:12], np.zeros((40, 40))
    for place in kept:
        inputs = likes[:, (others := kept[kept != place])]
        expected[others, place] = np.linalg.solve(inputs.T @ inputs + 7 * np.eye(11), inputs.T @ likes[:, place])
    assert_allclose(weights(ease(graph, 7)), expected.clip(0), atol=1e-5)


def test_nearby_halves_at_its_distance(graph):
    km = haversine_km(tuple(graph.coords[0]), graph.coords)
    assert_allclose(weights(nearby(graph, 2))[0], 1 / (1 + (km / 2) ** 2), 1e-3)


def test_nearby_has_no_opinion_without_a_position(fill, graph_of):
    graph = graph_of(fill("id,name,category,city,latitude,longitude\n0,A,Park,X,1,1\n1,B,Park,X,,\n2,C,Zoo,X,1,1"))
    assert weights(nearby(graph, 1), 3).tolist() == [[1, 0, 1], [0, 0, 0], [1, 0, 1]]


def test_a_bare_catalogue_has_no_baseline_for_new_places(fill, graph_of):
    assert baselines_for(graph_of(fill("name,city\nA,X\nB,X")), new_places=True) == {}


def test_a_baseline_may_count_dislikes_as_visits(graph):
    knn, history = baselines_for(graph, new_places=False)["item-knn"], graph.visits.select(np.array([0]))
    assert {each["dislikes"] for each in knn.choices(graph)} == {False, True}
    for dislikes in False, True:
        scorer = knn.scorer(graph, dislikes, neighbours=40, shrink=0)
        assert scorer.score(history.keep(~history.liked), np.arange(40), 5).any() == dislikes


def test_shared_attributes_ignores_what_every_place_has(fill, graph_of):
    graph = graph_of(fill("id,name,category,city\n0,A,Park|Zoo,X\n1,B,Park,X\n2,C,Zoo,X\n3,D,Spa,X"))
    assert_allclose(weights(shared_attributes(graph, 1), 4)[1], [0.5**0.5, 1, 0, 0], 1e-6)
