"""The period in which a text says that an attraction was built or founded."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sightgraph.core.labels import label_key
from sightgraph.core.periods import Period, chinese_periods, find_period, short_name, spellings, wider
from sightgraph.core.records import Attraction
from sightgraph.core.zones import time_zone
from sightgraph.ingest.extract.cues import clause_start, cue, is_asserted, table
from sightgraph.ingest.extract.sentences import Sentence
from sightgraph.ingest.extract.subjects import Claim, Passage
from sightgraph.text.parse.years import match_years

_MAINLAND = ("Asia/Shanghai", "Asia/Urumqi")
_LONGEST_NAME = {"zh": 7, "en": 36, "th": 20}
_YEAR_NEARBY = re.compile(r"[^,。(]{0,12}\((?=公元|前|\d{3,4}[年)\-—~])")
_CENTURY = re.compile(r"(?:公元)?(\d\d?)(?:世纪(?:(\d0)年代)?|(?:st|nd|rd|th)[ -]century(?! b))")
_NO_YEAR = re.compile(r"[多余]|前|米| ?(?:years|m\b|met|feet|ft|days|hectares)")
_DATED_THING = re.compile(r"[年代朝间期)\d]的(?!.{1,3}(?:[代朝]|时期|年间))([^。是位坐]+)")
# States stood side by side in these years, so the year alone does not say whose the place was.
_DIVIDED_YEARS = range(907, 1280)
_SLACK_YEARS = 30


class _Dated(NamedTuple):
    period: Period
    end: int
    confidence: float


def periods_in(passage: Passage) -> Iterator[Claim]:
    """The first statement counts: later ones are of rebuildings and of parts."""
    for index, sentence in enumerate(passage.sentences):
        for subject_end, end, dated in _statements(sentence, passage):
            is_rebuilding = cue("present", sentence.language).search(
                sentence.key, clause_start(sentence, subject_end), subject_end
            )
            if is_rebuilding or not is_asserted(sentence, subject_end, end):
                continue
            if sure := passage.aboutness(index, subject_end):
                is_legend = cue("legend", sentence.language).search(sentence.key, 0, end)
                if is_legend and cue("refuted", sentence.language).search(sentence.key, end):
                    return
                sure *= 0.8 if is_legend else 1
                name = dated.period.zh if sentence.language == "zh" else dated.period.en
                label = short_name(name) if find_period(short_name(name)) == dated.period else name
                yield Claim("dynasty", label, sentence, sure * dated.confidence)
                return


def _statements(sentence: Sentence, passage: Passage) -> Iterator[tuple[int, int, _Dated]]:
    """Where each statement of a date starts and ends."""
    key, language, attraction = sentence.key, sentence.language, passage.attraction
    for found in cue("built", language).finditer(key):
        dated = _date(sentence, found.end(), attraction)
        if dated and not cue("imitation", language).match(key, dated.end) and not _dates_another(passage, key, found):
            yield found.start(), dated.end, dated
    for found in cue("built_last", language).finditer(key):
        clause = clause_start(sentence, found.start())
        if not cue("imitation", language).search(key, clause, found.start()):
            starts = [
                (clause, clause),
                *(each.span() for each in cue("agent", language).finditer(key, clause, found.start())),
            ]
            for subject_end, start in starts[:2]:
                if dated := _date(sentence, start, attraction):
                    yield subject_end, found.end(), dated._replace(confidence=dated.confidence * 0.9)
    for found in cue("is_a", language).finditer(key):
        start = found.end() + (language == "en")
        named = _named(sentence, start)
        if named and not cue("doubtful_period", language).fullmatch(key, start, named.end):
            structure = cue("structure", language).match(key, named.end)
            if structure and (language == "zh" or _is_period(sentence, start, named.end)):
                yield (
                    start if language == "en" else found.start(),
                    structure.end(),
                    named._replace(confidence=0.85),
                )


def _dates_another(passage: Passage, key: str, verb: re.Match[str]) -> bool:
    """建于明代的钟楼 dates the 钟楼, unless the clause says that the attraction is one."""
    dated = _DATED_THING.search(key[verb.end() :].partition(",")[0])
    if not dated or re.search("[是为系](?:一.)?$", key[: verb.start()]):
        return False
    is_tagline = len(passage.sentences) == 1 and not verb.start() and "," not in key
    return not is_tagline and not passage.is_own(dated[1])


def _date(sentence: Sentence, position: int, attraction: Attraction) -> _Dated | None:
    key = sentence.key
    if filler := cue("before_period", sentence.language).match(key, position):
        position = filler.end()
    named = _named(sentence, position)
    if named and _is_period(sentence, position, named.end):
        return _checked(named, sentence, attraction)
    ruler = cue("ruler", sentence.language).match(key, position)
    if reign := _reigns().match(key, ruler.end() if ruler else position):
        period = next(name for name, reigns in table("cues")["reigns"].items() if reign[0] in reigns.split())
        return _checked(_Dated(spellings()[label_key(period)], reign.end(), 0.9), sentence, attraction)
    return _by_year(sentence, position, attraction)


def _named(sentence: Sentence, position: int) -> _Dated | None:
    """The longest name of a period at that position."""
    key = sentence.key
    for end in range(min(len(key), position + _LONGEST_NAME[sentence.language]), position, -1):
        if (period := spellings().get(key[position:end])) and not re.fullmatch("[a-z]{2}", key[end - 1 : end + 1]):
            return _Dated(period, end, 0.95)
    return None


def _is_period(sentence: Sentence, start: int, end: int) -> bool:
    key, language = sentence.key, sentence.language
    if language == "en":
        return bool(cue("after_period", "en").match(key, end) or cue("plain_period", "en").fullmatch(key, start, end))
    if cue("doubtful_period", language).fullmatch(key, start, end):
        return key.startswith(("国", "时", "王朝"), end)
    if end - start > 1:
        return True
    # 明清时期 is two periods, of which the first is that of the founding.
    return bool(cue("after_period", language).match(key, end + (key[end : end + 1] in spellings())))


def _checked(named: _Dated, sentence: Sentence, attraction: Attraction) -> _Dated | None:
    """Several states had one name, such as 魏 and Jin: a year in brackets tells which."""
    bracket = _YEAR_NEARBY.match(sentence.key, named.end)
    years = match_years(sentence.key, bracket.end()) if bracket else None
    if not bracket or not years or named.period.start - _SLACK_YEARS <= years[0] <= named.period.end + _SLACK_YEARS:
        return named
    return _by_year(sentence, bracket.end(), attraction)


def _by_year(sentence: Sentence, position: int, attraction: Attraction) -> _Dated | None:
    key = sentence.key
    if century := _CENTURY.match(key, position):
        first = (int(century[1]) - 1) * 100 + int(century[2] or 0)
        years = first, first + (9 if century[2] else 99), century.end()
    elif (found := match_years(key, position)) and not _NO_YEAR.match(key, found[2]):
        years = found[0], found[0], found[2]
    else:
        return None
    # 1368年(明洪武元年) names its period too.
    start = years[2] + 1
    named = _named(sentence, start) if key.startswith(("(", "的"), years[2]) else None
    if named and _is_period(sentence, start, named.end) and named.period.start <= years[0] <= named.period.end:
        return named
    periods = chinese_periods(*years[:2])
    if len(periods) > 1 and (shared := set.intersection(*(set(wider(each)) for each in periods))):
        periods = [max(shared, key=lambda each: (each.start, -each.end))]
    if len(periods) != 1 or (attraction.timezone or time_zone(attraction)) not in _MAINLAND:
        return None
    return _Dated(periods[0], years[2], 0.7 if years[0] in _DIVIDED_YEARS else 0.9)


@cache
def _reigns() -> re.Pattern[str]:
    return re.compile("|".join(" ".join(table("cues")["reigns"].values()).split()))
