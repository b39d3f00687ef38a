from dataclasses import replace

import numpy as np
import pytest

from sightgraph.recommend.ranker import objective, training_data
from sightgraph.recommend.ranker.config import BlendConfig
from sightgraph.recommend.ranker.event_weights import SET_WEIGHTS
from sightgraph.recommend.validation import next_visits


def test_rankers_are_mixed_as_far_as_each_predicts_held_out_likes():
    rng = np.random.default_rng(0)
    simple, taste, noise = rng.standard_normal((3, 4000, 20))

    def shares(truth, *rankers):
        drawn = (truth + rng.gumbel(size=truth.shape)).argmax(axis=1)
        hits, wanted = drawn[:, None] == np.arange(20), np.ones(4000)
        table = training_data.Examples([], None, np.zeros(hits.shape), None, hits, wanted, None, None, None)
        return objective.best_shares(table, np.array(rankers))

    assert shares(simple, simple, simple + noise) == pytest.approx([1, 0], abs=0.04)
    assert shares(simple + taste, simple, simple + taste) == pytest.approx([0, 1], abs=0.04)
    assert shares(simple + 0.3 * taste, simple, simple + taste, simple + noise) == pytest.approx(
        [0.7, 0.3, 0], abs=0.05
    )


def test_tastes_in_the_reviews_earn_a_fitted_ranker(sample):
    summary = sample.train().summary
    assert summary["visited_places_ranker"] in ("linear", "network")
    assert max(summary["visited_places_ndcg@10"].values()) > 1.1 * summary["visited_places_ndcg@10"]["popularity"]


def test_reviews_that_follow_only_popularity_give_lists_as_good_as_its_own(project):
    rng, pull = np.random.default_rng(0), 1 / np.arange(2, 62)
    project.import_attractions([{"id": each, "name": "X", "category": each % 5} for each in range(60)])
    visits = [(user, each) for user in range(300) for each in rng.choice(60, 5, replace=False, p=pull / pull.sum())]
    project.import_reviews([{"user": user, "attraction": each} for user, each in visits])

    def expected_gain(model):
        lines = project.recommend_many(model=model, reasons=False)
        return sum(pull[int(line.attraction)] / np.log2(line.rank + 1) for line in lines)

    assert expected_gain("auto") == pytest.approx(expected_gain("popularity"), rel=0.01)


def gathered(graph):
    split = next(next_visits(graph, 3, 1, np.random.default_rng(0)))
    return split, training_data.gather([split], "visited", BlendConfig(candidates=20), SET_WEIGHTS, 0)


def test_features_know_nothing_of_the_held_out_reviews(sample, graph_of):
    graph = graph_of(sample)
    split, before = gathered(graph)
    hidden = ~np.isin(graph.log.pairs(), split.graph.log.pairs())
    ratings = np.where(hidden & graph.log.liked, 3, graph.log.ratings)
    words = np.column_stack([np.flatnonzero(hidden), np.full(hidden.sum(), 7)])
    after = gathered(replace(graph, log=replace(graph.log, ratings=ratings, terms=words)))[1]
    assert (ratings != graph.log.ratings).any()
    np.testing.assert_array_equal(after.features, before.features)


def test_the_sample_of_other_places_stands_for_them_all():
    rough = np.tile(1 / np.arange(1, 1001, dtype=np.float32), (400, 1))
    is_hit = np.broadcast_to(np.arange(1000) == 900, rough.shape)
    columns, weights, listed = training_data._choose(rough, is_hit, 10, np.random.default_rng(0))
    assert set(columns[listed].tolist()) == set(range(10))
    assert (columns == 900).any(axis=1).all()
    assert np.exp(weights).sum(axis=1).mean() == pytest.approx(1000, rel=0.05)


def test_the_gradient_is_that_of_the_loss():
    rng = np.random.default_rng(0)
    hits, offsets, values = np.array([[True, False, True]]), *rng.standard_normal((2, 1, 3))
    table = training_data.Examples([], None, offsets, None, hits, np.array([4]), None, None, np.array([0.2]))

    def loss(values):
        total = np.log(np.exp(values + offsets).sum())
        return (total - values - offsets)[hits].sum() / 2 + objective.CALIBRATION_WEIGHT / 2 * (
            total - np.log(0.2)
        ) ** 2

    differences = [(loss(values + step) - loss(values - step)) / 2e-6 for step in 1e-6 * np.eye(3)]
    np.testing.assert_allclose(objective.loss_gradient(table, np.array([0]), values)[0], differences, rtol=1e-5)


def test_a_catalogue_with_fewer_likes_than_places_is_fitted_without_embeddings(sample_copy):
    assert "subgraphs" in sample_copy.train(ranker="fixed").arrays
    sample_copy.import_attractions([{"id": f"far-{number}", "name": f"Hill {number}"} for number in range(5_000)])
    arrays = sample_copy.train(ranker="fixed", encode=False).arrays
    assert ("subgraphs" in arrays, str(arrays["visited.ranker"])) == (False, "fixed")
