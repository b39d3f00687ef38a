import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import rankdata

from sightgraph.embed import ranking
from sightgraph.embed.parameters import TranslationVectors
from sightgraph.embed.ranking import LinkRanker, Space, top_k


@pytest.fixture(autouse=True)
def _small_tiles(monkeypatch):
    monkeypatch.setattr(ranking, "_ROWS", 8)
    monkeypatch.setattr(ranking, "_COLUMNS", 5)


def made(norm):
    rng = np.random.default_rng(0)
    vectors = TranslationVectors.start("transd", 30, 2, 6, norm, rng)
    for table in vectors.parameters.entities, vectors.parameters.entity_projections:
        table["values"] *= 8
        table[25:] = table[24]
    return vectors, rng.integers(0, [30, 2, 30], (200, 3))


def distances(vectors, given, relation, sign):
    points = vectors.project(np.arange(30), relation).astype(float)
    return np.linalg.norm(points[given] + sign * vectors.relations[relation] - points, vectors.norm, axis=1)


@pytest.mark.parametrize("norm", [1, 2])
def test_ranks_match_brute_force_with_ties_at_their_mean(norm):
    vectors, known = made(norm)
    raw, filtered = LinkRanker(known).ranks(vectors, known[:60])
    for row, (head, relation, tail) in enumerate(known[:60]):
        for end, (given, asked, sign) in enumerate([(head, tail, 1), (tail, head, -1)]):
            values = distances(vectors, given, relation, sign)
            assert raw[row, end] == rankdata(values)[asked]
            others = known[(known[:, 1] == relation) & (known[:, 2 * end] == given), 2 - 2 * end]
            values[others[others != asked]] = np.inf
            assert filtered[row, end] == rankdata(values)[asked]


def test_a_constant_model_ranks_at_chance():
    vectors, triple = made(2)[0], np.array([[0, 0, 1]])
    vectors.parameters.entities["values"][:] = 0
    assert_array_equal(LinkRanker(triple).ranks(vectors, triple), np.full((2, 1, 2), 15.5))


@pytest.mark.parametrize("norm", [1, 2])
def test_the_best_answers_are_the_nearest(norm):
    vectors = made(norm)[0]
    found = Space(vectors, np.arange(24), 1).best(np.arange(20), 1, 3)[0]
    assert_array_equal(found, [np.argsort(distances(vectors, given, 1, 1)[:24])[:3] for given in range(20)])


@pytest.mark.parametrize("k", [0, 1, 10, 500])
def test_top_k_matches_a_sort(k):
    queries, points = np.split(np.random.default_rng(k).standard_normal((220, 7)), [20])
    rows, scores = top_k(queries, points, k)
    assert_array_equal(rows, np.argsort(-queries @ points.T)[:, :k])
    assert_allclose(scores, -np.sort(-queries @ points.T)[:, :k], atol=1e-5)


@pytest.mark.parametrize("width", [16, 64])
def test_top_k_keeps_the_earlier_of_equals_with_registers_of_any_width(width, monkeypatch):
    monkeypatch.setattr("sightgraph.embed.ranking.register_floats", lambda: width)
    queries, points = np.split(np.random.default_rng(0).integers(-2, 3, (401, 5)), [300])
    assert_array_equal(top_k(queries, points, 7)[0], np.argsort(-queries @ points.T, kind="stable")[:, :7])
