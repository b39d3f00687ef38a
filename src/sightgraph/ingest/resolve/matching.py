"""Whether two listings are one attraction, from how their names and their whereabouts agree."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product, starmap
from typing import NamedTuple

from sightgraph.ingest.resolve.candidates import NEIGHBOUR_KM, Pair, by_key, candidate_pairs
from sightgraph.ingest.resolve.listings import Listing
from sightgraph.ingest.resolve.locations import Nearness, km_between, nearness, place_in_areas
from sightgraph.ingest.resolve.names import (
    Likeness,
    Match,
    is_fuller,
    is_misspelt,
    is_similar,
    kinds_of,
    likeness,
    similarity,
    sounds,
)

_WORDS = {
    Likeness.SAME: "the same name",
    Likeness.VARIANT: "forms of one name",
    Likeness.SAME_SITE: "one name, but for the kind of site",
    Likeness.MISSPELT: "one name, spelt in two ways",
    Likeness.FULLER: "one name, but for a word",
    Likeness.SIMILAR: "similar names",
    Likeness.NONE: "names in different scripts",
}
_ONE_POINT_KM = 0.075
_FEW = 6
_MANY = 10_000
"""Among this many listings, a name that few have is truly rare."""


class Verdict(NamedTuple):
    """Unless `is_sure`, the pair is a doubt. `score` ranks pairs: from 0 to 1, or above for one Wikidata id."""

    pair: Pair
    is_sure: bool
    score: float
    reason: str


def verdicts(listings: Sequence[Listing]) -> Iterator[Verdict]:
    """Every pair of different sources that is, or may be, one attraction."""
    keyed = by_key(listings)
    namesakes = {(found[0], found[1]) for key, found in keyed.items() if len(found) == 2 and not key.isascii()}
    place_in_areas(listings, ((listings[one], listings[other]) for one, other in sorted(namesakes)))
    pairs = sorted(candidate_pairs(listings, keyed))
    alone = _alone_together(listings, pairs)
    for pair in pairs:
        if verdict := _judge(pair, listings, keyed, pair in alone):
            yield verdict


def _judge(pair: Pair, listings: Sequence[Listing], keyed: dict[str, list[int]], is_alone: bool) -> Verdict | None:
    one, other = listings[pair[0]], listings[pair[1]]
    if one.wikidata and other.wikidata:
        # A map may tag a gate with its temple's id too, so the names still rank the pairs.
        score = round(1 + _names(one, other, is_close=True)[1], 4)
        return Verdict(pair, True, score, "the same Wikidata id") if one.wikidata == other.wikidata else None
    near, where = nearness(one, other)
    if near < Nearness.CITY and _is_named_for_its_area(one, other):
        near, where = Nearness.CITY, "named after its area"
    if near == Nearness.APART:
        return None
    match, spelling = _names(one, other, is_close=near == Nearness.SPOT)
    alike, bearers = match.likeness, keyed.get(match.key, [])
    if alike == Likeness.NONE:
        if near != Nearness.SPOT or one.forms.keys() & other.forms.keys():
            return None
        is_sure = is_alone and not kinds_of(one.labels).isdisjoint(kinds_of(other.labels))
    elif near >= Nearness.CITY:
        # Every county has a 文庙, so the city's may be another than 石屏文庙.
        needs_district = match.area in one.within("district") | other.within("district") and len(bearers) > _FEW
        # Santa María is not Santa Marta, but Chinese names that sound alike are written either way.
        needs_spot = alike == Likeness.MISSPELT and "CJK" not in one.forms.keys() & other.forms.keys()
        least = Nearness.SPOT if needs_spot else Nearness.NEAR if needs_district else Nearness.CITY
        is_rare = len(listings) >= _MANY and len(bearers) <= _FEW
        is_sure = alike > Likeness.SIMILAR and near >= least and (alike > Likeness.FULLER or is_rare)
    elif alike < Likeness.VARIANT or len(bearers) > _FEW:
        return None
    elif not _are_one([listings[at] for at in bearers]):
        if near != Nearness.UNKNOWN or (one.is_placed and other.is_placed):
            return None
        is_sure = False
    elif near == Nearness.UNKNOWN:
        # A file of names and prices, say, can only mean the places that the project has.
        is_sure = not (one.has_own_id and other.has_own_id) and not (one.is_placed and other.is_placed)
    else:
        # Districts are redrawn, and sources file a place under a neighbouring city.
        is_distinct = match.length > 2 and len(keyed[one.plainest]) <= _FEW
        is_elsewhere = near == Nearness.REGION and one.within("district") and other.within("district")
        is_sure = len(listings) >= _MANY and is_distinct and not is_elsewhere and km_between(one, other) is None
    score = (4 * (alike + spelling) / (Likeness.SAME + 1) + near / Nearness.SPOT) / 5
    return Verdict(pair, is_sure, round(score, 4), f"{_WORDS[alike]}, {where}")


def _is_named_for_its_area(one: Listing, other: Listing) -> bool:
    """The 湘潭樱花园 of a map is that of 湘潭's own list, whichever city's file the map has it in."""
    return any(
        placed.point and not listed.point and area in form.key and form in listed.forms.get("CJK", ())
        for placed, listed in ((one, other), (other, one))
        for form in placed.forms.get("CJK", [])[:1]
        for area in listed.within("city") | listed.within("district")
    )


def _names(one: Listing, other: Listing, *, is_close: bool) -> tuple[Match, float]:
    """How the names agree, and how alike they are spelt.

    Local names decide where both have one: English names are often a machine's, and the same for several places.
    """
    scripts = sorted(one.forms.keys() & other.forms.keys(), key=lambda script: (script == "LATIN", script))
    if not scripts:
        return Match(Likeness.VARIANT if _sound_alike(one, other) else Likeness.NONE, 0, "", ""), 0.0
    areas = one.words.union(other.words, *one.around.values(), *other.around.values())
    match, *translated = (likeness(one.forms[script], other.forms[script], areas) for script in scripts)
    ours, theirs = (
        {form.key for form in each.forms[scripts[0]] if not form.kind and (not form.area or form.area in areas)}
        for each in (one, other)
    )
    keys = list(product(ours, theirs))
    if match.likeness <= Likeness.SIMILAR and any(a != b and is_misspelt(a, b) for a, b in keys):
        match = match._replace(likeness=Likeness.MISSPELT)
    elif match.likeness <= Likeness.SIMILAR and (shorter := _shorter_names(one, other, areas)):
        match = Match(Likeness.FULLER, len(shorter[0]), shorter[0], "")
    elif not match.likeness:
        is_within = is_close and any(min(len(a), len(b)) > 5 and (a in b or b in a) for a, b in keys)
        if is_within or any(each.likeness for each in translated) or any(starmap(is_similar, keys)):
            match = match._replace(likeness=Likeness.SIMILAR)
    return match, max(starmap(similarity, keys))


def _shorter_names(one: Listing, other: Listing, areas: Collection[str]) -> list[str]:
    """The keys of either of which the other has a fuller form."""
    ours, theirs = (
        [form for form in each.forms.get("CJK", ()) if form.area in ("", *areas) and form.key[:2] not in areas]
        for each in (one, other)
    )
    pairs = (
        sorted((a.key, b.key), key=len)
        for a in ours
        for b in theirs
        if not (a.kind and b.kind) or a.kind[-1] == b.kind[-1]
    )
    return sorted(short for short, long in pairs if is_fuller(short, long))


def _sound_alike(one: Listing, other: Listing) -> bool:
    """Whether a name in Latin letters is the pinyin of the other's."""
    return any(
        sounds(form.key) == spelt.key
        for chinese, latin in ((one, other), (other, one))
        for spelt in latin.forms.get("LATIN", ())
        for form in chinese.forms.get("CJK", ())
        if not form.kind and form.area in {"", *chinese.words}
    )


def _are_one(bearers: Sequence[Listing]) -> bool:
    """Whether nothing shows that several places have this name."""
    return all(
        one.files.isdisjoint(other.files) and nearness(one, other)[0] != Nearness.APART
        for at, one in enumerate(bearers)
        for other in bearers[:at]
    )


def _alone_together(listings: Sequence[Listing], pairs: Iterable[Pair]) -> set[Pair]:
    """The pairs that stand on one point, with nothing else of another source near either."""
    around = defaultdict(list)
    for pair in pairs:
        if (km := km_between(listings[pair[0]], listings[pair[1]])) is not None and km <= NEIGHBOUR_KM:
            for at in pair:
                around[at].append((km, pair))
    best = {}
    for at, found in around.items():
        (km, pair), *rest = sorted(found)
        if km <= _ONE_POINT_KM and all(other > max(3 * km, _ONE_POINT_KM) for other, _ in rest):
            best[at] = pair
    return {pair for pair in best.values() if best.get(pair[0]) == best.get(pair[1])}
