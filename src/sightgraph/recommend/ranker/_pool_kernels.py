"""The best places of a pool, without a pass over the catalogue. Scratch space is zeroed, and is left so."""

import math
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.embed._simd import prefetch
from sightgraph.embed.jit import inline, kernel
from sightgraph.recommend.ranker._kernels import Rows

_AHEAD = 6


class Scratch(NamedTuple):
    """`lifts` has an entry for each trait, and the others for each place. `rough` and `pool` need not be zeroed."""

    walked: Floats
    rough: Floats
    pooled: Flags
    pool: Indices
    lifts: Floats


class Neighbours(NamedTuple):
    """For each place, where its walks end most often, (places, n), and the weight of all its walks; 0 until known."""

    places: Indices
    weights: Floats
    totals: Floats


class PoolSource(NamedTuple):
    """A segment. `members` has each trait's places, and `traits` each place's weighted traits.

    `members` and `order` start with the largest of `shares`. `sample` is drawn in proportion to them.
    """

    shares: Floats
    order: Indices
    sample: Indices
    members: Rows
    traits: Rows


@inline
def _offer(places: Indices, values: Floats, place: int, value: np.float32) -> None:
    """Keep the largest values in a heap, whose least is first."""
    if value <= values[0]:
        return
    at = 0
    while 2 * at + 1 < len(values):
        child = 2 * at + 1
        if child + 1 < len(values) and values[child + 1] < values[child]:
            child += 1
        if values[child] >= value:
            break
        places[at], values[at], at = places[child], values[child], child
    places[at], values[at] = place, value


@inline
def _add(scratch: Scratch, count: int, place: int) -> int:
    scratch.pool[count] = place
    count += not scratch.pooled[place]
    scratch.pooled[place] = True
    return count


@inline
def _lift(traits: Rows, lifts: Floats, place: int) -> np.float32:
    total = np.float32(0)
    for at in range(traits.offsets[place], traits.offsets[place + 1]):
        total += traits.values[at] * lifts[traits.columns[at]]
    return np.float32(math.exp(total))


@kernel
def find_neighbours(
    starts: Indices, liked_by: Rows, likes: Rows, damping: Floats, shares: Floats, scratch: Scratch, out: Neighbours
) -> None:
    """Walk from each start through its users to their likes. Between equals, the larger share is kept."""
    for start in starts:
        count, total = 0, np.float32(0)
        for other in liked_by.columns[liked_by.offsets[start] : liked_by.offsets[start + 1]]:
            total += damping[other] * np.float32(likes.offsets[other + 1] - likes.offsets[other])
            for place in likes.columns[likes.offsets[other] : likes.offsets[other + 1]]:
                count = _add(scratch, count, place)
                scratch.walked[place] += damping[other]
        for place in scratch.pool[:count]:
            _offer(out.places[start], out.weights[start], place, scratch.walked[place] * (1 + shares[place]))
            scratch.walked[place], scratch.pooled[place] = 0, False
        out.totals[start] = total


@kernel
def best_of_pools(
    visited: Rows,
    lifts: Rows,
    depths: Indices,
    starts: Rows,
    neighbours: Neighbours,
    source: PoolSource,
    columns: Indices,
    popular: int,
    scratch: Scratch,
    out: Indices,
    values: Floats,
) -> None:
    """Fill each row of `out` with the columns of its best places, and of `values`, which come as -1, with their scores.

    A pool has the `popular` first places that are not visited, the first `depths` members of each trait in `lifts`,
    and the neighbours of `starts`. A place whose column is -1 is left out.
    """
    for row in range(len(out)):
        count, walks, total = 0, np.float32(1e-30), np.float32(0)
        for place in visited.columns[visited.offsets[row] : visited.offsets[row + 1]]:
            count = _add(scratch, count, place)
        seen = count
        for place in source.order:
            count = _add(scratch, count, place)
            if count - seen >= popular:
                break
        for at in range(lifts.offsets[row], lifts.offsets[row + 1]):
            trait, members = lifts.columns[at], source.members
            scratch.lifts[trait] = lifts.values[at]
            for place in members.columns[members.offsets[trait] : members.offsets[trait + 1]][: depths[at]]:
                if columns[place] >= 0:
                    count = _add(scratch, count, place)
        for at in range(starts.offsets[row], starts.offsets[row + 1]):
            start, weight = starts.columns[at], starts.values[at]
            walks += weight * neighbours.totals[start]
            for each in range(neighbours.places.shape[1]):
                place = neighbours.places[start, each]
                if neighbours.weights[start, each] > 0 and columns[place] >= 0:
                    count = _add(scratch, count, place)
                    scratch.walked[place] += weight * neighbours.weights[start, each]
        # Traits give half as much as walks do in all. The sample stands for the places outside the pool.
        for place in source.sample:
            if not scratch.pooled[place]:
                total += _lift(source.traits, scratch.lifts, place) / np.float32(len(source.sample))
        for at in range(count):
            place, soon = scratch.pool[at], scratch.pool[min(at + _AHEAD, count - 1)]
            prefetch(source.traits.offsets, scratch.pool[min(at + 2 * _AHEAD, count - 1)])
            prefetch(source.traits.columns, source.traits.offsets[soon])
            prefetch(source.traits.values, source.traits.offsets[soon])
            scratch.rough[at] = source.shares[place] * _lift(source.traits, scratch.lifts, place)
            total += scratch.rough[at]
        for at in range(count):
            place = scratch.pool[at]
            if columns[place] >= 0:
                value = np.float32(scratch.rough[at] / (2 * total) + scratch.walked[place] / walks)
                _offer(out[row], values[row], columns[place], value if at >= seen else np.float32(0))
            scratch.walked[place], scratch.pooled[place] = 0, False
        for trait in lifts.columns[lifts.offsets[row] : lifts.offsets[row + 1]]:
            scratch.lifts[trait] = 0
