"""Lengths of a visit."""

import re

from sightgraph.core.errors import CellError
from sightgraph.core.names import fold
from sightgraph.text.parse.numbers import NUMBER, parse_amount

_MINUTES = {
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes", "分钟", "分鐘", "分", "นาที"), 1),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours", "小时", "小時", "个小时", "ชั่วโมง"), 60),
}
_LENGTH = rf"({NUMBER}(?:e[+-]?\d{{1,2}})?) ?({'|'.join(_MINUTES)})?"
_RANGE = re.compile(rf"{_LENGTH}(?: ?(?:[-–~至到]|to) ?{_LENGTH})?")


def parse_minutes(text: str, mark: str | None) -> int | None:
    """Minutes from '90', '1.5 hours' or the middle of '1小时 - 2小时'; None for 0 or other text."""
    key = fold(text)
    if re.fullmatch(rf"-{NUMBER}", key):
        raise CellError(f"{text!r} is below 0. Leave an unknown length blank")
    found = _RANGE.fullmatch(key)
    if found is None:
        return None
    low, low_unit, high, high_unit = found.groups()
    ends = [(low, low_unit or high_unit), (high or low, high_unit or low_unit)]
    return round(sum(parse_amount(end, mark) * _MINUTES.get(unit, 1) / 2 for end, unit in ends)) or None
