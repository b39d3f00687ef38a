"""What recommending gives back."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from sightgraph.core.records import Triple


class Reason(NamedTuple):
    """A sentence, and the triples that it rests on. A reason such as popularity or distance has an empty path.

    `share` is the part of the score, from 0 to 1, that its signal gave. `like` is the attraction that it cites.
    `brief` is the text without its remark that the suggestion is a general one, if it has that remark.
    """

    text: str
    path: tuple[Triple, ...] = ()
    share: float | None = None
    like: str | None = None
    brief: str | None = None

    def to_dict(self) -> dict[str, Any]:
        row = {"text": self.text, "path": list(map(list, self.path)), "share": self.share, "like": self.like}
        return row if self.brief is None else row | {"brief": self.brief}


class Recommendation(NamedTuple):
    """One line of a list. `parts` add up to `score`.

    `user` is None for a newcomer. `fallback` marks a list that popularity ranked for want of anything
    personal. `group` is the heading under which `related` found the attraction.

    `list` is an id for events to quote. `boost` is the factor that steering put on the score. `unknown` names the
    fields that a filter could not judge. In a group's list, `member` counts from 1 and says whom the line is most for.
    """

    user: str | None
    attraction: str
    name: str
    rank: int
    score: float
    reasons: tuple[Reason, ...] = ()
    parts: Mapping[str, float] | None = None
    fallback: bool = False
    group: str | None = None
    list: str | None = None
    model: str | None = None
    model_version: int | None = None
    pinned: bool = False
    boost: float | None = None
    distance_km: float | None = None
    unknown: tuple[str, ...] = ()
    member: int | None = None
    card: Mapping[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        """Without those of the later fields that do not apply."""
        values = zip(self._fields, self, strict=True)
        row: dict[str, Any] = {name: value for name, value in values if value is not None or name in _ALWAYS}
        row.update(reasons=[each.to_dict() for each in self.reasons], unknown=[*self.unknown])
        for name in "unknown", "pinned":
            if not row[name]:
                del row[name]
        return row


_ALWAYS = frozenset(("user", "parts"))


class Recommendations(list[Recommendation]):
    """A list, with what there is to say of it as a whole.

    `unknown_places` were given but name no attraction. `unjudged` counts, by field, the places that a filter on the
    price or on the hours could not judge.
    """

    unknown_places: Sequence[str] = ()
    unjudged: Mapping[str, int] = MappingProxyType({})

    def notes(self) -> dict[str, Any]:
        values = {"unknown_places": list(self.unknown_places), "unjudged": dict(self.unjudged)}
        return {name: each for name, each in values.items() if each}

    def to_dicts(self) -> list[dict[str, Any]]:
        """The JSON of a list has no other place for the notes, so each line has them."""
        notes = self.notes()
        return [line.to_dict() | notes for line in self]


class Prediction(NamedTuple):
    user: str
    attraction: str
    rating: float

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()
