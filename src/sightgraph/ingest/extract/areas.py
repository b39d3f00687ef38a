"""The province, city and district that a text puts an attraction in."""

import re
from collections.abc import Iterator

from sightgraph.core.areas import area_key, chinese_province, is_city_too
from sightgraph.core.records import Attraction, FactRelation
from sightgraph.ingest.extract.cues import cue, is_asserted
from sightgraph.ingest.extract.linking import RANKS, Atlas
from sightgraph.ingest.extract.sentences import Sentence, key_of
from sightgraph.ingest.extract.subjects import Claim, Passage
from sightgraph.text.parse.addresses import parse_address

_Areas = dict[FactRelation, str]

_LONGEST_THAI_DISTRICT = 22
_CHINESE_PHRASE = re.compile("[^,。;(]{0,60}")
_CAPITALISED = re.compile(r"(?:the )?((?:[A-Z][\w'’-]*(?:,? (?=[A-Z]))?){1,10})")


def areas_in(passage: Passage, atlas: Atlas) -> Iterator[Claim]:
    """The first statement of each rank counts: later ones are mostly about other things."""
    seen: set[str] = set()
    for index, sentence, found in passage.cued("located"):
        if sentence.language == "en" and not cue("placement", "en").search(sentence.key[: found.start()]):
            continue
        areas = _stated(sentence, found.end(), passage.attraction, atlas)
        if not areas or not is_asserted(sentence, found.start(), found.end()):
            continue
        if _contradicts(areas, passage.attraction, atlas):
            continue
        sure = passage.aboutness(index, found.start())
        if not sure and not index and sentence.language == "zh" and "," not in sentence.key[: found.start()]:
            # A text opens on the attraction, if by another name, or on a part of it, which lies in the same area.
            sure = 0.8 if passage.attraction.city else 0.0
        for rank, label in areas.items():
            if sure and rank not in seen:
                seen.add(rank)
                known = atlas.spelling(
                    rank, label, atlas.home(passage.attraction, "city") if rank == "district" else ()
                )
                yield Claim(rank, known or label, sentence, sure * (0.95 if known else 0.8))


def _stated(sentence: Sentence, start: int, attraction: Attraction, atlas: Atlas) -> _Areas:
    if sentence.language == "th":
        directions = cue("directions", "th").search(sentence.key, start)
        areas = _areas(sentence, start, directions.start() if directions else len(sentence.key), attraction, atlas)
        return _thai_district_checked(areas, atlas)
    if sentence.language == "en":
        run = _CAPITALISED.match(sentence.text, start)
        return _areas(sentence, *run.span(1), attraction, atlas) if run else {}
    phrase = _CHINESE_PHRASE.match(sentence.key, start)
    end = phrase.end() if phrase else start
    areas = _areas(sentence, start, end, attraction, atlas)
    # 位于辽宁西南端的绥中县: the address goes on after a description of where it lies.
    if "district" not in areas and (after := sentence.key.find("的", start, end) + 1):
        areas = _areas(sentence, after, end, attraction, atlas) | areas
    return areas


def _areas(sentence: Sentence, start: int, end: int, attraction: Attraction, atlas: Atlas) -> _Areas:
    """Those of the address at start:end, less one that it only takes a bearing from."""
    address = parse_address(sentence.text[start:end], city=attraction.city)
    areas: _Areas = {rank: label for rank, label in zip(RANKS, address, strict=True) if label}
    if (city := areas.get("city")) and "district" not in areas and _is_only(atlas, "district", city):
        areas["district"] = areas.pop("city")
    elif (district := areas.get("district")) and district[-1] == "市" and _is_only(atlas, "city", district):
        areas["city"] = areas.pop("district")
    areas = _unranked(sentence, start, end, areas, atlas) | areas
    ends = {rank: sentence.key.find(key_of(label), start) + len(label) for rank, label in areas.items()}
    last = max(ends.values(), default=start)
    if cue("beside", sentence.language).match(sentence.key, last):
        areas = {rank: label for rank, label in areas.items() if ends[rank] < last}
    return {rank: areas[rank] for rank in RANKS if rank in areas}


def _thai_district_checked(areas: _Areas, atlas: Atlas) -> _Areas:
    """Every province has a district called เมือง, เขต is also any zone, and a name may run on into other words."""
    district = areas.pop("district", "")
    if area_key(district) == "เมือง":
        district = district + area_key(areas["province"]) if "province" in areas else ""
    is_zone = district.startswith("เขต") and "city" not in areas
    if district and (atlas.spelling("district", district) or not (is_zone or len(district) > _LONGEST_THAI_DISTRICT)):
        areas["district"] = district
    return areas


def _is_only(atlas: Atlas, rank: str, label: str) -> bool:
    return [each for each in RANKS[1:] if atlas.spelling(each, label)] == [rank]


def _unranked(sentence: Sentence, start: int, end: int, ranked: _Areas, atlas: Atlas) -> _Areas:
    """The areas that the tagger found at the start of the address, if the graph knows their rank."""
    areas: _Areas = {}
    taken = set(map(area_key, ranked.values()))
    for span in sentence.spans:
        if span.start < start or span.end > end:
            continue
        if sentence.key[start : span.start].strip(", ") not in ("", "中国", "ใน", "ที่"):
            break
        name, start = sentence.text[span.start : span.end], span.end
        if area_key(name) in taken:
            continue
        if sentence.language == "en" and span.end < end and sentence.key[span.end] != ",":
            break
        if cue("longer_name", sentence.language).match(sentence.key, span.end):
            break
        province = chinese_province(name)
        ranks = [rank for rank in RANKS if atlas.spelling(rank, name) or (rank == "province" and province)]
        if ranks == ["district"] and cue("landform", sentence.language).search(name):
            break
        for rank in ranks[: 2 if is_city_too(province) else 1]:
            areas.setdefault(rank, name)
    return areas


def _contradicts(areas: _Areas, attraction: Attraction, atlas: Atlas) -> bool:
    """Whether the address lies in another province or city than the attraction is known to."""
    if "city" in areas:
        # Districts of one name are in many cities, so a stated city says more than the graph's namesake does.
        areas = {rank: label for rank, label in areas.items() if rank != "district"}
    for wider in RANKS[:2]:
        home = atlas.home(attraction, wider)
        for rank, label in areas.items():
            stated = atlas.around(rank, label, wider) if RANKS.index(rank) >= RANKS.index(wider) else set()
            # Names in two scripts may be one area's.
            if stated.isdisjoint(home) and {_script(key) for key in stated} & {_script(key) for key in home}:
                return True
    return False


def _script(key: str) -> int:
    return sum(key[:1] >= first for first in ("\u0e00", "\u3400"))
