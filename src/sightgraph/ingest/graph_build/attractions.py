"""From attractions' records, through what is inferred from them all, to their rows in the graph."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sightgraph.core.arrays import Floats
from sightgraph.core.processes import in_blocks
from sightgraph.graph.columns import position, replaced, stacked
from sightgraph.ingest.enrich.evidence import Evidence, evidence_of
from sightgraph.ingest.enrich.inferences import Inferences, inferences_of, updated_inferences
from sightgraph.ingest.graph_build.records import Records, read_records
from sightgraph.ingest.graph_build.rows import Rows, rows_of
from sightgraph.store.store import Store


@dataclass(frozen=True)
class Attractions:
    """Each field has a row for each attraction, in the order of ids."""

    evidence: Evidence
    inferences: Inferences
    prominence: Floats
    rows: Rows


def attractions_of(records: Records) -> Attractions:
    attractions = records.attractions
    evidence = stacked(in_blocks(evidence_of, attractions))
    inferences = inferences_of(evidence)

    def some_rows(indices: Sequence[int]) -> Rows:
        inferred = [inferences.applied(attractions[index], index) for index in indices]
        return rows_of(inferred, records.anonymous, records.extracted, records.twins)

    rows = stacked(in_blocks(some_rows, range(len(attractions))))
    return Attractions(evidence, inferences, inferences.prominence(evidence), rows)


def updated_attractions(store: Store, old: Attractions, touched: Collection[str], fresh: Records) -> Attractions:
    """`fresh` are the records of the touched ids. Those of others are read only if their inferred values change."""
    evidence = replaced(old.evidence, touched, evidence_of(fresh.attractions))
    inferences, others = updated_inferences(old.inferences, old.evidence, evidence, touched)
    if others.difference(touched):
        fresh = read_records(store, touched := others.union(touched))
    inferred = [inferences.applied(each, position(evidence.ids, each.id) or 0) for each in fresh.attractions]
    rows = replaced(old.rows, touched, rows_of(inferred, fresh.anonymous, fresh.extracted, fresh.twins))
    is_as_known = all(value is getattr(old.evidence, name) for name, value in vars(evidence).items())
    return Attractions(evidence, inferences, old.prominence if is_as_known else inferences.prominence(evidence), rows)
