"""An import from start to end: read every file, check every row, then store all of it or nothing."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sightgraph.assemble.attractions import read_attractions
from sightgraph.assemble.columns import SYNONYMS, Columns
from sightgraph.assemble.loader import load_places
from sightgraph.assemble.merge import merge_reviews
from sightgraph.assemble.options import ImportOptions
from sightgraph.assemble.reviews import read_reviews
from sightgraph.assemble.rows import Rows
from sightgraph.core.errors import ConfigError, InputError, NotFoundError, Problem, StoreError
from sightgraph.core.names import clean, counted, fold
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
    outcome: Literal["added", "replaced", "unchanged"]
    skipped: tuple[Problem, ...] = ()


def import_data(
    folder: Path, kind: Kind, inputs: Sequence[Data], options: ImportOptions, progress: Progress
) -> list[ImportReport]:
    if not inputs:
        raise ConfigError("Give at least one file.")
    if options.source and len(inputs) > 1:
        raise ConfigError("A source's name is for one file; import the files one at a time.")
    places = load_places(folder) if kind != "attractions" and exists(folder) else Places([], [], [])
    if kind == "reviews" and not places.ids:
        raise StoreError("Reviews refer to attractions. Import those first: sightgraph import attractions FILE")
    read = [_read(kind, data, options, places, progress) for data in inputs]
    problems = [problem for _, _, found in read for problem in found]
    if problems and not options.skip_bad_rows:
        bad = counted(len({(problem.source, problem.row) for problem in problems}), "bad row")
        raise InputError(problems, f"Nothing was imported: {bad}. Fix the file, or pass --skip-bad-rows.")
    for batch, _, found in read:
        if not batch.rows and (found or options.mode != "replace"):
            raise InputError([*found, Problem(batch.name, "there is no row to import")])
    reports = []
    with open_store(folder, write=True) as store:
        for batch, records, found in read:
            outcome = _store(store, batch, records, options)
            reports.append(ImportReport(batch.name, kind, len(batch.rows), outcome, tuple(found)))
        if any(report.outcome != "unchanged" for report in reports):
            _note_effects(store, kind)
    for problem in problems:
        log.warning("Skipped %s", problem)
    return reports


def remove_source(folder: Path, source_id: int) -> Source:
    with open_store(folder, write=exists(folder)) as store:
        for source in store.sources():
            if source.id == source_id:
                store.remove(source)
                _note_effects(store, source.kind)
                return source
    raise NotFoundError(f"There is no source {source_id}. List them with: sightgraph sources")


def _read(
    kind: Kind, data: Data, options: ImportOptions, places: Places, progress: Progress
) -> tuple[Batch, Sequence[Record], list[Problem]]:
    fixed = {name: clean(str(value)) for name, value in options.values.items()}
    columns = Columns(SYNONYMS[kind], _REQUIRED[kind], options.columns, fixed)
    table = read_table(data, columns.recognise, encoding=options.encoding, sheet=options.sheet)
    rows = Rows(table, columns, progress)
    if renamed := rows.renamed():
        log.info("%s: read %s.", rows.source, ", ".join(f"{old!r} as {new}" for new, old in renamed.items()))
    records: Sequence[Record]
    if kind == "attractions":
        records = read_attractions(rows, options)
    elif kind == "reviews":
        records = read_reviews(rows, options, places)
    else:
        records = _read_triples(rows, options.id_prefix, places)
    key = options.source
    if key is None and (path := path_of(data)):
        # The source's name has the sheet in it, and each sheet is a source of its own.
        key = printable(str(path.resolve().parent / rows.source))
    problems = sorted(rows.problems, key=lambda problem: problem.row or 0)
    return Batch(kind, options.source or rows.source, key, records), records, problems


def _read_triples(rows: Rows, prefix: str, places: Places) -> list[Triple]:
    def end(text: str) -> str:
        return prefix + text if prefix + text in places.by_id else text

    triples = []
    for row in rows:
        head, relation, tail = map(row.required, Triple._fields)
        if not row.is_bad:
            triples.append(Triple(end(head), relation, end(tail)))
    return list(dict.fromkeys(triples))


def _store(
    store: Store, batch: Batch, records: Sequence[Record], options: ImportOptions
) -> Literal["added", "replaced", "unchanged"]:
    sources = [source for source in store.sources() if source.kind == batch.kind]
    earlier = [source for source in sources if batch.key is not None and source.key == batch.key]
    if options.mode == "replace":
        outdated = earlier
        if [source.digest for source in earlier] == [batch.digest]:
            return "unchanged"
    else:
        # A copy under another name is known already, but not where it would revert this file's last version.
        if any(source.digest == batch.digest for source in earlier or sources):
            return "unchanged"
        outdated = earlier[-1:] if earlier and not options.mode and _is_revision(store, earlier[-1], batch) else []
    for source in outdated:
        store.remove(source)
    if not options.same_ids:
        _check_ids(store, batch.name, [record for record in records if isinstance(record, Attraction)])
    store.add(batch)
    return "replaced" if outdated else "added"


def _is_revision(store: Store, earlier: Source, batch: Batch) -> bool:
    """Whether a changed file is a new version of the old one, rather than the next batch under the same name."""
    old, new = store.identities(earlier), batch.identities()
    if new <= old or 2 * len(old & new) >= len(old):
        if gone := len(old - new):
            log.warning("%s: removed %s that the file no longer has.", batch.name, counted(gone, "row"))
        return True
    log.warning(
        "%s has little in common with its last import, so its rows are added to those. "
        "To keep only the new rows, import it again with --mode replace.",
        batch.name,
    )
    return False


def _check_ids(store: Store, source: str, attractions: list[Attraction]) -> None:
    """Stop two catalogues that each number their rows from 1 from being merged row by row."""
    if not attractions:
        return
    stored: dict[str, list[str]] = {}
    for _, attraction in store.attractions():
        stored.setdefault(attraction.id, []).extend(attraction.names)
    shared = [attraction for attraction in attractions if attraction.id in stored]
    clashes = [each for each in shared if set(map(fold, each.names)).isdisjoint(map(fold, stored[each.id]))]
    if not clashes:
        return
    first = clashes[0]
    cause = (
        f"the project has other names for {counted(len(clashes), 'id')}: "
        f"{first.id!r} is {stored[first.id][0]!r} there and {first.name!r} here."
    )
    if 2 * len(clashes) > len(shared):
        advice = "If they are the same places, pass --same-ids. If not, pass --id-prefix TEXT, for their reviews too"
        raise InputError.about(source, f"{cause} {advice}")
    log.warning("%s: %s Most names agree, so both are kept as names of one place.", source, cause)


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
