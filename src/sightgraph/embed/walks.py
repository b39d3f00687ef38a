"""Second-order random walks over weighted, undirected edges, in memory linear in the edges."""

import math

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.embed._sampling_kernels import Adjacency, draw_walks


def build_adjacency(n_nodes: int, edges: Indices, weights: Floats) -> Adjacency:
    """Index (m, 2) edges. Weights of repeated edges add up; loops and edges of weight 0 are left out."""
    # Kernels do not check bounds.
    if weights.ndim != 1 or edges.shape != (len(weights), 2) or edges.dtype.kind not in "iu":
        raise ValueError(f"Expected (m, 2) integer edges and m weights, not {edges.shape}, {weights.shape}.")
    if ((edges < 0) | (edges >= n_nodes)).any():
        raise ValueError(f"An edge points outside the {n_nodes} nodes.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("Edge weights must be finite and not negative.")

    usable = (weights > 0) & (edges[:, 0] != edges[:, 1])
    a, b = edges[usable].astype(np.int64).T
    keys, slots = np.unique(np.concatenate([a * n_nodes + b, b * n_nodes + a]), return_inverse=True)
    nodes, neighbours = np.divmod(keys, max(n_nodes, 1))
    merged = np.bincount(slots, np.tile(weights[usable], 2))
    # As shares of their node's total, light edges are not rounded away by heavy ones elsewhere.
    shares = merged / np.bincount(nodes, merged)[nodes]
    return Adjacency(
        starts=np.searchsorted(nodes, np.arange(n_nodes + 1)).astype(np.int32),
        neighbours=neighbours.astype(np.int32),
        cumulative=np.concatenate([[0.0], np.cumsum(shares)]),
    )


def automatic_length(n_nodes: int) -> int:
    """A walk length that follows the graph's size as its diameter does: by the logarithm."""
    return max(round(2 * math.log2(n_nodes + 1)), 10)


def random_walks(
    graph: Adjacency, origins: Indices, length: int, p: float, q: float, rng: np.random.Generator
) -> Indices:
    """One walk from each origin, which must have an edge; (n,) -> (n, length)."""
    degrees = np.diff(graph.starts)
    if not degrees[origins].all():
        raise ValueError("A walk cannot start from an isolated node.")
    walks = np.empty((len(origins), length), np.int32)
    walks[:, 0] = origins
    state = rng.integers(2**64, size=1, dtype=np.uint64)
    draw_walks(graph, float(p), float(q), state, np.empty(degrees.max(initial=0), np.int32), walks)
    return walks
