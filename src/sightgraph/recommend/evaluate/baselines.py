"""The classics that a model has to beat, each with the settings to try."""

from itertools import product

import numpy as np

from sightgraph.graph.graph import Graph
from sightgraph.recommend.scorers.shared_attributes import attribute_vectors

_GRIDS: dict[str, dict[str, tuple[float, ...]]] = {
    "item-knn": {"neighbours": (100, 20, 500), "shrink": (10, 0, 200)},
    "rp3beta": {"neighbours": (100, 500), "alpha": (1, 0.5), "beta": (0.3, 0, 0.6)},
    "ease": {"penalty": (150, 15, 50, 400, 1500)},
    "shared-attributes": {"rarity": (1, 0, 2)},
    "nearby": {"half_km": (1, 0.03, 0.1, 0.3, 3, 10)},
}


def baselines_for(graph: Graph, new_places: bool) -> list[str]:
    """Those that have something to go on. Co-visits say nothing of a place that nobody has visited."""
    if not new_places:
        return ["item-knn", "rp3beta", "ease"]
    usable = {"shared-attributes": attribute_vectors(graph, 0).nnz > 0, "nearby": not np.isnan(graph.coords).all()}
    return [name for name, is_usable in usable.items() if is_usable]


def settings_to_try(name: str, graph: Graph) -> list[dict[str, float]]:
    """Every combination of a baseline's grid. The first serves where nothing can be validated."""
    grid = _GRIDS[name] if graph.visits.liked.all() else _GRIDS[name] | {"dislikes": (False, True)}
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
