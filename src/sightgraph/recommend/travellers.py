"""Whom a list is for, and what the store knows of them at this moment."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Indices
from sightgraph.core.requests.lists import ListRequest
from sightgraph.core.requests.request import DEFAULT_MODEL
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.steering.impressions import sunk
from sightgraph.recommend.steering.reranking import Personal
from sightgraph.recommend.steering.rules import Rule
from sightgraph.store.database import open_store
from sightgraph.store.experiments import Experiment


class Traveller(NamedTuple):
    """`user` is None for a newcomer."""

    user: str | None
    history: Visits
    personal: Personal = Personal()

    def looking_at(self, places: Visits) -> "Traveller":
        """Their list for a page about these places: the likes among them lead, and their own history has a say."""
        if not len(places.attractions):
            return self
        if places.liked.any():
            return Traveller(self.user, places, self.personal._replace(background=self.history))
        return self._replace(history=self.history.joined(places))


def histories_of(party: Sequence[Traveller]) -> list[Visits]:
    return [history for each in party for history in (each.history, each.personal.background) if history]


def decided_in(histories: Sequence[Visits]) -> Indices:
    """The places that anyone has named, been to, booked or dismissed."""
    return np.concatenate([each.attractions[~each.pending] for each in histories])


@dataclass(frozen=True)
class LiveState:
    """What is read from the store for each request, since no graph or model has it.

    `ignored` has, for each user, how often each place was shown to them in vain. `shown` is when a list that
    is being continued was first shown: what the users did since must not reorder its later pages.
    """

    experiment: Experiment | None
    ignored: Mapping[str, Mapping[int, int]]
    shown: float | None

    @classmethod
    def read(
        cls, folder: Path, graph: Graph, asked: ListRequest, users: Sequence[str], continued: str | None = None
    ) -> "LiveState":
        if not users:
            return cls(None, {}, None)
        with open_store(folder) as store:
            shown = store.events.first_shown(users, continued) if continued else None
            ignored, by_id = defaultdict[str, dict[int, int]](dict), graph.places.by_id
            for user, place, count in store.events.ignored(users, shown or np.inf):
                if place in by_id:
                    ignored[user][by_id[place]] = count
            return cls(store.experiments.running() if asked.model == DEFAULT_MODEL else None, dict(ignored), shown)

    def personal(self, user: str, factor: float) -> Personal:
        factors = ((place, sunk(count, factor)) for place, count in self.ignored.get(user, {}).items())
        return Personal({place: each for place, each in factors if each < 1})

    def showings(self, user: str | None) -> int:
        return sum(self.ignored.get(user or "", {}).values())


def active_rules(rules: Sequence[Rule], as_of: date | None) -> list[Rule]:
    now = as_of if as_of is None or isinstance(as_of, datetime) else datetime.combine(as_of, time(12))
    return [rule for rule in rules if rule.state(now) == "active"]
