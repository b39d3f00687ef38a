"""Keeping a stored id to one place."""

import logging
import re
from collections.abc import Collection, Sequence

from rapidfuzz.fuzz import partial_ratio

from sightgraph.core.areas import area_key
from sightgraph.core.errors import InputError
from sightgraph.core.names import counted, fold
from sightgraph.core.records import Attraction
from sightgraph.ingest.resolve.compare import differences, is_elsewhere, names_of
from sightgraph.ingest.resolve.ids import is_generated, versions_by_id
from sightgraph.store.store import Source, Store

log = logging.getLogger(__name__)

_POSTCODE = re.compile(r"(?<!\d)\d{5,6}(?!\d)")
_ALIKE = 50


def check_ids(
    store: Store,
    name: str,
    attractions: Sequence[Attraction],
    advice: str,
    *,
    replaced: Collection[Source] = (),
    forced: bool = False,
) -> set[str]:
    """Refuse ids that mean other places in the project. `replaced` are the sources that the rows are a version of.

    If the user has `forced` that, the ids that only those sources know may pass to other places, and are returned.
    """
    stored = versions_by_id(store, (), [*store.rows_of([each.id for each in attractions]), *store.awaited()])
    shared = [each for each in attractions if each.id in stored]
    clashes = [each for each in shared if is_other_place(each, stored[each.id])]
    if not clashes:
        return set()
    sources = [source for source in store.sources() if source.kind == "attractions" and not source.retired]
    referred, most = store.referred_ids(), 2 * len(clashes) > len(shared)
    in_others = store.held_by([each.id for each in clashes], [each for each in sources if each not in replaced])
    if most:
        harmful = [each for each in clashes if not forced or each.id in referred or each.id in in_others]
    else:
        # Among ids that mostly agree, a new name or a new location is a correction. Both at once are another place.
        renamed = [each for each in clashes if names_of([each]).isdisjoint(names_of(stored[each.id]))]
        harmful = [
            each
            for each in renamed
            if (each.id in referred or each.id in in_others) and differences(each, stored[each.id])
        ]
        if cited := [each for each in renamed if each.id in referred]:
            known = names_of(row for rows in versions_by_id(store, sources, store.awaited()).values() for row in rows)
            harmful += [each for each in cited if fold(each.name) in known]
    cause = f"the project has other names or locations for {counted(len(clashes), 'id')}: "
    first = (harmful or clashes)[0]
    cause += _contrast(stored[first.id][0], first)
    if harmful:
        raise InputError.about(name, f"{cause} {advice}")
    if most:
        return {each.id for each in clashes}
    log.warning("%s: %s Most ids agree, so each is taken for the same place.", name, cause)
    return set()


def is_other_place(row: Attraction, versions: Sequence[Attraction]) -> bool:
    """Whether the row has another name or location than the rows of its id. A generated id was matched already."""
    if names_of([row]).isdisjoint(names_of(versions)):
        return True
    is_moved = is_elsewhere(row, versions) or all(_has_other_address(row, each) for each in versions)
    return is_moved and not is_generated(row.id, row.names)


def _has_other_address(row: Attraction, stored: Attraction) -> bool:
    """Where neither cities nor positions can be compared: another district or postcode, or an unlike address."""
    if (row.city and stored.city) or (row.latitude is not None and stored.latitude is not None):
        return False
    if row.district and stored.district:
        return area_key(row.district) != area_key(stored.district)
    if not row.address or not stored.address:
        return False
    ours, theirs = (set(_POSTCODE.findall(each)) for each in (row.address, stored.address))
    if ours and theirs:
        return ours.isdisjoint(theirs)
    return not stored.city and partial_ratio(fold(row.address), fold(stored.address)) < _ALIKE


def _contrast(stored: Attraction, row: Attraction) -> str:
    differ = differences(row, [stored])
    area: str | None = next((field for field in ("city", "province", "country") if field in differ), None)
    if _has_other_address(row, stored):
        area = "district" if row.district and stored.district else "address"

    def described(each: Attraction) -> str:
        if area:
            return f"{each.name!r} in {getattr(each, area)}"
        return f"{each.name!r} at {each.latitude:g}, {each.longitude:g}" if differ else repr(each.name)

    return f"{row.id!r} is {described(stored)} there and {described(row)} here."
