"""Stored rules: steering that holds for every list between two dates."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from sightgraph.core.errors import ConfigError, InputError, NotFoundError
from sightgraph.core.requests.fields import Data
from sightgraph.core.requests.lists import MOST_BOOST, RuleRequest, Steering
from sightgraph.core.spelling import option
from sightgraph.graph.filters.published import published_condition
from sightgraph.graph.graph import Graph
from sightgraph.store.database import open_store
from sightgraph.store.store import Store

MOST_RULES = 200


class Rule(NamedTuple):
    """Places go by id. `start` and `end` are ISO 8601, and by this machine's clock unless they have a zone."""

    name: str = ""
    exclude: Sequence[str] = ()
    pin: Sequence[str] = ()
    boost: Mapping[str, float] = MappingProxyType({})
    candidates: Sequence[str] | None = None
    where: Sequence[str] = ()
    variety: float = 0
    start: str | None = None
    end: str | None = None

    def state(self, now: datetime | None = None) -> Literal["waiting", "active", "ended"]:
        now = (now or datetime.now()).astimezone()
        if self.start and now < _moment(self.start, is_end=False):
            return "waiting"
        return "ended" if self.end and now >= _moment(self.end, is_end=True) else "active"

    def to_dict(self) -> dict[str, Any]:
        lists = {name: list(getattr(self, name)) for name in ("exclude", "pin", "where")}
        return self._asdict() | lists | {"boost": dict(self.boost), "state": self.state()}


def rule_of(graph: Graph, asked: Steering, unknown: list[str] | None = None) -> Rule:
    """The steering with its places by id. Given `unknown`, a place that is not there goes to it and is no error."""

    def ids_of(places: Iterable[str]) -> list[str]:
        return [graph.entities[each] for each in known_places(graph, places, unknown)]

    boosts: dict[str, float] = {}
    for place, factor in asked.boosts():
        for each in ids_of([place]):
            boosts[each] = compounded(boosts.get(each, 1), factor)
    candidates = None if asked.candidates is None else _candidates(graph, asked.candidates)
    rule = Rule("", ids_of(asked.exclude), ids_of(asked.pin), boosts, candidates)
    if both := set(rule.pin) & set(rule.exclude):
        raise ConfigError(f"{min(both)!r} is in both {option('pin')} and {option('exclude')}.", field="pin")
    return rule


def compounded(boost: float, factor: float) -> float:
    """Two boosts of one place multiply, within the limits of one."""
    return min(max(boost * factor, 1 / MOST_BOOST), MOST_BOOST)


def known_places(graph: Graph, places: Iterable[str], unknown: list[str] | None) -> list[int]:
    """Each once. A name that several attractions share is always an error."""
    found = []
    for place in places:
        try:
            found.append(graph.places.find(place))
        except NotFoundError:
            if unknown is None or graph.places.matches(place):
                raise
            unknown.append(place)
    return list(dict.fromkeys(found))


def add_rule(folder: Path, graph: Graph, asked: RuleRequest) -> Rule:
    for text in asked.where:
        published_condition(graph, text)
    start, end = _iso_text(asked.start, "start"), _iso_text(asked.end, "end")
    if start and end and _moment(end, is_end=True) <= _moment(start, is_end=False):
        raise ConfigError(f"{option('end')} is before {option('start')}.", field="end")
    rule = rule_of(graph, asked)._replace(
        name=asked.name, where=asked.where, variety=asked.variety, start=start, end=end
    )
    if not rule.name:
        raise ConfigError("The rule's name is blank.", field="name")
    with open_store(folder, write=True) as store:
        if len(store.rules.all().keys() - {rule.name}) >= MOST_RULES:
            raise ConfigError(f"A project has at most {MOST_RULES} rules. Remove those that have ended.")
        store.rules.save(rule.name, {key: each for key, each in rule.to_dict().items() if key not in ("name", "state")})
    return rule


def remove_rule(folder: Path, name: str) -> None:
    with open_store(folder) as store:
        if name not in (rules := store.rules.all()):
            known = f"The rules are: {', '.join(rules)}." if rules else "There are none."
            raise NotFoundError(f"There is no rule {name[:200]!r}. {known}", field="name")
    with open_store(folder, write=True) as store:
        store.rules.remove(name)


def stored_rules(store: Store) -> list[Rule]:
    return [Rule(name, **values) for name, values in store.rules.all().items()]


def _candidates(graph: Graph, data: Data) -> list[str]:
    try:
        from sightgraph.ingest.rows.reviews import read_candidates

        return [graph.entities[each] for each in dict.fromkeys(read_candidates(data, graph.places))]
    except InputError as error:
        error.field = "candidates"
        raise


def _iso_text(stated: str | date | None, field: str) -> str | None:
    if stated is None:
        return None
    text = str(stated).strip()
    try:
        moment = date.fromisoformat(text) if len(text) <= len("2025-05-01") else datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or not 1971 <= moment.year < 3000:
        fix = "use a date such as 2025-05-01, or a time such as 2025-05-01T14:30+08:00"
        raise ConfigError(f"{option(field)} is {text[:200]!r}; {fix}.", field=field)
    return moment.isoformat()


def _moment(text: str, *, is_end: bool) -> datetime:
    """A last date counts in full."""
    return (datetime.fromisoformat(text) + timedelta(days=is_end and "T" not in text)).astimezone()
