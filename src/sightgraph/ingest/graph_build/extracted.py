"""What extracted facts add to the imported values. They fill gaps, and never override."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sightgraph.core.records import ANONYMOUS, COMMENT, DESCRIPTION, Attraction, Fact, Review
from sightgraph.graph.ontology import NEAR, PRAISED_FOR, identity
from sightgraph.store.facts import Checked, checksum

_AREAS = "province", "city", "district"


def standing(stored: Sequence[Checked], attractions: Iterable[Attraction], reviews: Iterable[Review]) -> list[Fact]:
    """The facts whose attraction, and whose description or comment, are still as they were read."""
    if not stored:
        return []
    described = {each.id: checksum(each.description) for each in attractions}
    comments = {(each.attraction, each.user, each.time, checksum(each.comment)) for each in reviews if each.comment}

    def stands(fact: Fact, read: int | None) -> bool:
        if fact.origin == COMMENT:
            return (fact.attraction, fact.user, fact.time, read) in comments
        return fact.attraction in described and (fact.origin != DESCRIPTION or described[fact.attraction] == read)

    # Only its comment tells one review without a user from another.
    return [
        fact._replace(time=f"{fact.time} {read}") if fact.user == ANONYMOUS else fact
        for fact, read in stored
        if stands(fact, read) and fact.value != fact.attraction
    ]


def filled(attractions: Iterable[Attraction], facts: Iterable[Fact]) -> Iterator[Attraction]:
    """Each attraction with the areas and periods that it lacked. `facts` come surest first."""
    about = defaultdict(list)
    for fact in facts:
        if fact.relation not in (NEAR, PRAISED_FOR):
            about[fact.attraction].append(fact)
    for each in attractions:
        used = _used(each, about[each.id]) if each.id in about else {}
        values: dict[str, Any] = {
            field: tuple(fact.value for fact in own) if field == "dynasty" else own[0].value
            for field, own in used.items()
        }
        original = {field: own[0].sentence for field, own in used.items()}
        sources = {field: f"extracted from {own[0].origin}" for field, own in used.items()}
        if used:
            each = each._replace(**values, original={**original, **each.original}, sources={**each.sources, **sources})
        yield each


def _used(attraction: Attraction, facts: Sequence[Fact]) -> dict[str, list[Fact]]:
    """For each gap, the facts of its surest sentence. A sentence that puts the place in another city fills none."""
    at_odds = {
        fact.sentence
        for fact in facts
        if fact.relation in _AREAS
        and (known := getattr(attraction, fact.relation))
        and known.isascii() == fact.value.isascii()
        and identity(fact.relation, known) != identity(fact.relation, fact.value)
    }
    used: dict[str, list[Fact]] = {}
    for fact in facts:
        is_gap = not getattr(attraction, fact.relation) and fact.relation not in attraction.cleared
        if is_gap and not (fact.relation in _AREAS and fact.sentence in at_odds):
            own = used.setdefault(fact.relation, [])
            own += [fact] * (not own or (fact.sentence, fact.origin) == (own[0].sentence, own[0].origin))
    return used
