"""What attractions have in common, in groups: the graph's links by kind, distinctive words, and cells of the map."""

import numpy as np
from scipy.sparse import csr_array

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.geo import EARTH_RADIUS_KM
from sightgraph.graph.graph import Graph, per_outline
from sightgraph.graph.ontology import family_of
from sightgraph.graph.visits import Sparse

WORDS = "words"
CELLS_KM = {"distance/street": 0.2, "distance/quarter": 1.0, "distance/town": 5.0}
_WORDS_KEPT = 12


def trait_groups(graph: Graph) -> dict[str, Sparse]:
    """For each group that the graph has, attractions by traits: 1 where the attraction has the trait."""
    links = graph.links
    relations = np.array(graph.relations, str)[links.relations]
    families = np.array([family_of(relation) for relation in graph.relations], str)[links.relations]
    # A trait that all attractions share is useless. The graph's map cells are left out too, since finer ones follow.
    is_distinctive = (links.sizes < graph.attraction_count) & (relations != "area")
    members = (links.members > 0).astype(np.float32)
    # Kinds that mostly come from names only repeat the names' words, and counted twice they outweigh prominence.
    if 2 * graph.kind_is_inferred.sum() > (graph.main_kinds.codes >= 0).sum():
        members = _without_inferred_kinds(graph, members)
    groups = {
        str(family): members[:, np.flatnonzero(is_distinctive & (families == family))] for family in np.unique(families)
    }
    groups[WORDS] = _words(graph) if len(graph.log.terms) else _words_without_comments(graph)
    groups |= {name: _cells(graph, km) for name, km in CELLS_KM.items()}
    return {name: _compact(csr_array(group)) for name, group in groups.items() if group.nnz}


def _compact(group: Sparse) -> Sparse:
    """SciPy keeps 64-bit indices where it was given them."""
    return csr_array((group.data, group.indices.astype(np.int32), group.indptr.astype(np.int32)), group.shape)


def _without_inferred_kinds(graph: Graph, members: Sparse) -> Sparse:
    """`members` is attractions by links."""
    kinds = graph.main_kinds
    entities = np.array([*(min(graph.called("category", each), default=-1) for each in kinds.distinct), -1])
    rows = entry_rows(members)
    is_inferred = graph.kind_is_inferred[rows] & (graph.links.entities[members.indices] == entities[kinds.codes[rows]])
    stated = with_values(members, ~is_inferred * 1.0).copy()
    stated.eliminate_zeros()
    return stated


def _words(graph: Graph) -> Sparse:
    """Each attraction's most distinctive words, by tf-idf, from its names, description and likes' comments."""
    log, count = graph.log, graph.attraction_count
    reviews, words = log.terms[log.liked[log.terms[:, 0]]].T
    own = graph.terms.astype(np.int64)
    # A word of the catalogue counts as two comments.
    keys = [words.astype(np.int64) << 32 | log.attractions[reviews], *[own[:, 1] << 32 | own[:, 0]] * 2]
    pairs, uses = np.unique(np.concatenate(keys), return_counts=True)
    # The pairs are in the order of their words.
    terms = np.cumsum(np.diff(pairs >> 32, prepend=pairs[:1] >> 32) != 0)
    document_counts = np.bincount(terms)
    is_distinctive = ((document_counts > 1) & (document_counts < count / 2))[terms]
    rows, terms = (pairs & 0xFFFFFFFF)[is_distinctive], terms[is_distinctive]
    tf_idf = np.log1p(uses[is_distinctive]) * np.log(count / document_counts[terms])
    order = np.lexsort((-tf_idf, rows))
    sizes = np.bincount(rows)
    rank_in_row = np.arange(len(rows)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    kept = order[rank_in_row < _WORDS_KEPT]
    return _membership(rows[kept], terms[kept], count)


_words_without_comments = per_outline(_words)


@per_outline
def _cells(graph: Graph, km: float) -> Sparse:
    """Two grids, half a cell apart, so that neighbours across one grid's line still share a cell."""
    coords = graph.coords
    known = np.flatnonzero(~np.isnan(coords[:, 0]))
    north, east = np.radians(coords[known].T)
    position = np.stack([north, east * np.cos(north.round(1))]) * EARTH_RADIUS_KM / km
    cells = [np.floor(position + grid / 2).astype(np.int64) for grid in (0, 1)]
    keys = [(row * 2**24 + column) * 2 + grid for grid, (row, column) in enumerate(cells)]
    return _membership(np.tile(known, 2), np.concatenate(keys), len(coords))


def _membership(rows: Indices, keys: Indices, count: int) -> Sparse:
    distinct, columns = np.unique(keys, return_inverse=True)
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), (count, len(distinct)))


def entry_rows(matrix: Sparse) -> Indices:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    return csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)


def averaging(group: Sparse) -> Sparse:
    """The group with each attraction's traits weighing 1 in all."""
    return with_values(group, 1 / np.diff(group.indptr)[entry_rows(group)])
