"""Settling which system a file's positions in China are in, by places whose true position is known."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import cast, get_args

import numpy as np

from sightgraph.core.geo import haversine_km, to_wgs84
from sightgraph.core.names import counted, fold
from sightgraph.core.records import Attraction
from sightgraph.core.requests.imports import Crs
from sightgraph.core.spelling import option
from sightgraph.ingest.columns.cell_patterns import evenly
from sightgraph.ingest.read_files import ReadFile
from sightgraph.ingest.readers.notes import Notes, tell
from sightgraph.ingest.resolve.blocking import keys_of_name
from sightgraph.ingest.resolve.fusion import fuse
from sightgraph.ingest.resolve.index import Index
from sightgraph.ingest.resolve.listings import Listings
from sightgraph.store.store import Store

_SAME_PLACE_KM, _AGREES_KM, _COINCIDES_KM = 3.0, 0.15, 0.05
_SAMPLE = 500

Landmarks = dict[str, list[tuple[float, float]]]
"""The certain positions of the places of each folded name."""


def with_settled_datum(store: Store, files: Sequence[ReadFile]) -> list[ReadFile]:
    """The files, with each uncertain position converted where the project or another of the files shows how."""
    rows = [cast("Sequence[Attraction]", file.records) for file in files]
    if not any(each.position_error_meters for own in rows for each in own):
        return list(files)
    samples = [evenly([each for each in own if each.position_error_meters], _SAMPLE) for own in rows]
    landmarks = _landmarks(chain(_namesakes(store, chain.from_iterable(samples)), *rows))
    settled, told = [], []
    for file, own, sample in zip(files, rows, samples, strict=True):
        notes, unsure = Notes(), [each for each in own if each.position_error_meters]
        # An export states each row's own uncertainty, and its rows may be from several maps.
        is_export = "position_error_meters" in file.mapping
        crs, witnesses = (None, 0) if is_export else _vote(sample, landmarks)
        if crs:
            reason = f"{crs}, as shown by {counted(witnesses, 'known place')}"
            file = file._replace(
                records=[_converted(each, crs) for each in own], mapping={**file.mapping, "crs": reason}
            )
            notes.add(f"the positions are in {crs}, judging by places that the project knows.")
        elif not is_export:
            for _ in unsure:
                notes.add(_unsettled_note(), warn=True)
        settled.append(file)
        told.append((file.name, notes))
    tell(told)
    return settled


def _namesakes(store: Store, rows: Iterable[Attraction]) -> list[Attraction]:
    """The stored rows that may share a name with these, from the index that fusion keeps."""
    fuse(store)
    keys = (key for row in rows for name in row.names for key in keys_of_name(name))
    return store.rows_of(sorted(Index(store.matches, Listings(store)).holding(keys)))


def _landmarks(attractions: Iterable[Attraction]) -> Landmarks:
    found: Landmarks = defaultdict(list)
    for each in attractions:
        if each.latitude is not None and each.longitude is not None and not each.position_error_meters:
            for name in each.names:
                found[fold(name)].append((each.latitude, each.longitude))
    return found


def _vote(unsure: Sequence[Attraction], landmarks: Landmarks) -> tuple[Crs | None, int]:
    """The system that puts most rows on their namesakes, and how many it does. One alone must coincide with its own."""
    systems: tuple[Crs, ...] = get_args(Crs)
    votes: Counter[Crs] = Counter()
    compared, coincides = 0, False
    for each in unsure:
        if known := [point for name in each.names for point in landmarks.get(fold(name), ())]:
            km, crs = min((haversine_km(_position(each, crs), np.array(known)).min(), crs) for crs in systems)
            compared += km <= _SAME_PLACE_KM
            votes[crs] += int(km <= _AGREES_KM)
            coincides |= km <= _COINCIDES_KM
    for crs, count in votes.most_common(1):
        if (count > 1 or coincides) and 3 * count >= 2 * votes.total() and 4 * count >= compared:
            return crs, count
    return None, 0


def _position(row: Attraction, crs: Crs) -> tuple[float, float]:
    return to_wgs84(row.latitude or 0, row.longitude or 0, crs)


def _converted(row: Attraction, crs: Crs) -> Attraction:
    """The file's own numbers are kept under `original`."""
    if row.latitude is None:
        return row
    latitude, longitude = _position(row, crs)
    has_moved = (latitude, longitude) != (row.latitude, row.longitude) and "position" not in row.original
    stated = {"latitude": repr(row.latitude), "longitude": repr(row.longitude)} if has_moved else {}
    return row._replace(
        latitude=latitude, longitude=longitude, position_error_meters=None, original={**stated, **row.original}
    )


def _unsettled_note() -> str:
    return (
        "nothing shows which map the positions in China come from, "
        "so those of {rows} count as uncertain by some 500 m. "
        f"To settle it, pass {option('crs', 'wgs84')} (GPS, OpenStreetMap), {option('crs', 'gcj02')} (Amap, "
        f"Tencent, Ctrip, Google) or {option('crs', 'bd09')} "
        "(Baidu, Qunar)."
    )
