"""Users' histories as the store has them, which may be later than the graph was built."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.ingest.cells.users import user_id
from sightgraph.ingest.graph_build.reviews import log_of
from sightgraph.ingest.resolve.repeated_reviews import merge_reviews
from sightgraph.store.database import open_store


def stored_histories(folder: Path, graph: Graph, users: Sequence[str], before: float = np.inf) -> Visits:
    """`before` is a time in seconds."""
    cleaned = list(map(user_id, users))
    distinct = {user: row for row, user in enumerate(dict.fromkeys(cleaned))}
    with open_store(folder) as store:
        reviews = [each for user in distinct for each in merge_reviews(store.reviews_by(user))]
        actions = store.events.actions(distinct)
    indices = graph.places.by_id
    reviews = [each for each in reviews if each.attraction in indices and (each.seconds or 0) < before]
    actions = [each for each in actions if each[1] in indices and (each[3] or 0) < before]
    histories = log_of(reviews, actions, distinct, indices)[0].visits(len(distinct))
    histories = replace(histories, users=np.array([graph.user_indices.get(user, -1) for user in distinct], int))
    return histories if len(distinct) == len(users) else histories.select(np.array([*map(distinct.get, cleaned)]))
