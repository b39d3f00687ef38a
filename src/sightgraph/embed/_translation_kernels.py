"""Stochastic gradient descent for translation models.

Every model projects both entities for the relation and measures |h' + r - t'|. A model is therefore a branch
in `_project` and a branch in `_descend`; distance, loss and the unit ball are shared.
"""

import math
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Indices
from sightgraph.embed._simd import Table, Vector, load, prefetch, store
from sightgraph.embed.jit import inline, kernel

TRANSE, TRANSD = range(2)

_LOOK_AHEAD = 4  # pairs; enough for their rows to arrive from memory in time
_ONE = np.float32(1)
_TINY = np.float32(1e-12)


class Parameters(NamedTuple):
    entities: Table
    relations: Table
    entity_projections: Table
    relation_projections: Table


@inline
def _length(vector: Vector) -> float:
    return math.sqrt(vector @ vector)


@inline
def _clip(vector: Vector) -> tuple[Vector, np.float32]:
    """The nearest point of the unit ball, and the factor that leads there."""
    length = _length(vector)
    factor = _ONE / length if length > _ONE else _ONE
    return factor * vector, factor


@inline
def _unclip(step: Vector, clipped: Vector, factor: np.float32) -> Vector:
    """Carry a step back through `_clip`: outside the ball, moving along the radius changes nothing."""
    radial = step @ clipped if factor < _ONE else np.float32(0)
    return factor * (step - radial * clipped)


@inline
def _move(table: Table, row: int, step: Vector) -> None:
    store(table, row, _clip(load(table, row) + step)[0])


@inline
def _project(model: int, parameters: Parameters, entity: int, relation: int) -> Vector:
    """h for TransE; h + (h_p·h) r_p for TransD (Ji et al. 2015)."""
    vector = load(parameters.entities, entity)
    if model == TRANSD:
        shift = load(parameters.entity_projections, entity) @ vector
        return vector + shift * load(parameters.relation_projections, relation)
    return vector


@inline
def _descend(
    model: int, parameters: Parameters, entities: tuple[int, ...], relation: int, steps: tuple[Vector, ...]
) -> None:
    """Carry the step of each entity's projection back through `_project`, and take it."""
    if model == TRANSD:
        direction = moved = load(parameters.relation_projections, relation)
        for i in range(3):
            vector = load(parameters.entities, entities[i])
            projection = load(parameters.entity_projections, entities[i])
            along = steps[i] @ direction
            _move(parameters.entities, entities[i], steps[i] + along * projection)
            _move(parameters.entity_projections, entities[i], along * vector)
            moved = moved + (projection @ vector) * steps[i]
        store(parameters.relation_projections, relation, _clip(moved)[0])
    else:
        for i in range(3):
            _move(parameters.entities, entities[i], steps[i])


@kernel
def train_pairs(model: int, parameters: Parameters, pairs: Indices, margin: float, rate: float) -> float:
    """Take a step on [margin + d(true) - d(false)]+ (eq. 4) for each pair; return the summed loss.

    A row of `pairs` (n, 5) holds the entity that both triples share, the relation, the true and the false
    entity, and a sign: 1 where the tail was replaced, -1 where the head was, as |h + r - t| = |t - r - h|.
    """
    total = 0.0
    for i in range(len(pairs)):
        upcoming = pairs[min(i + _LOOK_AHEAD, len(pairs) - 1)]
        for entity in (upcoming[0], upcoming[2], upcoming[3]):
            prefetch(parameters.entities, entity)
            if model == TRANSD:
                prefetch(parameters.entity_projections, entity)

        kept, relation, true, false, sign = pairs[i, 0], pairs[i, 1], pairs[i, 2], pairs[i, 3], pairs[i, 4]
        kept_point, kept_factor = _clip(_project(model, parameters, kept, relation))
        true_point, true_factor = _clip(_project(model, parameters, true, relation))
        false_point, false_factor = _clip(_project(model, parameters, false, relation))
        aim = kept_point + sign * load(parameters.relations, relation)
        true_miss, false_miss = aim - true_point, aim - false_point
        true_distance, false_distance = _length(true_miss), _length(false_miss)
        loss = margin + true_distance - false_distance
        if loss <= 0:  # false for NaN, which thus reaches the total
            continue
        total += loss

        pull = (rate / (true_distance + _TINY)) * true_miss
        push = (rate / (false_distance + _TINY)) * false_miss
        steps = (
            _unclip(push - pull, kept_point, kept_factor),
            _unclip(pull, true_point, true_factor),
            _unclip(-1 * push, false_point, false_factor),
        )
        _descend(model, parameters, (kept, true, false), relation, steps)
        _move(parameters.relations, relation, sign * (push - pull))
    return total
