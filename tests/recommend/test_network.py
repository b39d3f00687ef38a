import numpy as np
import pytest
from numpy.testing import assert_allclose

from sightgraph import TrainingError
from sightgraph.recommend.network import Network
from sightgraph.recommend.network_fitting import Objective, _Passes, fit_network

INPUTS = np.random.default_rng(0).standard_normal((2000, 2), np.float32)


def fitted(targets, units=16, penalties=(0, 0), seed=0):
    start = Network.start(["a", "b"], np.zeros(2), np.ones(2), {"b": 2}, units)
    objective = Objective(INPUTS, lambda rows, values: values - targets[rows], 128, 600)
    return fit_network(start, objective, np.arange(len(INPUTS)), penalties, seed)


@pytest.fixture(scope="module")
def bent():
    return fitted(np.abs(INPUTS[:, 0]) - INPUTS[:, 1])


def test_hidden_units_learn_what_no_line_can(bent):
    assert_allclose(bent(np.array([[-2, 0], [0, 0], [2, 1]], np.float32)), [2, 0, 1], atol=0.1)


def test_a_line_reaches_the_ridge_solution_around_its_start():
    network = fitted(INPUTS[:, 0], units=0, penalties=(len(INPUTS), 0))
    assert_allclose(network.linear, [0.5, 1], atol=0.05)


def test_gains_are_integrated_finite_differences_and_add_up(bent):
    before, after = np.array([[-1.0, 0.5], [2.0, -1.0]])
    path, step = np.linspace(before, after, 20_001), 1e-6 * np.eye(2)
    slopes = [(bent(path + each) - bent(path - each)).mean() / 2e-6 for each in step]
    assert_allclose(bent.gains(before, after), (after - before) * slopes, atol=1e-3)
    assert bent.gains(before, after).sum() == pytest.approx(bent(after) - bent(before), abs=1e-5)


def test_the_mean_of_networks_gives_the_mean_of_their_outputs(bent):
    other = fitted(INPUTS[:, 0], seed=1)
    assert_allclose(Network.mean([bent, other])(INPUTS), (bent(INPUTS) + other(INPUTS)) / 2, atol=1e-5)


def test_inputs_go_by_name_and_a_missing_one_is_typical():
    network = Network.start(["a", "b"], np.array([10, 20]), np.array([2, 4]), {"a": 1, "b": 1})
    assert_allclose(network(network.inputs({"b": np.array([1, 2]), "unheard of": 5}, (2,))), [11, 12])


def test_nan_fails_clearly():
    with pytest.raises(TrainingError, match="no longer finite"):
        fitted(np.full(len(INPUTS), np.nan))


@pytest.mark.parametrize(("shape", "tables"), [((9, 1), 1), ((9, 7, 5), 1), ((9, 70, 18), 2)])
def test_the_kernels_give_the_gradient_of_the_matrix_form(shape, tables):
    rng, width, batch = np.random.default_rng(0), shape[-1], np.array([8, 0, 3])
    inputs, weights = (rng.standard_normal(each, np.float32) for each in (shape, (width + 2, 32 * tables)))
    rows = inputs[batch].reshape(-1, width)
    sums = rows @ weights[:-2] + weights[-2]
    is_active = (sums > 0) | (np.arange(32 * tables) == 0)
    slopes = (sums * is_active) @ weights[-1] / len(batch)
    gates = slopes[:, None] * is_active * weights[-1]
    expected = np.vstack([rows.T @ gates, gates.sum(axis=0), slopes @ (sums * is_active)])
    found = _Passes(Objective(inputs, lambda _, values: values, len(batch), 1), tables).gradients(weights, batch)
    assert_allclose(found, expected, atol=1e-4 * np.abs(expected).max())
