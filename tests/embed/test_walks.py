import numpy as np
import pytest
from numpy.testing import assert_allclose

from sightgraph.embed.walks import automatic_length, build_adjacency, random_walks


def walk(n_nodes, edges, weights, origins, length, p=1, q=1):
    graph = build_adjacency(n_nodes, np.array(edges), np.array(weights, float))
    return random_walks(graph, np.array(origins), length, p, q, np.random.default_rng(0))


def shares(nodes, n_nodes):
    return np.bincount(nodes, minlength=n_nodes) / len(nodes)


def test_steps_match_a_worked_example():
    edges, weights = [(0, 1), (0, 2), (1, 2), (1, 3), (1, 4)], [3, 1, 2, 1, 4]
    walks = walk(5, edges, weights, [0] * 100_000, 3, p=2, q=0.5)
    assert_allclose(shares(walks[:, 1], 5), [0, 3 / 4, 1 / 4, 0, 0], atol=0.006)
    # From 0 by way of 1: back weighs 3 / p, the shared neighbour 2, and the outward edges 1 / q and 4 / q.
    assert_allclose(shares(walks[walks[:, 1] == 1, 2], 5), np.array([1.5, 0, 2, 2, 8]) / 13.5, atol=0.006)


@pytest.mark.parametrize(
    ("p", "q"), [(1, 1), (0.25, 4), (4, 0.25), (1e-4, 1e4), (1e4, 1e-4), (1e4, 1e4), (0.02, 1), (30, 30)]
)
def test_steps_match_the_full_table_of_equations_1_to_3(p, q):
    rng = np.random.default_rng(3)
    n = 8
    # Weights over four orders of magnitude keep every kind of edge likely somewhere, even at extreme p and q.
    upper = np.triu(10 ** rng.uniform(-2, 2, (n, n)) * (rng.random((n, n)) < 0.55), 1)
    matrix = upper + upper.T
    origins = np.repeat(np.flatnonzero(matrix.any(axis=1)), 20_000)
    walks = walk(n, np.argwhere(upper), upper[upper > 0], origins, 5, p, q)

    counts = np.zeros((n, n, n))
    np.add.at(counts, (walks[:, :-2], walks[:, 1:-1], walks[:, 2:]), 1)
    assert not counts[:, matrix == 0].any()
    for previous, node in np.argwhere(matrix):
        bias = np.where(matrix[previous] > 0, 1, 1 / q)
        bias[previous] = 1 / p
        expected = counts[previous, node].sum() * bias * matrix[node] / (bias @ matrix[node])
        assert (abs(counts[previous, node] - expected) <= 5 * np.sqrt(expected) + 2).all()


def test_repeated_edges_add_up_and_loops_and_weightless_edges_are_ignored():
    walks = walk(4, [(0, 1), (1, 0), (0, 2), (0, 0), (0, 3)], [1, 2, 1, 9, 0], [0] * 50_000, 2)
    assert_allclose(shares(walks[:, 1], 4), [0, 0.75, 0.25, 0], atol=0.01)


def test_heavy_edges_elsewhere_do_not_drown_light_ones():
    walks = walk(5, [(0, 1), (2, 3), (2, 4)], [1e20, 1e-20, 3e-20], [2] * 50_000, 2)
    assert_allclose(shares(walks[:, 1], 5), [0, 0, 0, 0.25, 0.75], atol=0.01)


@pytest.mark.parametrize(("p", "q", "returns"), [(1e4, 1e-4, 0), (1e-4, 1e4, 1), (1, 1e4, 1 / 3)])
def test_extreme_settings_cross_a_hub(p, q, returns):
    leaves = np.arange(1, 20_001)
    walks = walk(20_001, np.column_stack([0 * leaves, leaves]), np.ones(20_000), leaves, 5, p, q)
    assert not walks[:, 1::2].any()
    assert np.mean(walks[:, 2] == leaves) == pytest.approx(returns, abs=0.02)


def test_no_walk_starts_from_an_isolated_node():
    with pytest.raises(ValueError, match="isolated"):
        walk(3, [(0, 1)], [1], [2], 4)


def test_larger_graphs_get_longer_walks():
    assert [automatic_length(n) for n in (2, 1_000, 60_000)] == [10, 20, 32]
