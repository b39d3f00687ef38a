"""A catalogue's columns that are no field. They belong to the owner alone, until they are published."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sightgraph.core.errors import ConfigError
from sightgraph.core.names import fold, suggest
from sightgraph.core.records import Attraction
from sightgraph.graph.filters.published import heading_in
from sightgraph.ingest.cells.blanks import is_no_value
from sightgraph.ingest.columns import cell_patterns
from sightgraph.ingest.columns.headings import is_confidential, translated_field
from sightgraph.ingest.resolve.compare import is_bookkeeping
from sightgraph.ingest.rows.stored_columns import claims_of, field_columns
from sightgraph.store.database import exists, open_store
from sightgraph.store.store import Store, Version

_FIGURE = re.compile(r"\W{0,2}\d[\d.,:/TZ +%-]*\W?|\S*\d{3}\S*")
_SAMPLE = 200
_fold = lru_cache(maxsize=4096)(fold)


class OwnColumn(NamedTuple):
    """`rows` counts the rows that have a value in it."""

    column: str
    rows: int
    public: bool


def is_public(heading: str, source_is_public: bool, decided: Mapping[str, bool]) -> bool:
    """The owner's decision on the heading holds. Without one, a translation of a field is as public as the field."""
    return decided.get(_fold(heading), source_is_public or translated_field(heading) is not None)


def private_headings(store: Store) -> frozenset[str]:
    """Folded, those of the columns that the owner has said are private."""
    return frozenset(heading for heading, public in store.edits.published().items() if not public)


def without_private_columns(rows: Iterable[Version], decided: Mapping[str, bool]) -> Iterator[Version]:
    for row in rows:
        extra = row.attraction.extra
        public = {name: text for name, text in extra.items() if is_public(name, row.source.is_public, decided)}
        yield row if len(public) == len(extra) else row._replace(attraction=row.attraction.having({"extra": public}))


def own_columns(folder: Path) -> list[OwnColumn]:
    with open_store(folder) as store:
        decided, counts = store.edits.published(), Counter[tuple[str, bool]]()
        columns, private = store.own_columns(), private_headings(store)
        may_be_fields = any(claims_of((heading,), private) for _, heading, _ in columns)
        stored = store.attractions() if may_be_fields else ()
        # What is read as a field is as public as any field.
        fields = {(row.source.id, heading) for row in stored for heading in field_columns(row, private).values()}
        for source, heading, rows in columns:
            counts[heading, (source.id, heading) in fields or is_public(heading, source.is_public, decided)] += rows
    return [OwnColumn(heading, rows, public) for (heading, public), rows in counts.items()]


def set_published(folder: Path, headings: Sequence[str], public: bool) -> None:
    with open_store(folder, write=exists(folder)) as store:
        check_headings(headings, (heading for _, heading, _ in store.own_columns()))
        for name, rule in () if public else store.rules.all().items():
            if used := set(map(heading_in, rule["where"])) & set(map(fold, headings)):
                raise ConfigError(f"The rule {name!r} filters on {used.pop()!r}. Remove that rule first.")
        store.edits.publish(headings, public)


def check_headings(wanted: Iterable[str], headings: Iterable[str]) -> None:
    known = {fold(heading): heading for heading in headings}
    for heading in (each for each in wanted if fold(each) not in known):
        nearest = suggest(heading, known.values()) or list(known.values())[:5]
        hint = f"The nearest are: {', '.join(nearest)}." if nearest else "Every column is a field, and public already."
        raise ConfigError(f"There is no column {heading!r} to publish. {hint}")


def worth_publishing(rows: Sequence[Attraction]) -> set[str]:
    """The columns that hold words, and so may tell a visitor something: no figures, codes, links or trade terms."""
    columns = defaultdict(list)
    for row in cell_patterns.evenly(rows, _SAMPLE):
        for heading, cell in row.extra.items():
            if not is_no_value(cell):
                columns[heading].append(not (_FIGURE.fullmatch(cell) or cell_patterns.host(cell) or "@" in cell))
    return {
        heading
        for heading, are_words in columns.items()
        if sum(are_words) >= 0.8 * len(are_words) and not is_bookkeeping(heading) and not is_confidential(heading)
    }
