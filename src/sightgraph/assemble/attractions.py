"""Rows of a catalogue, into attractions."""

import json
import logging
import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from sightgraph.assemble.options import ImportOptions
from sightgraph.assemble.rows import Row, Rows
from sightgraph.core.errors import CellError
from sightgraph.core.geo import to_wgs84
from sightgraph.core.names import counted, fold, split_values
from sightgraph.core.records import PLACE_FIELDS, Attraction
from sightgraph.sources.table import Numeral
from sightgraph.text.parse.durations import parse_minutes
from sightgraph.text.parse.hours import parse_hours
from sightgraph.text.parse.numbers import decimal_mark, parse_count, parse_decimal
from sightgraph.text.parse.prices import parse_currency, parse_price

log = logging.getLogger(__name__)

T = TypeVar("T")

_TEXT_FIELDS = (
    "country",
    "province",
    "city",
    "district",
    "address",
    "website",
    "phone",
    "description",
    "image",
)
_FREE_TEXT_FIELDS = ("price", "currency", "opening_hours", "visit_minutes")
_CLEANED_FIELDS = (*_FREE_TEXT_FIELDS, "latitude", "longitude", "rating", "review_count")
_OTHER_NAME = re.compile(
    r"name[ _:(-]+(?:en|zh|th|cn|ja|ko|english|chinese|thai|local)\)?"
    r"|(?:english|chinese|thai|local)[ _]name|[英中]文名称?"
)


def read_attractions(rows: Rows, options: ImportOptions) -> list[Attraction]:
    """The good rows, with the id "" where they have none. Faults go to `rows.problems`."""
    stated = {"comma": ",", "point": ".", None: "." if rows.claim_export() else None}[options.decimal]
    marks = {field: stated or _decimal_mark(rows, field) for field in ("price", "visit_minutes")}
    read = [(row, _attraction(row, options, marks)) for row in rows]
    read = [(row, attraction) for row, attraction in read if not row.is_bad]
    for field in _FREE_TEXT_FIELDS:
        if unread := [row for row, each in read if getattr(each, field) is None and row.value(field, bool)]:
            log.warning(
                "%s: %s is unknown in %s whose text cannot be read, such as row %d (%r). The text is kept.",
                *(rows.source, field, counted(len(unread), "row"), unread[0].number, unread[0].cells[field][:40]),
            )
    unplaced = (row for row, each in read if each.latitude is None)
    if halves := [row for row in unplaced if row.value("latitude", bool) != row.value("longitude", bool)]:
        log.warning(
            "%s: the position is unknown in %s with only one coordinate, such as row %d. The text is kept.",
            *(rows.source, counted(len(halves), "row"), halves[0].number),
        )
    return _without_repeats(read)


def _decimal_mark(rows: Rows, field: str) -> str | None:
    def mark(*fields: str) -> str | None:
        return decimal_mark(cell for each in fields for cell in rows.column(each) if not isinstance(cell, Numeral))

    # A decimal comma elsewhere in the file settles it. A point does not: coordinates have one everywhere.
    return mark(field) or ("," if mark("latitude", "longitude", "rating") == "," else None)


def _attraction(row: Row, options: ImportOptions, marks: dict[str, str | None]) -> Attraction:
    def amount(field: str, parse: Callable[[str, str | None], T]) -> T | None:
        return row.value(field, lambda cell: parse(cell, "." if isinstance(cell, Numeral) else marks[field]))

    other_names = [cell for heading, cell in row.extra.items() if _OTHER_NAME.fullmatch(fold(heading))]
    names = split_values("|".join([row.cells.get("name", ""), row.cells.get("names", ""), *other_names]))
    if not names:
        row.fail("name", "the name is blank")
    price, currency = amount("price", parse_price) or (None, None)
    values: dict[str, Any] = {
        **{field: row.text(field) for field in _TEXT_FIELDS},
        **{field: split_values(row.text(field) or "") for field in ("category", "dynasty")},
        **dict(zip(("latitude", "longitude"), _position(row, options) or (None, None), strict=True)),
        "price": price,
        "currency": currency or row.value("currency", parse_currency),
        "opening_hours": row.value("opening_hours", parse_hours),
        "visit_minutes": amount("visit_minutes", parse_minutes),
        "rating": row.value("rating", partial(_score, options=options)),
        "review_count": row.value("review_count", parse_count),
    }
    original = (row.value("original", _exported_text) or {}) | {
        field: cell for field in _CLEANED_FIELDS if (cell := row.cells.get(field)) and not _says(cell, values[field])
    }
    given = options.id_prefix + row.cells["id"] if "id" in row.cells else ""
    return Attraction(given, names, **values, extra=row.extra, original=original)


def _exported_text(cell: str) -> dict[str, str]:
    try:
        texts = json.loads(cell)
    except (ValueError, RecursionError):
        raise CellError("it is not the JSON that an export writes. Leave it blank") from None
    return {field: text for field in _CLEANED_FIELDS if isinstance(text := texts.get(field), str)}


def _says(cell: str, value: object) -> bool:
    """Whether the cleaned value is just what the cell says, so that the cell need not be kept too."""
    try:
        return parse_decimal(cell) == value if isinstance(value, int | float) else cell == value
    except CellError:
        return False


def _score(cell: str, options: ImportOptions) -> float | None:
    """Catalogues write 0 for a place that nobody has scored."""
    score = parse_decimal(cell)
    return options.stars(score) if score else None


def _position(row: Row, options: ImportOptions) -> tuple[float, float] | None:
    latitude = row.value("latitude", partial(_degrees, limit=90))
    longitude = row.value("longitude", partial(_degrees, limit=180))
    # 0, 0 is open sea, and what many exports write for unknown.
    if latitude is None or longitude is None or not (latitude or longitude):
        return None
    return to_wgs84(latitude, longitude, options.crs)


def _degrees(cell: str, limit: int) -> float:
    degrees = parse_decimal(cell.removesuffix("°"))
    if abs(degrees) > limit:
        raise CellError(f"{cell} is outside -{limit} to {limit}. Check whether latitude and longitude are swapped")
    return degrees


def default_id(attraction: Attraction) -> str:
    return f"{attraction.name} ({attraction.city})" if attraction.city else attraction.name


def _without_repeats(read: list[tuple[Row, Attraction]]) -> list[Attraction]:
    first: dict[object, tuple[Row, Attraction]] = {}
    repeats = []
    for row, attraction in read:
        key = attraction.id or (attraction.name, *(getattr(attraction, field) for field in PLACE_FIELDS))
        earlier_row, earlier = first.setdefault(key, (row, attraction))
        if earlier != attraction:
            what = "id" if "id" in row.cells else "name and place"
            cause = (
                f"row {earlier_row.number} has the same {what} ({attraction.id or attraction.name!r}) but other values"
            )
            row.fail("id" if "id" in row.cells else "name", f"{cause}. Give each its own id, or keep one")
        elif earlier_row is not row:
            repeats.append(row)
    if repeats:
        source, count = repeats[0].table.source, counted(len(repeats), "repeated row")
        log.info("%s: merged %s, such as row %d.", source, count, repeats[0].number)
    return [attraction for _, attraction in first.values()]
