"""An import from start to end: read every file, check every row, then store all of it or nothing."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar, cast

from sightgraph.core.errors import ConfigError, InputError, Problem, StoreError
from sightgraph.core.machine import without_garbage_collection
from sightgraph.core.names import counted, fold
from sightgraph.core.progress import Progress
from sightgraph.core.records import Attraction, Kind, Record
from sightgraph.core.requests.fields import Data
from sightgraph.core.requests.imports import ImportRequest
from sightgraph.core.spelling import option
from sightgraph.ingest.columns.reviews import EventsAsReviewsError
from sightgraph.ingest.described_places import with_places
from sightgraph.ingest.graph_build.targets import load_places
from sightgraph.ingest.inputs import Fetched, checked_inputs, fetch_rows
from sightgraph.ingest.loading import Loaded, load
from sightgraph.ingest.publishing import check_headings, is_public, private_headings, worth_publishing
from sightgraph.ingest.read_files import ReadFile, listed_headings, read_files
from sightgraph.ingest.readers.database.selection import Selection
from sightgraph.ingest.readers.notes import Notes, tell
from sightgraph.ingest.resolve.datum import with_settled_datum
from sightgraph.ingest.row_counts import RowCounts, repeats
from sightgraph.ingest.rows.attraction_lookup import Targets
from sightgraph.ingest.sources.removal import record_import
from sightgraph.ingest.sources.saving import save, settle
from sightgraph.ingest.sources.versions import Outcome
from sightgraph.store.database import exists, open_store
from sightgraph.store.store import Source, Store

log = logging.getLogger(__name__)

T = TypeVar("T")

_PREVIEW, _FEW_BAD = 5, 10
_ORDER: tuple[Kind, ...] = "attractions", "reviews", "events", "triples"


@dataclass(frozen=True)
class ImportReport:
    """What became of one table, or in a dry run what would. `rows` counts the records that it gave.

    `mapping` says what each field was read from, and `preview` has the first records. `skipped` is empty unless
    bad rows were to be skipped.
    """

    source: str
    kind: Kind
    rows: int
    outcome: Outcome
    mapping: Mapping[str, str]
    preview: tuple[Record, ...]
    skipped: tuple[Problem, ...] = ()
    counts: RowCounts = RowCounts()  # noqa: RUF009


@without_garbage_collection()
def import_data(
    folder: Path, kind: Kind | None, inputs: Sequence[Data], options: ImportRequest, progress: Progress
) -> list[ImportReport]:
    """Without a kind, each table is read as the kind that it shows, and catalogues come first."""
    _check_request(kind, inputs, options)
    inputs, fetched = checked_inputs(inputs, options), None
    if isinstance(inputs[0], Selection):
        if kind is None:
            raise ConfigError(f"For a database, first give the kind of record: {', '.join(_ORDER)}.")
        inputs = [fetched := fetch_rows(folder, kind, inputs[0], options)]
        if fetched.mark and not fetched.table.rows and options.mode != "replace":
            return [ImportReport(fetched.table.source, kind, 0, "unchanged", {}, ())]
    with ExitStack() as stack:
        job = _Import(folder, options, progress, stack)
        sources = job.looking(Store.sources, list[Source]())
        loaded = [each for data in inputs for each in load(folder, kind, data, options, sources)]
        if kind is None and (options.columns or options.values) and len({each.kind for each in loaded}) > 1:
            given = option("columns" if options.columns else "values")
            raise ConfigError(f"These files are of several kinds. To pass {given}, import each kind by itself.")
        for own in _ORDER:
            if tables := [each for each in loaded if each.kind == own]:
                job.add(tables, fetched)
    for problem in (each for report in job.reports for each in report.skipped):
        log.warning("Skipped %s", problem)
    return job.reports


def _check_request(kind: Kind | None, inputs: Sequence[Data], options: ImportRequest) -> None:
    if not inputs:
        raise ConfigError("Give at least one file.")
    if options.source and len(inputs) > 1:
        raise ConfigError("A source's name is for one file; import the files one at a time.")
    if kind not in (None, "attractions") and (options.publish or options.publish_all):
        raise ConfigError("Only a catalogue's columns can be published.")
    if kind in ("attractions", "triples") and options.events:
        raise ConfigError(f"{option('events')} is for an import of events.", field="events")


class _Import:
    """One transaction, which begins with the first write, so that reading the first files holds up nobody."""

    def __init__(self, folder: Path, options: ImportRequest, progress: Progress, stack: ExitStack) -> None:
        self._folder, self._options, self._progress, self._stack = folder, options, progress, stack
        self._store: Store | None = None
        self.reports: list[ImportReport] = []

    def looking(self, look: Callable[[Store], T], otherwise: T) -> T:
        """At the project as this import has left it so far, if there is one."""
        if self._store:
            return look(self._store)
        if not exists(self._folder):
            return otherwise
        with open_store(self._folder) as store:
            return look(store)

    def add(self, tables: Sequence[Loaded], fetched: Fetched | None = None) -> None:
        """Tables of one kind."""
        kind, given, places, private = tables[0].kind, tables, Targets(), frozenset[str]()
        if kind == "attractions":
            private = self.looking(private_headings, private) - set(map(fold, self._options.publish))
        elif kind != "triples":
            places = self.looking(load_places, places)
        if kind == "reviews":
            tables, catalogues = zip(*(with_places(each, places) for each in tables), strict=True)
            if any(catalogues):
                self.add([each for each in catalogues if each])
                places = self.looking(load_places, places)
        if kind in ("reviews", "events") and not places.ids:
            raise StoreError(
                f"{kind.title()} refer to attractions. Import those first: sightgraph import attractions FILE"
                + f". If the file is about one place, name it with {option('values', 'name=TEXT')}."
                * (kind == "reviews")
            )
        try:
            files = read_files(tables, places, self._progress, private)
        except EventsAsReviewsError as found:
            log.warning("%s, so its rows are imported as events.", found)
            self.add([each._replace(kind="events") for each in given], fetched)
            return
        _check_files(kind, files, self._options, fetched)
        self._store = self._store or self._stack.enter_context(_writing(self._folder, self._options))
        self.reports += self._save_all(self._store, kind, files, fetched)

    def _save_all(self, store: Store, kind: Kind, files: list[ReadFile], fetched: Fetched | None) -> list[ImportReport]:
        start, saved = store.changes.revision(), []
        if kind == "attractions":
            files = with_settled_datum(store, files)
            store.edits.publish(self._options.publish, True)
        for done, file in enumerate(files):
            self._progress("Storing", done, len(files))
            saved.append(save(store, self._folder, kind, file, fetched))
        self._progress("Storing", len(files), len(files))
        change, changed = store.changes.since(start), [each.records for each in saved if each.outcome != "unchanged"]
        if changed:
            settle(store, kind)
        if kind == "attractions":
            _tell_of_columns(store, files, self._options)
        repeated, reports = iter(repeats(store, kind, change, changed) if changed else ()), []
        for file, (outcome, records, known) in zip(files, saved, strict=True):
            known = len(records) if outcome == "unchanged" else known + next(repeated)
            counts = RowCounts.of(file.loaded.rows_read, len(records) - known, file.merged + known)
            preview = tuple(records[:_PREVIEW])
            reports.append(
                ImportReport(file.name, kind, len(file.records), outcome, file.mapping, preview, file.problems, counts)
            )
        return reports


def _check_files(kind: Kind, files: Sequence[ReadFile], options: ImportRequest, fetched: Fetched | None) -> None:
    problems = [problem for file in files for problem in file.problems]
    if problems and not options.skip_bad_rows:
        bad = counted(len({(problem.source, problem.row) for problem in problems}), "bad row")
        raise InputError(problems, f"Nothing was imported: {bad}. Fix the file, or pass {option('skip_bad_rows')}.")
    for file in (each for each in files if len(each.problems) > max(len(each.records), _FEW_BAD)):
        log.warning("%s: most rows are bad, so the others may be misread too. Check that the header fits.", file.name)
    # New rows that are all skipped still move the mark.
    for file in () if fetched and fetched.last else files:
        if not file.records and (file.problems or options.mode != "replace"):
            raise InputError([*file.problems, Problem(file.name, "there is no row to import")])
    if kind == "attractions":
        headings = (each for file in files for each in (*file.other_columns, *file.mapping.values()))
        check_headings(options.publish, headings)


@contextmanager
def _writing(folder: Path, options: ImportRequest) -> Iterator[Store]:
    """A dry run goes through every step, and then takes it all back. It does not even create the project."""
    scratch = TemporaryDirectory() if options.dry_run and not exists(folder) else nullcontext(folder)
    with scratch as where, open_store(Path(where), write=True) as store:
        before = store.sources()
        yield store
        if options.dry_run:
            store.roll_back()
        elif options.undoable:
            record_import(store, before)


def _tell_of_columns(store: Store, files: Sequence[ReadFile], options: ImportRequest) -> None:
    """Say who can see the columns that are no field, and which of them might be worth publishing."""
    decided, told = store.edits.published(), []
    worthy = worth_publishing([row for file in files for row in cast("list[Attraction]", file.records)])
    for file in files:
        notes = Notes()
        public = [each for each in file.other_columns if is_public(each, options.publish_all, decided)]
        private = [each for each in file.other_columns if each not in public]
        if public:
            notes.add(f"kept as extra, and public: {listed_headings(public)}.")
        if private:
            notes.add(f"kept as extra, for the owner alone: {listed_headings(private)}.")
        if undecided := [each for each in private if each in worthy and fold(each) not in decided]:
            notes.add(
                f"might be worth publishing: {listed_headings(undecided)}. To show one to visitors and use it in "
                f"the graph, pass {option('publish', 'COLUMN')}, or later run: sightgraph publish COLUMN"
            )
        told.append((file.name, notes))
    tell(told)
