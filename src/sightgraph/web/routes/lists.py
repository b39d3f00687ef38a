"""Recommendations and related attractions."""

import json
from collections.abc import Callable
from typing import Any

from fastapi import Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from sightgraph.core.requests.lists import RecommendRequest, RelatedRequest
from sightgraph.project import Project
from sightgraph.recommend.results import Recommendations
from sightgraph.recommend.scorer import PAGED_DEPTH
from sightgraph.web.errors import RefusalError
from sightgraph.web.fields import fields_of
from sightgraph.web.routing import InQuery, Json, options_in, router, service_of, view_of

routes = router("recommendations")

NOTES = "Sightgraph-Notes"
_SHORT, _LONGEST_HEADER = 50, 2_000
_PLAIN = {"like", "dislike", "place", "city", "category", "k", "language"}


class _WithPoint(InQuery):
    lat: float | None = Field(None, ge=-90, le=90, description="With lon, in place of near.")
    lon: float | None = Field(None, ge=-180, le=180)

    def options(self) -> dict[str, Any]:
        options = super().options()
        if self.lat is None and self.lon is None:
            return options
        if self.lat is None or self.lon is None or "near" in options:
            field = "near" if "near" in options else "lat" if self.lat is None else "lon"
            raise RefusalError(422, "Give either near, or both lat and lon.", field)
        return options | {"near": (self.lat, self.lon)}


@fields_of(RecommendRequest)
class ListQuery(_WithPoint):
    offset: int = Field(0, ge=0, le=PAGED_DEPTH, description=f"How many to skip. A list ends at rank {PAGED_DEPTH}.")


@fields_of(RelatedRequest)
class RelatedQuery(_WithPoint):
    pass


class Reason(BaseModel):
    text: str
    path: list[tuple[str, str, str]] = Field(description="The [head, relation, tail] that it rests on.")
    share: float | None = Field(description="Its part of the score, from 0 to 1.")
    like: str | None = Field(description="The liked attraction that it cites.")
    brief: str | None = Field(None, description="Only in a general suggestion: the text without the remark on that.")


class LineCard(BaseModel):
    image: str | None
    image_thumbnail: str | None = Field(description="What to show: the image, 500 pixels wide if on Commons.")
    image_page: str | None = Field(description="Its page on Commons, with its author and licence. Link to it.")
    price: float | None
    currency: str | None
    rating: float | None
    city: str | None
    latitude: float | None
    longitude: float | None
    open_now: bool | None = Field(description="By its own clock; null if its hours or zone are unknown.")


class Recommendation(BaseModel):
    user: str | None
    attraction: str
    name: str
    rank: int
    score: float
    reasons: list[Reason]
    parts: dict[str, float] | None = Field(description="They add up to the score.")
    fallback: bool = Field(description="Ranked by popularity, for want of anything personal.")
    group: str | None = Field(None, description="Only in related: what the two have in common.")
    list_: str = Field(alias="list", description="The list's id, for events to quote.")
    model: str = Field(description="The model that made the list.")
    model_version: int | None = Field(None, description="Its version, if it is one that learns.")
    pinned: bool | None = Field(None, description="Only if it is first because it was pinned.")
    boost: float | None = Field(None, description="Only if its score was multiplied: by how much.")
    distance_km: float | None = Field(None, description="Only with near: in a straight line.")
    unknown: list[str] | None = Field(None, description="Only with include_unknown: what a filter could not judge.")
    member: int | None = Field(None, description="Only for a group: whom it is most for, counting from 1.")
    card: LineCard | None = Field(None, description="Only with cards.")
    unknown_places: list[str] | None = Field(None, description="Only if some given places were passed over.")
    unjudged: dict[str, int] | None = Field(
        None, description="How many places a filter on price or hours could not judge."
    )


@routes.get("/api/recommendations", response_model=list[Recommendation], openapi_extra=ListQuery.described())
async def recommend(request: Request) -> Json:
    """A list with reasons, for a stored user, from likes or for a group: what `sightgraph recommend` gives as JSON."""
    asked, view = ListQuery.of(request), view_of(request)
    options = options_in(request, asked)
    options["k"] = min(asked.offset + dict(asked)["k"], PAGED_DEPTH)
    if "user" in options and options["k"] <= _SHORT and options.keys() <= {"user", "k", "language"}:
        lines = await service_of(request).batches.recommend(
            view, options["user"], options["k"], dict(asked)["language"]
        )
    else:
        lines = await _made(request, view, view.recommend, options)
    return _reply(lines, asked.offset)


@routes.get("/api/related", response_model=list[Recommendation], openapi_extra=RelatedQuery.described())
async def related(request: Request) -> Json:
    """Attractions of the same area, period, score and category, each with its `group`."""
    view = view_of(request)
    return _reply(await _made(request, view, view.related, options_in(request, RelatedQuery.of(request))), 0)


async def _made(
    request: Request, view: Project, make: Callable[..., Recommendations], options: dict[str, Any]
) -> Recommendations:
    """A short, plain list is done on the event loop before a thread would have the interpreter lock.

    Any other may need a search for a name, the sentence model, or an index or a scorer to be built.
    """
    places = [*options.get("like", ()), *options.get("dislike", ()), *filter(None, [options.get("place")])]
    is_plain = options.keys() <= _PLAIN and options.get("k", 0) <= _SHORT and len(places) <= _SHORT
    is_quick = is_plain and service_of(request).live.is_warm and view.has_ids(places)
    return make(**options) if is_quick else await run_in_threadpool(make, **options)


def _reply(lines: Recommendations, offset: int) -> Json:
    """An empty list has no line to carry its notes, so a header has them too. A proxy would refuse a long one."""
    notes = lines.notes()
    while len(header := json.dumps(notes)) > _LONGEST_HEADER:
        notes["unknown_places"].pop()
    return Json(
        [each for each in lines.to_dicts() if each["rank"] > offset], headers={NOTES: header} if notes else None
    )
