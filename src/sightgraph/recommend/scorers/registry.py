"""The methods by name. A new built-in one is a file beside this one and a line here."""

from collections.abc import Iterator, Mapping
from functools import cache

from sightgraph.recommend.scorer import Method
from sightgraph.recommend.scorers import (
    auto,
    ease,
    item_cf,
    kg_cf,
    nearby,
    node2vec,
    paths,
    popularity,
    rp3beta,
    shared_attributes,
    transe_cf,
)

MODELS: dict[str, Method] = {
    "auto": auto.METHOD,
    "paths": paths.METHOD,
    "popularity": popularity.METHOD,
    "item-cf": item_cf.ITEM_CF,
    "kg-cf": kg_cf.METHOD,
    "transe-cf": transe_cf.METHOD,
    "node2vec": node2vec.METHOD,
}
BASELINES: dict[str, Method] = {
    "item-knn": item_cf.ITEM_KNN,
    "rp3beta": rp3beta.METHOD,
    "ease": ease.METHOD,
    "shared-attributes": shared_attributes.METHOD,
    "nearby": nearby.METHOD,
}
"""The rivals that `evaluate` tunes. They work by name as any model does, but no list of models offers them."""

_RATING_ROWS = "mean", "biases"


def is_built_in(name: str) -> bool:
    """Only those are known to be safe in a forked process."""
    return name in MODELS or name in BASELINES


@cache
def plugins() -> dict[str, Method | None]:
    """The installed plug-ins, with None for a broken one. They are looked for once, and only when asked for."""
    from sightgraph.recommend.plugins import load_plugins

    return load_plugins(reserved={*MODELS, *BASELINES, *_RATING_ROWS})


class _Methods(Mapping[str, Method]):
    """Lists the models and the working plug-ins, and also finds the baselines. A built-in name loads no plug-in."""

    def __getitem__(self, name: str) -> Method:
        if method := MODELS.get(name) or BASELINES.get(name) or plugins().get(name):
            return method
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        yield from MODELS
        yield from (name for name, method in plugins().items() if method)

    def __len__(self) -> int:
        return sum(1 for _ in self)


METHODS = _Methods()
