"""Text that says, in place of hours, that the attraction has closed for good."""

import re

from sightgraph.text.parse.hours.tokens import kinds, tokenize
from sightgraph.text.parse.hours.week_words import folded, holds, pattern_of

_CLAUSE_END = re.compile(r"[,;。!()\[\]\n]|\.(?!\d)")
_ASIDE = re.compile(r"\b(?:this|it|has|have|been|was|now|as|place|location|attraction|business)\b|[该此本了]|景点|แล้ว")
# Beside the words for closing, a clause may name the whole site and a date.
_ABOUT_THE_WHOLE = frozenset("GnpmodyAf:/-")


def says_closed_for_good(text: str) -> bool:
    """Not if it may be said of a part, such as a cable car or a wing."""
    text = folded(text).replace("_", " ")
    if not holds(text, "for_good"):
        return False
    for at, clause in enumerate(_CLAUSE_END.split(text)):
        rest, found = pattern_of("for_good").subn(" ", clause)
        # A noun such as "museum" is the place itself only in the first clause.
        if found and set(kinds(tokenize(_ASIDE.sub(" ", rest)))) <= _ABOUT_THE_WHOLE | set("P" * (at == 0)):
            return True
    return False
