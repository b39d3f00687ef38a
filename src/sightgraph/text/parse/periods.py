"""The periods that a cell states: names, lists, ranges and years."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from sightgraph.core.chinese import HAN
from sightgraph.core.labels import label_key
from sightgraph.core.names import distinct
from sightgraph.core.periods import (
    Period,
    chinese_periods,
    find_period,
    latest_period,
    periods_between,
    short_name,
    spellings,
    wider,
)
from sightgraph.text.parse.years import match_years

_SEPARATOR = re.compile(r"[|、，;；]|(?<!\d),|,(?!\d{3}(?!\d))")
_NOTHING = re.compile(r"[\W_]*|nan|n/a|none|null|unknown|不详|未知|待考|无|暂无|年代不详|ไม่ทราบ|ไม่ระบุ")
_TO = re.compile(r"[-–—~至到迄→]+|(?:to|through|until|till)\b|(?:จน)?ถึง")
_PRESENT = re.compile(r"今|现在|(?:present(?: day)?|now|today)\b")
_FILLER = re.compile(
    r"[ ()\[\]/&+.。·和及与暨]|(?:the|and|of|from|in|early|mid(?:dle)?|late|end|built|founded|circa|ca?|about"
    r"|dynast(?:y|ies)|periods?|eras?|ages?|times|kingdoms?|empire|states?)\b-?"
    r"|时期|时代|王朝|王国|帝国|年间|始?建于|[始迁重修]?建(?!文)|[早中晚前后初末][期叶年]|[代朝初末晚约]|시대"
    r"|สมัย|ยุค|ราชวงศ์|อาณาจักร|กรุง|ตอน(?:ต้น|กลาง|ปลาย)|และ"
)
_REIGN_YEAR = "(?:[元一二三四五六七八九十廿]{1,3}年)?"
_REIGNS = {
    "明": re.compile(
        f"(?:洪武|建文|永乐|洪熙|宣德|正统|景泰|天顺|成化|弘治|正德|嘉靖|隆庆|万历|天启|崇祯){_REIGN_YEAR}"
    ),
    "清": re.compile(f"(?:顺治|康熙|雍正|乾隆|嘉庆|道光|咸丰|同治|光绪|宣统){_REIGN_YEAR}"),
}
# Other reigns are too many to list, but say what they are after a dynasty's name: 唐贞观年间, 民国二十年.
_ANY_REIGN = re.compile(r"[\u4e00-\u9fff]{2}年间|(?:[\u4e00-\u9fff]{2})??[元一二三四五六七八九十廿]{1,3}年|\d\d?年")


class Periods(NamedTuple):
    """`year` is the first year that the text gives, below 0 before Christ."""

    names: tuple[str, ...]
    year: int | None


class _Part(NamedTuple):
    """Each period comes with whether a range leads up to it. Years are (first, last)."""

    periods: list[tuple[Period, bool]]
    years: list[tuple[int, int]]


@lru_cache(maxsize=1 << 14)
def parse_periods(text: str, *, in_china: bool = False) -> Periods:
    """Ranges are spelt out, and labels that name no known period are kept. Years name a period only in China."""
    names: list[str] = []
    years: list[tuple[int, int]] = []
    labels = [label.strip() for label in _SEPARATOR.split(text) if not _NOTHING.fullmatch(label_key(label))]
    parts = [_scan(label_key(label)) for label in labels]
    everything = [period for part in parts if part for period, _ in part.periods]
    jin = None if HAN.search(text) else _jin(everything, [span for part in parts if part for span in part.years])
    for label, part in zip(labels, parts, strict=True):
        if part is None:
            names.append(label)
            continue
        years += part.years
        stated = [(jin if jin and each.zh == "晋代" else each, ranged) for each, ranged in part.periods]
        periods = _spelt_out(stated, in_china)
        names += [label] if periods == [find_period(label)] else [_name(each, label) for each in periods]
    if in_china and not names:
        # Bare years have no language, and the place is Chinese.
        like = text if re.search("[a-zA-Z]", text) else "年"
        names = [_name(period, like) for span in years for period in chinese_periods(*span)]
    return Periods(distinct(names), years[0][0] if years else None)


@cache
def _lengths() -> dict[str, list[int]]:
    """The lengths of the known names by their first character, longest first."""
    lengths: dict[str, set[int]] = {}
    for key in spellings():
        lengths.setdefault(key[0], set()).add(len(key))
    return {initial: sorted(each, reverse=True) for initial, each in lengths.items()}


def _match_period(key: str, position: int) -> tuple[Period, int] | None:
    for length in _lengths().get(key[position], ()):
        end = position + length
        if (period := spellings().get(key[position:end])) and not re.fullmatch("[a-z]{2}", key[end - 1 : end + 1]):
            return period, end
    for dynasty, reigns in _REIGNS.items():
        if reign := reigns.match(key, position):
            return spellings()[dynasty], reign.end()
    return None


def _scan(key: str) -> _Part | None:
    """None unless every word is understood: 'Baroque revival' is not the Baroque."""
    part, position, ranged = _Part([], []), 0, False
    while position < len(key):
        if named := _match_period(key, position):
            period, position = named
            part.periods.append((period, ranged))
            ranged = False
        elif found := _TO.match(key, position) or _FILLER.match(key, position):
            ranged, position = ranged or found.re is _TO, found.end()
        elif ranged and (found := _PRESENT.match(key, position)):
            if part.periods:
                part.periods.append((latest_period(part.periods[-1][0]), True))
            position = found.end()
        elif part.periods and (found := _ANY_REIGN.match(key, position)):
            position = found.end()
        elif dated := match_years(key, position):
            part.years.append(dated[:2])
            position, ranged = dated[2], False
        else:
            return None
    return part if part.periods or part.years else None


def _jin(periods: list[Period], years: list[tuple[int, int]]) -> Period:
    """English has one word for 晋 and 金. It is the later one if the years or its neighbours in the text say so."""
    early, late = spellings()["晋"], spellings()["金"]
    if early not in periods or late in periods:
        return early
    if len(periods) == 1:
        return late if years and years[0][0] > early.end else early
    index = periods.index(early)
    after_early = index > 0 and periods[index - 1].start > early.start
    before_yuan = [each.zh for each in periods[index + 1 : index + 2]] == ["元代"]
    first_of_late = index == 0 and periods[1].start > late.start
    return late if after_early or before_yuan or first_of_late else early


def _spelt_out(stated: list[tuple[Period, bool]], in_china: bool) -> list[Period]:
    periods: list[Period] = []
    for period, ranged in stated:
        if ranged and periods:
            periods += periods_between(periods[-1], period, in_china=in_china)[1:]
        elif periods and period in wider(periods[-1]):
            continue
        elif periods and periods[-1] in (period, *wider(period)):
            periods[-1] = period  # 五代前蜀 and 清乾隆 each name one period.
        else:
            periods.append(period)
    return periods


def _name(period: Period, like: str) -> str:
    return short_name(period.zh if HAN.search(like) else period.en)
