"""Building the graph from the store, and updating it by what has changed there. Both give the same arrays."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from sightgraph.core.arrays import Indices
from sightgraph.core.events import REVIEW
from sightgraph.core.machine import without_garbage_collection
from sightgraph.core.names import counted
from sightgraph.core.records import ANONYMOUS, Attraction, Fact, Review, Triple
from sightgraph.graph.catalogue import AttractionColumns, Catalogue
from sightgraph.graph.columns import Texts, equal, position
from sightgraph.graph.graph import Graph
from sightgraph.graph.interactions import Interactions
from sightgraph.ingest.enrich.evidence import Evidence
from sightgraph.ingest.enrich.inferences import Inferences
from sightgraph.ingest.graph_build import reviews
from sightgraph.ingest.graph_build.area_names import EnglishNames
from sightgraph.ingest.graph_build.attractions import Attractions, attractions_of, updated_attractions
from sightgraph.ingest.graph_build.completion import completed
from sightgraph.ingest.graph_build.extracted import standing
from sightgraph.ingest.graph_build.records import Records, anonymous_facts, read_records
from sightgraph.ingest.graph_build.rows import Rows
from sightgraph.ingest.graph_build.vocabulary import Vocabulary, vocabulary_of
from sightgraph.ingest.resolve.repeated_reviews import merge_reviews
from sightgraph.store.changes import Change, Ids
from sightgraph.store.store import Store

log = logging.getLogger(__name__)

_MANY_ROWS = 50_000


@dataclass(frozen=True)
class Snapshot:
    """A graph, with all that the next update starts from. `facts` are the catalogue's."""

    attractions: Attractions
    vocabulary: Vocabulary
    facts: Indices
    interactions: Interactions

    @property
    def rows(self) -> Rows:
        return self.attractions.rows

    @cached_property
    def graph(self) -> Graph:
        values: dict[str, Any] = {each.name: getattr(self.rows, each.name) for each in fields(AttractionColumns)}
        for name in "entities", "labels", "kinds", "entity_kinds", "relations":
            values[name] = getattr(self.vocabulary, name)
        prominence, inferences = self.attractions.prominence, self.attractions.inferences
        catalogue = Catalogue(
            **values,
            facts=self.facts,
            prominence=prominence,
            inferred_cities=inferences.cities,
            findings=inferences.found,
        )
        signed = int((self.interactions.log.kinds == REVIEW).sum())
        stored = signed - len(self.vocabulary.visited) + int(self.rows.anonymous_counts.sum())
        return Graph.of(catalogue, self.interactions, stored)


SNAPSHOT_CLASSES = Snapshot, Attractions, Evidence, Inferences, Rows, Vocabulary, Interactions


def build_graph(attractions: Sequence[Attraction], triples: Sequence[Triple] = ()) -> Graph:
    """A graph without users. The attractions come sorted by id, and the triples sorted."""
    known = attractions_of(Records(completed(attractions, (), ()), [], []))
    vocabulary = vocabulary_of(known.rows, triples, {}, texts_were_read=False)
    nobody = reviews.interactions_of((), (), (), {}, vocabulary)
    return Snapshot(known, vocabulary, vocabulary.facts(known.rows), nobody).graph


@without_garbage_collection()
def built(store: Store) -> Snapshot:
    if (rows := sum(each.rows for each in store.sources() if not each.retired)) > _MANY_ROWS:
        log.info("Building the graph from %s, which later commands reuse.", counted(rows, "row"))
    records = read_records(store, None)
    attractions = attractions_of(records)
    vocabulary = _read_vocabulary(store, attractions.rows, {})
    interactions = _read_interactions(store, None, records.extracted, attractions.rows, vocabulary)
    return Snapshot(attractions, vocabulary, vocabulary.facts(attractions.rows), interactions)


@without_garbage_collection()
def updated(store: Store, old: Snapshot, change: Change) -> Snapshot:
    """Reads only the attractions and users that the change touches. What it leaves alone stays the same object."""
    if change.attractions is None:
        return built(store)
    touched = {*change.attractions, *store.identities.mains_of(change.attractions)}
    fresh = read_records(store, touched)
    users = set(change.users or ())
    # An id that moves takes its reviews with it, and the facts that name it.
    if moved := _moved_ids(old.rows, touched, fresh):
        users |= store.reviewers_of(moved) | store.events.users_of(moved)
        if naming := store.facts.stated_near(moved):
            users |= {user for _, user in naming if user}
            touched |= store.identities.mains_of([attraction for attraction, _ in naming])
            fresh = read_records(store, touched)
    attractions = updated_attractions(store, old.attractions, touched, fresh)
    rows, vocabulary, facts = attractions.rows, old.vocabulary, old.facts
    if change.triples or _has_other_vocabulary(old, rows):
        vocabulary = _read_vocabulary(store, rows, old.vocabulary.english_names)
        users |= {user for user, _ in _triple_visits(old.vocabulary) ^ _triple_visits(vocabulary)}
    if vocabulary is not old.vocabulary or rows.bands is not old.rows.bands:
        facts = vocabulary.facts(rows)
    new = Snapshot(attractions, vocabulary, facts, old.interactions)
    if change.users is None:
        everyone = _read_interactions(store, None, anonymous_facts(store), rows, vocabulary)
        return replace(new, interactions=everyone)
    return replace(new, interactions=_updated_interactions(store, old, new, users, touched, fresh.extracted))


def with_same_indices(store: Store, old: Snapshot, change: Change) -> Snapshot | None:
    """The catalogue updated beside the old reviews, or None if an attraction or a user would get another index."""
    if change.attractions is None or change.triples:
        return None
    touched = {*change.attractions, *store.identities.mains_of(change.attractions)}
    if _moved_ids(old.rows, touched, read_records(store, touched)):
        return None
    new = updated(store, old, Change(change.attractions))
    return new if equal(new.interactions.users, old.interactions.users) else None


def _has_other_vocabulary(old: Snapshot, rows: Rows) -> bool:
    has_changed = (getattr(rows, name) is not getattr(old.rows, name) for name in ("other_ids", "names", "statements"))
    return any(has_changed) or sorted(rows.bands.values.distinct) != old.vocabulary.bands


def _updated_interactions(
    store: Store, old: Snapshot, new: Snapshot, users: set[str], touched: set[str], extracted: Sequence[Fact]
) -> Interactions:
    kept = old.interactions
    rewritten = [at for each in touched if (at := position(old.rows.ids, each)) is not None]
    has_anonymous_claims = any(fact.user == ANONYMOUS for fact in extracted) or (kept.claims[:, 0] < 0).any()
    must_read = users or (touched and has_anonymous_claims)
    if must_read:
        kept = reviews.without(kept, users, rewritten)
    if new.vocabulary is not old.vocabulary and (len(kept.log) or len(kept.claims)):
        kept = reviews.renumbered(kept, *_new_indices(old, new, touched))
    if not must_read:
        return kept
    return reviews.merged(kept, users, _read_interactions(store, users, extracted, new.rows, new.vocabulary))


def _new_indices(old: Snapshot, new: Snapshot, touched: Collection[str]) -> tuple[Indices, Indices]:
    """For the attractions that stay and the aspects, and for the relations that stay."""

    def staying(ours: Texts, theirs: Texts) -> Indices:
        gone = [position(ours, each) for each in touched if position(theirs, each) is None]
        return np.delete(np.arange(len(ours)), [at for at in gone if at is not None])

    entities = np.full(len(old.vocabulary.entities), -1, np.int32)
    entities[staying(old.rows.ids, new.rows.ids)] = staying(new.rows.ids, old.rows.ids)
    entities[old.vocabulary.aspects] = new.vocabulary.aspects
    relations = {name: at for at, name in enumerate(new.vocabulary.relations)}
    return entities, np.array([relations.get(name, -1) for name in old.vocabulary.relations], np.int32)


def _moved_ids(rows: Rows, touched: Collection[str], fresh: Records) -> set[str]:
    """The ids that came, went or lead to another attraction now."""
    present = ((main, at) for main in touched if (at := position(rows.ids, main)) is not None)
    before = {(each, main) for main, at in present for each in (main, *rows.other_ids[at])}
    after = {(each, main.id) for main in fresh.attractions for each in (main.id, *main.other_ids)}
    return {each for each, _ in before ^ after}


def _triple_visits(vocabulary: Vocabulary) -> set[tuple[str, str]]:
    return set(zip(vocabulary.visitors, vocabulary.entities.take(vocabulary.visited), strict=True))


def _read_vocabulary(store: Store, rows: Rows, english_names: EnglishNames) -> Vocabulary:
    return vocabulary_of(rows, store.triples(), english_names, texts_were_read=bool(store.facts.origins()))


def _read_interactions(
    store: Store, users: Ids, extracted: Sequence[Fact], rows: Rows, vocabulary: Vocabulary
) -> Interactions:
    """Of these users, with the claims among `extracted` too."""
    if users is None:
        stored, facts = store.reviews(with_text=True), store.facts.read()
    else:
        stored, facts = (each for user in users for each in store.reviews_by(user)), store.facts.from_users(users)
    indices = {each: index for index, each in enumerate(rows.ids)}
    signed = merge_reviews(each for each in stored if each.user != ANONYMOUS and each.attraction in indices)
    visited = zip(vocabulary.visitors, vocabulary.entities.take(vocabulary.visited), strict=True)
    visits = [Review(user, attraction) for user, attraction in visited if users is None or user in users]
    claimed = [*(each for each in extracted if each.attraction in indices), *standing(facts, (), signed)]
    return reviews.interactions_of([*visits, *signed], store.events.actions(users), claimed, indices, vocabulary)
