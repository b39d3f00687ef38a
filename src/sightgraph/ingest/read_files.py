"""Files into records, with all that was wrong in them. Nothing is stored here."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from sightgraph.core.errors import ConfigError, Problem
from sightgraph.core.names import clean, counted, fold, split_values
from sightgraph.core.processes import in_processes
from sightgraph.core.progress import Progress, silent
from sightgraph.core.records import Kind, Record
from sightgraph.core.requests.imports import ImportRequest
from sightgraph.core.spelling import option
from sightgraph.ingest.cells.ids import with_whole_ids
from sightgraph.ingest.cells.outskirts import without_far_city
from sightgraph.ingest.columns.advice import advise, check_header, note_unused, starts_with_data
from sightgraph.ingest.columns.catalogue import lay_out_catalogue
from sightgraph.ingest.columns.file_kind import REQUIRED, columns_of
from sightgraph.ingest.columns.file_names import cities_in_names, may_name_city
from sightgraph.ingest.columns.mapping import Layout
from sightgraph.ingest.columns.review_table import places_in_reviews
from sightgraph.ingest.columns.reviews import check_not_events, lay_out_reviews
from sightgraph.ingest.columns.sections import without_sections
from sightgraph.ingest.columns.week import with_week_joined
from sightgraph.ingest.loading import FILE, Loaded
from sightgraph.ingest.readers.notes import Notes, tell
from sightgraph.ingest.readers.table import CONTEXT
from sightgraph.ingest.rows.attraction_lookup import Targets, has_bare_ids
from sightgraph.ingest.rows.attractions import read_attractions
from sightgraph.ingest.rows.events import read_events
from sightgraph.ingest.rows.reviews import read_reviews
from sightgraph.ingest.rows.table_rows import Rows
from sightgraph.ingest.rows.triples import read_triples
from sightgraph.ingest.sources.row_matching import Clue

log = logging.getLogger(__name__)

_whereabouts = attrgetter("country", "province", "city", "latitude")
_MOST_LISTED = 15
_FROM_NAME = "the file's name"


class ReadFile(NamedTuple):
    """`key` knows the source from one import to the next. `mapping` says what each field was read from.

    `has_bare_ids` marks reviews in which nothing tells which of several prefixes their ids are under.
    `merged` counts the rows that gave no record of their own because they are one with another.
    """

    name: str
    key: str | None
    records: Sequence[Record]
    problems: tuple[Problem, ...]
    skipped: set[Clue]
    mapping: Mapping[str, str]
    other_columns: Sequence[str]
    has_bare_ids: bool
    merged: int
    loaded: Loaded


class _Opened(NamedTuple):
    rows: Rows
    loaded: Loaded


def read_files(
    loaded: Sequence[Loaded], places: Targets, progress: Progress, private: frozenset[str] = frozenset()
) -> list[ReadFile]:
    """Tables of one kind. Among several, one without rows is left out, unless it is to replace its last version.

    `private` are the folded headings that the owner keeps from visitors.
    """
    kind, options = loaded[0].kind, loaded[0].options
    opened = [_Opened(_open(each, places, private, silent if loaded[1:] else progress), each) for each in loaded]
    filled = [each for each in opened if len(each.rows) or options.mode == "replace"] or opened
    cities = _cities(filled, options) if kind == "attractions" else [None] * len(filled)

    def read(at: int) -> tuple[tuple[Any, ...], Notes]:
        """Without the table, which the caller has."""
        return _read(*filled[at], cities[at], places)[:-1], filled[at].rows.notes

    results = in_processes(read, range(len(filled)), sum(len(each.rows) for each in filled))
    files = []
    told = []
    for (rows, given), (values, notes) in zip(filled, results, strict=True):
        files.append(file := ReadFile._make((*values, given)))
        progress("Reading", len(files), len(filled))
        # A program that hands over rows under our own names needs no word on them.
        is_fetched = given.key and not options.source
        if given.stem or is_fetched or any(field != origin for field, origin in file.mapping.items()):
            told.append((rows.source, _summary(kind, rows, file.mapping)))
        told.append((rows.source, notes))
    if empty := [each.rows.source for each in opened if not any(each is other for other in filled)]:
        log.warning("Passed over %s without rows: %s.", counted(len(empty), "file"), ", ".join(empty))
    tell(told)
    return files


def _open(file: Loaded, places: Targets, private: frozenset[str], progress: Progress) -> Rows:
    kind, table, stem, options = file.kind, file.table, file.stem, file.options
    stated = {name: clean(str(value)) for name, value in options.values.items()}
    by_file = [name for name, value in stated.items() if FILE in value]
    if by_file and not stem:
        raise ConfigError(f"{FILE} stands for a file's name, and this data is no file. Give the {by_file[0]} itself.")
    fixed = {name: value.replace(FILE, stem) for name, value in stated.items()}
    if kind == "attractions" and "city" in by_file:
        del fixed["city"]
    columns = replace(columns_of(kind, {**options.columns, **file.found}), fixed=fixed, private=private)
    origins = dict.fromkeys(by_file, _FROM_NAME)
    doubts: list[Problem] = []
    joined = 0
    if kind == "attractions":
        if not file.found:
            table, columns = places_in_reviews(*with_week_joined(table, columns))
        layout, joined = lay_out_catalogue(table, columns), len(file.table.rows) - len(table.rows)
        table, doubts = without_sections(table, layout)
    elif kind == "triples":
        layout = Layout(columns.match(table.header))
    else:
        layout = lay_out_reviews(table, columns, places)
        if kind == "reviews":
            check_not_events(table, layout)
        is_headed = any(table.header) and not starts_with_data(table, layout)
        if is_headed and columns.missing(layout.positions) == ["attraction"] and len(places.named(stem)) == 1:
            columns, origins["attraction"] = replace(columns, fixed=fixed | {"attraction": stem}), _FROM_NAME
    table = with_whole_ids(table, layout)
    rows = Rows(table, columns, layout, partial(advise, table, columns, layout), progress)
    check_header(table, columns, layout)
    note_unused(table, columns, layout)
    rows.origins |= origins
    rows.merged += joined
    rows.problems += [each for each in doubts if each.row != CONTEXT]
    return rows


def _cities(opened: Sequence[_Opened], options: ImportRequest) -> list[str | None]:
    """The city that each file's name gives. Unlike any other of the `values`, it yields to a row's address."""
    if FILE in (stated := str(options.values.get("city", ""))):
        return [clean(stated.replace(FILE, each.loaded.stem)) for each in opened]
    if "city" in options.values or "city" in options.columns:
        return [None] * len(opened)
    return cities_in_names([(each.rows, each.loaded.stem) for each in opened])


def _read(rows: Rows, file: Loaded, city: str | None, places: Targets) -> ReadFile:
    kind, options = file.kind, file.options
    records: Sequence[Record]
    if kind == "attractions":
        rows.origins |= {"city": _FROM_NAME} if city else {}
        found = read_attractions(rows, options, city)
        records = without_far_city(found, city, rows.notes) if city and "city" not in options.values else found
        if may_name_city(file.stem) and len(records) > 2 and not any(any(_whereabouts(each)) for each in records):
            rows.notes.add(
                f"no row says where it is. If the file is named for a city, pass {option('values', 'city={file}')}."
            )
    elif kind == "triples":
        records = read_triples(rows)
    else:
        records = read_reviews(rows, options, places) if kind == "reviews" else read_events(rows, options, places)
    problems = tuple(sorted(rows.problems, key=lambda problem: problem.row or 0))
    clues = _clues(rows, options.id_prefix)
    return ReadFile(
        file.name,
        file.key,
        records,
        problems,
        clues,
        rows.mapping(),
        rows.other_columns(),
        kind == "reviews" and has_bare_ids(rows, places),
        rows.merged,
        file,
    )


def _summary(kind: Kind, rows: Rows, mapping: Mapping[str, str]) -> Notes:
    notes = Notes()
    pairs = [field if origin == field else f"{field} = {origin}" for field, origin in mapping.items()]
    renamed = [
        field for field in rows.layout.positions if mapping.get(field, field) != field and field not in REQUIRED[kind]
    ]
    undo = f" To correct one, pass {option('columns', 'FIELD=HEADER')}, or FIELD= for no column." if renamed else ""
    notes.add(f"read {'; '.join(pairs)}.{undo}")
    if kind != "attractions" and (others := rows.other_columns()):
        notes.add(f"{'kept as extra' if kind == 'reviews' else 'left out'}: {listed_headings(others)}.")
    return notes


def listed_headings(headings: Sequence[str]) -> str:
    more = len(headings) - _MOST_LISTED
    return ", ".join(repr(heading[:40]) for heading in headings[:_MOST_LISTED]) + f" and {more:,} more" * (more > 0)


def _clues(rows: Rows, prefix: str) -> set[Clue]:
    """For each bad row, the most telling of the cells that it has."""
    clues = set()
    for row in rows.bad:
        for field in "id", "name", "user", "attraction", "head", "tail":
            if text := row.cells.get(field):
                spellings = map(fold, split_values(text)) if field == "name" else [text]
                clues |= {(field, prefix + each if field in ("id", "attraction") else each) for each in spellings}
                break
    return clues
