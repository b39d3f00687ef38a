"""Which elements are sights, and what their tags say."""

import re
from collections.abc import Mapping
from functools import partial

from sightgraph.core.names import distinct
from sightgraph.ingest.collect.osm.overpass import Element
from sightgraph.ingest.collect.sights import QID, Sight, commons_url, dating, first_of, kinds_in, names_from, words

Tags = Mapping[str, str]

_OTHER_NAMES = ("int_name", "official_name", "alt_name", "alt_name:en", "alt_name:zh")
# The forms of start_date that name a year: 1850, ~1850, 1850s, 1850-06-01, 1850..1860 and 210 BC.
_YEAR = re.compile(r"~?([0-9]{1,4})(?![0-9])s?( BCE?)?")


def selectors() -> list[str]:
    """Overpass filters that together find every sight, and little else."""
    table = words(__package__)

    def among(key: str, values: Tags) -> str:
        return f'["{key}"]' if "*" in values else f'["{key}"~"^({"|".join(values)})$"]'

    named = [among(key, values) + '["name"]' for key, values in table["sights"].items()]
    return named + [among(key, values) + '["wikidata"]' for key, values in table["common"].items()]


def read_sight(element: Element, language: str) -> Sight | None:
    tags, table = element.tags, words(__package__)
    wikidata = tags["wikidata"] if QID.fullmatch(tags.get("wikidata", "")) else None
    sure, common = _kinds(tags, table["sights"]), _kinds(tags, table["common"])
    if not element.labels or not (sure or (common and wikidata)) or _is_excluded(tags):
        return None
    others = (name.strip() for key in _OTHER_NAMES for name in tags.get(key, "").split(";"))
    names = distinct([*names_from(element.labels, language, element.position), *others])
    categories = [*filter(None, sure), *common, *_kinds(tags, table["details"])]
    if "Religious site" in categories and tags.get("religion") in table["religions"]:
        categories.append(table["religions"][tags["religion"]])
    cells = _cells(tags, language) | {"osm_page": f"https://www.openstreetmap.org/{element.id}"}
    categories = categories or next(filter(None, map(kinds_in, names)), [])
    return Sight(element.id, names, categories, element.position, wikidata, cells)


def _kinds(tags: Tags, table: Mapping[str, Tags]) -> list[str]:
    values = ((kinds, value.strip()) for key, kinds in table.items() for value in tags.get(key, "no").split(";"))
    found = (kinds.get(value, kinds.get("*")) for kinds, value in values if value != "no")
    return [kind for kind in found if kind is not None]


def _is_excluded(tags: Tags) -> bool:
    if tags.get("tourism") == "museum":
        return False
    if tags.get("access") in ("private", "no") and "tourism" not in tags:
        return True
    return any(tags.get(key) in values.split() for key, values in words(__package__)["not_sights"].items())


def _cells(tags: Tags, language: str) -> dict[str, object]:
    first = partial(first_of, tags)
    start = _YEAR.match(tags.get("start_date", ""))
    year = int(start[1]) * (-1 if start[2] else 1) if start else None
    civilization = tags.get("historic:civilization", "").replace("_", " ").replace(";", "|").title()
    street = " ".join(filter(None, (first("addr:street"), first("addr:housenumber")))) if "addr:street" in tags else ""
    return {
        "address": first("addr:full") or street,
        **dating(civilization, year),
        "price": first("charge") or ("free" if tags.get("fee") in ("no", "donation") else None),
        "opening_hours": first("opening_hours"),
        "website": first("website", "contact:website", "url"),
        "phone": first("phone", "contact:phone"),
        "description": first(f"description:{language}", "description"),
        "image": _image(tags),
    }


def _image(tags: Tags) -> str | None:
    """A Commons category is no picture, and a file's page there stands for the file."""
    for text in tags.get("image", ""), tags.get("wikimedia_commons", ""):
        if text.startswith("File:"):
            return commons_url(text.partition(";")[0])
        if text.startswith(("https://", "http://")):
            return text.replace("/wiki/File:", "/wiki/Special:FilePath/")
    return None
