"""Sums over each user's own candidates. Callers allocate the zeroed outputs, and pass valid indices."""

import math
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.embed.jit import inline, kernel
from sightgraph.graph.visits import Sparse

COVISIT_CHANNELS = 8


class Rows(NamedTuple):
    """A sparse matrix in fixed types, so that each kernel compiles once."""

    offsets: Indices
    columns: Indices
    values: Floats

    @classmethod
    def of(cls, matrix: Sparse) -> "Rows":
        return cls(matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data.astype(np.float32))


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
def add_walks(
    starts: Rows, fans: Rows, likes: Rows, damping: Floats, scratch: tuple[Floats, Indices], out: Floats
) -> None:
    """out += starts @ fans * damping @ likes, with each row scaled to sum to 1. `starts` are positive."""
    weights, touched = scratch
    for row in range(len(out)):
        count, total = 0, np.float32(0)
        for a in range(starts.offsets[row], starts.offsets[row + 1]):
            for other in fans.columns[fans.offsets[starts.columns[a]] : fans.offsets[starts.columns[a] + 1]]:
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
def vector_products(users: Floats, points: Floats, candidates: Indices, out: Floats) -> None:
    """out[u, n] = users[u] · points[candidates[u, n]]."""
    for user in range(len(candidates)):
        for at in range(candidates.shape[1]):
            out[user, at] = _dot(users[user], points[candidates[user, at]])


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

    Channel 0 is weighted by the values of `traits` too. `slots` is scratch space of -1 for each trait.
    """
    for user in range(len(candidates)):
        for a in range(profiles.offsets[user], profiles.offsets[user + 1]):
            slots[profiles.columns[a]] = a
        for at in range(candidates.shape[1]):
            candidate = candidates[user, at]
            for b in range(traits.offsets[candidate], traits.offsets[candidate + 1]):
                slot, group = slots[traits.columns[b]], groups[traits.columns[b]]
                if slot >= 0:
                    for channel in range(weights.shape[1]):
                        out[group, channel, user, at] += weights[slot, channel] * (1 if channel else traits.values[b])
        for a in range(profiles.offsets[user], profiles.offsets[user + 1]):
            slots[profiles.columns[a]] = -1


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


@kernel
def covisit_sums(
    likes: Rows,
    weights: Floats,
    selves: Indices,
    fans: Rows,
    sizes: Floats,
    candidates: Indices,
    scratch: tuple[Floats, Indices],
    out: Floats,
    totals: Floats,
) -> None:
    """Weigh each other user by the likes that they share, in several ways, and sum that over a candidate's fans.

    `weights` is (likes, 5): 1, 1/n, 1/√n and log rarity for a place of n fans, and an emphasis. `sizes` is
    (users, 2): the number of likes, and the length of their rarities. `out` is (u, n, channels), and `totals`
    (u, channels) its sum over every attraction that the user has not liked.
    """
    others, touched = scratch
    for user in range(len(candidates)):
        count, own = 0, np.float32(likes.offsets[user + 1] - likes.offsets[user])
        for a in range(likes.offsets[user], likes.offsets[user + 1]):
            for b in range(fans.offsets[likes.columns[a]], fans.offsets[likes.columns[a] + 1]):
                other = fans.columns[b]
                if other != selves[user]:
                    if others[other, 0] == 0:
                        touched[count] = other
                        count += 1
                    for column in range(5):
                        others[other, column] += weights[a, column]
        for other in touched[:count]:
            shared, size = others[other, 0], sizes[other, 0]
            by_root, rare = others[other, 2], others[other, 3] / sizes[other, 1]
            damping, alike = np.float32(1) / math.sqrt(size + np.float32(2)), min(size, own) / max(size, own)
            others[other, 7] = others[other, 4] * damping
            others[other, 1] /= size
            others[other, 2] = by_root * damping
            others[other, 3] = rare**2
            others[other, 4] = rare**5
            others[other, 5] = shared**2 * damping
            others[other, 6] = by_root * alike / size
            for channel in range(COVISIT_CHANNELS):
                totals[user, channel] += others[other, channel] * (size - shared)
        for at in range(candidates.shape[1]):
            # Separate sums stay in registers.
            a0 = a1 = a2 = a3 = a4 = a5 = a6 = a7 = np.float32(0)
            for b in range(fans.offsets[candidates[user, at]], fans.offsets[candidates[user, at] + 1]):
                row = others[fans.columns[b]]
                a0, a1, a2, a3 = a0 + row[0], a1 + row[1], a2 + row[2], a3 + row[3]
                a4, a5, a6, a7 = a4 + row[4], a5 + row[5], a6 + row[6], a7 + row[7]
            for channel, value in enumerate((a0, a1, a2, a3, a4, a5, a6, a7)):
                out[user, at, channel] = value
        for other in touched[:count]:
            for channel in range(COVISIT_CHANNELS):
                others[other, channel] = 0
