"""Rows that refer to attractions: reviews, and the lists that `recommend` and `predict` read."""

import logging
import re
from collections.abc import Callable, Mapping
from functools import cache, partial

from sightgraph.assemble.columns import SYNONYMS, Columns
from sightgraph.assemble.options import ImportOptions
from sightgraph.assemble.rows import Row, Rows
from sightgraph.core.errors import InputError
from sightgraph.core.records import Review
from sightgraph.graph.places import Places
from sightgraph.sources.read import Data, read_table
from sightgraph.text.parse.numbers import parse_decimal
from sightgraph.text.parse.times import date_order, parse_time

log = logging.getLogger(__name__)

_FIELDS = {
    "user": SYNONYMS["reviews"]["user"],
    "attraction": SYNONYMS["reviews"]["attraction"],
    "id": ["attraction", *SYNONYMS["attractions"]["id"], "name"],
}


def read_reviews(rows: Rows, options: ImportOptions, places: Places) -> list[Review]:
    """The good rows. Faults go to `rows.problems`."""
    order = options.date_order or date_order(rows.column("time"))
    find, time = _finder(places, "attraction", options.id_prefix), partial(parse_time, order=order)
    if not rows.has("rating"):
        log.warning(
            "%s: there is no rating column, so each row is a visit and counts as a like. "
            "If there is one, name it with --column rating=HEADER.",
            rows.source,
        )
    stars = cache(lambda cell: options.stars(parse_decimal(cell)))
    reviews = []
    for row in rows:
        user, attraction, rating = row.required("user"), find(row), row.value("rating", stars)
        if rating is not None and options.rating_scale:
            row.extra["original_rating"] = row.cells["rating"]
        moment = row.value("time", time)
        if not row.is_bad:
            comment = row.cells.get("comment")
            reviews.append(Review(user, places.ids[attraction], rating, moment, comment, row.extra or None))
    return reviews


def read_users(data: Data) -> list[str]:
    """The column `user`, each user once."""
    rows = _rows(data, "user")
    users = [row.required("user") for row in rows]
    _check(rows)
    return list(dict.fromkeys(users))


def read_candidates(data: Data, places: Places) -> list[int]:
    """The attractions of the column `id`."""
    rows = _rows(data, "id")
    attractions = list(map(_finder(places, "id"), rows))
    _check(rows)
    return attractions


def read_pairs(data: Data, places: Places) -> list[tuple[str, int]]:
    """The columns `user` and `attraction`, in the file's order."""
    rows, find = _rows(data, "user", "attraction"), _finder(places, "attraction")
    pairs = [(row.required("user"), find(row)) for row in rows]
    _check(rows)
    return pairs


def _rows(data: Data, *fields: str) -> Rows:
    """A single column may also come as a plain list, series or array of ids."""
    if len(fields) == 1 and len(getattr(data, "shape", ())) == 1:
        data = data.to_frame(name=fields[0]) if hasattr(data, "to_frame") else list(data)
    if len(fields) == 1 and isinstance(data, list | tuple | set):
        data = [each if isinstance(each, Mapping) else {fields[0]: each} for each in data]
    columns = Columns({field: _FIELDS[field] for field in fields}, fields)
    return Rows(read_table(data, columns.recognise), columns, advice="Head that column {!r}")


def _check(rows: Rows) -> None:
    if rows.problems:
        raise InputError(rows.problems)


def _finder(places: Places, field: str, prefix: str = "") -> Callable[[Row], int]:
    """Look up a row's attraction; -1 and a fault if there is no single one."""

    @cache
    def matches(place: str) -> list[int]:
        # With a prefix, the bare id belongs to another catalogue.
        found = places.matches(prefix + place) or places.named(place)
        # pandas writes whole numbers as 1.0 once their column has a gap.
        if not found and (whole := re.fullmatch(r"(-?\d{1,15})\.0", place)) and prefix + whole[1] in places.by_id:
            return [places.by_id[prefix + whole[1]]]
        return found

    def find(row: Row) -> int:
        place = row.required(field)
        if place and len(matches(place)) == 1:
            return matches(place)[0]
        if place:
            shown = len(row.table.problems) < InputError.SHOWN
            row.fail(field, places.complaint(place if matches(place) else prefix + place, nearest=shown))
        return -1

    return find
