"""An import from start to end: read every file, check every row, then store all of it or nothing."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast

from sightgraph.assemble.attractions import read_attractions
from sightgraph.assemble.columns import SYNONYMS, Columns
from sightgraph.assemble.ids import check_ids, with_ids
from sightgraph.assemble.loader import load_places
from sightgraph.assemble.merge import merge_attractions, merge_reviews
from sightgraph.assemble.options import ImportOptions
from sightgraph.assemble.reviews import read_reviews
from sightgraph.assemble.rows import Rows
from sightgraph.assemble.triples import link_ends, read_triples
from sightgraph.assemble.versions import Clue, Outcome, save_version
from sightgraph.core.errors import ConfigError, InputError, NotFoundError, Problem, StoreError
from sightgraph.core.names import clean, counted, fold, split_values
from sightgraph.core.progress import Progress
from sightgraph.core.records import Attraction, Kind, Record, Triple
from sightgraph.graph.places import Places
from sightgraph.sources.read import Data, path_of, printable, read_table
from sightgraph.store.database import exists, open_store
from sightgraph.store.store import Batch, Source, Store

log = logging.getLogger(__name__)

_REQUIRED = {"attractions": ("name",), "reviews": ("user", "attraction"), "triples": Triple._fields}


@dataclass(frozen=True)
class ImportReport:
    """What became of one file. `skipped` is empty unless bad rows were to be skipped."""

    source: str
    kind: Kind
    rows: int
    outcome: Outcome
    skipped: tuple[Problem, ...] = ()


class _File(NamedTuple):
    name: str
    key: str | None
    records: Sequence[Record]
    problems: tuple[Problem, ...]
    skipped: set[Clue]


def import_data(
    folder: Path, kind: Kind, inputs: Sequence[Data], options: ImportOptions, progress: Progress
) -> list[ImportReport]:
    if not inputs:
        raise ConfigError("Give at least one file.")
    if options.source and len(inputs) > 1:
        raise ConfigError("A source's name is for one file; import the files one at a time.")
    places = load_places(folder) if kind == "reviews" and exists(folder) else Places([], [], [])
    if kind == "reviews" and not places.ids:
        raise StoreError("Reviews refer to attractions. Import those first: sightgraph import attractions FILE")
    files = [_read(folder, kind, data, options, places, progress) for data in inputs]
    problems = [problem for file in files for problem in file.problems]
    if problems and not options.skip_bad_rows:
        bad = counted(len({(problem.source, problem.row) for problem in problems}), "bad row")
        raise InputError(problems, f"Nothing was imported: {bad}. Fix the file, or pass --skip-bad-rows.")
    for file in files:
        if not file.records and (file.problems or options.mode != "replace"):
            raise InputError([*file.problems, Problem(file.name, "there is no row to import")])
    reports = []
    with open_store(folder, write=True) as store:
        for file in files:
            outcome = save_version(store, _batch(store, kind, file, options), file.skipped, options)
            reports.append(ImportReport(file.name, kind, len(file.records), outcome, file.problems))
        if any(report.outcome != "unchanged" for report in reports):
            _note_effects(store, kind)
    for problem in problems:
        log.warning("Skipped %s", problem)
    return reports


def remove_source(folder: Path, source_id: int) -> Source:
    with open_store(folder, write=exists(folder)) as store:
        source = _source(store, source_id)
        store.remove(source)
        _note_effects(store, source.kind)
        return source


def restore_source(folder: Path, source_id: int) -> Source:
    with open_store(folder, write=exists(folder)) as store:
        source = _source(store, source_id)
        if not source.retired:
            raise ConfigError(f"Source {source_id} is not retired. List those that are with: sightgraph sources")
        if attractions := [record for record in store.records(source).values() if isinstance(record, Attraction)]:
            check_ids(store, source.name, attractions, (), "First remove the sources that use those ids now")
        store.restore(source)
        _note_effects(store, source.kind)
        return _source(store, source_id)


def _source(store: Store, source_id: int) -> Source:
    for source in store.sources():
        if source.id == source_id:
            return source
    raise NotFoundError(f"There is no source {source_id}. List them with: sightgraph sources")


def _read(folder: Path, kind: Kind, data: Data, options: ImportOptions, places: Places, progress: Progress) -> _File:
    fixed = {name: clean(str(value)) for name, value in options.values.items()}
    columns = Columns(SYNONYMS[kind], _REQUIRED[kind], options.columns, fixed)
    table = read_table(data, columns.recognise, encoding=options.encoding, sheet=options.sheet)
    rows = Rows(table, columns, progress, advice="Add a header, or name the column with --column {}=HEADER")
    if renamed := rows.renamed():
        pairs = ", ".join(f"{old!r} as {new}" for new, old in renamed.items())
        log.info("%s: read %s. To undo one, name no column for it: --column %s=", rows.source, pairs, [*renamed][-1])
    records: Sequence[Record]
    if kind == "attractions":
        records = read_attractions(rows, options)
    else:
        records = read_reviews(rows, options, places) if kind == "reviews" else read_triples(rows)
    if others := rows.other_columns():
        fate = "left out" if kind == "triples" else "kept as extra"
        log.info("%s: %s: %s.", rows.source, fate, ", ".join(repr(heading[:40]) for heading in others))
    key = options.source
    if key is None and (path := path_of(data)):
        # The source's name has the sheet in it, and each sheet is a source of its own.
        key = printable(_path_from(folder, path.resolve().parent / rows.source))
    problems = tuple(sorted(rows.problems, key=lambda problem: problem.row or 0))
    return _File(options.source or rows.source, key, records, problems, _clues(rows, options.id_prefix))


def _path_from(folder: Path, file: Path) -> str:
    """Relative, so that the data and the project can move together; no such path leads to another drive."""
    start = folder.resolve()
    return (Path(os.path.relpath(file, start)) if file.drive == start.drive else file).as_posix()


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


def _batch(store: Store, kind: Kind, file: _File, options: ImportOptions) -> Batch:
    """A file's records, tied to the attractions that the store has by now."""
    records, links = file.records, {}
    if kind == "attractions":
        records = with_ids(store, cast("list[Attraction]", records), file.key, options.id_prefix)
    elif kind == "triples":
        attractions = list(merge_attractions(store.attractions()))
        links = link_ends(file.name, cast("list[Triple]", records), attractions, options.id_prefix)
    return Batch(kind, file.name, file.key, options.to_json(), records, links)


def _note_effects(store: Store, kind: Kind) -> None:
    if kind == "reviews":
        reviews = list(store.reviews(with_text=False))
        if merged := len(reviews) - len(merge_reviews(reviews)):
            log.info(
                "Merged %s with an earlier one of the same user, attraction and time.",
                counted(merged, "review"),
            )
    elif kind == "attractions" and (waiting := store.reviews_set_aside()):
        log.warning("Set aside %s of removed attractions, until those return.", counted(waiting, "review"))
