"""Opening hours in free text, into OpenStreetMap syntax.

`tokens` finds the words of `vocabulary.toml`; `clocks` and `dates` join them into phrases; `clauses` keeps what is said
about the place itself; `grammar` binds days to hours; `rules` fills in what a statement leaves unsaid; `osm` writes the
rules in an order that keeps their meaning.
"""

import re
from functools import lru_cache

from opening_hours import validate

from sightgraph.text.parse.hours.clauses import own_statements
from sightgraph.text.parse.hours.clocks import read_clocks, read_other_closings
from sightgraph.text.parse.hours.dates import read_dates, read_days, read_dotted_dates
from sightgraph.text.parse.hours.grammar import read_schedule
from sightgraph.text.parse.hours.osm import write_osm
from sightgraph.text.parse.hours.schedule import UnreadableError
from sightgraph.text.parse.hours.tokens import tokenize, without_markup

_LONGEST = 1000
_EAST_ASIAN = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")
_THAI = re.compile(r"[\u0e00-\u0e7f]")
_COMMENT = re.compile(r'"[^"]*"')
# The syntax also admits a bare year or a quoted remark, which say nothing about hours.
_SAYS_WHEN = re.compile(r"\d:\d\d|24/7|sunrise|sunset|dawn|dusk|^(?:closed|off) ?$")
# The library also accepts these, but their writer did not mean OSM: a rule without days, which cancels all before
# it; spaces within a span or between two; a day's or month's longer name.
_PROSE = re.compile(r"; ?\d\d?:\d\d|:\d\d(?: -|- | \d)|[;,] ?$|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)|[^ -~]")
# No place means this, and the library may panic on it.
_LONG_AFTER_SUN = re.compile(r"(?:sunset|dusk) ?\+ ?0?[4-9]:|(?:sunrise|sunset|dawn|dusk) ?\+ ?[1-4]\d:")
_SHORT_HOUR = re.compile(r"(?<![\d:])(?=\d:\d\d)")


@lru_cache(maxsize=8192)
def parse_hours(text: str) -> str | None:
    """The hours in OSM syntax, or None where the text gives none or holds a condition that was not understood."""
    if len(text) > 10 * _LONGEST:
        return None
    line = " ".join(text.split())
    rules = _COMMENT.sub("", line)
    is_osm = bool(_SAYS_WHEN.search(rules)) and not _PROSE.search(rules) and _is_valid(line)
    if is_osm and not _SHORT_HOUR.search(rules):
        return line
    try:
        hours = _read(without_markup(text))
    except UnreadableError:
        # OSM that lacks only leading zeros may use more of the syntax than free text does.
        return _SHORT_HOUR.sub("0", line) if is_osm and re.search("[A-Za-z]", rules) else None
    return hours if _is_valid(hours) else None


def _is_valid(hours: str) -> bool:
    # The library cannot take a lone surrogate.
    return hours.isprintable() and not _LONG_AFTER_SUN.search(hours) and validate(hours)


def _read(text: str) -> str:
    # A text that was cut short has lost some of its rules.
    if len(text) > _LONGEST or re.search(r"\d(?:\.\.\.|…)$", text):
        raise UnreadableError
    east_asian = bool(_EAST_ASIAN.search(text))
    half_day_first = east_asian and not re.search(r"\d ?[ap]\.?m", text, re.IGNORECASE)
    tokens = read_clocks(read_dotted_dates(tokenize(text)), half_day_first)
    statements = own_statements(read_dates(read_other_closings(read_days(tokens)), month_first=east_asian))
    if statements.suspended:
        return 'off "temporarily closed"'
    schedule = read_schedule(statements.tokens, selectors_first=east_asian or bool(_THAI.search(text)))
    if statements.of_surroundings:
        schedule.notes.append("hours of the surrounding site")
    return write_osm(schedule)
