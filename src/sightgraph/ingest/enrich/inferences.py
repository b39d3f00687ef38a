"""The inferences for a whole catalogue, and bringing them up to date with its evidence."""

import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.json_text import to_json
from sightgraph.core.processes import in_processes
from sightgraph.core.records import INFERRED, Attraction
from sightgraph.graph.columns import Coded, Texts, position, replaced
from sightgraph.graph.ontology import identity
from sightgraph.ingest.enrich.areas import cities_by_neighbours
from sightgraph.ingest.enrich.evidence import NO_CITY, Evidence, placed_provinces
from sightgraph.ingest.enrich.place import decode
from sightgraph.ingest.enrich.prominence import REGION_SIGNS, prominence_of
from sightgraph.ingest.enrich.region import inferred_in

_CITY = "city "
"""How the key of a region starts if it is a city, since a province may have the same name."""


@dataclass(frozen=True)
class Inferences:
    """Ordered by id. `cities` has those that were inferred. `found` has each region's findings, encoded."""

    ids: Texts
    cities: Coded
    regions: Coded
    found: Texts
    signs: Floats

    @classmethod
    def blank(cls, ids: Texts) -> "Inferences":
        unknown = Coded.of([None] * len(ids))
        return cls(ids, unknown, unknown, Texts.of([""] * len(ids)), np.zeros((len(ids), len(REGION_SIGNS))))

    def prominence(self, evidence: Evidence) -> Floats:
        signs = np.hstack([evidence.signs, self.signs])
        return prominence_of(signs, evidence.review_counts, evidence.ratings, evidence.adjustments)

    def applied(self, attraction: Attraction, index: int) -> Attraction:
        return with_inferred(attraction, self.cities[index], self.found[index])


def with_inferred(attraction: Attraction, city: str | None, findings: str) -> Attraction:
    """With the values that were inferred for it, each marked in `sources`. None overrides what it has."""
    if not (city or findings):
        return attraction
    found, values, bases = json.loads(findings or "{}"), dict[str, Any](), dict[str, str]()
    if city and not attraction.city:
        values["city"], bases["city"] = city, "the places around it"
    if "part_of" in found and not attraction.part_of:
        whole, basis, is_weak = found["part_of"]
        if not (is_weak and attraction.price):
            values["part_of"], bases["part_of"] = whole, basis
    if "position" in found and attraction.latitude is None and "latitude" not in attraction.cleared:
        values["latitude"], values["longitude"], values["position_error_meters"], basis = found["position"]
        bases |= dict.fromkeys(("latitude", "longitude", "position_error_meters"), basis)
    if "aliases" in found and "aliases" not in attraction.cleared:
        values["aliases"] = (*attraction.aliases, *found["aliases"])
        bases["aliases"] = "its own record and " * bool(attraction.aliases) + "the names of its parts"
    sources = {**attraction.sources, **{name: f"{INFERRED} {basis}" for name, basis in bases.items()}}
    return attraction.having({**values, "sources": sources})


def inferences_of(evidence: Evidence) -> Inferences:
    blank = Inferences.blank(evidence.ids)
    return _with_regions_redone(evidence, _with_areas(blank, evidence), np.ones(len(evidence.ids), bool))[0]


def updated_inferences(
    old: Inferences, before: Evidence, after: Evidence, touched: Collection[str]
) -> tuple[Inferences, set[str]]:
    """Gives the ids of the other attractions whose inferred values changed, too."""
    regional = "places", "cities", "wider_areas", "ranks"
    if all(getattr(before, name) is getattr(after, name) for name in regional):
        return old, set()
    present = sorted(each for each in touched if position(after.ids, each) is not None)
    kept = replaced(old, touched, Inferences.blank(Texts.of(present)))
    placed = _with_areas(kept, after)
    moved = _differ(kept.regions, placed.regions)
    regions = {old.regions[at] for each in touched if (at := position(old.ids, each)) is not None}
    regions.update(*(column.take(np.flatnonzero(moved)) for column in (kept.regions, placed.regions)))
    is_redone = np.array([each in regions for each in placed.regions.distinct], bool)[placed.regions.codes]
    new, changed = _with_regions_redone(after, placed, is_redone)
    return new, changed | set(new.ids.take(np.flatnonzero(_differ(kept.cities, new.cities))))


def _with_areas(inferences: Inferences, evidence: Evidence) -> Inferences:
    """With the inferred city and the region of each attraction. A city's spellings are one, by the first of them."""
    labels, stated = list(evidence.cities.distinct), evidence.cities.codes
    first: dict[str, int] = {}
    same = [-1 if each == NO_CITY else first.setdefault(identity("city", each), at) for at, each in enumerate(labels)]
    known = np.array([*same, -1], np.int32)[stated]
    borders = evidence.countries.codes, placed_provinces(evidence)
    cities = np.where(stated < 0, cities_by_neighbours(known, evidence.coords, *borders), known)
    regions = np.where(cities < 0, len(labels) + evidence.wider_areas.codes, cities)
    names = Texts.of([*(_CITY + identity("city", each) for each in labels), *evidence.wider_areas.distinct])
    everyone = np.arange(len(stated))
    inferred = Coded(np.where(stated < 0, cities, -1), evidence.cities.distinct).take(everyone)
    return replace(inferences, cities=inferred, regions=Coded(regions, names).take(everyone))


def _differ(first: Coded, second: Coded) -> Flags:
    both = (first + second).codes
    return np.asarray(both[: len(first)] != both[len(first) :])


def _with_regions_redone(evidence: Evidence, old: Inferences, is_redone: Flags) -> tuple[Inferences, set[str]]:
    """Gives the ids whose findings changed, too."""
    rows = np.flatnonzero(is_redone)
    found, signs = dict[int, str](), old.signs.copy()
    regions = _grouped(rows, old.regions.codes[rows])

    def redone(members: Indices) -> tuple[list[str], Floats]:
        places, area = decode(evidence.places.take(members)), (old.regions[members[0]] or "").removeprefix(_CITY)
        own, own_signs = inferred_in(places, area, evidence.ranks[members])
        return [to_json(each) if each else "" for each in own], own_signs

    for members, (own, own_signs) in zip(regions, in_processes(redone, regions, len(rows)), strict=True):
        found.update(zip(members.tolist(), own, strict=True))
        signs[members] = own_signs
    order = np.arange(len(old.ids))
    order[list(found)] = len(order) + np.arange(len(found))
    changed = [at for at, earlier in zip(rows.tolist(), old.found.take(rows), strict=True) if earlier != found[at]]
    new = replace(old, found=(old.found + Texts.of(found.values())).take(order), signs=signs)
    return new, set(old.ids.take(np.array(changed, int)))


def _grouped(rows: Indices, keys: Indices) -> list[Indices]:
    order = np.argsort(keys, kind="stable")
    return np.split(rows[order], np.flatnonzero(np.diff(keys[order])) + 1) if len(rows) else []
