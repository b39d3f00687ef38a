"""From a request to its lists: whom they are for, how they are steered, and which model makes them."""

import logging
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.errors import NotFoundError
from sightgraph.core.names import split_values
from sightgraph.core.progress import Progress
from sightgraph.core.requests.lists import ListRequest, RecommendManyRequest, RecommendRequest, RelatedRequest
from sightgraph.graph.filters.request import allowed_by
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.ingest.cells.users import user_id
from sightgraph.ingest.graph_build.reader import AttractionReader
from sightgraph.recommend.batch.audience import Audience, Member
from sightgraph.recommend.batch.stream import ListStream
from sightgraph.recommend.cards import with_cards
from sightgraph.recommend.lists import ListMaker
from sightgraph.recommend.results import Recommendation, Recommendations
from sightgraph.recommend.steering.finishing import Finisher, Label, list_id_of
from sightgraph.recommend.steering.impressions import SET_FACTOR, SINKING
from sightgraph.recommend.steering.rules import Rule, known_places
from sightgraph.recommend.steering.setup import ListSetup, permitted_by, setup_of
from sightgraph.recommend.travellers import LiveState, Traveller, active_rules, histories_of

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ListRequests:
    """`hidden_ids` is called only for a place that the graph lacks."""

    folder: Path
    lists: ListMaker
    reader: AttractionReader
    hidden_ids: Callable[[], Container[str]]
    stored_rules: Callable[[], Sequence[Rule]]

    def recommend(self, asked: RecommendRequest) -> Recommendations:
        graph, unknown = self.lists.graph, list[str]()
        named = asked.group if asked.user is None else (asked.user, *asked.group)
        users = list(dict.fromkeys(map(user_id, named)))
        histories = latest = self.lists.histories_of(users) if users else None
        own = self._newcomer(asked.like, asked.dislike, unknown, must_know_one=not (users or asked.members))
        others = [self._newcomer(_likes(graph, each), (), unknown, must_know_one=False) for each in asked.members]
        setup, state = self._prepared(asked, users, unknown, asked.list)
        if state.shown:
            from sightgraph.ingest.graph_build.histories import stored_histories

            histories = stored_histories(self.folder, graph, users, before=state.shown)
        # A group is no single user of an experiment.
        label, factor = self._label(asked.model, state, users[0] if users and not asked.is_group else None)
        party = [
            Traveller(user, history, state.personal(user, factor))
            for user, history in zip(users, histories.blocks(1) if histories else (), strict=True)
        ]
        if len(party) == 1 and not others:
            party = [party[0].looking_at(own)]
        elif len(own.attractions) or not (party or others):
            party.append(Traveller(None, own))
        party += [Traveller(None, each) for each in others]

        is_detail_page = party[0].personal.background is not None
        finisher = Finisher(graph, replace(setup, rule_pins=()) if is_detail_page else setup, label)
        lines = self.lists.recommend(
            party, finisher.allowed, setup.options, model=label.key, tastes=asked.tastes, adjustments=setup.adjustments
        )
        user = party[0].user if len(party) == 1 else None
        finished = finisher.finish(lines, user, histories_of(party), state.showings(user), *asked.tastes)
        if asked.list:
            # The others keep their ranks.
            gone = set(graph.entities.take(latest.decided.attractions)) if latest else ()
            finished = [
                line._replace(list=asked.list) for line in finished if line.pinned or line.attraction not in gone
            ]
        return self._with_notes(finished, asked.cards, unknown, setup.unjudged)

    def recommend_many(self, asked: RecommendManyRequest, progress: Progress) -> ListStream:
        lists, (audience, setup) = self.lists, self.audience(asked, asked.users)
        scorers = {key: lists.models.scorer(key, lists.revision, lists.graph) for key in audience.models}
        histories = lists.histories_of(audience.users)
        cards = self.reader if asked.cards else None
        return ListStream(audience, lists.graph, scorers, setup, histories, asked.reasons, cards, progress)

    def audience(self, asked: ListRequest, data: object) -> tuple[Audience, ListSetup]:
        pairs, unknown = Audience.read(self.lists.graph, data), list[str]()
        setup, state = self._prepared(asked, [user for user, _ in pairs], unknown)
        self._report(unknown)
        labels: dict[int | None, tuple[Label, float]] = {}
        members = []
        for user, city in pairs:
            if (arm := state.experiment and state.experiment.arm_of(user)) not in labels:
                labels[arm] = self._label(asked.model, state, user)
            label, factor = labels[arm]
            members.append(Member(user, city, label, state.personal(user, factor), state.showings(user)))
        return Audience(members), setup

    def related(self, asked: RelatedRequest, vectors_of: Callable[[Indices], Floats | None] | None) -> Recommendations:
        """Of the stored rules, those that leave places out apply."""
        from sightgraph.recommend.related.groups import related

        graph, unknown = self.lists.graph, list[str]()
        place = graph.places.find(asked.place)
        rules = active_rules(self.stored_rules(), asked.as_of) if asked.rules else []
        excluded = Rule(exclude=[graph.entities[each] for each in known_places(graph, asked.exclude, unknown)])
        allowed = allowed_by(graph, asked, permitted_by(graph, [excluded, *rules]))
        lines = related(graph, place, allowed, asked.k, asked.language, vectors_of)
        list_id = list_id_of(np.packbits(allowed).tobytes(), graph.entities[place])
        return self._with_notes(
            [line._replace(list=list_id, model="related") for line in lines], asked.cards, unknown, {}
        )

    def _prepared(
        self, asked: ListRequest, users: Sequence[str], unknown: list[str], continued: str | None = None
    ) -> tuple[ListSetup, LiveState]:
        state = LiveState.read(self.folder, self.lists.graph, asked, users, continued)
        rules = active_rules(self.stored_rules(), asked.as_of) if asked.rules else []
        return setup_of(self.lists.graph, asked, rules, unknown), state

    def _label(self, key: str, state: LiveState, user: str | None) -> tuple[Label, float]:
        """The model for a user, and its factor for an ignored impression."""
        lists, experiment, ending = self.lists, state.experiment, ""
        # A server takes a moment to load the models of a new experiment.
        if experiment and user is not None and all(map(lists.models.has, experiment.models)):
            key, ending = experiment.models[experiment.arm_of(user)], experiment.list_ending
        name, version, summary = lists.models.about(key, lists.revision, lists.graph)
        return Label(key, name, version, ending), summary.get(SINKING, SET_FACTOR)

    def _newcomer(
        self, likes: Sequence[str], dislikes: Sequence[str], unknown: list[str], *, must_know_one: bool
    ) -> Visits:
        """If nothing but unknown names says whom a list is for, a general list would only hide the mistake."""
        graph, missing = self.lists.graph, list[str]()
        liked = known_places(graph, likes, missing)
        if must_know_one and not liked and (strange := self._not_hidden(missing)):
            raise NotFoundError(graph.places.complaint(strange[0]), value=strange[0])
        unknown += missing
        return Visits.of_newcomer(liked, known_places(graph, dislikes, unknown))

    def _not_hidden(self, places: Sequence[str]) -> list[str]:
        """A browser keeps its likes, so one that has been hidden since is passed over in silence."""
        hidden = self.hidden_ids() if places else ()
        return [each for each in dict.fromkeys(places) if each not in hidden]

    def _report(self, unknown: Sequence[str]) -> list[str]:
        for place in (strange := self._not_hidden(unknown)):
            log.warning("%s It is passed over.", self.lists.graph.places.complaint(place, nearest=len(strange) == 1))
        return strange

    def _with_notes(
        self, lines: Sequence[Recommendation], cards: bool, unknown: Sequence[str], unjudged: dict[str, int]
    ) -> Recommendations:
        found = Recommendations(with_cards(self.reader, lines) if cards else lines)
        found.unknown_places, found.unjudged = self._report(unknown), unjudged
        return found


def _likes(graph: Graph, member: Sequence[str]) -> list[str]:
    """A text lists several places with | between them, unless it names one as it stands."""
    return [place for text in member for place in ([text] if graph.places.matches(text) else split_values(text))]
