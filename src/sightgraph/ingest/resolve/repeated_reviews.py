"""One review for the rows that repeat it."""

from collections.abc import Iterable

from sightgraph.core.records import ANONYMOUS, Review

_LONGEST_STOCK_COMMENT = 20


def _is_recognisable(review: Review) -> bool:
    """Several strangers may write "Great" on one day, but not in one second, nor the same long text."""
    return bool(
        review.comment and review.time and (review.has_time_of_day or len(review.comment) > _LONGEST_STOCK_COMMENT)
    )


def review_key(review: Review, attraction: str | None = None) -> tuple[object, ...] | None:
    """What it shares with its repeats, if anything can show one. `attraction` stands in for its own."""
    key = review.user, attraction or review.attraction, review.seconds
    if review.user != ANONYMOUS:
        return key
    return (*key, review.comment, review.rating) if _is_recognisable(review) else None


def merge_reviews(reviews: Iterable[Review]) -> list[Review]:
    """One review for each user, attraction and time: the later row's values, with its blanks filled in.

    A visit at another time is another review. Reviews without a user are one only if they have a comment and a
    time, and those and their rating are the same. The result keeps the order of import.
    """
    merged: dict[object, Review] = {}
    for number, review in enumerate(reviews):
        if earlier := merged.pop(key := review_key(review) or number, None):
            review = Review._make(old if new is None else new for old, new in zip(earlier, review, strict=True))
        merged[key] = review
    return list(merged.values())
