"""What recommending gives back."""

from collections.abc import Mapping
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
        row = self._asdict() | {"path": list(map(list, self.path))}
        if self.brief is None:
            del row["brief"]
        return row


class Recommendation(NamedTuple):
    """One line of a list. `parts` add up to `score`.

    `user` is None for a newcomer. `fallback` marks a list that popularity ranked for want of anything
    personal. `group` is the heading under which `related` found the attraction.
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

    def to_dict(self) -> dict[str, Any]:
        row = self._asdict()
        row["reasons"] = [each.to_dict() for each in self.reasons]
        if self.group is None:
            del row["group"]
        return row


class Prediction(NamedTuple):
    user: str
    attraction: str
    rating: float

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()
