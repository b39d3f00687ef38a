"""A pass through the network and back, over chosen rows, which are never copied.

A table of weights has a column for each unit: a row for each input, then the biases, then the units' outputs. A unit
is active above its `floors`. Four sums are built side by side, so that none waits on its own last step.
"""

from typing import Any

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.embed._simd import Table, above, load, prefetch, store, zeros
from sightgraph.embed.jit import kernel

UNITS = 32
"""The width of a table."""
_unsigned: Any = np.uint64
"""Such an index needs no check for counting from the end."""
_BLOCK, _AHEAD, _LINE = 64, 16, 16


@kernel
def add_outputs(inputs: Floats, rows: Indices, weights: Table, floors: Table, sums: Table, values: Floats) -> None:
    """Add the units' part to each row's value, and leave their `sums` before the ReLU."""
    width, last, floor = inputs.shape[1], len(rows) - 1, load(floors, 0)
    for start in range(0, len(rows), 4):
        second, third, fourth = min(start + 1, last), min(start + 2, last), min(start + 3, last)
        a, b, c, d = inputs[rows[start]], inputs[rows[second]], inputs[rows[third]], inputs[rows[fourth]]
        for later in range(start + _AHEAD, min(start + _AHEAD + 4, last)):
            for column in range(0, width, _LINE):
                prefetch(inputs[rows[later]], column)
        of_a = of_b = of_c = of_d = load(weights, width)
        for column in range(width):
            own = load(weights, column)
            of_a, of_b = of_a + a[column] * own, of_b + b[column] * own
            of_c, of_d = of_c + c[column] * own, of_d + d[column] * own
        store(sums, start, of_a)
        store(sums, second, of_b)
        store(sums, third, of_c)
        store(sums, fourth, of_d)
        for row in range(start, fourth + 1):
            own = load(sums, row)
            values[row] += (above(own, floor) * own) @ load(weights, width + 1)


@kernel
def add_gradients(inputs: Floats, rows: Indices, slopes: Floats, floors: Table, sums: Table, gradients: Table) -> None:
    """From d loss / d value for each row. All but the last row of `gradients` lack the factor of the units' outputs."""
    width, floor = inputs.shape[1], load(floors, 0)
    for start in range(0, len(rows), _BLOCK):
        end, of_biases, of_outputs = min(start + _BLOCK, len(rows)), zeros(sums), zeros(sums)
        for row in range(start, end):
            gate = np.float32(slopes[row]) * above(load(sums, row), floor)
            of_biases, of_outputs = of_biases + gate, of_outputs + gate * load(sums, row)
            store(sums, row, gate)
        store(gradients, width, load(gradients, width) + of_biases)
        store(gradients, width + 1, load(gradients, width + 1) + of_outputs)
        for column in range(0, width, 4):
            a, b = _unsigned(column), _unsigned(min(column + 1, width - 1))
            c, d = _unsigned(min(column + 2, width - 1)), _unsigned(min(column + 3, width - 1))
            of_a, of_b, of_c, of_d = load(gradients, a), load(gradients, b), load(gradients, c), load(gradients, d)
            for row in range(start, end):
                own, gate = inputs[rows[row]], load(sums, row)
                if column % _LINE == 0:
                    prefetch(inputs[rows[min(row + _BLOCK, len(rows) - 1)]], column)
                of_a, of_b = of_a + own[a] * gate, of_b + own[b] * gate
                of_c, of_d = of_c + own[c] * gate, of_d + own[d] * gate
            store(gradients, a, of_a)
            store(gradients, b, of_b)
            store(gradients, c, of_c)
            store(gradients, d, of_d)
