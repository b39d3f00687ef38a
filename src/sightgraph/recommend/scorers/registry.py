"""The methods by name. A new built-in one is a file beside this one and a line here."""

from collections.abc import Iterator, Mapping
from functools import cache

from sightgraph.recommend.scorer import Method
from sightgraph.recommend.scorers import auto, item_cf, kg_cf, node2vec, paths, popularity, transe_cf

MODELS: dict[str, Method] = {
    "auto": auto.METHOD,
    "paths": paths.METHOD,
    "popularity": popularity.METHOD,
    "item-cf": item_cf.METHOD,
    "kg-cf": kg_cf.METHOD,
    "transe-cf": transe_cf.METHOD,
    "node2vec": node2vec.METHOD,
}
_EVALUATION_ROWS = "mean", "biases", "item-knn", "rp3beta", "ease", "shared-attributes", "nearby"


@cache
def plugins() -> dict[str, Method | None]:
    """The installed plug-ins, with None for a broken one. They are looked for once, and only when asked for."""
    from sightgraph.recommend.plugins import load_plugins

    return load_plugins(reserved={*MODELS, *_EVALUATION_ROWS})


class _Methods(Mapping[str, Method]):
    """The built-in models and then the working plug-ins. Looking up a built-in name loads no plug-in."""

    def __getitem__(self, name: str) -> Method:
        if method := MODELS.get(name) or plugins().get(name):
            return method
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        yield from MODELS
        yield from (name for name, method in plugins().items() if method)

    def __len__(self) -> int:
        return sum(1 for _ in self)


METHODS = _Methods()
