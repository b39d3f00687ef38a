"""A ticket shop's listings: a dict literal from each product's title to its price."""

import re

from sightgraph.core.labels import label_key
from sightgraph.text.parse.literals import read_literal
from sightgraph.text.parse.price_words import kinds_beside, kinds_in, preference, same_place

_INCLUDES = re.compile(r"\(包?含[^()]*\)")
_TICKET = re.compile(
    r"大?门票|入[园场馆][票券]|一票通|[通全]票|成人|大小同价|日场|一日|[旺淡]季|畅游|观光|票费?|[(【][^()【】]*[)】]"
    r"|\b(?:adult|admission|entry|ticket)s?\b"
)
_NOT_ADMISSION = {"concession", "extra", "local"}


def read_listing(text: str) -> dict[str, str] | None:
    """Each title with its price as text, or None if the text is no such literal."""
    listing = read_literal(text)
    if not isinstance(listing, dict):
        return None
    return {
        label_key(str(title)): str(price[0] if isinstance(price, list) and price else price)
        for title, price in listing.items()
    }


def admission_title(titles: list[str], name: str) -> str | None:
    """The product that admits one adult to the attraction, and to nothing else.

    Shops list neighbours' tickets too. Without a name to compare, the titles must agree on the place.
    """
    subjects: dict[str, str] = {}
    for title in titles:
        product = _INCLUDES.sub("", title)
        subject = _TICKET.sub("", product).strip()
        is_named = bool(name) and same_place(subject, name)
        kinds = kinds_beside(product, name) if is_named else kinds_in(product)
        if "+" in product or kinds & _NOT_ADMISSION or not kinds & {"adult", "admission"}:
            continue
        if is_named or not name or not subject:
            subjects[title] = subject
    if not name and len(set(subjects.values())) > 1:
        return None
    return min(subjects, key=lambda title: (preference(kinds_in(title)), len(title)), default=None)
