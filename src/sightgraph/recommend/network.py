"""A linear model with one small hidden layer beside it, and sharing its output among its inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sightgraph.core.arrays import Arrays, Floats


@dataclass(frozen=True)
class Network:
    """f(x) = offset + z·linear + relu(z·hidden + biases)·outputs, with z = (x - centre) / scale.

    Inputs go by `names`, so a model outlives a change in which of them the data has.
    """

    names: NDArray[np.str_]
    centre: Floats
    scale: Floats
    offset: Floats
    linear: Floats
    hidden: Floats
    biases: Floats
    outputs: Floats

    @classmethod
    def start(
        cls, names: Sequence[str], centre: Floats, scale: Floats, weights: Mapping[str, float], units: int = 0
    ) -> "Network":
        """The plain weighted sum of x, with hidden units that add nothing yet."""
        raw = np.array([weights.get(name, 0) for name in names])
        hidden, zeros = np.zeros((len(names), units)), np.zeros(units)
        values = centre, scale, np.array([raw @ centre]), raw * scale, hidden, zeros, zeros
        return cls(np.array(names), *(each.astype(np.float32) for each in values))

    @classmethod
    def mean(cls, networks: Sequence["Network"], shares: Sequence[float] | None = None) -> "Network":
        """One network whose output is the mean of these, which have the same inputs. `shares` must sum to 1."""
        first, weights = networks[0], np.array(shares or [1 / len(networks)] * len(networks), np.float32)
        offset, linear = (weights @ np.array([getattr(each, key) for each in networks]) for key in ("offset", "linear"))
        hidden, biases = (np.hstack([getattr(each, key) for each in networks]) for key in ("hidden", "biases"))
        outputs = np.hstack([weight * each.outputs for weight, each in zip(weights, networks, strict=True)])
        return cls(first.names, first.centre, first.scale, offset, linear, hidden, biases, outputs)

    @classmethod
    def load(cls, arrays: Arrays, prefix: str) -> "Network":
        return cls(*(arrays[f"{prefix}.{each.name}"] for each in fields(cls)))

    def plus(self, weights: Mapping[str, float]) -> "Network":
        """This network, plus a weighted sum of more inputs."""
        count = len(weights)
        return replace(
            self,
            names=np.append(self.names, list(weights)),
            centre=np.pad(self.centre, (0, count)),
            scale=np.pad(self.scale, (0, count), constant_values=1),
            linear=np.append(self.linear, np.array(list(weights.values()), np.float32)),
            hidden=np.pad(self.hidden, ((0, count), (0, 0))),
        )

    @property
    def weights(self) -> dict[str, float]:
        """The linear weight of each input, in its own units."""
        return dict(zip(self.names.tolist(), (self.linear / self.scale).tolist(), strict=True))

    def arrays(self, prefix: str) -> Arrays:
        return {f"{prefix}.{each.name}": getattr(self, each.name) for each in fields(self)}

    def inputs(self, features: Mapping[str, Floats], shape: tuple[int, ...]) -> Floats:
        """z, (*shape, names). A missing feature is taken to be typical."""
        return (stacked(self._typical, features, shape) - self.centre) / self.scale

    @cached_property
    def _typical(self) -> dict[str, float]:
        return dict(zip(self.names.tolist(), self.centre.tolist(), strict=True))

    def __call__(self, inputs: Floats) -> Floats:
        """Each user's (candidates, names) is a product of its own, so other users cannot change its rounding."""
        active = inputs @ self.hidden
        np.maximum(np.add(active, self.biases, out=active), 0, out=active)
        return np.asarray(inputs @ self.linear + active @ self.outputs + self.offset)

    def gains(self, before: Floats, after: Floats) -> Floats:
        """Each input's part of f(after) - f(before): integrated gradients, which are exact for one ReLU layer."""
        low, high = before @ self.hidden + self.biases, after @ self.hidden + self.biases
        span = np.abs(low) + np.abs(high) + 1e-12
        active = (np.maximum(low, 0) + np.maximum(high, 0)) / span
        return np.asarray((after - before) * (self.linear + (active * self.outputs) @ self.hidden.T))


def stacked(defaults: Mapping[str, float | Floats], features: Mapping[str, Floats], shape: tuple[int, ...]) -> Floats:
    """(*shape, defaults) of the features that `defaults` names, with its value for one that is missing."""
    table = np.empty((len(defaults), *shape), np.float32)
    for row, (name, default) in enumerate(defaults.items()):
        table[row] = features.get(name, default)
    return np.ascontiguousarray(table.transpose(*range(1, table.ndim), 0))
