"""What a crawl keeps of a page. All of it is plain JSON, and none of it is a reviewer's name."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Cells = dict[str, Any]
Kind = Literal["page", "sitemap", "list", "attraction", "reviews"]


class Link(NamedTuple):
    """`steps` is what it adds to the depth: 0 for the next page of a list."""

    path: str
    kind: Kind = "page"
    steps: int = 1


@dataclass
class Sighting:
    """What one page says of one place.

    `refs` are the addresses by which pages refer to the place, and `home` is the path of its own page. A place
    `is_subject` of a page that is about it alone. Without `cells`, these are only reviews of a place told elsewhere.
    """

    cells: Cells
    reviews: list[Cells] = field(default_factory=list)
    refs: list[str] = field(default_factory=list)
    name: str = ""
    home: str = ""
    page: str = ""
    language: str = ""
    is_subject: bool = False


@dataclass
class Page:
    sightings: list[Sighting] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    redirect: str | None = None
    flaw: Literal["markup", "unnamed"] | None = None
