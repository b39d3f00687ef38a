"""Changing a project one review or attraction at a time. Each change is on disk when its function returns."""

import json
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from sightgraph.core.errors import CellError, ConfigError, InputError, NotFoundError
from sightgraph.core.names import clean, fold
from sightgraph.core.progress import silent
from sightgraph.core.records import DERIVED_FIELDS, PLACE_FIELDS, SHOWN_FIELDS, Attraction, Event, Fact, Review, Triple
from sightgraph.core.requests.imports import ImportRequest
from sightgraph.graph.graph import Graph
from sightgraph.graph.places import Places
from sightgraph.ingest.cells.users import user_id
from sightgraph.ingest.graph_build.stored import stored_attractions
from sightgraph.ingest.loading import load
from sightgraph.ingest.read_files import read_files
from sightgraph.ingest.resolve.fusion import fuse
from sightgraph.ingest.resolve.ids import default_id
from sightgraph.ingest.resolve.merge import overlay, without
from sightgraph.ingest.resolve.repeated_reviews import merge_reviews
from sightgraph.ingest.rows.attraction_lookup import Targets
from sightgraph.store.cache import delete_cache
from sightgraph.store.database import compact, open_store
from sightgraph.store.drafts import RESTORE, sweep
from sightgraph.store.models import ModelFiles
from sightgraph.store.store import Store
from sightgraph.text.parse.times import parse_time

_DERIVED = {*DERIVED_FIELDS, "other_ids", "position_error_meters", "original", "sources"}
_INSTEAD = {
    "kind": "Edit category instead.",
    "classes": "Edit category instead.",
    "best_months": "Edit best_season instead.",
    "prominence": "Edit review_count, rank or grade instead.",
    "aliases": "Add a name with names, or clear aliases.",
    "parts": "Edit part_of of the part instead.",
}
_PARTNERS = {"latitude": "longitude", "longitude": "latitude", "currency": "price", "price": "currency"}
"""A field that means nothing without the other, which an edit of the first therefore keeps."""
_DEPENDANTS = {"latitude": "longitude", "longitude": "latitude", "price": "currency", "dynasty": "year"}
"""Whatever clears or sets the first field does so to the second."""
FIELDS = tuple(name for name in SHOWN_FIELDS if name not in _DERIVED)


class UserData(NamedTuple):
    """A user's reviews and events, the imported triples that name them, and the facts read in their comments."""

    user: str
    reviews: list[Review]
    triples: list[Triple]
    facts: list[Fact]
    events: list[Event]

    def to_dict(self) -> dict[str, Any]:
        return {
            "user": self.user,
            "reviews": [each.to_dict() for each in self.reviews],
            "triples": [each.to_dict() for each in self.triples],
            "facts": [each.to_dict() for each in self.facts],
            "events": [each.to_dict() for each in self.events],
        }


def add_review(folder: Path, review: Review) -> Review:
    """The review as stored. Without a time it is of now, unless it only repeats the user's last word on the place."""
    try:
        time = review.time and parse_time(review.time, None)
    except CellError as error:
        raise ConfigError(f"time: {error}.", field="time") from None
    comment = clean(review.comment or "") or None
    review = review._replace(user=user_id(review.user), time=time or None, comment=comment)
    with open_store(folder, write=True) as store:
        own = [each for each in merge_reviews(store.reviews_by(review.user)) if each.attraction == review.attraction]
        alike = sorted(own, key=lambda each: each.seconds or 0)[-1:] if review.time is None else own
        for each in alike:
            if review.seconds in (None, each.seconds) and (each.rating, each.comment) == (review.rating, comment):
                return each
        if review.time is None:
            # An earlier review may be dated ahead of this clock, and the new one must still be the last word.
            latest = datetime.fromtimestamp(max([0, *(each.seconds or 0 for each in own)]), UTC)
            now = max(datetime.now(UTC), latest + timedelta(milliseconds=1))
            review = review._replace(time=now.isoformat(timespec="microseconds"))
        store.edits.add_review(review)
    return review


def delete_review(folder: Path, user: str, main: str) -> int:
    with open_store(folder, write=True) as store:
        return store.edits.delete_reviews(user_id(user), main)


def reviews_by(folder: Path, user: str) -> list[Review]:
    with open_store(folder) as store:
        return merge_reviews(store.reviews_by(user_id(user)))


def export_user(folder: Path, user: str) -> UserData:
    user = user_id(user)
    with open_store(folder) as store:
        reviews = merge_reviews(store.reviews_by(user))
        triples, facts = store.edits.triples_naming(user), store.edits.facts_from(user)
        return UserData(user, reviews, triples, facts, store.events.read([user]))


def erase_user(folder: Path, user: str, cache: Path | None) -> int:
    """From the database, the models and the cached graph. `cache` is another folder that has one."""
    with open_store(folder, write=True) as store:
        count = store.edits.erase_user(user_id(user))
    for each in {folder, cache or folder}:
        delete_cache(each)
    ModelFiles(folder).forget_erased()
    # A restore that was killed has left a copy of a database.
    sweep(folder, RESTORE)
    compact(folder)
    return count


def add_attraction(folder: Path, values: Mapping[str, Any]) -> str:
    """Gives its id. The same values again are the same attraction."""
    record = cleaned_attraction(folder, values)
    record = record._replace(id=record.id or default_id(record))
    with open_store(folder, write=True) as store:
        rows = [row for row in store.attractions([_main(store, record.id)]) if row.attraction.id == record.id]
        if not any(row.source.is_edits and row.attraction == record for row in rows):
            if store.is_taken(record.id):
                raise ConfigError(
                    f"id {record.id!r} is taken. Edit that attraction, or give this one another id.", field="id"
                )
            store.history.add("add", [record.id], [record.name], store.edits.save_attraction(record))
            fuse(store)
        if (main := _main(store, record.id)) in store.edits.hidden():
            raise ConfigError(f"This is the hidden attraction {main!r}. Bring that back instead.")
    return record.id


def edit_attraction(folder: Path, current: Attraction, values: Mapping[str, Any], clear: Collection[str]) -> None:
    """The values, and the lack of the fields to `clear`, outrank every source's, now and after later imports."""
    if "id" in values:
        raise ConfigError("id cannot be changed.", field="id")
    for name in (name for name, value in values.items() if isinstance(value, str | list | tuple) and not value):
        raise ConfigError(f"{name} is empty. To clear it, give null, or in Python clear=[{name!r}].", field=name)
    _check_fields(values)
    values = {name: value for name, value in values.items() if value is not None}
    cleared = _to_clear(clear, values)
    kept = {other: getattr(current, other) for name, other in _PARTNERS.items() if name in values}
    kept = {name: value for name, value in kept.items() if value is not None and name not in cleared}
    record = cleaned_attraction(folder, {"name": current.name, **kept, **values, "id": current.id})
    if record.price and not record.currency:
        # As in an import, where a place lies implies the currency.
        where = {name: value for name in PLACE_FIELDS if (value := getattr(current, name)) is not None}
        priced = cleaned_attraction(folder, {"name": current.name, **where, "price": values.get("price", record.price)})
        record = record._replace(currency=priced.currency)
    # Cleaning also works things out from the name, which the owner did not ask to change.
    unasked: dict[str, Any] = {"dynasty": (), "closed": None, "opening_hours": None}
    record = record._replace(**{name: blank for name, blank in unasked.items() if name not in values})
    with open_store(folder, write=True) as store:
        earlier = [
            row for row in store.attractions([current.id]) if row.source.is_edits and row.attraction.id == current.id
        ]
        merged = overlay([*earlier, earlier[0]._replace(attraction=record)]) if earlier else record
        cleared |= earlier[0].attraction.cleared - _with_dependants(values) if earlier else set()
        original = {name: text for name, text in merged.original.items() if text}
        row = without(merged._replace(original=original, sources={}), cleared)
        if (before := store.edits.save_attraction(row)) is None or json.loads(before) != json.loads(
            json.dumps(row.known())
        ):
            store.history.add("edit", [current.id], [current.name], before, sorted({*values, *clear}))
        fuse(store)


def whole_for(graph: Graph, part_id: str, whole: str) -> str:
    """The id of the attraction that the owner names as a part's whole."""
    try:
        index = graph.places.find(whole)
    except NotFoundError as error:
        raise ConfigError(str(error), field="part_of") from error
    part, pairs = graph.places.by_id[part_id], graph.wholes.pairs
    # A link that was only inferred gives way, if it leads straight back.
    gives_way = graph.wholes.direct[index] == part and '"part_of"' in graph.findings[index]
    if index == part or ((pairs == (index, part)).all(axis=1).any() and not gives_way):
        raise ConfigError(
            f"{whole!r} is that attraction, or lies inside it. Correct its part_of first.", field="part_of"
        )
    return graph.entities[index]


def _to_clear(names: Iterable[str], values: Mapping[str, Any]) -> set[str]:
    cleared = _with_dependants(names)
    _check_fields(cleared - {"aliases"})
    for name in cleared & {"id", "name", "names", "credits"}:
        raise ConfigError(f"{name} cannot be cleared, since every id, name and credit is kept.", field=name)
    for name in cleared & values.keys():
        raise ConfigError(f"{name} is given a value, but goes with a field that is cleared.", field=name)
    return cleared


def _with_dependants(names: Iterable[str]) -> set[str]:
    return {each for name in names for each in (name, _DEPENDANTS.get(name, name))}


def _check_fields(names: Iterable[str]) -> None:
    for name in set(names) & set(DERIVED_FIELDS):
        raise ConfigError(f"{name} follows from other fields. {_INSTEAD.get(name, '')}".strip(), field=name)
    for name in set(names) - set(FIELDS):
        raise ConfigError(f"There is no field {name!r}. The fields are: {', '.join(FIELDS)}.", field=name)


def cleaned_attraction(folder: Path, values: Mapping[str, Any]) -> Attraction:
    """By the import's own rules, but what they cannot read is an error here, since someone is there to fix it."""
    _check_fields(values)
    options = ImportRequest(columns={name: name for name in values}, crs="wgs84", decimal="point", source="attraction")
    (file,) = read_files(load(folder, "attractions", [dict(values)], options), Targets(), silent)
    if file.problems or not isinstance(record := next(iter(file.records), None), Attraction):
        raise InputError(file.problems) if file.problems else ConfigError("name is blank.", field="name")
    for name in values.keys() & record.original.keys() - record.known().keys() - {"name"}:
        raise ConfigError(f"{name}: {record.original[name][:80]!r} cannot be read, or says nothing.", field=name)
    return record


def set_hidden(folder: Path, places: Places, place: str, hidden: bool) -> None:
    """`places` knows the attractions that are shown."""
    with open_store(folder, write=True) as store:
        away = stored_attractions(store, sorted(store.edits.hidden()))
        named = [each for each in away if clean(place) in (each.id, *each.other_ids)]
        named = named or [each for each in away if not places.matches(place) and fold(place) in map(fold, each.names)]
        if len(named) > 1:
            raise NotFoundError(f"{place!r} names several hidden attractions. Use an id.", value=place)
        main = named[0].id if named else places.ids[places.find(place)]
        if hidden != bool(named):
            name = (named or stored_attractions(store, [main]))[0].name
            store.edits.set_hidden(main, hidden)
            store.history.add("hide" if hidden else "unhide", [main], [name], None)


def hidden_attractions(folder: Path) -> list[Attraction]:
    with open_store(folder) as store:
        return stored_attractions(store, sorted(store.edits.hidden()), private=True)


def _main(store: Store, attraction_id: str) -> str:
    alias = store.identities.links([attraction_id]).get(attraction_id)
    return alias.main if alias else attraction_id
