"""Opening hours, into OpenStreetMap syntax."""

import re
from functools import lru_cache

from opening_hours import OpeningHours, validate

from sightgraph.core.names import fold
from sightgraph.text.parse.numbers import plain

_ALWAYS = re.compile(r"全天(?:开放|開放)?|24 ?小时(?:开放)?|(?:open )?24 ?(?:h|hours)|always open|ตลอด 24 ชั่วโมง")
_DASH = re.compile(r"(?<=\d) ?(?:[-–—~至]|to) ?(?=\d)")
# The syntax also admits a bare year or a quoted remark, which say nothing about hours.
_SAYS_WHEN = re.compile(r"\d:\d\d|24/7|sunrise|sunset|dawn|dusk|^(?:closed|off)$")
_CLOCK = r"(1[0-2]|0?[1-9])(?:[:.]([0-5]\d))? ?([ap])\.?m\b\.?"
_TWELVE_HOURS = re.compile(rf"(?<![\d:.]){_CLOCK} ?(?:[-–—~]|to) ?{_CLOCK}", re.IGNORECASE)
# After a semicolon, a rule that names no days would cancel all before it.
_MORE_TIMES = re.compile(r"(?<=:\d\d) ?; ?(?=\d\d?:\d\d)")
_CANCELS = re.compile(r"; ?\d\d?:\d\d")
_REMARK = re.compile(r'"[^"]*"')
_LONGEST = 500


@lru_cache(maxsize=4096)
def parse_hours(text: str) -> str | None:
    """The hours in OSM syntax, or None where the text is neither that nor a plain range of times."""
    hours = _TWELVE_HOURS.sub(_twenty_four_hours, " ".join(plain(text).split()))
    hours = _MORE_TIMES.sub(",", _DASH.sub("-", hours.rstrip("。.; ")))
    if _ALWAYS.fullmatch(fold(hours)):
        return "24/7"
    rules = _REMARK.sub("", hours)
    if len(hours) > _LONGEST or not _SAYS_WHEN.search(rules) or _CANCELS.search(rules) or not validate(hours):
        return None
    # Valid text stays as given; only an hour without its leading zero needs the library's spelling.
    return str(OpeningHours(hours)) if re.search(r"(?<!\d)\d:\d\d", rules) else hours


def _twenty_four_hours(span: re.Match[str]) -> str:
    ends = span.groups()[:3], span.groups()[3:]
    return "-".join(f"{int(hour) % 12 + 12 * (half in 'pP'):02}:{minute or '00'}" for hour, minute, half in ends)
