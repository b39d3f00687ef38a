"""The labels and relationship types of a mirror. Cypher takes neither as a parameter, so only words get in."""

import unicodedata
from functools import cache
from itertools import groupby

from sightgraph.export.contents import NOBODY
from sightgraph.graph.ontology import ATTRACTION, ATTRIBUTES, BUILT_IN, LOCATIONS, OTHER, USER

OWNED = "Sightgraph"
"""The label of every node of a mirror, and the only one that its constraint binds."""
MIRROR = "SightgraphMirror"
"""The label of the one node that describes a mirror."""
RETIRED = "SightgraphRetired"
"""The label of a node that left the project, but that someone else's relationship still holds."""

_LONGEST = 60
_TYPES = (
    {relation: relation.upper() for relation in BUILT_IN}
    | {relation: f"HAS_{relation.upper()}" for relation in ATTRIBUTES}
    | {relation: f"IN_{relation.upper()}" for relation in (*LOCATIONS, "category")}
    | {"dynasty": "OF_DYNASTY"}
)
_LABELS = {kind: kind.title().replace("_", "") for kind in (ATTRACTION, USER, NOBODY, *ATTRIBUTES)} | {OTHER: "Entity"}


@cache
def label_of(kind: str) -> str:
    """score_band is ScoreBand. A user's own kind never takes a built-in label."""
    label = "".join(word[0].upper() + word[1:] for word in _words(kind))[:_LONGEST] or _LABELS[OTHER]
    return _LABELS.get(kind) or (f"{label}_" if label in (*_LABELS.values(), OWNED, MIRROR, RETIRED) else label)


@cache
def type_of(relation: str) -> str:
    """city is IN_CITY, and "built by" is BUILT_BY. A user's own relation never takes a built-in type."""
    name = "_".join(_words(relation)).upper()[:_LONGEST] or "RELATED_TO"
    return _TYPES.get(relation) or (f"{name}_" if name in _TYPES.values() else name)


def quoted(name: str) -> str:
    """A label or type as Cypher. It keeps no backtick, nor the backslash that could spell one."""
    return "`" + "".join(each if _in_word(each) else "_" for each in name) + "`"


def _words(text: str) -> list[str]:
    return ["".join(characters) for in_word, characters in groupby(text, _in_word) if in_word]


def _in_word(character: str) -> bool:
    # Thai and Indic vowels are marks, which \w leaves out.
    return unicodedata.category(character)[0] in "LMN"
