"""The tab-separated files of PyKEEN and RecBole. `urllib.parse.unquote` gives back the text of any cell."""

import logging
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from sightgraph.core.names import counted
from sightgraph.core.records import ANONYMOUS, Attraction, Review
from sightgraph.core.spreadsheet import escape_cell
from sightgraph.export.contents import Contents
from sightgraph.export.files import percent
from sightgraph.graph.ontology import VISITED

log = logging.getLogger(__name__)

# PyKEEN drops the triples of a relation that ends in _inverse, taking them for its own.
_UNSAFE = re.compile(r'[%"\\\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]|_(?=inverse$)')
# RecBole's padding, and what pandas reads as missing even in a column of text.
_NOT_A_TOKEN = re.compile(r"\[PAD\]|#N/A(?: N/A)?|#NA|-?1\.#(?:IND|QNAN)|-?NaN|-?nan|<NA>|N/A|NA|NULL|None|n/a|null")
_ITEM_COLUMNS = (
    *("item_id:token", "name:token", "city:token", "category:token_seq", "dynasty:token_seq"),
    *("latitude:float", "longitude:float", "price:float", "score:float"),
)


def pykeen(contents: Contents) -> Iterator[str]:
    """Head, relation and tail, with no header: the facts, and each user's visit to a place once."""
    yield from (_line(fact[:3]) for fact in contents.facts())
    yield from (_line((user, VISITED, attraction)) for user, attraction in contents.visited())


def recbole(contents: Contents) -> dict[str, Iterator[str]]:
    """The lines of each atomic file, by its suffix. The graph holds no user, since RecBole splits the visits."""
    reviews = [each for each in contents.reviews if each.user != ANONYMOUS]
    if len(reviews) < len(contents.reviews):
        log.info("Left out %s without a user.", counted(len(contents.reviews) - len(reviews), "review"))
    if not reviews:
        log.warning("The project has no users' reviews, so RecBole will have nothing to learn from.")
    facts = (_line(fact[:3]) for fact in contents.facts(of_users=False))
    return {
        "inter": _interactions(reviews),
        "item": _table(_ITEM_COLUMNS, map(_item, contents.attractions)),
        "kg": _table(("head_id:token", "relation_id:token", "tail_id:token"), facts),
        "link": _table(("item_id:token", "entity_id:token"), (_line([each.id] * 2) for each in contents.attractions)),
    }


def _interactions(reviews: list[Review]) -> Iterator[str]:
    """RecBole fills a blank with its column's mean, so a column of blanks alone is left out."""
    numbers = {"rating:float": [each.rating for each in reviews], "timestamp:float": [each.seconds for each in reviews]}
    numbers = {name: column for name, column in numbers.items() if any(value is not None for value in column)}
    rows = zip(reviews, *numbers.values(), strict=True)
    lines = (_line((review.user, review.attraction, *values)) for review, *values in rows)
    return _table(("user_id:token", "item_id:token", *numbers), lines)


def _item(each: Attraction) -> str:
    sequences = (" ".join(_token(one).replace(" ", "%20") for one in many) for many in (each.category, each.dynasty))
    numbers = each.latitude, each.longitude, each.price, each.rating
    return "\t".join((*map(_cell, (each.id, each.name, each.city)), *sequences, *map(_cell, numbers))) + "\n"


def _table(columns: Iterable[str], lines: Iterable[str]) -> Iterator[str]:
    yield "\t".join(columns) + "\n"
    yield from lines


def _line(values: Iterable[str | float | None]) -> str:
    return "\t".join(map(_cell, values)) + "\n"


def _cell(value: str | float | None) -> str:
    return _token(value) if isinstance(value, str) else "" if value is None else str(value)


@lru_cache(maxsize=2**16)
def _token(text: str) -> str:
    token = _UNSAFE.sub(lambda found: percent(found[0]), text)
    # An apostrophe would keep a spreadsheet from running the cell too, but would stay in the id.
    if _NOT_A_TOKEN.fullmatch(token) or escape_cell(token, is_id=True) != token:
        return percent(token[0]) + token[1:]
    return token
