"""What one attraction's values state, in a form that many attractions share and that names no index."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from sightgraph.core.names import split_values
from sightgraph.core.records import COMMENT, Attraction, Fact
from sightgraph.graph.columns import from_json
from sightgraph.graph.ontology import ATTRIBUTES, BANDS, GRADE, LOCATIONS, NEAR, PART_OF, PRAISED_FOR
from sightgraph.ingest.cells.blanks import is_blank
from sightgraph.ingest.columns.headings import translated_field
from sightgraph.ingest.enrich.grades import grades_among, names_of

AREAS, COLUMN = "areas", "column"
"""The forms of statement besides those that are named for their relation."""

_LONGEST_LABEL = 80
_NOT_A_LABEL = re.compile(r"https?://|\{")


class Statement(NamedTuple):
    """`value` is a label or an id, and `translations` are other labels of it.

    For COLUMN, `value` is a published column's heading and a label. For AREAS, `value` and `translations` have a
    list for each of LOCATIONS: an area's entity depends on the wider areas that it is given with.
    """

    form: str
    value: Any
    translations: Any = ()


def decode(encoded: Iterable[str]) -> list[Statement]:
    return list(map(Statement._make, from_json(encoded)))


def statements_of(attraction: Attraction, extracted: Iterable[Fact]) -> Iterator[Statement]:
    translated = [(translated_field(heading), text) for heading, text in attraction.extra.items()]

    def translations(field: str, labels: tuple[str, ...]) -> tuple[str, ...]:
        if not translated or len(labels) != 1:
            return ()
        return tuple(text for each, text in translated if each == field and len(text) <= _LONGEST_LABEL)

    areas = tuple(tuple(ATTRIBUTES[kind].values(attraction)) for kind in LOCATIONS)
    yield Statement(AREAS, areas, tuple(map(translations, LOCATIONS, areas)))
    yield from (Statement("dynasty", label) for label in attraction.dynasty)
    grades = grades_among(attraction.category)
    for label in attraction.category:
        if label not in grades:
            yield Statement("category", label, translations("category", attraction.category))
    for label, *others in map(names_of, filter(None, (attraction.grade, *grades))):
        yield Statement(GRADE, label[:_LONGEST_LABEL], tuple(others))
    if attraction.kind and "kind" in attraction.inferred and attraction.kind not in attraction.category:
        yield Statement("category", attraction.kind)
    if attraction.part_of:
        yield Statement(PART_OF, attraction.part_of)
    for heading, cell in attraction.extra.items():
        if not (is_blank(cell) or _NOT_A_LABEL.match(cell) or translated_field(heading)):
            labels = (label for label in split_values(cell) if len(label) <= _LONGEST_LABEL)
            yield from (Statement(COLUMN, (heading, label)) for label in labels)
    for fact in extracted:
        if fact.relation in (NEAR, PRAISED_FOR) and fact.origin != COMMENT:
            yield Statement(fact.relation, fact.value)


def bands_of(attraction: Attraction) -> list[Statement]:
    """Apart from the rest, since they change with every edit of a figure and have few values."""
    return [Statement(name, label) for name in BANDS for label in ATTRIBUTES[name].values(attraction)]
