"""Which attraction a name means, where the context or the graph has to decide.

Every command resolves names here or in the modules below this one. `places` has ids and exact names, `search` has
parts, pinyin and typos, and `name_forms` has the short forms of running text.
"""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from rapidfuzz import fuzz

from sightgraph.core.arrays import Flags, Indices
from sightgraph.core.categories import is_kind_word
from sightgraph.core.chinese import HAN, readings
from sightgraph.core.errors import NotFoundError
from sightgraph.core.geo import haversine_km
from sightgraph.core.names import clean
from sightgraph.graph.filters.values import having
from sightgraph.graph.graph import Graph, per_graph
from sightgraph.graph.search import SMALL_WORDS
from sightgraph.graph.spelling import key_of
from sightgraph.text.words import terms

REACH_KM = 150.0
"""No day trip goes further."""
_SEARCHED, _LISTED, _MOST_LOOSE_MATCHES = 30, 5, 8
_ALIKE, _ALIKE_WORD, _FAR_BETTER_KNOWN = 85, 70, 5
# Among a few dozen visits, five times as many may be chance.
_KNOWN = 100
_WELL_KNOWN_ANYWHERE, _WELL_KNOWN_IN_A_CITY = 1_500, 15
_SHARE_IN_ONE_CITY, _TELLING_LETTERS = 0.4, 6


def members_of(graph: Graph, city: str) -> list[int]:
    return list(np.flatnonzero(having(graph, *graph.city_called(city))).tolist())


def find_around(graph: Graph, city: str | None, text: str) -> int:
    """An id; else a whole name in the city, then around it; else part of a name in the city; else any name."""
    places = graph.places
    if not city or clean(text) in places.by_id:
        return places.find(text)
    if not (members := members_of(graph, city)):
        return places.find(text)
    inside, named = set(members), places.matches(text)
    found = [each for each in named if each in inside]
    if not found:
        hits = {
            places.by_id[each.id]: each.match
            for each in places.search(f"{places.cities[members[0]]} {text}", _SEARCHED)
            if each.match == "exact" or _holds(each.name, text)
        }
        whole, parts = ([each for each in hits if each in inside and hits[each] == how] for how in ("exact", "part"))
        # A famous sight elsewhere is not mistaken for a shop that is named after it.
        is_meant = graph.renown[parts].max(initial=0) >= graph.renown[named].max(initial=0)
        found = whole or [each for each in named if is_around(graph, each, members)] or (parts if is_meant else [])
    if len(found) > 1:
        choices = "; ".join(f"{graph.labels[each][0]} [id {graph.entities[each]}]" for each in found[:_LISTED])
        more = "; ..." if len(found) > _LISTED else ""
        raise NotFoundError(
            f"{text!r} may mean several attractions in or around {city}: {choices}{more}. Use an id.", value=text
        )
    return found[0] if found else places.find(text)


@per_graph
def well_known(graph: Graph) -> Flags:
    """The attractions that people speak of unprompted: the best known of the catalogue, and of each city."""
    return graph.indexes("well-known", lambda: _well_known(graph))


def _well_known(graph: Graph) -> Flags:
    ranked = np.argsort(-graph.renown, kind="stable")
    heads, _, tails = graph.facts_of(graph.city_kind).T
    city_of = np.full(len(graph.entities), -1)
    city_of[heads] = tails
    by_city = ranked[np.argsort(city_of[ranked], kind="stable")]
    rank_in_city = np.arange(len(by_city)) - city_of[by_city].searchsorted(city_of[by_city])
    found = np.zeros(graph.attraction_count, bool)
    found[ranked[:_WELL_KNOWN_ANYWHERE]] = found[by_city[rank_in_city < _WELL_KNOWN_IN_A_CITY]] = True
    return found


def holders_of(graph: Graph, term: int) -> Indices:
    """The attractions whose name or description has one of the `terms`."""
    return np.asarray(graph.words.offsets.searchsorted(np.flatnonzero(graph.words.values == term), "right") - 1)


def is_proper_name(graph: Graph, text: str, place: int) -> bool:
    """Whether the catalogue uses the words mostly in this place's city. An ordinary word is used everywhere."""
    wanted = terms(text)
    rows = [holders_of(graph, term) for term in wanted]
    holders, counts = np.unique(np.concatenate([np.empty(0, int), *rows]), return_counts=True)
    cities = [graph.places.cities[each] for each in holders[counts == len(wanted)].tolist()]
    # One that has no city may well be in this one.
    here = cities.count(graph.places.cities[place])
    return here >= _SHARE_IN_ONE_CITY * (len(cities) - cities.count(None))


def loosely_named(graph: Graph, text: str, among: Flags | None = None) -> tuple[int, ...]:
    """The attractions with a name that holds every word of the text, or else with one that it is a typo of."""
    key, found = key_of(text), graph.places.search(text, _MOST_LOOSE_MATCHES, among)
    parts = [each for each in found if (each.match == "pinyin" and _sounds(each.name, text)) or _holds(each.name, text)]
    typos = [each for each in found if each.match == "typo" and _is_alike(key, key_of(each.name))]
    typos = [each for each in typos if not text.isascii() or _has_each_word(each.name, text)]
    return tuple(graph.places.by_id[each.id] for each in parts or typos)


def _sounds(name: str, text: str) -> bool:
    """Whether each of several words is in the name's pinyin. The search lets a text say more than the name does."""
    spoken = "".join(next(iter(readings(letter)), letter) for letter in key_of(name))
    words = [key_of(word) for word in text.split() if word.lower() not in SMALL_WORDS]
    return len(words) < 2 or all(
        is_kind_word(each) or fuzz.partial_ratio(each, spoken) >= _ALIKE_WORD for each in words
    )


def _has_each_word(name: str, text: str) -> bool:
    """Mistyped or not. A long word that is right must not carry an unrelated one along."""
    words = [key_of(word) for word in text.split() if word.lower() not in SMALL_WORDS]
    return has_initials(name, text) and all(fuzz.partial_ratio(word, key_of(name)) >= _ALIKE_WORD for word in words)


def has_initials(name: str, text: str) -> bool:
    """Whether each word of the text begins as one of the name does. A typo there mostly makes another name."""
    return _holds(name, " ".join(word[0] for word in text.split() if word.lower() not in SMALL_WORDS).upper())


def _holds(name: str, text: str) -> bool:
    """People vary the ends of long words, and drop a character or two from the middle of a Chinese name."""
    key, words = key_of(name), [key_of(word) for word in text.split() if word not in SMALL_WORDS]
    if text.isascii():
        # "Alleys" is not in "Valleys", but "Sanxingdui" is in "San Xing Dui".
        tails = [key_of(name[each.start() :]) for each in re.finditer(r"\b\w", name)]
        return all(any(tail.startswith(word[:_TELLING_LETTERS]) for tail in tails) for word in words)
    letters = iter(key)
    is_chinese = len(text) > 3 and bool(HAN.search(text))
    return all(word in key for word in words) or (is_chinese and all(each in letters for each in key_of(text)))


def narrowed(
    graph: Graph, namesakes: list[int], areas: Iterable[Sequence[int]], members: Callable[[int], Indices]
) -> list[int]:
    """The namesakes that may be meant, best known first. One that is far better known than the rest is the only one.

    Each group of `areas` in turn keeps those that lie in it, unless none does. `members` gives an area's attractions.
    """
    for group in areas if len(namesakes) > 1 else ():
        namesakes = [each for each in namesakes if any(each in members(area) for area in group)] or namesakes
    first, *others = sorted(namesakes, key=lambda each: -graph.renown[each])
    is_clear = not others or graph.renown[first] >= max(_KNOWN, _FAR_BETTER_KNOWN * graph.renown[others[0]])
    return [first] if is_clear else [first, *others]


def _is_alike(key: str, name: str) -> bool:
    """A whole Chinese name may differ in several characters that sound alike, or in one that does not."""
    if not (key.isascii() or HAN.search(key)) and 2 * len(key) < len(name):
        # In Thai nothing shows where a word starts, so a few words are a typo of some piece of many a long name.
        return False
    if key.isascii() or len(key) != len(name):
        return len(key) > 7 and fuzz.partial_ratio(key, name) >= _ALIKE
    unlike = sum(
        one != other and set(readings(one)).isdisjoint(readings(other)) for one, other in zip(key, name, strict=True)
    )
    return len(key) > 3 and unlike <= 1


def is_around(graph: Graph, place: int, members: list[int]) -> bool:
    """By the median, since a few of a city's attractions are far out or misplaced."""
    latitude, longitude = graph.coords[place]
    km = haversine_km((latitude, longitude), graph.coords[members])
    known = km[~np.isnan(km)]
    return bool(len(known) and np.median(known) <= REACH_KM)
