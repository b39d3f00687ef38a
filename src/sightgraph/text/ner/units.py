"""Text as the units that taggers label: characters, or words where the script marks them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from sightgraph.core.chinese import simplified

Unit = Literal["character", "word"]
SHAPES = ("unspaced", "numeral", "digits", "mixed", "upper", "title", "lower", "sign")

# Korean has spaces, but its particles cling to a name, so it goes by the syllable like the scripts that have none.
_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
# \w leaves out combining accents and the vowel signs of Indic scripts.
_MARKS = r"\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff"

UNSPACED = re.compile(f"[{_UNSPACED}]")
WORD = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_MARKS}])+|\S")
"""A word, a character of a script without spaces, or a sign."""
_CHARACTER = re.compile(r"\S")
_DIGIT = re.compile(r"\d")


class _Plain(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = simplified(unicodedata.normalize("NFKC", character).lower().replace("’", "'"))
        self[code] = plain if len(plain) == 1 else character
        return self[code]


_PLAIN = _Plain()


def plain(text: str) -> str:
    """The text in lower case, normal width and simplified characters, with every character in its place."""
    return text.translate(_PLAIN)


def bounds(text: str, unit: Unit) -> list[tuple[int, int]]:
    """Where each unit starts and ends. White space belongs to none."""
    return [found.span() for found in (WORD if unit == "word" else _CHARACTER).finditer(text)]


def unit_of(texts: Iterable[str]) -> Unit:
    """By character if most letters are of a script without spaces; one such counts for three of another."""
    unspaced = letters = 0
    for text in texts:
        unspaced += len(UNSPACED.findall(text))
        letters += sum(map(str.isalpha, text))
    return "character" if 3 * unspaced > letters - unspaced else "word"


@lru_cache(maxsize=1 << 16)
def form(unit: str) -> str:
    """A unit as models know it: plain, and with all digits alike."""
    return _DIGIT.sub("0", plain(unit))


@lru_cache(maxsize=1 << 16)
def shape(unit: str) -> str:
    """What can be said of a unit that was never seen: one of SHAPES."""
    if UNSPACED.match(unit):
        return "numeral" if unit.isnumeric() else "unspaced"
    if _DIGIT.search(unit):
        return "digits" if unit.isdigit() else "mixed"
    if unit[0].isupper():
        return "upper" if unit.isupper() else "title"
    return "lower" if unit[0].isalpha() else "sign"
