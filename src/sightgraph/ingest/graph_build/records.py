"""Reading attractions from the store, with all that follows from each one's own record."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from sightgraph.core.records import Attraction, Fact, Review
from sightgraph.ingest.graph_build.completion import Completion
from sightgraph.ingest.graph_build.extracted import standing
from sightgraph.ingest.resolve.repeated_reviews import merge_reviews
from sightgraph.store.changes import Ids
from sightgraph.store.store import Store


class Records(NamedTuple):
    """Completed attractions by id, their reviews without a user, and the facts that no user's comment gives."""

    attractions: list[Attraction]
    anonymous: list[Review]
    extracted: list[Fact]
    twins: Mapping[str, str] = MappingProxyType({})


def read_records(store: Store, ids: Ids) -> Records:
    """Of the attractions that have these ids, or else of all, except the hidden ones."""
    mains = None if ids is None else sorted(store.identities.mains_of(ids) - store.edits.hidden())
    completion = Completion(store, mains)
    attractions, anonymous = completion.each(lambda each: each), completion.anonymous
    return Records(
        attractions, anonymous, standing(completion.facts, attractions, anonymous), store.identities.twins(mains)
    )


def anonymous_facts(store: Store) -> list[Fact]:
    """Those that were read in the reviews without a user."""
    return standing(store.facts.read(), (), merge_reviews(store.unsigned_reviews(None)))
