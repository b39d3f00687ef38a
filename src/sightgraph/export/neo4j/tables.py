"""What a pull hands to the import."""

from typing import Any, NamedTuple

Rows = list[dict[str, Any]]


class Tables(NamedTuple):
    """`columns` and `review_columns` are as the import's option `columns`, and `published` as its `publish`."""

    attractions: Rows
    reviews: Rows
    triples: Rows
    columns: dict[str, str]
    review_columns: dict[str, str]
    published: tuple[str, ...] = ()
