"""The methods by name. A new one is a file beside this one and a line here."""

from sightgraph.recommend.scorer import Method
from sightgraph.recommend.scorers import auto, item_cf, kg_cf, node2vec, paths, popularity, transe_cf

METHODS: dict[str, Method] = {
    "auto": auto.METHOD,
    "paths": paths.METHOD,
    "popularity": popularity.METHOD,
    "item-cf": item_cf.METHOD,
    "kg-cf": kg_cf.METHOD,
    "transe-cf": transe_cf.METHOD,
    "node2vec": node2vec.METHOD,
}
