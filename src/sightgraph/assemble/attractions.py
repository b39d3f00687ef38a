"""Rows of a catalogue, into attractions."""

import hashlib
import logging
import re
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

from sightgraph.assemble.options import ImportOptions
from sightgraph.assemble.rows import Row, Rows
from sightgraph.core.errors import CellError
from sightgraph.core.geo import to_wgs84
from sightgraph.core.names import counted, fold, split_values
from sightgraph.core.records import Attraction
from sightgraph.text.parse.durations import parse_minutes
from sightgraph.text.parse.hours import parse_hours
from sightgraph.text.parse.numbers import decimal_mark, parse_count, parse_decimal
from sightgraph.text.parse.prices import parse_currency, parse_price

log = logging.getLogger(__name__)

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
    """The good rows. Faults go to `rows.problems`."""
    marks = {field: _decimal_mark(rows, field, options) for field in ("price", "visit_minutes")}
    read = [(row, _attraction(row, options, marks)) for row in rows]
    read = [(row, attraction) for row, attraction in read if not row.is_bad]
    for field in _FREE_TEXT_FIELDS:
        unread = [row for row, each in read if getattr(each, field) is None and row.value(field, bool)]
        if unread:
            log.warning(
                "%s: %s is unknown in %s whose text cannot be read, such as row %d (%r). The text is kept.",
                *(
                    rows.source,
                    field,
                    counted(len(unread), "row"),
                    unread[0].number,
                    unread[0].cells[field][:40],
                ),
            )
    return _without_repeats(_with_ids(read, options.id_prefix))


def _decimal_mark(rows: Rows, field: str, options: ImportOptions) -> str | None:
    if options.decimal:
        return "," if options.decimal == "comma" else "."
    if rows.typed:
        return "."
    neighbours = (cell for other in ("latitude", "longitude", "rating") for cell in rows.column(other))
    # A decimal comma elsewhere in the file settles it. A point does not: coordinates have one everywhere.
    return decimal_mark(rows.column(field)) or ("," if decimal_mark(neighbours) == "," else None)


def _attraction(row: Row, options: ImportOptions, marks: dict[str, str | None]) -> Attraction:
    other_names = [cell for heading, cell in row.extra.items() if _OTHER_NAME.fullmatch(fold(heading))]
    names = split_values("|".join([row.cells.get("name", ""), row.cells.get("names", ""), *other_names]))
    if not names:
        row.fail("name", "the name is blank")
    price, currency = row.value("price", partial(parse_price, mark=marks["price"])) or (None, None)
    values: dict[str, Any] = {
        **{field: row.text(field) for field in _TEXT_FIELDS},
        **{field: split_values(row.text(field) or "") for field in ("category", "dynasty")},
        **dict(zip(("latitude", "longitude"), _position(row, options) or (None, None), strict=True)),
        "price": price,
        "currency": currency or row.value("currency", parse_currency),
        "opening_hours": row.value("opening_hours", parse_hours),
        "visit_minutes": row.value("visit_minutes", partial(parse_minutes, mark=marks["visit_minutes"])),
        "rating": row.value("rating", partial(_score, options=options)),
        "review_count": row.value("review_count", parse_count),
    }
    original = {
        field: cell for field in _CLEANED_FIELDS if (cell := row.cells.get(field)) and not _says(cell, values[field])
    }
    return Attraction(row.cells.get("id", ""), names, **values, extra=row.extra, original=original)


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
    if latitude is not None and longitude is not None:
        # 0, 0 is open sea, and what many exports write for unknown.
        return to_wgs84(latitude, longitude, options.crs) if latitude or longitude else None
    if not row.is_bad and (latitude is not None or longitude is not None):
        row.fail("latitude" if latitude is None else "longitude", "only one of the two coordinates is given")
    return None


def _degrees(cell: str, limit: int) -> float:
    degrees = parse_decimal(cell.removesuffix("°"))
    if abs(degrees) > limit:
        raise CellError(f"{cell} is outside -{limit} to {limit}. Check whether latitude and longitude are swapped")
    return degrees


def _with_ids(read: list[tuple[Row, Attraction]], prefix: str) -> list[tuple[Row, Attraction]]:
    """Give a row without an id one that survives reordering: its name and city, and its spot if need be."""

    def spot(attraction: Attraction) -> str:
        where = attraction.district, attraction.address, attraction.latitude, attraction.longitude
        return hashlib.sha256(repr(where).encode()).hexdigest()[:6]

    spots = Counter(name for name, _ in {(default_id(each), spot(each)) for _, each in read if not each.id})

    def id_of(attraction: Attraction) -> str:
        if attraction.id:
            return attraction.id
        name = default_id(attraction)
        return f"{name} {spot(attraction)}" if spots[name] > 1 else name

    return [(row, each if each.id and not prefix else replace(each, id=prefix + id_of(each))) for row, each in read]


def default_id(attraction: Attraction) -> str:
    return f"{attraction.name} ({attraction.city})" if attraction.city else attraction.name


def _without_repeats(read: list[tuple[Row, Attraction]]) -> list[Attraction]:
    first: dict[str, tuple[Row, Attraction]] = {}
    repeats = []
    for row, attraction in read:
        earlier_row, earlier = first.setdefault(attraction.id, (row, attraction))
        if earlier != attraction:
            what = "id" if "id" in row.cells else "name and place"
            cause = f"row {earlier_row.number} has the same {what} ({attraction.id!r}) but other values"
            row.fail("id" if "id" in row.cells else "name", f"{cause}. Give each its own id, or keep one")
        elif earlier_row is not row:
            repeats.append(row)
    if repeats:
        source, count = repeats[0].table.source, counted(len(repeats), "repeated row")
        log.info("%s: merged %s, such as row %d.", source, count, repeats[0].number)
    return [attraction for _, attraction in first.values()]
