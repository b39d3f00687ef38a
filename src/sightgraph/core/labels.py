"""Comparing a label with the words of a table, in whatever script it is written."""

import re
import unicodedata
from functools import lru_cache

from sightgraph.core.chinese import simplified
from sightgraph.core.names import fold

_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")


@lru_cache(maxsize=1 << 12)
def label_key(text: str) -> str:
    """A key under which case, Chinese script and the accents of Latin letters make no difference."""
    key = fold(text)
    if key.isascii():
        return key
    return simplified(unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", key))))
