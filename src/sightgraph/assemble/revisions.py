"""A source's stored rows beside those of a new file: which it lacks, and whether it is a new version of them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from sightgraph.core.names import fold
from sightgraph.core.records import ANONYMOUS, Attraction, Record, Review

Identity = tuple[object, ...]
Clue = tuple[str, str]
"""A field and its text, by which a bad row's stored version is known."""

_MOST_ALIGNED = 2_000


class Comparison(NamedTuple):
    """`aged` and `dropped` number the stored `records` that the file lacks, and `skipped` are those of its bad rows.

    `is_revision` is None if the rows do not tell.
    """

    records: Mapping[int, Record]
    aged: list[int]
    dropped: list[int]
    skipped: list[Record]
    is_revision: bool | None


def compare(
    stored: Mapping[int, Record], rows: Sequence[Record], skipped: Collection[Clue] = (), *, forced: bool = False
) -> Comparison:
    """Unless `forced`, a window that has moved on, such as "the last 7 days", says nothing of the time before it."""
    present, times = Counter(map(identity, rows)), [] if forced else _times(rows)
    start, end = min(times, default=0), max(times, default=0)
    has_moved_on = times and end > max(_times(stored.values()), default=end)
    aged, dropped, held, matched, comparable = [], [], [], [], []
    for number, record in stored.items():
        if present[key := identity(record)]:
            # Equal rows without a user are as many reviews as there are rows.
            present[key] -= _is_anonymous(record)
            matched.append(record)
        elif has_moved_on and any(time < start for time in _times([record])):
            aged.append(number)
            continue
        elif skipped and any(clue in skipped for clue in _clues(record)):
            held.append(record)
            continue
        else:
            dropped.append(number)
        comparable.append(record)
    has_half = bool(matched or held) and len(dropped) <= len(matched) + len(held)
    return Comparison(stored, aged, dropped, held, has_half and _is_no_accident(comparable, matched, rows))


def identity(record: Record) -> Identity:
    """What makes a row the same row in another version of its file."""
    if isinstance(record, Attraction):
        return (record.id,)
    if isinstance(record, Review):
        return record[:5] if record.user == ANONYMOUS else (record.user, record.attraction, record.time)
    return record


def _is_no_accident(stored: list[Record], matched: list[Record], rows: Sequence[Record]) -> bool | None:
    """Any two days' anonymous ratings have rows in common, so those count only by their dates or their order."""
    if 4 * sum(map(_is_distinctive, matched)) >= len(stored) or len(set(_times(matched))) > 1:
        return True
    before, now = list(map(identity, stored)), list(map(identity, rows))
    if len(set(before)) > 1 and before in (now[: len(before)], now[-len(before) :]):
        return True
    is_edited = LCSseq.similarity(before[:_MOST_ALIGNED], now[:_MOST_ALIGNED]) >= 0.9 * len(before[:_MOST_ALIGNED])
    return None if is_edited or len(matched) == len(stored) else False


def _is_anonymous(record: Record) -> bool:
    return isinstance(record, Review) and record.user == ANONYMOUS


def _is_distinctive(record: Record) -> bool:
    """Whether it has a user, a comment or a time of day."""
    if not isinstance(record, Review):
        return True
    return bool(record.user or record.comment or (record.time and "T00:00:00" not in record.time))


def _clues(record: Record) -> list[Clue]:
    if isinstance(record, Attraction):
        return [("id", record.id), ("name", fold(record.name))]
    if isinstance(record, Review):
        return [("user", record.user), ("attraction", record.attraction)]
    return [("head", record.head), ("tail", record.tail)]


def _times(records: Iterable[Record]) -> list[float]:
    return [time for record in records if isinstance(record, Review) and (time := record.seconds) is not None]
