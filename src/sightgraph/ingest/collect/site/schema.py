"""The attractions and reviews among a page's schema.org nodes."""

import html
import re

from sightgraph.core.names import fold
from sightgraph.ingest.collect.site.document import Document
from sightgraph.ingest.collect.site.findings import Cells, Sighting
from sightgraph.ingest.collect.site.markup import Node
from sightgraph.ingest.collect.site.values import hours_of, number, price_of, rating_of

_ANY_SIGHT = "TouristAttraction"
_SIGHTS = {
    *("AmusementPark", "Aquarium", "ArtGallery", "Beach", "Bridge", "BuddhistTemple", "CatholicChurch", "Cemetery"),
    *("Church", "HinduTemple", "LakeBodyOfWater", "LandmarksOrHistoricalBuildings", "Mosque", "Mountain", "Museum"),
    *("Park", "PlaceOfWorship", "Synagogue", "Volcano", "Waterfall", "Zoo"),
}
# These are a category of a TouristAttraction, but no sight by themselves.
_ALSO_CATEGORIES = {
    "Brewery",
    "Distillery",
    "Library",
    "PerformingArtsTheater",
    "SkiResort",
    "StadiumOrArena",
    "Winery",
}
_LABELS = {"LakeBodyOfWater": "Lake", "LandmarksOrHistoricalBuildings": "Landmark", "StadiumOrArena": "Stadium"}
_NO_SIGHT = re.compile(
    r"Hotel|Motel|Hostel|Resort|BedAndBreakfast|Campground|LodgingBusiness|VacationRental|\w*Restaurant"
    r"|FoodEstablishment|CafeOrCoffeeShop|BarOrPub|Product|\w*Event|Festival|\w*Trip"
)
_VAGUE = {"Thing", "Place", "LocalBusiness", "CivicStructure"}
# A node that is reached only through these is what its page is about, not something mentioned on the side.
_MAIN_USES = {"@graph", "mainEntity", "about", "itemReviewed"}
_ADDRESS = {
    "address": "streetAddress",
    "city": "addressLocality",
    "province": "addressRegion",
    "country": "addressCountry",
}
_WIKIDATA = re.compile(r"wikidata\.org/(?:wiki|entity)/(Q\d+)")


def read_sightings(nodes: list[Node], document: Document) -> list[Sighting]:
    places = _without_twins([node for node in nodes if _is_sight(node)])
    subjects = [group for group in places if any(node.uses <= _MAIN_USES for node in group)]
    subject = subjects[0] if len(subjects) == 1 else None
    sightings = [_sighting(group, document, group is subject) for group in places]
    by_node = {node: sighting for group, sighting in zip(places, sightings, strict=True) for node in group}
    for review in nodes:
        if not review.types & {"Review", "UserReview"} or review.uses & {"review", "reviews"}:
            continue
        items = review.values.get("itemReviewed")
        if not items and subject:
            items = [subject[0]]
        for item in items or ():
            if isinstance(item, str) or item not in by_node:
                sighting = _reviewed_elsewhere(item, document)
                sightings += [sighting] if sighting else []
            else:
                sighting = by_node[item]
            if sighting:
                sighting.reviews += _reviews([review], document)
    # Reviewers of a hotel on the page have names too, which must not get into the journal by way of links.
    for review in nodes:
        if "reviewRating" in review.values or "reviewBody" in review.values:
            _user(review, document)
    return sightings


def _is_sight(node: Node) -> bool:
    is_typed = node.types & _SIGHTS or (_ANY_SIGHT in node.types and not any(map(_NO_SIGHT.fullmatch, node.types)))
    return bool(is_typed and node.text("name"))


def _without_twins(places: list[Node]) -> list[list[Node]]:
    """A page may tell of one place twice: in two syntaxes, or as a Museum and again as a TouristAttraction."""
    groups: dict[tuple[str, str], list[Node]] = {}
    for node in places:
        groups.setdefault((fold(_name(node)), node.id or node.text("url") or _where(node)), []).append(node)
    found = list(groups.values())
    main = [group for group in found if group[0].uses <= _MAIN_USES]
    if len(main) == 2:
        full, brief = sorted(main, key=lambda group: -len(group[0].values))
        if _is_twin(full[0], brief[0]):
            full += brief
            found.remove(brief)
    return found


def _is_twin(full: Node, brief: Node) -> bool:
    cities = {_place(node).get("city") for node in (full, brief)} - {None}
    if len(cities) > 1 or (brief.nodes("geo") and _where(brief) != _where(full)):
        return False
    if fold(_name(full)) == fold(_name(brief)):
        return True
    words = [set(re.findall(r"\w+", name.casefold())) for name in (_name(brief), *full.texts("name", "alternateName"))]
    is_loose = not (brief.id or brief.text("url")) and _ANY_SIGHT in full.types ^ brief.types
    return is_loose and full.types.isdisjoint(brief.types) and any(words[0] <= each for each in words[1:])


def _where(node: Node) -> str:
    return str(_place(node))


def _name(node: Node) -> str:
    return _line(node.text("name") or "")


def _line(text: str) -> str:
    """The import splits names at a bar."""
    return " ".join(html.unescape(text).replace("|", "/").split())


def _sighting(group: list[Node], document: Document, is_subject: bool) -> Sighting:
    cells: Cells = {}
    for node in reversed(group):
        cells |= _cells(node, document)
    names = dict.fromkeys(_line(name) for node in group for name in node.texts("name", "alternateName"))
    kinds = sorted({kind for node in group for kind in node.types & (_SIGHTS | _ALSO_CATEGORIES)})
    labels = [_LABELS.get(kind) or re.sub(r"(?<=.)(?=[A-Z])", " ", kind).capitalize() for kind in kinds]
    cells |= {"name": _name(group[0]), "names": "|".join(list(names)[1:]), "category": "|".join(labels)}
    links = [link for node in group for link in (node.text("url"), node.id) if link]
    refs = [ref for link in links if (ref := document.ref(link))]
    homes = [path for link in links if (path := document.path_to(link)) not in (None, "/", document.path)]
    if is_subject:
        refs += [document.path, document.canonical(), *document.translations()]
        # Templates name the front page as the canonical one of every page.
        homes.append(document.path if document.canonical() == "/" else document.canonical())
    reviews = _reviews([review for node in group for review in node.nodes("review", "reviews")], document)
    cells = {name: value for name, value in cells.items() if value != ""}
    home = next(filter(None, homes), "")
    return Sighting(
        cells, reviews, sorted(set(refs)), cells["name"], home, document.path, document.language, is_subject
    )


def _cells(node: Node, document: Document) -> Cells:
    price, currency = price_of(node)
    url = document.url(node.text("url"))
    wikidata = _WIKIDATA.search(" ".join([*node.texts("sameAs"), node.id or ""]))
    counts = [count for rating in node.nodes("aggregateRating") for count in rating.texts("reviewCount", "ratingCount")]
    is_rated = any(number(rating.text("ratingValue")) != 0 for rating in node.nodes("aggregateRating"))
    cells = _place(node) | {
        "price": price,
        "currency": currency,
        "opening_hours": hours_of(node),
        # A listing's page about the place is not the place's own site.
        "website": None if document.site.path(url) else url,
        "phone": node.text("telephone"),
        "rating": rating_of(node, "aggregateRating") if is_rated else None,
        "review_count": counts[0] if counts else None,
        "description": node.text("description"),
        "image": document.url(node.text("image", "photo")),
        "wikidata": wikidata and wikidata[1],
    }
    return {name: value for name, value in cells.items() if value is not None}


def _place(node: Node) -> Cells:
    holders = [node, *node.nodes("location")]
    cells: Cells = {"address": next((each for each in node.values.get("address", ()) if isinstance(each, str)), None)}
    for address in [each for holder in holders for each in holder.nodes("address")][:1] or node.nodes("location")[:1]:
        cells = {name: address.text(key) for name, key in _ADDRESS.items()}
    for point in [each for holder in holders for each in (*holder.nodes("geo"), holder)]:
        ends = [number((point.text(name) or "").replace(",", ".")) for name in ("latitude", "longitude")]
        if None not in ends and any(ends):
            cells["latitude"], cells["longitude"] = ends
            break
    return {name: value for name, value in cells.items() if value is not None}


def _reviewed_elsewhere(item: Node | str, document: Document) -> Sighting | None:
    if isinstance(item, str):
        is_link = item.startswith(("http", "/", "#"))
        item = Node(item) if is_link else Node(values={"name": [item]})
    if item.types - _VAGUE - _SIGHTS - {_ANY_SIGHT}:
        return None
    refs = [ref for link in (item.id, item.text("url")) if (ref := document.ref(link))]
    return Sighting({}, refs=refs, name=_name(item), page=document.path)


def _reviews(nodes: list[Node], document: Document) -> list[Cells]:
    reviews = [
        {
            "user": _user(node, document),
            "rating": rating_of(node, "reviewRating"),
            "time": node.text("datePublished", "dateCreated"),
            "comment": node.text("reviewBody", "description", "text", "name"),
        }
        for node in dict.fromkeys(nodes)
    ]
    return [review for review in reviews if any(review.values())]


def _user(review: Node, document: Document) -> str | None:
    for author in review.nodes("author", "creator"):
        parts = author.texts("name") or author.texts("givenName", "familyName")
        return document.user(" ".join(parts), author.text("url") or author.id)
    return document.user(review.text("author", "creator"))
