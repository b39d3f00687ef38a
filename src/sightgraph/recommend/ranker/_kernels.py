"""Sums over each user's own candidates. Callers allocate the zeroed outputs, and pass valid indices."""

import math
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.embed.jit import inline, kernel
from sightgraph.graph.visits import Sparse, Visits


class Rows(NamedTuple):
    """A sparse matrix in fixed types, so that each kernel compiles once."""

    offsets: Indices
    columns: Indices
    values: Floats

    @classmethod
    def of(cls, matrix: Sparse) -> "Rows":
        return cls(matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data.astype(np.float32))

    @classmethod
    def of_visits(cls, visits: Visits) -> "Rows":
        """1 for each entry."""
        columns = visits.attractions.astype(np.uint32)
        return cls(visits.offsets.astype(np.uint64), columns, np.ones(len(columns), np.float32))

    def holding(self, values: Floats) -> "Rows":
        return Rows(self.offsets, self.columns, values.astype(np.float32, copy=False))

    def entry_rows(self) -> Indices:
        return np.arange(len(self.offsets) - 1).repeat((self.offsets[1:] - self.offsets[:-1]).astype(int))


@inline
def _dot(a: Floats, b: Floats) -> np.float32:
    total = np.float32(0)
    for axis in range(len(a)):
        total += a[axis] * b[axis]
    return total


@inline
def _scale_add(target: Floats, keep: np.float32, weight: np.float32, vector: Floats) -> None:
    for axis in range(len(target)):
        target[axis] = keep * target[axis] + weight * vector[axis]


@kernel
def add_product(left: Rows, right: Rows, out: Floats) -> None:
    """out += left @ right."""
    for row in range(len(out)):
        for a in range(left.offsets[row], left.offsets[row + 1]):
            middle, weight = left.columns[a], left.values[a]
            for b in range(right.offsets[middle], right.offsets[middle + 1]):
                out[row, right.columns[b]] += weight * right.values[b]


@kernel
def add_sums(left: Rows, points: Floats, out: Floats) -> None:
    """out += left @ points."""
    for row in range(len(out)):
        for a in range(left.offsets[row], left.offsets[row + 1]):
            _scale_add(out[row], np.float32(1), left.values[a], points[left.columns[a]])


@kernel
def sparse_product(left: Rows, right: Rows, slots: Indices, out: Rows) -> int:
    """out = left @ (1 for each entry of right), and its number of entries. `slots` is scratch space of zeros."""
    count = 0
    for row in range(len(left.offsets) - 1):
        first = count
        for a in range(left.offsets[row], left.offsets[row + 1]):
            for column in right.columns[right.offsets[left.columns[a]] : right.offsets[left.columns[a] + 1]]:
                if slots[column] <= first:
                    out.columns[count], out.values[count] = column, 0
                    slots[column] = count = count + 1
                out.values[slots[column] - 1] += left.values[a]
        out.offsets[row + 1] = count
    for at in range(count):
        slots[out.columns[at]] = 0
    return count


@kernel
def add_walks(
    starts: Rows, liked_by: Rows, likes: Rows, damping: Floats, scratch: tuple[Floats, Indices], out: Floats
) -> None:
    """out += starts @ liked_by * damping @ likes, with each row scaled to sum to 1. `starts` are positive."""
    weights, touched = scratch
    for row in range(len(out)):
        count, total = 0, np.float32(0)
        for a in range(starts.offsets[row], starts.offsets[row + 1]):
            for other in liked_by.columns[
                liked_by.offsets[starts.columns[a]] : liked_by.offsets[starts.columns[a] + 1]
            ]:
                if weights[other] == 0:
                    touched[count] = other
                    count += 1
                weights[other] += starts.values[a] * damping[other]
        for other in touched[:count]:
            total += weights[other] * np.float32(likes.offsets[other + 1] - likes.offsets[other])
        for other in touched[:count]:
            share, weights[other] = weights[other] / total, 0
            for place in likes.columns[likes.offsets[other] : likes.offsets[other + 1]]:
                out[row, place] += share


@kernel
def vector_products(users: Floats, points: Floats, bounds: Indices, candidates: Indices, out: Floats) -> None:
    """out[p, u, n] = users[u] · points[candidates[u, n]], over the axes from bounds[p] to bounds[p + 1]."""
    for user in range(len(candidates)):
        for part in range(len(out)):
            first, last = bounds[part], bounds[part + 1]
            vector = users[user][first:last]
            for at in range(candidates.shape[1]):
                out[part, user, at] = _dot(vector, points[candidates[user, at]][first:last])


@kernel
def entry_distances(rows: Rows, users: Floats, points: Floats, out: Floats) -> None:
    """out[entry] = |users[its row] - points[its column]|."""
    for user in range(len(users)):
        for a in range(rows.offsets[user], rows.offsets[user + 1]):
            squared, point = np.float32(0), points[rows.columns[a]]
            for axis in range(len(point)):
                squared += (users[user, axis] - point[axis]) ** 2
            out[a] = math.sqrt(squared)


@kernel
def weighted_least_squares(
    rows: Rows, points: Floats, confidence: np.float32, steps: int, scratch: Floats, out: Floats
) -> None:
    """For each row's points P, solve (I + (c - 1)·PᵀP)·out = c·Pᵀ1 by conjugate gradients. `scratch` is (3, d)."""
    residual, direction, image = scratch[0], scratch[1], scratch[2]
    for row in range(len(out)):
        members = rows.columns[rows.offsets[row] : rows.offsets[row + 1]]
        _scale_add(residual, np.float32(0), np.float32(0), residual)
        for member in members:
            _scale_add(residual, np.float32(1), confidence, points[member])
        _scale_add(direction, np.float32(0), np.float32(1), residual)
        error = _dot(residual, residual)
        for _ in range(steps):
            if error < 1e-10:
                break
            _scale_add(image, np.float32(0), np.float32(1), direction)
            for member in members:
                weight = (confidence - np.float32(1)) * _dot(points[member], direction)
                _scale_add(image, np.float32(1), weight, points[member])
            length = error / _dot(direction, image)
            _scale_add(out[row], np.float32(1), length, direction)
            _scale_add(residual, np.float32(1), -length, image)
            previous, error = error, _dot(residual, residual)
            _scale_add(direction, error / previous, np.float32(1), residual)


@kernel
def trait_sums(
    profiles: Rows, weights: Floats, traits: Rows, groups: Indices, candidates: Indices, slots: Indices, out: Floats
) -> None:
    """out[group, channel, u, n] sums `weights`, (entries of profiles, channels), over the candidate's traits.

    Channel 0 is weighted by the values of `traits` too. `slots` is scratch space of 0 for each trait.
    """
    for user in range(len(candidates)):
        for a in range(profiles.offsets[user], profiles.offsets[user + 1]):
            slots[profiles.columns[a]] = a + np.uint64(1)
        for at in range(candidates.shape[1]):
            candidate = candidates[user, at]
            for b in range(traits.offsets[candidate], traits.offsets[candidate + 1]):
                slot, group = slots[traits.columns[b]] - 1, groups[traits.columns[b]]
                if slot >= 0:
                    for channel in range(weights.shape[1]):
                        out[group, channel, user, at] += weights[slot, channel] * (1 if channel else traits.values[b])
        for a in range(profiles.offsets[user], profiles.offsets[user + 1]):
            slots[profiles.columns[a]] = 0


@kernel
def closeness_sums(
    likes: Rows, weights: Floats, points: Floats, scales: Floats, candidates: Indices, out: Floats, nearest: Floats
) -> None:
    """out[channel, scale, u, n] = Σ weights[like, channel] / (1 + distance / scale), with the least distance.

    Distances to a point of NaN do not count.
    """
    for user in range(len(candidates)):
        for a in range(likes.offsets[user], likes.offsets[user + 1]):
            liked = likes.columns[a]
            for at in range(candidates.shape[1]):
                squared, candidate = np.float32(0), candidates[user, at]
                for axis in range(points.shape[1]):
                    squared += (points[liked, axis] - points[candidate, axis]) ** 2
                if squared >= 0:
                    distance = math.sqrt(squared)
                    nearest[user, at] = min(nearest[user, at], distance)
                    for scale in range(len(scales)):
                        closeness = scales[scale] / (scales[scale] + distance)
                        for channel in range(weights.shape[1]):
                            out[channel, scale, user, at] += weights[a, channel] * closeness
