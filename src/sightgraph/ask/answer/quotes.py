"""The sentences of a place's own texts that bear on a question for which there is no field."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from sightgraph.ask.topics import VISITORS, topics_in
from sightgraph.core.areas import area_key
from sightgraph.core.labels import label_key
from sightgraph.core.records import Attraction
from sightgraph.graph.search import BRACKET
from sightgraph.ingest.text_vectors import Space
from sightgraph.text.parse.literals import in_words, read_literal
from sightgraph.text.parse.price_words import kinds_in, rest_of
from sightgraph.text.sentence_model import encode
from sightgraph.text.words import terms

_BREAK = re.compile(r"(?<=[。！？])|(?<=[.!?])\s+(?=[A-Z])|[\n；]|(?<![\d:：.\-])\d{1,2}(?:[、）)]|\.(?!\d))\s*|\s{3,}")
_SHORTEST, _LONGEST, _MOST_SENTENCES, _MOST_QUOTED = 6, 240, 40, 2
_LEAST_COSINE, _LEAST_SHARED = 0.6, 0.6
_CONCESSION, _PRICE = "concession", "price"


class Quote(NamedTuple):
    field: str
    text: str


def sentences_of(text: str | None) -> list[str]:
    pieces = (" ".join(each.split()) for each in _BREAK.split(in_words(text or "")))
    return [each for each in pieces if len(each) >= _SHORTEST or each == text != ""]


def ticket_lines(place: Attraction) -> list[str]:
    """The lines of its price's text. A shop also lists tours and other places, and those are passed over.

    Another business may have the place's name in brackets, as that of its branch, or share the name of its town.
    """
    text = place.original.get("price", "")
    if not isinstance(listing := read_literal(text), dict):
        return sentences_of(text)
    names = *place.names, *place.aliases
    # A mountain may have given the town its name.
    towns = {area_key(each) for each in (place.city, place.district) if each}.difference(map(label_key, names))
    own = {term for name in names for term in terms(name)}.difference(*map(terms, towns))

    def is_about_a_place(words: str) -> bool:
        return bool(rest_of(reduce(lambda key, town: key.replace(town, " "), sorted(towns), label_key(words))))

    def is_own(title: str) -> bool:
        subject = BRACKET.sub(lambda remark: remark[0] if "including" in kinds_in(remark[1]) else " ", title)
        return not own.isdisjoint(terms(subject if is_about_a_place(subject) else title)) or not is_about_a_place(title)

    lines = {str(title): in_words(repr({title: price})) for title, price in listing.items()}
    return [line for title, line in lines.items() if "admission" in topics_in(line) and is_own(title)]


def _texts(place: Attraction) -> Iterator[Quote]:
    yield from (Quote("price", line) for line in ticket_lines(place))
    hours = place.original.get("opening_hours") if "opening_hours" in place.unread else None
    for field, text in ("tips", place.tips), ("opening_hours", hours), ("description", place.description):
        yield from (Quote(field, each[:_LONGEST]) for each in sentences_of(text))
    yield from (Quote("best_season", each[:_LONGEST]) for each in sentences_of(place.best_season))


def on_topics(place: Attraction, topics: set[str], *, of_price: bool = False) -> list[Quote]:
    """Those that touch most of the topics. With `of_price`, they must also speak of a price."""
    of_price |= _CONCESSION in topics
    visitors, scored = topics & VISITORS if of_price else set(), []
    for quote in dict.fromkeys(_texts(place)):
        own = topics_in(quote.text) | ({_PRICE} if quote.field == "price" else set())
        # Whoever pays less, the text may only say that some do.
        score = len(own & topics) + 2 * len(own & visitors) + 0.5 * bool(of_price and own & {_CONCESSION})
        score += 0.5 * bool(topics == {_CONCESSION} and own & VISITORS)
        # A ticket's title that has the word, as in "with a guide", says less of it than a sentence does.
        score *= 0.4 if quote.field == "price" and not of_price and not topics <= VISITORS else 1
        if score and (not of_price or _PRICE in own or (_CONCESSION in own and own & VISITORS)):
            scored.append((score, quote))
    best = max((score for score, _ in scored), default=0)
    return [quote for score, quote in scored if score == best][:_MOST_QUOTED]


def on_words(
    place: Attraction, words: Sequence[str], load: Callable[[], Space | None], *, of_price: bool
) -> list[Quote]:
    """The sentence that has most of the words, or else the one that is closest to them in meaning."""
    quotes = [each for each in dict.fromkeys(_texts(place)) if not of_price or _PRICE in topics_in(each.text)]
    quotes = quotes[:_MOST_SENTENCES]
    named = {term for name in place.names for term in terms(name)}
    wanted = {term for each in words for term in terms(each)} - named
    if not quotes or not wanted:
        return []
    shared = [len(wanted.intersection(terms(quote.text))) / len(wanted) for quote in quotes]
    if max(shared) >= _LEAST_SHARED:
        return [quotes[int(np.argmax(shared))]]
    if (space := load()) is None:
        return []
    asked, *vectors = encode(space.model, [" ".join(words), *(quote.text for quote in quotes)])
    cosines = np.array(vectors) @ asked
    return [quotes[int(cosines.argmax())]] if cosines.max() >= _LEAST_COSINE else []
