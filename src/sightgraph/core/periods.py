"""Dynasties and other periods of history. The periods themselves are data, in periods.toml."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from sightgraph.core.labels import label_key
from sightgraph.core.tables import packaged_table

_WORLD = "world"
_BEFORE = re.compile(r"(?:the |(?:dynasty|kingdom|period|era|age) of |สมัย ?|ยุค ?|ราชวงศ์ ?|อาณาจักร ?|กรุง)")
_AFTER = re.compile(
    r"(?: (?:dynast(?:y|ies)|periods?|era|epoch|age|times|kingdom|empire|state)"
    r"|时期|时代|王朝|王国|帝国|[代朝]| ?시대| ?왕조)$"
)
_DISPENSABLE = re.compile(r" (?:dynasty|period|era|kingdom)$|(?<=^[^五现近])代$|(?<=..)时期$")
_LONGEST_LABEL = 80


@dataclass(frozen=True)
class Period:
    """`start` and `end` are years, below 0 before Christ. `parent` is the `en` of the wider period."""

    en: str
    zh: str
    start: int
    end: int
    parent: str | None


class _Table(NamedTuple):
    by_key: dict[str, Period]
    regions: dict[Period, str]
    lines: dict[str, list[Period]]
    successors: dict[str, str]


@cache
def _table() -> _Table:
    data = packaged_table(__package__, "periods")
    table = _Table({}, {}, {}, data["successors"])
    for region, groups in data["regions"].items():
        for group, rows in groups.items():
            for en, zh, start, end, parent, also in rows:
                period = Period(en, zh, start, end, parent or None)
                table.regions[period] = region
                if group == "line":
                    table.lines.setdefault(region, []).append(period)
                # 平安时代 is spelt 平安 too, but 古典时代 and 石器时代 mean no period without their ending.
                bare = zh if region in (_WORLD, "europe") else re.sub("时代$|王朝(?:时期)?$", "", zh)
                for name in filter(None, (en, zh, bare, short_name(en), short_name(zh), *also.split(", "))):
                    table.by_key[label_key(name)] = period
    return table


def short_name(name: str) -> str:
    """A period's `en` or `zh` as catalogues write it: Tang, 唐, 民国."""
    return "Republic of China" if name == "Republican era" else _DISPENSABLE.sub("", name)


def spellings() -> Mapping[str, Period]:
    """Every period by the `label_key` of each of its names."""
    return _table().by_key


@lru_cache(maxsize=1 << 14)
def find_period(label: str) -> Period | None:
    """The one period that the label names, in any spelling."""
    if len(label) > _LONGEST_LABEL:
        return None
    key, known = label_key(label), spellings()
    while key not in known:
        shorter = key[found.end() :] if (found := _BEFORE.match(key)) else _AFTER.sub("", key)
        if shorter == key:
            return None
        key = shorter
    return known[key]


def wider(period: Period) -> Iterator[Period]:
    """The periods that this one is part of, narrowest first."""
    while period.parent:
        period = spellings()[label_key(period.parent)]
        yield period


def periods_between(first: Period, last: Period, *, in_china: bool = False) -> list[Period]:
    """The periods of a range, with both ends: those of the region's main line that lie mostly between the two."""
    table = _table()
    regions = {table.regions[first], table.regions[last]} - {_WORLD} or {"china" if in_china else _WORLD}
    if len(regions) > 1:
        return [first, last]
    ends = [first, last]
    successor = find_period(table.successors.get(first.en, ""))
    if successor and successor.start < last.start:
        ends.insert(1, successor)
    around = {each for end in ends for each in (end, *wider(end))}
    line = [each for each in table.lines[regions.pop()] if each not in around]
    inside = [each for each in line if ends[-2].end <= (each.start + each.end) / 2 <= last.start]
    return [*ends[:-1], *(each for each in inside if set(wider(each)).isdisjoint(inside)), last]


def latest_period(period: Period) -> Period:
    """The present period of this one's region."""
    table = _table()
    last, modern = table.lines[table.regions[period]][-1], table.by_key["modern"]
    return last if last.end == modern.end else modern


def chinese_periods(first_year: int, last_year: int) -> list[Period]:
    """The dynasties of China's main line in those years. A year of change counts for the newer one."""
    line = _table().lines["china"]
    during = [each for each in line if each.start <= max(first_year, last_year - 1) and first_year < each.end]
    return [each for each in during if set(wider(each)).isdisjoint(during)]
