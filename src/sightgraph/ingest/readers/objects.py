"""Lists of objects, whose fields may be objects in turn."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sightgraph.core.errors import InputError
from sightgraph.ingest.readers.geojson import GEOMETRY, feature_row, is_geometry, point_text
from sightgraph.ingest.readers.limits import check_shape
from sightgraph.ingest.readers.row_list import Numbered
from sightgraph.ingest.readers.table import LONGEST_GROUP, Table, as_text, headings

Keys = tuple[object, ...]

_DEEPEST = 4
# An export's notes on a row, which are read back whole.
_WHOLE = ("original", "sources")
# What services put a record's own fields under.
_CONTAINERS = ("tags", "properties", "attributes", "fields")
_LABELS = ("name", "title", "label", "url", "src", "text", "value")
_WEEKDAY = re.compile(r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?", re.IGNORECASE)


def from_mappings(source: str, records: Iterable[object]) -> Table:
    """Keys may differ from one object to the next. An inner object's fields are columns such as address.city."""
    columns: dict[Keys, int] = {}
    # Few of an object's possible keys may be in use, so blanks are filled in only once the width is known.
    used: list[tuple[int, ...]] = []
    rows = Numbered(as_text(source, _values(source, records, columns, used)))
    # A null in place of an inner object is no column of its own.
    parents = {columns[path[:-1]] for path in columns if path[:-1] in columns}
    for number, cells in rows if parents else ():
        parents -= {at for at, cell in zip(used[number - 1], cells, strict=True) if cell}
    paths = [path for path, at in columns.items() if at not in parents]
    places = {columns[path]: place for place, path in enumerate(paths)}
    filled = Numbered()
    for number, cells in rows:
        row = [""] * len(paths)
        for at, cell in zip(used[number - 1], cells, strict=True):
            if cell:
                row[places[at]] = cell
        filled.append((number, row))
    second = [str(path[-1]) if len(path) > 1 else "" for path in paths]
    return Table(source, headings(source, map(_heading, paths)), filled, typed=True, second=second)


def _values(
    source: str, records: Iterable[object], columns: dict[Keys, int], used: list[tuple[int, ...]]
) -> Iterator[tuple[int, list[object]]]:
    """Each record's values. Their columns go to `used`, and new paths to `columns`."""
    shapes: dict[tuple[Keys, ...], tuple[int, ...]] = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise InputError.about(source, 'expected an object such as {"name": ...}', number)
        is_feature = GEOMETRY in record and ("properties" in record or record.get("type") == "Feature")
        values = _flat(feature_row(record) if is_feature else record, ())
        if (paths := tuple(values)) not in shapes:
            shapes[paths] = tuple(columns.setdefault(path, len(columns)) for path in paths)
        used.append(shapes[paths])
        check_shape(source, number, len(columns))
        yield number, list(values.values())


def _heading(path: Keys) -> object:
    return path[0] if len(path) == 1 else ".".join([*(str(key)[:LONGEST_GROUP] for key in path[:-1]), str(path[-1])])


def _flat(record: Mapping[Any, Any], path: Keys) -> dict[Keys, object]:
    cells: dict[Keys, object] = {}
    for key, value in record.items():
        here = (*path, key)
        if isinstance(value, str) or key in _WHOLE:
            cells[here] = value
        elif isinstance(value, list):
            cells[here] = list(map(_label, value))
        elif not isinstance(value, Mapping) or len(here) == _DEEPEST:
            cells[here] = value
        elif is_geometry(value):
            cells[here] = point_text(value)
        elif value and all(_WEEKDAY.fullmatch(str(day)) and isinstance(each, str) for day, each in value.items()):
            cells[here] = "; ".join(f"{day} {hours}" for day, hours in value.items())
        elif key in _CONTAINERS and not path:
            inner = _flat(value, here)
            cells |= {keys if keys[1] in record else keys[1:]: each for keys, each in inner.items()}
        else:
            cells |= _flat(value, here)
    return cells


def _label(item: object) -> object:
    """What an object in a list is called: [{"id": 3, "name": "Park"}] is the category Park."""
    if isinstance(item, Mapping):
        return next((item[key] for key in _LABELS if isinstance(item.get(key), str)), item)
    return item
