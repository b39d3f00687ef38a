"""Each attraction as a row of columns. A row depends on that attraction alone, so a change replaces only its own."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sightgraph.core.arrays import Indices
from sightgraph.core.json_text import to_json
from sightgraph.core.records import Attraction, Fact, Review
from sightgraph.core.zones import time_zone
from sightgraph.graph.catalogue import AttractionColumns
from sightgraph.graph.columns import Coded, Lists, Texts
from sightgraph.ingest.graph_build.coverage import coverage_of
from sightgraph.ingest.graph_build.statements import COLUMN, bands_of, statements_of
from sightgraph.text.words import terms, text_key

_ROUGH_METERS = 1_000


@dataclass(frozen=True)
class Rows(AttractionColumns):
    """Ordered by id. `anonymous_counts` has the number of each attraction's reviews without a user."""

    ids: Texts
    names: Lists[Texts]
    statements: Lists[Coded]
    bands: Lists[Coded]
    anonymous_counts: Indices


def rows_of(
    attractions: Sequence[Attraction], anonymous: Sequence[Review], extracted: Sequence[Fact], twins: Mapping[str, str]
) -> Rows:
    """Attractions come sorted by id and completed, with their reviews without a user and their extracted facts."""
    comments, facts = defaultdict(list), defaultdict(list)
    for review in anonymous:
        comments[review.attraction].append(review.comment)
    for fact in extracted:
        facts[fact.attraction].append(fact)
    texts = ([*each.names, each.description or "", *filter(None, comments.get(each.id, ()))] for each in attractions)

    def numbers(field: str) -> Any:
        return np.array([getattr(each, field) for each in attractions], float)

    statements = [list(statements_of(each, facts.get(each.id, ()))) for each in attractions]
    coded = partial(Coded.of, spell=to_json)
    return Rows(
        ids=Texts.of(each.id for each in attractions),
        other_ids=Lists.of((each.other_ids for each in attractions), Texts.of),
        names=Lists.of((each.names for each in attractions), Texts.of),
        statements=Lists.of(statements, coded),
        bands=Lists.of(map(bands_of, attractions), coded),
        aliases=Lists.of((each.aliases for each in attractions), Texts.of),
        twin_groups=Coded.of(twins.get(each.id) for each in attractions),
        coords=np.array(list(map(_position, attractions)), float).reshape(-1, 2),
        prices=numbers("price"),
        currencies=Coded.of(each.currency for each in attractions),
        hours=Coded.of(each.opening_hours for each in attractions),
        zones=Coded.of(each.timezone or time_zone(each) if each.opening_hours else None for each in attractions),
        closed=np.array([bool(each.closed) for each in attractions], bool),
        ratings=numbers("rating"),
        review_counts=numbers("review_count"),
        fames=numbers("fame"),
        visit_minutes=numbers("visit_minutes"),
        published=Lists.of(([each.value for each in own if each.form == COLUMN] for own in statements), coded),
        main_kinds=Coded.of(each.kind for each in attractions),
        kind_is_inferred=np.array(["kind" in each.inferred for each in attractions], bool),
        is_sight=numbers("is_sight"),
        indoor=numbers("indoor"),
        for_children=numbers("for_children"),
        evening=numbers("evening"),
        best_months=np.array([sum(1 << month - 1 for month in each.best_months) for each in attractions], np.int32),
        words=Lists.of((terms(" | ".join(each)) for each in texts), partial(np.array, dtype=np.int32)),
        text_keys=np.array([list(map(text_key, texts_of(each))) for each in attractions], np.int64).reshape(-1, 2),
        coverage=np.array(list(map(coverage_of, attractions)), np.int64).reshape(-1, 3),
        anonymous_counts=np.array([len(comments.get(each.id, ())) for each in attractions], np.int32),
    )


def texts_of(attraction: Attraction) -> tuple[str, str]:
    """What the sentence model reads of it."""
    return " | ".join(attraction.names), attraction.description or ""


def _position(attraction: Attraction) -> tuple[float | None, float | None]:
    """A position that is only that of a district would put the place near things that it is far from."""
    is_rough = (attraction.position_error_meters or 0) > _ROUGH_METERS
    return (None, None) if is_rough else (attraction.latitude, attraction.longitude)
