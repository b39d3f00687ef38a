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
_LONGEST = 500


@lru_cache(maxsize=4096)
def parse_hours(text: str) -> str | None:
    """The hours in OSM syntax, or None where the text is neither that nor a plain range of times."""
    hours = _DASH.sub("-", " ".join(plain(text).split()).rstrip("。."))
    if _ALWAYS.fullmatch(fold(hours)):
        return "24/7"
    if len(hours) > _LONGEST or not _SAYS_WHEN.search(hours) or not validate(hours):
        return None
    # Valid text stays as given; only an hour without its leading zero needs the library's spelling.
    return str(OpeningHours(hours)) if re.search(r"(?<!\d)\d:\d\d", hours) else hours
