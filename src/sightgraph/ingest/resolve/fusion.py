"""Keeping track of which ids are one attraction. A change costs what it touches, and gives what a rebuild would."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from sightgraph.core.errors import StoreError
from sightgraph.core.names import counted
from sightgraph.ingest.resolve.blocking import former_id_key
from sightgraph.ingest.resolve.gazetteer import with_inferred_nearness
from sightgraph.ingest.resolve.grouping import Groups, Link
from sightgraph.ingest.resolve.index import Index
from sightgraph.ingest.resolve.learning import learned_shifts
from sightgraph.ingest.resolve.listings import Listings
from sightgraph.ingest.resolve.matching import DOUBTFUL, levels_of, log_odds
from sightgraph.store.database import open_store
from sightgraph.store.identities import Alias, Pair
from sightgraph.store.matches import ScoredPair, State
from sightgraph.store.store import Store

log = logging.getLogger(__name__)

VERSION = 1
"""Raise it with any change to keys, features or weights: each project then derives its tables again."""
_GONE = "its own row is gone"


def fuse(store: Store, decided: Iterable[str] = ()) -> None:
    """Catch up with the rows that changed since the last time, and with new decisions about these ids."""
    state = store.matches.state()
    if state and state.version == VERSION:
        ids, learned = store.changes.since(state.revision).attractions, state.learned
    else:
        store.matches.clear()
        ids, learned = None, {}
    listings = Listings(store)
    listings.read(ids)
    ids = sorted(store.matches.mentioned_ids().union(listings) if ids is None else ids)
    index = Index(store.matches, listings)
    changed, dirty = index.update(ids)
    if touched := {*decided, *changed, *(each for each in ids if each not in listings)}:
        touched |= _rescore(store, index, dirty)
        earlier, learned = learned, learned_shifts(store.matches.decided_pairs())
        if shifted := {level for level, _ in earlier.items() ^ learned.items()}:
            touched |= _ids(pair for pair in store.matches.all_pairs() if not shifted.isdisjoint(levels_of(pair)))
        _regroup(store, index, listings, touched, learned)
    store.matches.save_state(State(VERSION, store.changes.revision(), learned))


def fuse_if_outdated(folder: Path) -> None:
    """Match the rows of a project that an earlier release stored. One that cannot be written to stays as it is."""
    with open_store(folder) as store:
        if (state := store.matches.state()) and state.version == VERSION:
            return
    try:
        with open_store(folder, write=True) as store:
            log.info("Matching the rows again, once, since an earlier release stored this project.")
            fuse(store)
    except StoreError as error:
        log.warning("Twins and doubts may be missing. %s", error)


def _rescore(store: Store, index: Index, dirty: Collection[str]) -> set[str]:
    """Score the pairs of these ids again. Gives the ids of all pairs that came, went or changed."""
    stored = {pair._replace(inferred=pair.nearness) for pair in store.matches.pairs_of(dirty)}
    fresh = index.scored_pairs(dirty)
    store.matches.replace_pairs(stored - fresh, fresh - stored)
    moved = stored ^ fresh
    by_area = defaultdict(list)
    for pair in store.matches.pairs_in({pair.area for pair in moved if pair.area is not None}):
        by_area[pair.area].append(pair)
    inferred = [pair for own in by_area.values() for pair in set(with_inferred_nearness(own)).difference(own)]
    store.matches.replace_pairs((), inferred)
    return _ids(moved) | _ids(inferred)


def _regroup(store: Store, index: Index, listings: Listings, touched: set[str], learned: Mapping[str, float]) -> None:
    decisions = store.identities.decisions()
    ids, links, before = _connected(store, index, listings, touched, decisions, learned)
    present = {each: listings[each] for each in sorted(ids) if each in listings}
    groups = Groups(present, decisions)
    doubts, twins = groups.settle(links)
    aliases = groups.aliases()
    joined = len(aliases.keys() - before.keys())
    former = {each: Alias(own.id, _GONE) for own in present.values() for each in own.former_ids if each not in present}
    retired = store.held_by(sorted(ids - present.keys()), [source for source in store.sources() if source.retired])
    aliases |= _of_absent_ids(former | before, aliases, present, retired)
    known = {doubt[:2] for doubt in store.identities.doubts()} if doubts else set()
    store.identities.save(ids, aliases, doubts, twins)
    if joined:
        log.info("Fused %s with the same attraction in another source.", counted(joined, "row"))
    if parted := len(before.keys() & present.keys() - aliases.keys() - {each.main for each in aliases.values()}):
        log.info("Took %s out of an attraction that it had been fused with.", counted(parted, "row"))
    if new := sum(doubt[:2] not in known for doubt in doubts):
        log.info("%s may be one attraction: sightgraph doubts", counted(new, "more pair" if joined else "pair"))


def _connected(
    store: Store,
    index: Index,
    listings: Listings,
    touched: set[str],
    decisions: Collection[Pair],
    learned: Mapping[str, float],
) -> tuple[set[str], set[Link], dict[str, Alias]]:
    """The ids that any chain of likely pairs, decisions or aliases leads to, with those pairs and aliases."""
    ids, edge = set[str](), touched
    links, aliases = set[Link](), dict[str, Alias]()
    while edge:
        ids |= edge
        listings.read(edge)
        scored = (Link(log_odds(pair, learned), pair) for pair in store.matches.pairs_of(edge))
        likely = [link for link in scored if link.odds >= DOUBTFUL]
        stored = store.identities.links(edge)
        links.update(likely)
        aliases |= stored
        edge = {
            *_ids(link.pair for link in likely),
            *(each for pair in decisions if not edge.isdisjoint(pair) for each in pair),
            *(each for other, alias in stored.items() for each in (other, alias.main)),
            *(each for own in edge if own in listings for each in listings[own].former_ids),
            *index.holding(former_id_key(each) for each in edge if each not in listings),
        } - ids
    return ids, links, aliases


def _ids(pairs: Iterable[ScoredPair]) -> set[str]:
    return {each for pair in pairs for each in (pair.first, pair.second)}


def _of_absent_ids(
    before: Mapping[str, Alias], now: Mapping[str, Alias], present: Collection[str], retired: set[str]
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
