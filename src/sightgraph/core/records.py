"""The kinds of record that users import. Ids are text; unknown is None."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

Kind = Literal["attractions", "reviews", "events", "triples"]
FactRelation = Literal["province", "city", "district", "dynasty", "near", "praised_for"]

LOWEST_RATING = 1.0
HIGHEST_RATING = 5.0
LIKE_RATING = 3.0
"""The lowest rating that counts as a like."""
VISIT_RATING = 4.0
"""What a visit without a rating, or a newcomer's like, weighs."""

ANONYMOUS = ""
"""The user of a review that names none. It informs the attraction, and is nobody's history."""

DESCRIPTION, COMMENT = "description", "comment"
"""The origins of facts that do not come from a text file."""

PLACE_FIELDS = ("country", "province", "city", "district", "address", "latitude", "longitude")
"""The fields that tell attractions of one name apart."""
FLAG_FIELDS = ("is_sight", "indoor", "for_children", "evening")
"""What sort of visit a place offers: true, false or unknown."""
DERIVED_FIELDS = ("classes", "kind", "best_months", "prominence", "aliases", "parts")
"""The fields that are worked out from the others, and never imported or edited."""
INFERRED = "inferred from"
"""How the source of a value starts if nobody stated it. What it rests on follows."""


class Attraction(NamedTuple):
    """A place, as one source gives it or as all its sources together do.

    `extra` holds the user's other columns, `original` the text of each cell that cleaning changed or
    could not read, and `sources` the source of each value. `year` is the first that its period's text names,
    below 0 for BC. `fame` is how many of Wikimedia's sites have a page on it. `credits` has the attribution and
    licence of each source that states them. `other_ids` are those of the rows that were fused with it, and
    `classes` the places of its categories in the built-in hierarchy. `closed` is true if it has closed for good.
    `position_error_meters` is how far off its position is if that came from a Chinese map, where nothing told.

    `part_of` is the id or name of the sight that it lies inside, `parts` the ids of those inside it, and `aliases`
    the names that it goes by besides the imported ones. `rank` is its place or page in its source's own list, where
    1 is best, and `grade` its official standing, such as 5A or World Heritage. `kind` is its main category in the
    built-in hierarchy, and `is_sight` is false for a shop, a spa, a show or a station. `best_months` are those
    from 1 to 12 that `best_season` names.
    """

    id: str
    names: tuple[str, ...]
    category: tuple[str, ...] = ()
    country: str | None = None
    province: str | None = None
    city: str | None = None
    district: str | None = None
    address: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    dynasty: tuple[str, ...] = ()
    year: int | None = None
    price: float | None = None
    currency: str | None = None
    opening_hours: str | None = None
    timezone: str | None = None
    website: str | None = None
    phone: str | None = None
    rating: float | None = None
    review_count: int | None = None
    visit_minutes: int | None = None
    description: str | None = None
    image: str | None = None
    wikidata: str | None = None
    fame: int | None = None
    credits: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    other_ids: tuple[str, ...] = ()
    closed: bool | None = None
    position_error_meters: int | None = None
    part_of: str | None = None
    rank: int | None = None
    grade: str | None = None
    best_season: str | None = None
    tips: str | None = None
    is_sight: bool | None = None
    indoor: bool | None = None
    for_children: bool | None = None
    evening: bool | None = None
    kind: str | None = None
    best_months: tuple[int, ...] = ()
    prominence: float | None = None
    aliases: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    extra: Mapping[str, str] = {}
    original: Mapping[str, str] = {}
    sources: Mapping[str, str] = {}

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def unread(self) -> dict[str, str]:
        """The text of each unknown field that says something. A 0 for "no score" does not."""
        texts = ((name, text) for name, text in self.original.items() if name in _POSITIONS)
        return {name: text for name, text in texts if getattr(self, name) in (None, ()) and text.strip("0.,-— ")}

    @property
    def cleared(self) -> set[str]:
        """The fields whose value the owner took away, which nothing may fill in. Their original text is empty."""
        return {name for name, text in self.original.items() if not text}

    @property
    def inferred(self) -> set[str]:
        """The fields whose value nobody stated."""
        return {name for name, source in self.sources.items() if source.startswith(INFERRED)}

    def having(self, values: Mapping[str, Any]) -> "Attraction":
        """A copy with these values. It takes a third of the time of `_replace`, which tells in a catalogue."""
        row = list(self)
        for name, value in values.items():
            row[_POSITIONS[name]] = value
        return tuple.__new__(Attraction, row)

    def known(self) -> dict[str, Any]:
        """The fields that hold something, by name."""
        values = zip(self._fields, self, strict=True)
        return {name: value for name, value in values if value is not None and (value or value == 0)}

    def to_dict(self) -> dict[str, Any]:
        """The shape of `show`: the input columns by their names, then `original` and `sources`."""
        row: dict[str, Any] = dict(zip(_SHOWN_FIRST, (self.id, self.names[0], *self[1:-3]), strict=True))
        for name in LIST_FIELDS:
            row[name] = list(row[name])
        return _with_extra(row, self.extra, original=dict(self.original), sources=dict(self.sources))


BLANK = Attraction("", ())
LIST_FIELDS = ("names", *(name for name, default in Attraction._field_defaults.items() if default == ()))
_SHOWN_FIRST = ("id", "name", *Attraction._fields[1:-3])
_POSITIONS = {name: at for at, name in enumerate(Attraction._fields)}


class Review(NamedTuple):
    """A visit, with a rating from 1 to 5 if the user gave one. `time` is ISO 8601."""

    user: str
    attraction: str
    rating: float | None = None
    time: str | None = None
    comment: str | None = None
    extra: Mapping[str, str] | None = None

    @property
    def seconds(self) -> float | None:
        return seconds_of(self.time)

    @property
    def has_time_of_day(self) -> bool:
        return self.time is not None and "T00:00:00" not in self.time

    def to_dict(self) -> dict[str, Any]:
        row = self._asdict()
        row["user"] = self.user or None
        return _with_extra(row, row.pop("extra") or {})


class Event(NamedTuple):
    """What a user did in an app: `event` is impression, view, click, save, booking, visit or dismiss.

    `time` is ISO 8601, and `list` the id of the list in which the attraction was shown.
    """

    user: str
    attraction: str
    event: str
    time: str | None = None
    list: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


def seconds_of(time: str | None) -> float | None:
    """Seconds since 1970; a time without a zone counts as UTC, so that no machine's zone matters."""
    if time is None:
        return None
    moment = datetime.fromisoformat(time)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


class Fact(NamedTuple):
    """What a sentence says of an attraction, with a `confidence` from 0 to 1.

    `value` is an area, a period, an attraction's id or what is praised. `origin` is "description", "comment" or a
    text file's name. A comment's fact has its review's `user` and `time`, and stands only while that review does.
    """

    attraction: str
    relation: FactRelation
    value: str
    sentence: str
    confidence: float
    origin: str
    user: str | None = None
    time: str | None = None

    @property
    def public_sentence(self) -> str | None:
        """None for a comment, whose own words could give its writer away."""
        return None if self.origin == COMMENT else self.sentence

    def to_dict(self) -> dict[str, Any]:
        """Without the reviewer."""
        return {name: value for name, value in self._asdict().items() if name not in ("user", "time")}


Record = Attraction | Review | Event | Triple


def _with_extra(row: dict[str, Any], extra: Mapping[str, str], **last: object) -> dict[str, Any]:
    for name, value in extra.items():
        while name in row or name in last:
            name += "_"
        row[name] = value
    return row | last


SHOWN_FIELDS = tuple(Attraction("", ("",)).to_dict())
"""The keys of `show` and of an export, other than the user's own columns."""


def summed_up(facts: Iterable[Fact]) -> list[tuple[Fact, int]]:
    """The surest fact of each relation and value, with how often it is said. The most often said come first."""
    alike = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: -fact.confidence):
        alike[fact.relation, fact.value].append(fact)
    return sorted(((own[0], len(own)) for own in alike.values()), key=lambda each: -each[1])
