"""From verdicts on pairs, and the user's decisions, to attractions with one main id each."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, product

from sightgraph.core.names import counted
from sightgraph.ingest.resolve.listings import Listing, listings_of
from sightgraph.ingest.resolve.locations import Nearness, km_between, nearness
from sightgraph.ingest.resolve.matching import Verdict, verdicts
from sightgraph.store.identities import Alias, Doubt, Pair
from sightgraph.store.store import Store

log = logging.getLogger(__name__)

_BY_USER, _GONE = "merged by you", "its own row is gone"


def fuse(store: Store) -> None:
    """Work out afresh which ids are one attraction, so that the order of imports makes no difference."""
    before, decisions = store.identities.aliases(), store.identities.decisions()
    files = {source.file for source in store.sources() if source.kind == "attractions" and not source.retired}
    if (
        len(files) < 2
        and not before
        and not decisions
        and not store.identities.doubts()
        and not store.brings_other_ids()
    ):
        return
    listings = listings_of(store)
    groups = _Groups(listings, decisions)
    doubts = groups.settle(verdicts(listings))
    aliases = groups.aliases()
    joined, present = len(aliases.keys() - before.keys()), {listing.id for listing in listings}
    former = {
        each: Alias(listing.id, _GONE) for listing in listings for each in listing.former_ids if each not in present
    }
    aliases |= _of_absent_ids(former | before, aliases, present, store.retired_ids())
    store.identities.save(aliases, doubts)
    if joined:
        log.info("Fused %s with the same attraction in another source.", counted(joined, "row"))
    if doubts:
        log.info("%s may be one attraction: sightgraph doubts", counted(len(doubts), "more pair" if joined else "pair"))


class _Groups:
    """Listings by their positions, in groups that grow as pairs are joined."""

    def __init__(self, listings: Sequence[Listing], decisions: Mapping[Pair, bool]) -> None:
        self._listings = listings
        self._members = [[at] for at in range(len(listings))]
        self._reasons: dict[int, str] = {}
        self._apart: set[Pair] = set()
        positions = {listing.id: at for at, listing in enumerate(listings)}
        # The latest come first, so that no older merge joins what the user has split since.
        for (first, second), same in decisions.items():
            if not same:
                self._apart.add((first, second))
            elif first in positions and second in positions and not self._is_split(positions[first], positions[second]):
                self._join(positions[first], positions[second], _BY_USER)

    def settle(self, found: Iterable[Verdict]) -> list[Doubt]:
        """Join the sure pairs, best first, and give the rest as doubts."""
        unsettled = []
        for (is_sure, _), equals in groupby(sorted(found, key=_merit, reverse=True), key=_merit):
            open_pairs = [each for each in equals if self._may_join(*each.pair)]
            tied = self._tied(open_pairs) if is_sure else set()
            for verdict in open_pairs:
                if is_sure and tied.isdisjoint(verdict.pair) and self._may_join(*verdict.pair):
                    self._join(*verdict.pair, verdict.reason)
                else:
                    unsettled.append(verdict)
        doubts: dict[Pair, Doubt] = {}
        for (one, other), _, score, reason in unsettled:
            if self._may_join(one, other):
                first, second = sorted(self._main(at).id for at in (one, other))
                doubts.setdefault((first, second), Doubt(first, second, round(min(score, 1), 2), reason))
        return list(doubts.values())

    def aliases(self) -> dict[str, Alias]:
        mains = ((at, self._main(at).id) for at in self._reasons)
        return {
            self._listings[at].id: Alias(main, self._reasons[at]) for at, main in mains if main != self._listings[at].id
        }

    def _main(self, at: int) -> Listing:
        return min((self._listings[each] for each in self._members[at]), key=lambda listing: listing.rank)

    def _join(self, one: int, other: int, reason: str) -> None:
        members = sorted({*self._members[one], *self._members[other]})
        for at in members:
            self._members[at] = members
        for at in one, other:
            self._reasons.setdefault(at, reason)

    def _is_split(self, one: int, other: int) -> bool:
        ours, theirs = ([self._listings[at].id for at in self._members[each]] for each in (one, other))
        return any((min(pair), max(pair)) in self._apart for pair in product(ours, theirs))

    def _may_join(self, one: int, other: int) -> bool:
        """No two rows of a group may be different rows of one source, far apart, or split by the user."""
        ours, theirs = ([self._listings[at] for at in self._members[each]] for each in (one, other))
        return (
            self._members[one] is not self._members[other]
            and not self._is_split(one, other)
            and not any(_are_two(a, b) for a, b in product(ours, theirs))
        )

    def _coincide(self, one: int, other: int) -> bool:
        """A source that lists one place twice on one spot leaves nothing to guess: either row will do."""
        return nearness(self._listings[one], self._listings[other])[0] == Nearness.SPOT

    def _tied(self, equals: Sequence[Verdict]) -> set[int]:
        """The listings that match two others equally well, which are not one themselves. To choose would be a guess."""
        partners = defaultdict(list)
        for verdict in equals:
            for at, other in verdict.pair, verdict.pair[::-1]:
                partners[at].append(other)
        return {
            at
            for at, others in partners.items()
            if any(
                self._members[a] is not self._members[b] and not self._may_join(a, b) and not self._coincide(a, b)
                for position, a in enumerate(others)
                for b in others[:position]
            )
        }


def _are_two(one: Listing, other: Listing) -> bool:
    if not one.files.isdisjoint(other.files):
        return not _is_repeat(one, other)
    if one.wikidata and other.wikidata:
        return one.wikidata != other.wikidata
    return km_between(one, other) is not None and nearness(one, other)[0] == Nearness.APART


def _is_repeat(one: Listing, other: Listing) -> bool:
    """Rows without ids, of one name and city, of which one says no more about where it is."""
    is_bare = any(not (each.point or each.has_address or each.within("district")) for each in (one, other))
    is_namesake = not (one.has_own_id or other.has_own_id) and one.plainest == other.plainest
    return is_bare and is_namesake and nearness(one, other)[0] == Nearness.CITY


def _merit(verdict: Verdict) -> tuple[bool, float]:
    return verdict.is_sure, verdict.score


def _of_absent_ids(
    before: Mapping[str, Alias], now: Mapping[str, Alias], present: set[str], retired: set[str]
) -> dict[str, Alias]:
    """An id whose row is gone keeps leading to the attraction that it was part of, while any of that is left."""
    groups = defaultdict(list)
    for each, alias in sorted(before.items()):
        groups[alias.main].append(each)
    kept: dict[str, Alias] = {}
    for main, others in groups.items():
        if heir := next((each for each in (main, *others) if each in present), None):
            alias = Alias(now[heir].main if heir in now else heir, _GONE)
            kept |= {each: alias for each in (main, *others) if each not in present}
        elif not retired.isdisjoint((main, *others)):
            kept |= {each: before[each] for each in others}
    return kept
