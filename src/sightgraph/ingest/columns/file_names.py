"""The city that a file's name gives to its rows, where what the file holds shows that it is one."""

import re
from collections import Counter
from collections.abc import Sequence

from sightgraph.core.areas import area_key, chinese_province, country_code
from sightgraph.ingest.columns.headings import key, listed, without
from sightgraph.ingest.rows.table_rows import Rows

_RANK = r"(?:市(?![场場集民])|州|地[区區]|[县縣盟]|[新林]区|\w{0,9}自治[州县縣]|시|특별시|광역시)"
_WORDS = re.compile(r"[\W\d_]+")
_POSTCODE = re.compile(r"\b[A-Z]{0,2}-?\d[\dA-Z-]*\b")
_SAMPLE = 2000


def cities_in_names(files: Sequence[tuple[Rows, str]]) -> list[str | None]:
    """The city of each catalogue, given with its file's stem.

    Among files of one layout, most of which are plainly named for cities, the others are taken to be so too.
    """
    candidates = [_candidates(stem) if _lacks_city(rows) else [] for rows, stem in files]
    shown = [
        next((name for name in names if _is_city(name, rows)), None)
        for (rows, _), names in zip(files, candidates, strict=True)
    ]
    layouts = [tuple(rows.headings()) for rows, _ in files]
    alike, named = Counter(layouts), Counter(layout for layout, city in zip(layouts, shown, strict=True) if city)
    return [
        city or (names[0] if len(names) == 1 and 2 * named[layout] > alike[layout] > 2 else None)
        for city, names, layout in zip(shown, candidates, layouts, strict=True)
    ]


def may_name_city(stem: str) -> bool:
    return len(_candidates(stem)) == 1


def _lacks_city(rows: Rows) -> bool:
    return not rows.layout.is_export and not rows.has("city") and not rows.has("area")


def _candidates(stem: str) -> list[str]:
    """The name without words such as attractions, then its parts; but no country, nor a province of China."""
    parts = [part for part in _WORDS.split(stem) if part and key(part) not in listed("not_places")]
    parts = [part for each in parts for part in ([each] if each.isascii() else without([each], "not_places"))]
    names = dict.fromkeys([" ".join(parts), *parts])
    return [name for name in names if len(name) > 1 and not _is_larger(name)]


def _is_larger(name: str) -> bool:
    if province := chinese_province(name):
        return not province.endswith(("市", "特别行政区"))
    return len(name) > (3 if name.isascii() else 1) and country_code(name) is not None


def _is_city(name: str, rows: Rows) -> bool:
    """The text gives it a city's rank, or addresses end with it."""
    provinces = set(rows.column("province"))
    if chinese_province(name):
        return True
    if area_key(name) in map(area_key, provinces):
        return False
    texts = [" ".join(cells) for cells in rows.sample(_SAMPLE)]
    if not name.isascii():
        ranked = re.compile(re.escape(name) if re.search(f"{_RANK}$", name) else re.escape(area_key(name)) + _RANK)
        is_head = sum(cell.startswith(name) for cell in rows.column("name")) > 2
        if sum(bool(ranked.search(text)) for text in texts) > (not is_head) and not _is_kind(name, rows):
            return True
    addresses = list(filter(None, rows.column("address")))[:_SAMPLE]
    ending = sum(key(name) in _areas_in(address) for address in addresses)
    return ending >= max(2, 0.3 * len(addresses))


def _is_kind(name: str, rows: Rows) -> bool:
    """Names end with their kind of place, as those in a file of night markets (夜市) do."""
    return 4 * sum(cell.endswith(name) for cell in rows.column("name")) > len(rows)


def _areas_in(address: str) -> set[str]:
    """The parts after the street, without postcodes: 5 Rue Haute, 69001 Lyon. Russia starts with the city."""
    first, *rest = re.split(r"[,\n]|\b\d{4,6}\b(?= \D+$)", address)
    parts = [*rest, first] if first.lower().startswith("г.") else rest
    return {key(re.sub(r"(?i)^ ?(?:г\.|kota )| city$", "", _POSTCODE.sub("", part))) for part in parts}
