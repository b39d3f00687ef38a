"""What an article says: where it is, which pages are its districts, and its listings of sights."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import mwparserfromhell
from mwparserfromhell import nodes

from sightgraph.ingest.collect.sights import point
from sightgraph.ingest.collect.wikivoyage.api import Page
from sightgraph.ingest.collect.wikivoyage.wikitext import key, parameters, plain, word_list

_STATUS = re.compile(r"(?:outline|usable|guide|star) ?(city|district)")
_REGION_FIELD = re.compile(r"region\d+(?:name|items)")


class Listing(NamedTuple):
    """`headings` are those above it, widest first."""

    fields: dict[str, str]
    headings: list[str]


class Article:
    """`kind` is "city" or "district" where the page says so, and `parent` is the page that it is part of."""

    def __init__(self, page: Page) -> None:
        self.page = page
        # An apostrophe left open in one listing would otherwise swallow those after it.
        self._code = mwparserfromhell.parse(page.text, skip_style_tags=True)
        self._templates = {key(each.name): each for each in self._code.filter_templates(recursive=False)}
        self.kind = next((found[1] for found in map(_STATUS.fullmatch, self._templates) if found), None)
        self.parent = self._parameters("ispartof").get("1", "").replace("_", " ") or None
        geo = self._parameters("geo")
        self.position = point(geo.get("1"), geo.get("2"))
        self.is_disambiguation = page.is_disambiguation or not {"disamb", "disambig"}.isdisjoint(self._templates)

    def links(self) -> list[str]:
        return self._titles(self._code.filter_wikilinks())

    def districts(self) -> list[str]:
        """Its sub-pages, and in a city the pages in its list of regions, such as New York's Manhattan."""
        found = [title for title in self.links() if title.startswith(f"{self.page.title}/")]
        if self.kind and (regions := self._templates.get("regionlist")):
            listed = (each.value for each in regions.params if _REGION_FIELD.fullmatch(key(each.name)))
            found += self._titles([link for value in listed for link in value.filter_wikilinks()])
        return found

    def listings(self) -> Iterator[Listing]:
        templates = word_list("sight_templates") | word_list("general_templates")
        headings: dict[int, str] = {}
        for node in self._code.ifilter():
            if isinstance(node, nodes.Heading):
                headings = {level: text for level, text in headings.items() if level < node.level}
                headings[node.level] = plain(node.title)
            elif isinstance(node, nodes.Template) and (name := key(node.name)) in templates:
                fields = parameters(node)
                if _is_sight(name, key(fields.get("type", "")), set(map(key, headings.values()))):
                    yield Listing(fields, list(headings.values()))

    def _parameters(self, name: str) -> dict[str, str]:
        return parameters(self._templates[name]) if name in self._templates else {}

    def _titles(self, links: list[nodes.Wikilink]) -> list[str]:
        titles = (" ".join(str(link.title).partition("#")[0].replace("_", " ").split()) for link in links)
        whole = (self.page.title + title.rstrip("/") if title.startswith("/") else title for title in titles)
        return list(dict.fromkeys(title for title in whole if title and not re.search(r"[:|{}]", title)))


def _is_sight(template: str, kind: str, headings: set[str]) -> bool:
    if headings & word_list("other_headings"):
        return False
    if template in word_list("sight_templates") or kind in word_list("sight_types"):
        return True
    return (not kind or kind in word_list("open_types")) and bool(headings & word_list("sight_headings"))
