"""The facts that attractions' own values give: their areas, periods, categories and other columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from sightgraph.core.categories import classify, find_category, path_of
from sightgraph.core.names import fold, split_values
from sightgraph.core.periods import find_period, wider
from sightgraph.core.records import Attraction
from sightgraph.graph.ontology import (
    ATTRACTION,
    ATTRIBUTES,
    BUILT_IN,
    LOCATIONS,
    OTHER,
    PART_OF,
    SUBCATEGORY_OF,
    USER,
    identity,
)
from sightgraph.ingest.cells.blanks import is_blank
from sightgraph.ingest.columns.headings import translated_field
from sightgraph.ingest.graph_build.entities import Edge, Entities

Values = dict[str, Sequence[str]]

_LONGEST_LABEL = 80
_MOST_NUMERIC_LEVELS = 12
_NUMERIC = re.compile(r"[\d.,:/T +-]+")
_NOT_A_LABEL = re.compile(r"https?://|\{")
_USUAL_SHARE = 0.8


def attribute_facts(attractions: Sequence[Attraction], entities: Entities) -> Iterator[Edge]:
    values = [{name: each.values(attraction) for name, each in ATTRIBUTES.items()} for attraction in attractions]
    namesakes = _Namesakes(values)
    for index, (attraction, known) in enumerate(zip(attractions, values, strict=True)):
        parent = None
        translated = [(translated_field(name), text) for name, text in attraction.extra.items()]
        for name, labels in known.items():
            for position, label in enumerate(labels):
                entity = entities.add(name, *namesakes.spelt(name, label, known))
                yield index, name, entity
                if name in LOCATIONS and position == 0:
                    if parent is not None:
                        yield entity, PART_OF, parent
                    parent = entity
                if len(labels) == 1 and name != "dynasty":
                    for text in (text for field, text in translated if field == name and len(text) <= _LONGEST_LABEL):
                        entities.add_label(entity, text)


def wider_period_facts(attractions: Sequence[Attraction], entities: Entities) -> Iterator[Edge]:
    """A sight of the Western Han is of the Han too."""
    for index, attraction in enumerate(attractions):
        for period in filter(None, map(find_period, attraction.dynasty)):
            yield from ((index, "dynasty", entities.add("dynasty", each.en)) for each in wider(period))


class _Namesakes:
    """Tells apart the cities or districts that share a label, by the narrowest wider area in which they differ."""

    def __init__(self, values: Sequence[Values]) -> None:
        self._spellings: dict[tuple[str, str], str] = {}
        self._wider: dict[tuple[str, str], tuple[str, Counter[str]]] = {}
        for known in values:
            for kind in LOCATIONS[:4]:
                for label in known[kind]:
                    self._spellings.setdefault((kind, identity(kind, label)), label)
        # Cities first, since a district is qualified by its city's whole spelling. The narrowest that differs wins.
        for level in 2, 3:
            for wider_kind in LOCATIONS[:level]:
                parents: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
                for known in values:
                    for label in known[LOCATIONS[level]] if known[wider_kind] else ():
                        parents[LOCATIONS[level], identity(LOCATIONS[level], label)][
                            self._whole(wider_kind, known)
                        ] += 1
                self._wider |= {key: (wider_kind, seen) for key, seen in parents.items() if len(seen) > 1}

    def spelt(self, kind: str, label: str, known: Values) -> tuple[str, str | None]:
        """The label, and the area that it must be qualified by. A row that names none is in the usual one."""
        key = kind, identity(kind, label)
        if key not in self._wider:
            return self._spellings.get(key, label), None
        wider_kind, seen = self._wider[key]
        usual, count = seen.most_common(1)[0]
        if known[wider_kind]:
            return self._spellings[key], self._whole(wider_kind, known)
        return self._spellings[key], usual if count >= _USUAL_SHARE * seen.total() else None

    def _whole(self, kind: str, known: Values) -> str:
        return ", ".join(filter(None, self.spelt(kind, known[kind][0], known)))


def hierarchy_facts(entities: Entities) -> Iterator[Edge]:
    """Hang the categories into the built-in hierarchy, and give those of it their two names."""
    entity = 0
    while entity < len(entities.kinds):
        kind, label = entities.kinds[entity], entities.labels[entity][0]
        if kind == "category":
            if category := find_category(label):
                entities.add_label(entity, category.en)
                entities.add_label(entity, category.zh)
            for parent in path_of(category)[-2:-1] if category else classify(label):
                yield entity, SUBCATEGORY_OF, entities.add(kind, parent.en)
        entity += 1


def column_facts(attractions: Sequence[Attraction], entities: Entities) -> Iterator[Edge]:
    """A published column is a relation, for each value that several attractions share."""
    columns: dict[str, list[tuple[int, str]]] = defaultdict(list)
    names: dict[str, str] = {}
    for index, attraction in enumerate(attractions):
        for heading, cell in attraction.extra.items():
            if not is_blank(cell) and not _NOT_A_LABEL.match(cell):
                name = names.setdefault(fold(heading), heading)
                columns[name] += [(index, label) for label in split_values(cell) if len(label) <= _LONGEST_LABEL]
    for heading, cells in sorted(columns.items()):
        counts = Counter(fold(label) for _, label in cells)
        # Two places of the same size in square metres, or last edited on one day, have nothing in common.
        # Nor have two in a column that is 0 throughout.
        is_measure = (len(counts) > _MOST_NUMERIC_LEVELS or counts.keys() <= {"0", "0.0"}) and all(
            map(_NUMERIC.fullmatch, counts)
        )
        if is_measure or translated_field(heading):
            continue
        relation = f"{heading}_" if fold(heading) in {*BUILT_IN, ATTRACTION, USER, OTHER} else heading
        for index, label in cells:
            if counts[fold(label)] > 1:
                yield index, relation, entities.add(relation, label)
