"""The names that a graph knows, less those that a text would use as everyday words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from sightgraph.core.areas import CHINESE_PROVINCES, area_key, chinese_province
from sightgraph.core.categories import find_category
from sightgraph.core.chinese import HAN
from sightgraph.core.periods import spellings
from sightgraph.core.records import Attraction
from sightgraph.graph.graph import Graph
from sightgraph.ingest.extract.cues import table
from sightgraph.text.ner.dictionary import DictionaryTagger, name_key

ATTRACTION, PLACE, PERIOD = "ATTRACTION", "PLACE", "PERIOD"

_MOST_DOUBTFUL_UNITS = 4
_FEWEST_STRAYS = 4
_LEAST_SHARE_AT_HOME = 0.2


def known_names(graph: Graph, attractions: Sequence[Attraction]) -> list[tuple[str, str]]:
    """Each name with its label. Areas come first, so that a city outranks a sight that is named after it."""
    names = [
        *((name, PLACE) for name in _places(graph)),
        *((name, PERIOD) for name in _periods(graph)),
        *((name, ATTRACTION) for each in attractions for name in each.names if not _is_category(name)),
    ]
    keyed: dict[str, tuple[str, str]] = {}
    for name, label in names:
        keyed.setdefault(name_key(name), (name, label))
    everyday = _everyday() | _strays(list(keyed.values()), attractions)
    return [entry for key, entry in keyed.items() if key.removeprefix("the ") not in everyday and key not in everyday]


@cache
def _everyday() -> frozenset[str]:
    return frozenset(name_key(word.replace("-", " ")) for word in table("tagging_words")["everyday"].split())


def _is_category(name: str) -> bool:
    short = len(name) <= 6 if HAN.match(name) else name.count(" ") <= 1
    return short and find_category(name) is not None


def _labels(graph: Graph, kind: str) -> list[str]:
    return [label for entity in np.flatnonzero(graph.of_kind(kind)).tolist() for label in graph.labels[entity]]


def _places(graph: Graph) -> Iterator[str]:
    provinces, cities = _labels(graph, "province"), _labels(graph, "city")
    if any(map(chinese_province, provinces + cities)):
        provinces += CHINESE_PROVINCES
    # Districts keep their rank: without it, 西湖区 and 朝阳区 are a lake and the morning sun.
    yield from provinces + cities + _labels(graph, "district")
    yield from map(area_key, filter(HAN.match, provinces + cities))
    yield from (area_key(city) + "市" for city in cities if HAN.match(city))


def _periods(graph: Graph) -> Iterator[str]:
    yield from _labels(graph, "dynasty")
    for period in dict.fromkeys(spellings().values()):
        yield from (period.en, period.zh)
        if len(period.zh) == 2 and period.zh[1] == "代" and period.zh[0] not in "五现近":
            yield period.zh[0] + "朝"


def _strays(names: Sequence[tuple[str, str]], attractions: Sequence[Attraction]) -> set[str]:
    """The keys of short names that descriptions mostly use far from any attraction of that name.

    No list holds every everyday word, nor a name such as 于山, which is mostly a piece of 位于山顶.
    """
    homes: dict[str, set[str]] = {}
    for each in attractions:
        for key in map(name_key, each.names):
            if key.count(" ") < _MOST_DOUBTFUL_UNITS:
                homes.setdefault(key, set()).update(_areas(each))
    mentions: Counter[str] = Counter()
    strays: Counter[str] = Counter()
    tagger = DictionaryTagger(names)
    for each in attractions:
        if (text := each.description) and (areas := _areas(each)):
            (spans,) = tagger.tag([text])
            for key in {name_key(text[span.start : span.end]) for span in spans if span.label == ATTRACTION}:
                if homes.get(key):
                    mentions[key] += 1
                    strays[key] += homes[key].isdisjoint(areas)
    return {
        key for key, count in strays.items() if count >= max(_FEWEST_STRAYS, (1 - _LEAST_SHARE_AT_HOME) * mentions[key])
    }


def _areas(attraction: Attraction) -> list[str]:
    return [area_key(area) for area in (attraction.city, attraction.province) if area]
