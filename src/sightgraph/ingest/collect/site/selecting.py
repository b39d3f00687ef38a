"""The attractions, reviews and links that a selector file finds on a page."""

import re

from parsel import Selector

from sightgraph.ingest.cells.markup import text_in
from sightgraph.ingest.collect.site.document import Document
from sightgraph.ingest.collect.site.findings import Cells, Kind, Link, Page, Sighting
from sightgraph.ingest.collect.site.selector_file import ATTRACTION_FIELDS, REVIEW_FIELDS, Rule, Section, Selectors
from sightgraph.ingest.collect.site.values import number, stars

_JOINED = {"names": "|", "category": "|", "dynasty": "|", "opening_hours": "\n", "description": "\n", "comment": "\n"}
_LINKS = {"website": "href", "image": "src"}


def select(document: Document, selectors: Selectors, kind: Kind, owner: str) -> Page:
    page, tree, listing, reviews = Page(), document.tree, selectors.listing, selectors.reviews
    if kind == "list" and listing:
        page.links += [Link(path, "attraction") for path in _paths(document, listing.rules.get("links"))]
        page.links += [Link(path, "list", 0) for path in _paths(document, listing.rules.get("next"))]
        if "links" in listing.rules:
            return page
    if kind == "reviews":
        page.sightings.append(Sighting({}, _reviews(document, tree, reviews), [owner], page=document.path))
    else:
        each = selectors.attraction.rules.get("each")
        for scope in each.find(tree) if each else [tree]:
            cells = _cells(document, scope, selectors.attraction, ATTRACTION_FIELDS)
            if "name" in cells:
                page.sightings.append(_sighting(document, cells, _reviews(document, scope, reviews), not each))
    if kind == "attraction" and not page.sightings:
        page.flaw = "unnamed"
    if reviews and page.sightings:
        paths = _paths(document, reviews.rules.get("next"))
        page.links += [Link(path, "reviews", 0) for path in paths if path not in (document.path, owner)]
    return page


def _sighting(document: Document, cells: Cells, reviews: list[Cells], is_subject: bool) -> Sighting:
    homes = [f"/#{cells.pop('id')}"] if "id" in cells else []
    homes += [document.path] if is_subject else []
    home = homes[0] if homes else ""
    return Sighting(cells, reviews, homes, cells["name"], home, document.path, document.language, is_subject)


def _reviews(document: Document, scope: Selector, section: Section | None) -> list[Cells]:
    if section is None:
        return []
    found = [_cells(document, each, section, REVIEW_FIELDS) for each in section.rules["each"].find(scope)]
    return [
        dict.fromkeys(REVIEW_FIELDS) | cells | {"user": document.user(cells.get("user"))} for cells in found if cells
    ]


def _cells(document: Document, scope: Selector, section: Section, fields: tuple[str, ...]) -> Cells:
    cells: Cells = {}
    for name in fields:
        texts = _texts(section.rules[name], scope, _LINKS.get(name)) if name in section.rules else []
        if not texts:
            continue
        if name in _JOINED:
            cells[name] = _JOINED[name].join(dict.fromkeys(texts))
        elif name == "rating" and section.best_rating:
            score = re.search(r"\d+(?:[.,]\d+)?", texts[0])
            # Catalogues show 0 for a place that nobody has scored.
            if fields is REVIEW_FIELDS or (score and number(score[0])):
                cells[name] = stars(score[0] if score else texts[0], section.best_rating)
        else:
            cells[name] = document.url(texts[0]) if name == "image" else " ".join(texts[0].split())
    return cells


def _paths(document: Document, rule: Rule | None) -> list[str]:
    links = _texts(rule, document.tree, "href") if rule else []
    return list(dict.fromkeys(filter(None, map(document.path_to, links))))


def _texts(rule: Rule, scope: Selector, attribute: str | None) -> list[str]:
    """Of an element its text, or the `attribute` of the first one within it that has it."""
    if rule.value:
        return [rule.value]
    texts = []
    for found in rule.find(scope):
        if not hasattr(found.root, "tag"):
            text = found.get()
        else:
            link = attribute and found.xpath(f"descendant-or-self::*/@{attribute}").get()
            # The wrapper marks it as HTML, whatever the element, and line breaks in the source are only spaces.
            text = link or text_in(f"<div>{' '.join(found.get().split())}</div>")
        if rule.pattern:
            match = re.search(rule.pattern, text)
            text = (match[min(1, match.re.groups)] or "") if match else ""
        texts.append(text.strip())
    return list(filter(None, texts))
