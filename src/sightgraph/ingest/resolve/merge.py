"""What several rows or sources say of one attraction, as one record."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

from sightgraph.core.areas import area_key
from sightgraph.core.names import distinct
from sightgraph.core.records import ANONYMOUS, BLANK, PLACE_FIELDS, Attraction, Review
from sightgraph.graph.ontology import identity
from sightgraph.ingest.cells.currencies import may_be_in
from sightgraph.ingest.columns.headings import translated_field
from sightgraph.ingest.enrich.grades import grade_level
from sightgraph.store.store import Version

_AREAS = "province", "city", "district"
_OWN_YUAN = "HKD", "MOP", "TWD"
_UNSIGNED = "reviews without a user"


def merge_attractions(versions: Iterable[Version]) -> Iterator[Attraction]:
    """One attraction for each main id, from rows that come by main id and in rising precedence."""
    for main, group in groupby(versions, key=lambda version: version.main):
        rows = list(group)
        if len(rows) == 1 and rows[0].attraction.id == main and not rows[0].source.is_edits:
            yield overlay(rows)
            continue
        # An edit is made to the main id, so that has the last word.
        edits = sorted((row for row in rows if row.source.is_edits), key=lambda row: row.attraction.id == main)
        merged, cleared = overlay(rows), set[str]()
        if any(row.attraction.id != main for row in rows):
            merged = _edited(_fused(main, merged, rows), overlay(edits)) if edits else _fused(main, merged, rows)
        for row in edits:
            cleared = cleared - row.attraction.known().keys() | row.attraction.cleared
        yield without(merged, cleared) if cleared else merged


def without(attraction: Attraction, fields: set[str]) -> Attraction:
    """With these fields `cleared`."""
    return attraction._replace(
        **{field: getattr(BLANK, field) for field in fields},
        original={**attraction.original, **dict.fromkeys(sorted(fields), "")},
        sources={field: source for field, source in attraction.sources.items() if field not in fields},
    )


def _edited(fused: Attraction, edit: Attraction) -> Attraction:
    """What the owner typed beats every rule."""
    values = {
        field: value for field, value in edit.known().items() if field in edit.sources and field not in edit.extra
    }
    original = {field: text for field, text in fused.original.items() if field not in values} | dict(edit.original)
    names, sources = distinct((*edit.names, *fused.names)), {**fused.sources, **edit.sources}
    return fused._replace(**values, names=names, original=original, sources=sources)


def by_id(rows: Iterable[Version]) -> dict[str, list[Version]]:
    found = defaultdict(list)
    for row in rows:
        found[row.attraction.id].append(row)
    return found


def overlay(rows: Iterable[Version]) -> Attraction:
    """The last source that knows a value gives it, and a price brings any currency that it has. Every name is kept."""
    values: dict[str, Any] = {}
    names: tuple[str, ...] = ()
    credits: list[str] = []
    extra: dict[str, str] = {}
    original: dict[str, str] = {}
    sources: dict[str, str] = {}
    for _, source, attraction in rows:
        known = attraction.known()
        names = distinct((*attraction.names, *names)) if names else attraction.names
        credits += [*attraction.credits, *filter(None, [source.credit])]
        for field in "names", "credits", "other_ids", "extra", "original":
            known.pop(field, None)
        if "latitude" in known:
            for held in values, sources:
                held.pop("position_error_meters", None)
        if "price" in known:
            if not _is_priced_in(attraction, values.get("currency")):
                for held in values, original, sources:
                    held.pop("currency", None)
        elif "price" in values and "currency" in values:
            known.pop("currency", None)
        values |= known
        extra |= attraction.extra
        # Unread text must not pose as the original of another source's value.
        original = original and {field: text for field, text in original.items() if field not in known}
        for field, text in attraction.original.items():
            if field in known or (field not in values and (field not in original or field in attraction.unread)):
                original[field] = text
        sources |= dict.fromkeys(["name", *known, *attraction.extra], source.name)
    del sources["id"]
    values.update(names=names, credits=distinct(credits), extra=extra, original=original, sources=sources)
    return BLANK.having(values)


def _is_priced_in(row: Attraction, currency: str | None) -> bool:
    """Whether a price without a currency is in the one that other rows give the place, as a correction's is."""
    if currency is None or row.currency or not row.price or "currency" in row.unread:
        return False
    # The mainland's shops sell tickets for Hong Kong in renminbi, so a bare number of theirs stays unknown.
    if currency in _OWN_YUAN and any(getattr(row, field) for field in PLACE_FIELDS):
        return False
    return may_be_in(row.original.get("price", ""), currency)


def _fused(main: str, merged: Attraction, rows: Sequence[Version]) -> Attraction:
    """Rows of different ids describe one place side by side, so the later one is not simply a correction."""
    listings = [overlay(each) for each in by_id(rows).values()]
    first = next(each for each in listings if each.id == main)
    values: dict[str, Any] = {"id": main, "names": distinct((*first.names, *merged.names))}
    original, sources = dict(merged.original), {**merged.sources, "name": first.sources["name"]}

    def take(fields: Sequence[str], merit: Callable[[Attraction], Any], among: Sequence[Attraction]) -> None:
        """These fields all come from the best listing that has the first of them; of equals, from the later."""
        latest = {
            row.attraction.id: at for at, row in enumerate(rows) if getattr(row.attraction, fields[0]) is not None
        }
        if not latest:
            return
        best = max(
            (each for each in among if each.id in latest), key=lambda each: (merit(each), latest[each.id]), default=None
        )
        for field in fields:
            if best is None or getattr(best, field) is None:
                continue
            values[field] = getattr(best, field)
            for held, own in (original, best.original), (sources, best.sources):
                held.pop(field, None)
                held.update({field: own[field]} if field in own else {})

    take(("review_count",), lambda each: each.review_count, listings)
    take(("rating", "review_count"), lambda each: each.review_count or 0, listings)
    values["position_error_meters"] = None
    sources.pop("position_error_meters", None)
    position = "latitude", "longitude", "position_error_meters"
    take(position, lambda each: (not each.position_error_meters, each.review_count or 0), listings)
    take(("description",), lambda each: len(each.description or ""), listings)
    take(("rank",), lambda each: -(each.rank or 0), listings)
    take(("grade",), grade_level, listings)
    take(("tips",), lambda each: len(each.tips or ""), listings)
    currency = next((row.attraction.currency for row in reversed(rows) if row.attraction.currency), None)
    priced = [each._replace(currency=currency) if _is_priced_in(each, currency) else each for each in listings]
    values["currency"] = None
    take(
        ("price", "currency"), lambda each: bool(each.currency or each.price == 0 or currency not in _OWN_YUAN), priced
    )
    values["currency"] = values["currency"] or (None if values.get("price") else merged.currency)
    take(("address",), _detail, listings)
    take(("city",), lambda each: (bool(each.district), _detail(each)), listings)
    there = [each for each in listings if not each.city or area_key(each.city) == area_key(values["city"])]
    take(("district",), _detail, there)
    values["extra"] = _translated_alike(merged, listings, values)
    for field in "category", "dynasty":
        if having := [each for each in listings if getattr(each, field)]:
            labels = [(identity(field, label), label) for each in having for label in getattr(each, field)]
            spellings = dict(reversed(labels))
            values[field] = tuple(spellings[key] for key in dict(labels))
            sources[field] = " + ".join(distinct(each.sources[field] for each in having))
    return merged.having(values | {"original": original, "sources": sources})


def _translated_alike(merged: Attraction, listings: Sequence[Attraction], values: dict[str, Any]) -> dict[str, str]:
    """The own columns, without the translation of an area that lost to another listing's."""
    extra = dict(merged.extra)
    for each in listings:
        for heading, text in each.extra.items():
            if (field := translated_field(heading)) in _AREAS and extra.get(heading) == text:
                own, chosen = getattr(each, field), values.get(field) or getattr(merged, field)
                if own and identity(field, own) != identity(field, chosen):
                    del extra[heading]
    return extra


def _detail(attraction: Attraction) -> tuple[bool, int]:
    """An address with a house number says more than one without, and a longer one more than a shorter."""
    address = attraction.address or ""
    return any(map(str.isdigit, address)), len(address)


def informed(attractions: Iterable[Attraction], reviews: Iterable[Review]) -> Iterator[Attraction]:
    """Reviews without a user give an attraction the score and the count of reviews that its catalogue lacks."""
    ratings = defaultdict(list)
    for review in reviews:
        if review.user == ANONYMOUS:
            ratings[review.attraction].append(review.rating)
    for each in attractions:
        if not (own := ratings.get(each.id)):
            yield each
            continue
        stars = [rating for rating in own if rating is not None]
        found = {"review_count": len(own), "rating": round(fmean(stars), 2) if stars else 0}
        values: dict[str, Any] = {
            field: value
            for field, value in found.items()
            if value and not getattr(each, field) and field not in each.cleared
        }
        yield each._replace(**values, sources={**each.sources, **dict.fromkeys(values, _UNSIGNED)}) if values else each
