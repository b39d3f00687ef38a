"""What a question means, whatever its language. Attractions and entities are indices of the graph."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from sightgraph.core.hours import DAY_MINUTES

AREAS = ("country", "province", "city", "district")
MEASURES = ("price", "rating", "visit_minutes", "review_count", "distance")
"""The built-in fields that can be bounded and ranked."""
COLUMN_OF = {"year": "dynasty", "opens": "opening_hours", "closes": "opening_hours", "fame": "review_count"}
"""The column that tells of a field which is only ranked by."""

Kind = Literal["facts", "check", "compare", "distance", "search", "count", "recommend", "plan", "clarify", "unclear"]


@dataclass(frozen=True)
class Has:
    """Linked to any of the entities. It goes by `names`, or else by the first entity's."""

    relation: str
    entities: tuple[int, ...]
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Named:
    """Stands in for a category that the data does not use: one of its words is in the name."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Range:
    """A number between the bounds, which count unless `strict`."""

    field: str
    low: float | None = None
    high: float | None = None
    strict: bool = False
    currency: str | None = None


@dataclass(frozen=True)
class Near:
    """Within `km` of a place, or else what the graph knows to be near it."""

    place: int
    km: Range | None = None


@dataclass(frozen=True)
class Order:
    """`origin` is where a distance is measured from."""

    field: str
    descending: bool
    origin: int | None = None


@dataclass(frozen=True)
class Beats:
    """Comes before a place in this order: cheaper than it, or older."""

    order: Order
    place: int


@dataclass(frozen=True)
class Day:
    """A day as people name it. Weekdays count from Monday as 0, and from 7 they are next week's."""

    offset: int = 0
    weekday: int | None = None
    month: int | None = None
    day: int | None = None
    year: int | None = None

    def dates(self, today: date) -> list[date]:
        """The next such date, or all of a month that was named without a day."""
        if self.weekday is not None:
            ahead = self.weekday - today.weekday()
            return [today + timedelta(ahead if self.weekday >= 7 else ahead % 7)]
        if self.month is None:
            return [today + timedelta(self.offset)]
        first = date(self.year, 1, 1) if self.year else today
        year = (first + timedelta(ahead) for ahead in range(366))
        return [each for each in year if each.month == self.month and self.day in (None, each.day)]


@dataclass(frozen=True)
class Open:
    """Open at some time from minute `start` up to `end`, or `throughout`, on each of the days.

    Without days, any day of the coming week will do. With `now`, the time is the place's own.
    """

    days: tuple[Day, ...] = ()
    start: int = 0
    end: int = DAY_MINUTES
    throughout: bool = False
    now: bool = False


@dataclass(frozen=True)
class Is:
    place: int


@dataclass(frozen=True)
class Not:
    part: "Condition"


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Condition", ...]


Condition = Has | Named | Range | Near | Beats | Open | Is | Not | AnyOf | AllOf


@dataclass(frozen=True)
class Query:
    """`places` are what the question is about: its subjects, the likes, the must-sees or the namesakes.

    With `best`, only the first in `order` are wanted. `settings` are the planner's, `base` is where its days begin,
    and an `exclusive` plan has only the kinds that were named. `unread` are the words that meant nothing, and
    `remarks` the clauses that asked nothing. `absent` are the names that stand as a city's, and are none of the graph.
    """

    kind: Kind
    places: tuple[int, ...] = ()
    fields: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()
    order: Order | None = None
    best: bool = False
    limit: int | None = None
    yes_no: bool = False
    likes: tuple[int, ...] = ()
    settings: tuple[tuple[str, str | int], ...] = ()
    base: int | None = None
    exclusive: bool = False
    unread: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()


def leaves(*conditions: Condition) -> list[Condition]:
    """The simple conditions that these are made of."""
    found: list[Condition] = []
    for each in conditions:
        if isinstance(each, AnyOf | AllOf):
            found += leaves(*each.parts)
        else:
            found += leaves(each.part) if isinstance(each, Not) else [each]
    return found


def column_of(condition: Condition) -> str:
    """The column or relation that a condition tests; of several, the first."""
    match leaves(condition)[0]:
        case Has(relation=name) | Range(field=name) | Beats(order=Order(field=name)):
            return name
        case Near():
            return "distance"
        case Open():
            return "opening_hours"
    return "name"


def asks_now(*conditions: Condition) -> bool:
    return any(isinstance(each, Open) and each.now for each in leaves(*conditions))


def is_area(condition: Condition) -> bool:
    return not isinstance(condition, Not) and all(column_of(each) in AREAS for each in leaves(condition))
