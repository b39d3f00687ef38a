"""Sentences for paths of the graph. The words themselves are data, in text/locales/."""

import math
import re
from functools import cache, partial

import numpy as np

from sightgraph.core.arrays import Flags
from sightgraph.core.categories import Category, classify, find_category
from sightgraph.core.checks import check_choice
from sightgraph.core.chinese import HAN
from sightgraph.core.events import SAVE
from sightgraph.core.names import LANGUAGES, is_in_script
from sightgraph.core.periods import find_period
from sightgraph.graph.graph import Graph, per_graph
from sightgraph.graph.links import DIRECT
from sightgraph.graph.ontology import NEAR, USER_RELATIONS
from sightgraph.graph.public import PublicGraph
from sightgraph.recommend.explain.standings import city_entities, standing_of, world_heritage
from sightgraph.text.locales import phrases

_WELL_RATED, _LEADING, _FEW_LIKES = 4.5, 10, 3
_SAYS_PERIOD = re.compile(r"dynasty|period|\bera\b|century|\bage\b|[代朝期纪]$|ยุค|สมัย", re.IGNORECASE)


def group_heading(group: str, language: str) -> str:
    return phrases(language, "reasons").say(f"groups.{group}")


@per_graph
def _is_reviewed(graph: Graph) -> Flags:
    return np.bincount(graph.log.attractions, minlength=graph.attraction_count) > 0


@per_graph
def _has_likes(graph: Graph) -> bool:
    return bool(graph.like_counts.any())


@per_graph
def _has_pending(graph: Graph) -> bool:
    """Then some of what counts as likes are only views, and must not be called likes."""
    return bool(graph.visits.pending.any())


class Wording:
    def __init__(self, graph: Graph, language: str) -> None:
        check_choice("language", language, *LANGUAGES)
        self._graph, self._language, self._phrases = graph, language, phrases(language, "reasons")
        self._standing_of = cache(partial(standing_of, graph))
        self._names: dict[int, str] = {}
        self._values: dict[tuple[int, str], str] = {}

    def name(self, entity: int) -> str:
        if entity not in self._names:
            self._names[entity] = self._graph.name(entity, self._language)
        return self._names[entity]

    def like(self, attraction: int, rating: float, kind: int, *, stored: bool) -> str:
        """An attraction of the user's history, with how they came to like it."""
        form = "rated" if not math.isnan(rating) else USER_RELATIONS[kind] if stored or kind else "named"
        return self._phrases.say(f"like.{form}", name=self.name(attraction), rating=f"{rating:.3g}")

    def pending(self, kind: int) -> str:
        return self.say("pending_saved" if kind == SAVE else "pending_viewed")

    def month(self, key: str, month: int) -> str:
        from babel.dates import get_month_names

        return self.say(key, month=get_month_names("wide", locale=self._language)[month])

    def shared(self, link: int, fact: int, like: str) -> str:
        """What an attraction has in common with `like`; `fact` is one of the link's."""
        graph = self._graph
        entity, relation = graph.links.entities.item(link), graph.relations[graph.links.relations.item(link)]
        if entity == DIRECT:
            return self.say("near" if relation == NEAR else "direct", relation=relation, like=like)
        if (value := self._values.get((entity, relation))) is None:
            value = self._values[entity, relation] = self._value(entity, relation)
        if graph.facts.item(fact, 0) == entity or entity < graph.attraction_count:
            return self.say("incoming", relation=relation, value=value, like=like)
        template = self._phrases["values"].get(graph.entities[entity]) or self._phrases["shared"].get(relation)
        return str((template or self._phrases["other"]["outgoing"]).format(relation=relation, value=value, like=like))

    def visited_with(self, count: int, like: str) -> str:
        if _has_pending(self._graph):
            return self.say("interest_with" if count > 2 else "akin", count=f"{count:,}", like=like)
        return self.say(
            {1: "visited_with_one", 2: "visited_with_two"}.get(count, "visited_with"), count=f"{count:,}", like=like
        )

    def distance(self, km: float, like: str) -> str:
        if km < 0.95:
            return self.say("metres", count=f"{max(round(km * 20), 1) * 50}", like=like)
        return self.say("kilometres", count=f"{km:.2g}", like=like)

    def described_alike(self, like: str) -> str:
        return self.say("described_alike", like=like)

    def akin(self, joined: bool, like: str) -> str:
        """For a like that counts through the model's vectors, rather than through a path."""
        return self.say("akin" if joined else "no_path", like=like)

    def taste(self, fact: int) -> str:
        _, relation, entity = self._graph.facts[fact].tolist()
        return self.say("taste", value=self._value(entity, self._graph.relations[relation]))

    def wish(self, attraction: int, *, names_its_kind: bool) -> str:
        if not (kind := self.kind(attraction)):
            return self.say("wish_described")
        return self.say("taste", value=kind) if names_its_kind else self.say("wish_kind", kind=kind)

    def kind(self, attraction: int) -> str | None:
        """Its main kind, in the reader's language."""
        category = find_category(self._graph.main_kinds[attraction] or "")
        return category and self._label(category)

    def shared_kind(self, kind: Category, like: str) -> str:
        return self._phrases.say("shared.category", value=self._label(kind), like=like)

    def _label(self, category: Category) -> str:
        return category.zh if self._language == "zh" else category.en

    def popular(self, attraction: int, *, promising: bool = False) -> str:
        """`promising` says that popularity gave a good part of the score, also if the place has no likes."""
        graph = self._graph
        like_count = graph.like_counts[attraction]
        if like_count < _FEW_LIKES and (standing := self._standing(attraction)):
            return self.say("world_heritage", reason=standing) if world_heritage(graph)[attraction] else standing
        if like_count:
            key = "interest" if _has_pending(graph) else "popular"
            return self.say(f"{key}_one" if like_count == 1 else key, count=f"{like_count:,}")
        if graph.fames[attraction] > 1:
            return self.say("famous", count=f"{graph.fames[attraction]:.0f}")
        if (rating := graph.ratings[attraction]) >= _WELL_RATED:
            return self.say("scored", rating=f"{rating:.3g}")
        if graph.review_counts[attraction] > 0 or not np.isnan(rating):
            return self._described(attraction)
        if isinstance(graph, PublicGraph):
            return self.say("little_known")
        if _is_reviewed(graph)[attraction]:
            return self.say("unliked")
        return self.say("promising" if promising and _has_likes(graph) else "unknown")

    def _standing(self, attraction: int) -> str | None:
        """How its prominence compares with that of its city's other sights, if that sets it apart."""
        (overall, of_kind), kind = self._standing_of(attraction), self.kind(attraction)
        kind = None if self._graph.main_kinds[attraction] in self._phrases["uncountable_kinds"] else kind
        if overall == 1:
            key = "first"
        elif of_kind == 1 and kind:
            key = "first_of_kind"
        elif overall <= _LEADING:
            key = "leading"
        elif of_kind <= _LEADING and kind:
            key = "leading_of_kind"
        else:
            return None
        return self.say(key, kind=kind or "", lower_kind=(kind or "").lower(), where=self._where(attraction))

    def _described(self, attraction: int) -> str:
        return self.say("described", kind=self.kind(attraction) or self.say("sight"), where=self._where(attraction))

    def _where(self, attraction: int) -> str:
        city = city_entities(self._graph)[attraction]
        if city < 0:
            return self.say("catalogue")
        # Chinese sources translate the 市 of a city's name, which nobody says in English.
        return self.name(city).removesuffix(" City") if HAN.search(self._graph.labels[city][0]) else self.name(city)

    def say(self, key: str, **values: str) -> str:
        return self._phrases.say(f"other.{key}", **values)

    def _value(self, entity: int, relation: str) -> str:
        label = self.name(entity)
        if relation == "category" and not is_in_script(label, self._language) and (known := classify(label)):
            return self._label(known[0])
        if relation != "dynasty":
            return label
        if period := find_period(label):
            return period.zh if self._language == "zh" else period.en
        return label if _SAYS_PERIOD.search(label) else self._phrases.say("period", value=label)
