"""How complete and how clean the project's catalogue is."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sightgraph.core.arrays import Flags
from sightgraph.core.errors import Problem
from sightgraph.core.records import SHOWN_FIELDS
from sightgraph.graph.graph import Graph
from sightgraph.graph.opening import zone_of_city
from sightgraph.ingest.graph_build.coverage import FIELD_BITS
from sightgraph.ingest.graph_build.reader import AttractionReader
from sightgraph.ingest.resolve.decisions import DoubtfulPair, doubtful_pairs
from sightgraph.store.database import open_store

_NOT_VALUES = {"id", "name", "names", "longitude", "credits", "other_ids", "original", "sources"}
_FIELDS = [name for name in SHOWN_FIELDS if name not in _NOT_VALUES]
_DOUBTS_SHOWN = 10


@dataclass(frozen=True)
class Coverage:
    """How many attractions know a field, and how many have only text that could not be read, such as `example`.

    Of those that know it, `inferred` have a value that nobody stated.
    """

    field: str
    known: int
    share: float
    inferred: int
    unread: int
    example: str | None


@dataclass(frozen=True)
class Quality:
    """`fused` counts the attractions with several ids. `doubts` are the likeliest of the `doubtful_pairs`."""

    attractions: int
    fused: int
    coverage: list[Coverage]
    rejected: list[Problem]
    doubtful_pairs: int
    doubts: list[DoubtfulPair]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "coverage": [vars(each) for each in self.coverage],
            "rejected": [vars(each) for each in self.rejected],
            "doubts": [each.to_dict() for each in self.doubts],
        }


def quality_of(folder: Path, graph: Graph) -> Quality:
    reader, coverage = AttractionReader(folder, graph), []
    for field in _FIELDS:
        known, inferred, unread = _flags(graph, field)
        examples = reader.get(np.flatnonzero(unread)[:1].tolist())
        example = examples[0].unread.get(field) if examples else None
        count, share = int(known.sum()), round(float(known.mean()), 4)
        coverage.append(Coverage(field, count, share, int(inferred.sum()), int(unread.sum()), example))
    with open_store(folder) as store:
        count, rejected = len(store.identities.doubts()), store.rejected()
    doubts = doubtful_pairs(folder, _DOUBTS_SHOWN)
    return Quality(graph.attraction_count, int(_flags(graph, "other_ids")[0].sum()), coverage, rejected, count, doubts)


def _flags(graph: Graph, field: str) -> tuple[Flags, Flags, Flags]:
    """Where it is known, inferred and unread. A few fields depend on other attractions, as in `Placer`."""
    known, inferred, unread = (graph.coverage & FIELD_BITS[field] > 0).T
    wholes, cities = graph.wholes.direct, graph.cities
    if field == "part_of":
        known, unread = wholes >= 0, known
    elif field == "parts":
        known = np.isin(np.arange(len(wholes)), wholes)
    elif field == "prominence":
        known = inferred = np.ones_like(known)
    elif field == "timezone":
        zoned = [
            code for code in np.unique(cities.codes[~known]) if code >= 0 and zone_of_city(graph, cities.distinct[code])
        ]
        known = known | np.isin(cities.codes, zoned)
    return known, inferred, unread & ~known
