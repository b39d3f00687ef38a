"""What several rows or sources say of one thing, as one record."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from sightgraph.core.names import distinct
from sightgraph.core.records import Attraction, Review


def merge_attractions(versions: Iterable[tuple[str, Attraction]]) -> Iterator[Attraction]:
    """Merge (source, attraction) pairs that come by id, in rising precedence.

    The last source that knows a value gives it, and a price brings its own currency. Every name is kept.
    """
    for _, group in groupby(versions, key=lambda version: version[1].id):
        values: dict[str, Any] = {}
        names: tuple[str, ...] = ()
        extra: dict[str, str] = {}
        original: dict[str, str] = {}
        sources: dict[str, str] = {}
        for source, attraction in group:
            known = attraction.known()
            names = distinct((*attraction.names, *names)) if names else attraction.names
            for field in "names", "extra", "original":
                known.pop(field, None)
            if "price" in known:
                for held in values, original, sources:
                    held.pop("currency", None)
            elif "price" in values and "currency" in values:
                known.pop("currency", None)
            values |= known
            extra |= attraction.extra
            # Unread text must not pose as the original of another source's value.
            original = {field: text for field, text in original.items() if field not in known}
            original |= {
                field: text for field, text in attraction.original.items() if field in known or field not in values
            }
            sources |= dict.fromkeys(["name", *known, *attraction.extra], source)
        del sources["id"]
        yield Attraction(**values, names=names, extra=extra, original=original, sources=sources)


def merge_reviews(reviews: Iterable[Review]) -> list[Review]:
    """One review for each user, attraction and time: the later row's values, with its blanks filled in.

    A visit at another time is another review. The result keeps the order of import.
    """
    merged: dict[tuple[str, str, float | None], Review] = {}
    for review in reviews:
        key = review.user, review.attraction, review.seconds
        if earlier := merged.pop(key, None):
            review = Review._make(old if new is None else new for old, new in zip(earlier, review, strict=True))
        merged[key] = review
    return list(merged.values())
