"""Fitting a network by Adam."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.errors import TrainingError
from sightgraph.embed._simd import empty_table, to_table
from sightgraph.recommend._network_kernels import UNITS, add_gradients, add_outputs
from sightgraph.recommend.network import Network

_RATE = 0.01


@dataclass(frozen=True)
class Objective:
    """`inputs` is (examples, ..., names). `loss_gradient` maps examples and their outputs to d loss / d output."""

    inputs: Floats
    loss_gradient: Callable[[Indices, Floats], Floats]
    batch: int
    steps: int


def fit_network(
    start: Network, objective: Objective, examples: Indices, penalties: tuple[float, float], seed: int
) -> Network:
    """Adam on the summed loss. L2 `penalties` pull the linear weights to `start`, and the others to 0.

    The linear model is unit 0, which is always active and whose output stays 1.
    """
    rng, (width, units) = np.random.default_rng(seed), start.hidden.shape
    # Each is (inputs + 2, units), as the kernels' tables are.
    first, anchors, decays, is_fitted = np.zeros((4, width + 2, (units // UNITS + 1) * UNITS), np.float32)
    hidden = slice(1, units + 1)
    first[:width, hidden] = rng.standard_normal((width, units), np.float32) / np.float32(2 * width**0.5)
    first[:, 0], first[width:, hidden] = (*start.linear, *start.offset, 1), (start.biases, start.outputs)
    anchors[:width, 0], decays[:width, 0] = start.linear, penalties[0] / len(examples)
    decays[:width, hidden] = decays[-1, hidden] = penalties[1] / len(examples)
    is_fitted[:-1, 0] = is_fitted[:, hidden] = 1

    weights, passes = first, _Passes(objective, first.shape[1] // UNITS)
    first_moments, second_moments = np.zeros((2, *weights.shape), np.float32)
    for step in range(1, objective.steps + 1):
        gradients = passes.gradients(weights, rng.choice(examples, objective.batch)) * is_fitted
        gradients += decays * (weights - anchors)
        first_moments += 0.1 * (gradients - first_moments)
        second_moments += 0.01 * (gradients**2 - second_moments)
        # The rate is constant for the first half of the steps, and then falls linearly.
        rate = _RATE * min(1, 2 * (1 - step / objective.steps) + 0.01)
        weights -= rate / (1 - 0.9**step) * first_moments / (np.sqrt(second_moments / (1 - 0.99**step)) + 1e-8)
    if not np.isfinite(weights).all():
        raise TrainingError("Training failed: the weights are no longer finite.")
    parts = weights[width, :1], weights[:width, 0], weights[:width, hidden], *weights[width:, hidden]
    return Network(start.names, start.centre, start.scale, *(each.copy() for each in parts))


class _Passes:
    """The kernels' memory, for so many `tables` of units."""

    def __init__(self, objective: Objective, tables: int) -> None:
        *self._shape, width = objective.batch, *objective.inputs.shape[1:]
        self._objective, self._inputs = objective, np.ascontiguousarray(objective.inputs, np.float32).reshape(-1, width)
        self._offsets = np.arange(np.prod(self._shape[1:], dtype=int))
        floors = np.zeros((tables, 1, UNITS), np.float32)
        floors[0, 0, 0] = -np.inf
        sizes = width + 2, objective.batch * len(self._offsets), width + 2
        self._tables = [(to_table(each), *(empty_table(size, UNITS) for size in sizes)) for each in floors]

    def gradients(self, weights: Floats, batch: Indices) -> Floats:
        """Of the batch's mean loss, in the shape of `weights`."""
        rows = (batch[:, None] * len(self._offsets) + self._offsets).ravel().astype(np.uint64)
        values = np.zeros(len(rows), np.float32)
        for at, (floors, own, sums, _) in enumerate(self._tables):
            own["values"] = weights[:, at * UNITS : (at + 1) * UNITS]
            add_outputs(self._inputs, rows, own, floors, sums, values)
        slopes = self._objective.loss_gradient(batch, values.reshape(self._shape)).astype(np.float32).ravel()
        for floors, _, sums, own in self._tables:
            own["values"] = 0
            add_gradients(self._inputs, rows, slopes / len(batch), floors, sums, own)
        gradients = np.hstack([own["values"] for *_, own in self._tables])
        gradients[:-1] *= weights[-1]
        return gradients
