"""Finding, showing, adding, editing and hiding attractions."""

from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from fastapi import Path, Query, Request
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from sightgraph.core import records
from sightgraph.core.categories import find_category
from sightgraph.core.hours import has_closed, is_open_at
from sightgraph.core.names import Language, name_in
from sightgraph.core.photos import photo_links
from sightgraph.core.requests.graph import SearchRequest
from sightgraph.project import Project
from sightgraph.text.parse.literals import in_words
from sightgraph.web.fields import MOST_LISTED, Asked, Name, fields_of
from sightgraph.web.routing import InQuery, Json, options_in, router, service_of, view_of

routes, owner_routes = router("attractions"), router("attractions", needs_token=True)

_MOST_FOUND, _SHORT_NAME = 1_000, 40

Id = Annotated[Name, Path(description="An id or a name, percent-encoded.")]
Link = Annotated[str, Field(min_length=1, max_length=2_000)]


@fields_of(SearchRequest, text="q")
class SearchQuery(InQuery):
    pass


class Found(BaseModel):
    id: str
    name: str = Field(description="The name that matched.")
    city: str | None
    match: Literal["exact", "part", "pinyin", "typo", "meaning"]
    score: float


class Card(BaseModel):
    id: str
    name: str = Field(description="In the language asked for, if it has such a name.")
    names: list[str]
    city: str | None
    city_value: str | None = Field(description="What the filter `city` takes, and /api/overview lists.")
    district: str | None
    latitude: float | None
    longitude: float | None
    category: list[str]
    classes: list[str] = Field(description="Its places in the built-in hierarchy: Cultural > Religious site > Temple.")
    kinds: list[str] = Field(description="Its narrowest classes in the language asked for, or else its categories.")
    kind: str | None = Field(description="Its main category in the built-in hierarchy.")
    price: float | None
    currency: str | None
    rating: float | None
    image: str | None
    image_thumbnail: str | None = Field(description="What to show: the image, 500 pixels wide if on Commons.")
    image_page: str | None = Field(description="Its page on Commons, with its author and licence. Link to it.")
    closed: bool | None = Field(description="True if it has closed for good, or all its dates are past.")
    open_now: bool | None = Field(description="By its own clock; null if its hours or zone are unknown.")


class Listed(Card):
    whole: str | None = Field(description="The name of the sight that it lies inside.")
    opening_hours: str | None


class ExtractedFact(BaseModel):
    attraction: str
    relation: str
    value: str
    sentence: str | None = Field(description="A reviewer's own words are only for the token's holder.")
    confidence: float
    origin: str


class Attraction(Card):
    """What `show` gives, with the file's own columns as further keys: without the token, the published ones."""

    model_config = ConfigDict(extra="allow")

    country: str | None
    province: str | None
    address: str | None
    dynasty: list[str]
    year: int | None
    opening_hours: str | None
    timezone: str | None
    website: str | None
    phone: str | None
    review_count: int | None
    visit_minutes: int | None
    description: str | None
    wikidata: str | None
    fame: int | None
    credits: list[str]
    other_ids: list[str]
    position_error_meters: int | None = Field(description="How far off it may be, if its map's system is unknown.")
    part_of: str | None = Field(description="The id of the sight that it lies inside.")
    parts: list[str] = Field(description="The ids of the places inside it.")
    aliases: list[str] = Field(description="Names that it goes by, besides the imported ones.")
    prominence: float | None = Field(description="How well known it is.")
    rank: int | None = Field(description="Its place or page in its source's own list; 1 is best.")
    grade: str | None = Field(description="Its official standing, such as 5A or World Heritage.")
    is_sight: bool | None = Field(description="False for a shop, spa, show, station, restaurant or activity.")
    indoor: bool | None
    for_children: bool | None
    evening: bool | None = Field(description="Whether it is a place to go in the evening.")
    best_season: str | None
    best_months: list[int] = Field(description="The months of the best season, from 1 to 12.")
    tips: str | None
    original: dict[str, str] = Field(description="The text of each cell that cleaning changed.")
    unread: dict[str, str] = Field(description="For each unknown field, what the source says of it, if anything.")
    sources: dict[str, str] = Field(description="The source of each value, or what it was 'inferred from'.")
    local_time: str | None = Field(description="Now, by its own clock.")
    facts: list[ExtractedFact] = Field(description="What was extracted from texts.")


class Changes(Asked):
    """Values are read as an import reads them."""

    name: Name | None = None
    names: list[Name] | None = Field(None, max_length=20)
    category: Name | list[Name] | None = None
    country: Name | None = None
    province: Name | None = None
    city: Name | None = None
    district: Name | None = None
    address: Link | None = None
    latitude: float | None = Field(None, ge=-90, le=90)
    longitude: float | None = Field(None, ge=-180, le=180)
    dynasty: Name | list[Name] | None = None
    price: Annotated[float, Field(ge=0, le=1e12)] | Name | None = None
    currency: Name | None = None
    opening_hours: Link | None = None
    closed: bool | None = Field(None, description="Whether it has closed for good.")
    timezone: Name | None = None
    website: Link | None = None
    phone: Name | None = None
    rating: float | None = Field(None, gt=0, le=5)
    review_count: int | None = Field(None, ge=0, le=10**9)
    visit_minutes: int | None = Field(None, ge=1, le=10_000)
    description: str | None = Field(None, max_length=20_000)
    image: Link | None = None
    wikidata: Name | None = None
    part_of: Name | None = Field(None, description="The id or name of the sight that it lies inside.")
    rank: int | None = Field(None, ge=1, le=10**9)
    grade: Name | None = None
    best_season: Link | None = None
    tips: str | None = Field(None, max_length=20_000)
    is_sight: bool | None = None
    indoor: bool | None = None
    for_children: bool | None = None
    evening: bool | None = None


class NewAttraction(Changes):
    id: Name | None = None
    name: Name


class Visibility(BaseModel):
    id: str
    hidden: bool


@routes.get("/api/search", response_model=list[Found], openapi_extra=SearchQuery.described())
async def search(request: Request) -> Json:
    """Attractions by part of a name, in either Chinese script or in pinyin, in spite of a typo; else by meaning."""
    view, options = view_of(request), options_in(request, SearchQuery.of(request))
    # A short name is found on the event loop before a thread would have the interpreter lock.
    is_plain = options.keys() <= {"text", "k", "names_only"} and len(options["text"]) <= _SHORT_NAME
    by_name: dict[str, Any] = {**options, "names_only": True}
    found = view.search(**by_name) if is_plain and service_of(request).live.is_warm else None
    if found is None or not (found or options.get("names_only")):
        found = await run_in_threadpool(view.search, **options)
    return Json([each._asdict() for each in found])


@routes.get("/api/attractions", response_model=list[Card])
def cards(
    request: Request,
    ids: Annotated[list[Name], Query(alias="id", max_length=MOST_LISTED, description="Repeat it for more.")],
    language: Language = "en",
) -> Json:
    """Several attractions in brief, in this order. Those that are hidden or gone are left out."""
    view = view_of(request)
    return Json([_card(view, each, language) for each in view.show_many(ids, skip_unknown=True)])


@routes.get("/api/attractions/{id:path}", response_model=Attraction)
def show(request: Request, id: Id, language: Language = "en") -> Json:
    """One attraction, with the source of each value and the facts that were extracted about it."""
    return Json(_whole(request, id, language))


@owner_routes.post("/api/attractions", response_model=Attraction)
def add_attraction(request: Request, values: NewAttraction) -> Json:
    """Add an attraction, which can be recommended at once. The same values again add nothing."""
    with service_of(request).editing(places_only=True):
        added = view_of(request).add_attraction(**values.model_dump(exclude_none=True))
    return Json(_whole(request, added, "en"))


@owner_routes.patch("/api/attractions/{id:path}", response_model=Attraction)
def edit_attraction(request: Request, id: Id, values: Changes) -> Json:
    """Set some fields, or clear them with null. They outrank every source, also after later imports."""
    view = view_of(request)
    main, given = view.show(id).id, values.model_dump(exclude_unset=True)
    with service_of(request).editing(places_only=True):
        view.edit_attraction(main, clear=[name for name, value in given.items() if value is None], **given)
    return Json(_whole(request, main, "en"))


@owner_routes.get("/api/catalogue", response_model=list[Listed])
def catalogue(
    request: Request,
    q: Annotated[Name | None, Query(description="Part of a name, or an id.")] = None,
    k: Annotated[int, Query(ge=1, le=MOST_LISTED, description="How many.")] = 25,
    offset: Annotated[int, Query(ge=0, le=10**9, description="How many to skip.")] = 0,
    language: Language = "en",
) -> Json:
    """A page of the attractions that are shown: those that match, or else all, with the most prominent first."""
    view = view_of(request)
    if q and view.stats()["attractions"]:
        found = [each.id for each in view.search(q, k=min(offset + k, _MOST_FOUND), names_only=True)]
        exact = [each.id for each in view.show_many([q], skip_unknown=True)]
        places = view.show_many(list(dict.fromkeys([*exact, *found]))[offset : offset + k])
    else:
        places = view.browse(k, offset)
    wholes = view.show_many([each.part_of for each in places if each.part_of], skip_unknown=True)
    names = {each.id: name_in(each.names, language) for each in wholes}
    return Json(
        [
            _card(view, each, language) | {"whole": names.get(each.part_of or ""), "opening_hours": each.opening_hours}
            for each in places
        ]
    )


@owner_routes.get("/api/hidden", response_model=list[Card])
def hidden(request: Request, language: Language = "en") -> Json:
    """The attractions that are hidden."""
    view = view_of(request)
    return Json([_card(view, each, language) for each in view.hidden()])


@owner_routes.put("/api/hidden/{id:path}", response_model=Visibility)
def hide(request: Request, id: Id) -> Json:
    """Take an attraction out of lists, answers and plans. Its reviews wait for it."""
    return _set_hidden(request, id, hidden=True)


@owner_routes.delete("/api/hidden/{id:path}", response_model=Visibility)
def unhide(request: Request, id: Id) -> Json:
    """Bring a hidden attraction back."""
    return _set_hidden(request, id, hidden=False)


def _set_hidden(request: Request, place: str, *, hidden: bool) -> Json:
    with service_of(request).editing(places_only=True):
        view_of(request).hide(place, hidden=hidden)
    return Json({"id": place, "hidden": hidden})


def _card(view: Project, attraction: records.Attraction, language: str) -> dict[str, Any]:
    city = view.overview(language=language).city_of(attraction.id)
    classes = filter(None, (find_category(path.rpartition(" > ")[2]) for path in attraction.classes))
    own = {
        "name": name_in(attraction.names, language),
        "city_value": city and city.value,
        "kinds": [each.zh if language == "zh" else each.en for each in classes] or attraction.category,
        "closed": has_closed(attraction, date.today()) or attraction.closed,
        "open_now": is_open_at(attraction, datetime.now(UTC)),
        **photo_links(attraction.image),
    }
    return {name: own[name] if name in own else getattr(attraction, name) for name in Card.model_fields}


def _whole(request: Request, place: str, language: str) -> dict[str, Any]:
    view = view_of(request)
    attraction = view.show(place)
    facts = [
        each.to_dict() | {"sentence": each.sentence if request.scope["is_owner"] else each.public_sentence}
        for each, _ in records.summed_up(view.facts(attraction.id))
    ]
    now = datetime.now(ZoneInfo(attraction.timezone)).isoformat(timespec="minutes") if attraction.timezone else None
    unread = {field: words for field, text in attraction.unread.items() if (words := in_words(text))}
    added = {"unread": unread, "local_time": now, "facts": facts}
    return attraction.to_dict() | _card(view, attraction, language) | added
