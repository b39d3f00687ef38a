"""Reviews, and the users who wrote them."""

from functools import partial
from typing import Annotated, Any

from fastapi import Path, Query, Request
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from sightgraph.core.records import HIGHEST_RATING, LOWEST_RATING
from sightgraph.web.routes.attractions import ExtractedFact
from sightgraph.web.routes.graph import Edge
from sightgraph.web.routing import Asked, Json, Name, router, service_of, view_of

routes = router("reviews", needs_token=True)


def _digits(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _no_truth(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    return value


Id = Annotated[Name, BeforeValidator(_digits)]
User = Annotated[Name, Path(description="A user's id, percent-encoded.")]


class NewReview(Asked):
    user: Id
    attraction: Id = Field(description="An id or a name.")
    rating: Annotated[float, Field(ge=LOWEST_RATING, le=HIGHEST_RATING), BeforeValidator(_no_truth)] | None = Field(
        None, description="Without one, it is a visit."
    )
    time: Id | None = Field(None, description="ISO 8601, or seconds since 1970; else now.")
    comment: str | None = Field(None, max_length=10_000)


class Review(BaseModel):
    model_config = ConfigDict(extra="allow")

    user: str
    attraction: str
    rating: float | None
    time: str | None
    comment: str | None


class UserData(BaseModel):
    user: str
    reviews: list[Review]
    triples: list[Edge] = Field(description="The imported triples that name the user.")
    facts: list[ExtractedFact] = Field(description="What was extracted from the user's comments.")


class Deleted(BaseModel):
    deleted: int


@routes.post("/api/reviews", response_model=Review)
async def add_review(request: Request, review: NewReview) -> Json:
    """Store a review or a visit: on disk before the reply, and in the user's next list. A repeat counts once."""
    add = partial(view_of(request).add_review, review.user, review.attraction, review.rating)
    stored = await service_of(request).in_turn(partial(add, time=review.time, comment=review.comment))
    return Json(stored.to_dict())


@routes.delete("/api/reviews", response_model=Deleted)
async def delete_review(request: Request, user: Annotated[Name, Query()], attraction: Annotated[Name, Query()]) -> Json:
    """Delete a user's reviews of one attraction."""
    delete = partial(view_of(request).delete_review, user, attraction)
    return Json({"deleted": await service_of(request).in_turn(delete)})


@routes.get("/api/users/{user:path}", response_model=UserData)
def export_user(request: Request, user: User) -> Json:
    """A user's reviews and visits from every source, with the triples and extracted facts that name them."""
    return Json(view_of(request).export_user(user).to_dict())


@routes.delete("/api/users/{user:path}", response_model=Deleted)
def erase_user(request: Request, user: User) -> Json:
    """Delete a user from every source, from the graph and from the models."""
    with service_of(request).editing():
        deleted = view_of(request).erase_user(user)
    return Json({"deleted": deleted})
