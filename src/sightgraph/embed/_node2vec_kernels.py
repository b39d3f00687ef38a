"""Skip-gram and CBOW with negative sampling (Mikolov et al. 2013) over walks."""

import numpy as np

from sightgraph.core.arrays import Indices
from sightgraph.embed._simd import Table, Vector, load, prefetch, store, zeros
from sightgraph.embed.jit import inline, kernel

# Looking the sigmoid up is several times faster than calling exp, and right to 0.0005.
_LIMIT = np.float32(8)
_SLOTS_PER_UNIT = np.float32(256)
_SIGMOID = (1 / (1 + np.exp(_LIMIT - (np.arange(4097) + 0.5) / _SLOTS_PER_UNIT))).astype(np.float32)


@inline
def _sigmoid(score: np.float32) -> np.float32:
    # The order of the comparisons keeps NaN inside the table; it still spreads through the vectors.
    score = score if score > -_LIMIT else -_LIMIT
    score = score if score < _LIMIT else _LIMIT
    value: np.float32 = _SIGMOID[np.uint32((score + _LIMIT) * _SLOTS_PER_UNIT)]
    return value


@inline
def _contrast(hidden: Vector, outputs: Table, centre: int, noise: Indices, rate: np.float32) -> Vector:
    """Descend on -log σ(hidden·centre) - Σ log σ(-hidden·noise): move the outputs, return hidden's step."""
    output = load(outputs, centre)
    error = rate * _sigmoid(-np.float32(hidden @ output))
    step = error * output
    store(outputs, centre, output + error * hidden)
    for node in noise:
        if node != centre:
            output = load(outputs, node)
            error = rate * _sigmoid(np.float32(hidden @ output))
            step = step - error * output
            store(outputs, node, output - error * hidden)
    return step


@kernel
def train_walks(
    inputs: Table, outputs: Table, walks: Indices, reaches: Indices, noise: Indices, cbow: bool, rate: float
) -> None:
    """Predict each node of `walks` (n, length) from those up to `reaches` (n, length) steps away.

    Skip-gram predicts it from each of them, CBOW (eq. 4) from their mean. A window shares its row of `noise`
    (n * length, negatives), which therefore stays in the processor's cache.
    """
    length = walks.shape[1]
    rate32 = np.float32(rate)
    for i in range(len(walks)):
        walk = walks[i]
        for position in range(length):
            row = i * length + position
            upcoming = walks[min(i + 1, len(walks) - 1), position]
            prefetch(inputs, upcoming)
            prefetch(outputs, upcoming)
            for node in noise[min(row + 2, len(noise) - 1)]:
                prefetch(outputs, node)

            start = max(position - reaches[i, position], 0)
            stop = min(position + reaches[i, position] + 1, length)
            if cbow:
                share = 1 / (stop - start - 1)
                total = zeros(inputs)
                for j in range(start, stop):
                    if j != position:
                        total = total + load(inputs, walk[j])
                step = share * _contrast(share * total, outputs, walk[position], noise[row], rate32)
                for j in range(start, stop):
                    if j != position:
                        store(inputs, walk[j], load(inputs, walk[j]) + step)
            else:
                for j in range(start, stop):
                    if j != position:
                        hidden = load(inputs, walk[j])
                        step = _contrast(hidden, outputs, walk[position], noise[row], rate32)
                        store(inputs, walk[j], hidden + step)
