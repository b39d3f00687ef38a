"""The words of `week.toml`, which knows fewer things than the vocabulary but in more languages."""

import re
import unicodedata
from functools import cache
from typing import Any

from sightgraph.core.tables import packaged_table

_ACCENT = re.compile(r"[\u0300-\u036f\u064b-\u0655\u200b-\u200f]")
_JOINER = re.compile(r"[\s_.'’ʼ-]+")
_PLAIN_LETTERS = str.maketrans("ıđłø", "idlo")


def weekday_of(text: str) -> int | None:
    """The weekday that a whole word or its usual abbreviation names; 0 is Monday.

    Abbreviations have other meanings too (min, sex, 月), so one heading alone does not show a column of hours.
    """
    return _weekdays().get(_key(text))


def means(text: str, meaning: str) -> bool:
    """Whether the whole text is one of the words under that key of the table."""
    return _key(text) in _keys(meaning)


def holds(text: str, meaning: str) -> bool:
    """Whether one of those words is anywhere in folded text. This is quicker than their pattern."""
    return any(map(text.__contains__, _words(meaning)))


def folded(text: str) -> str:
    """In lower case and without accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


@cache
def pattern_of(meaning: str) -> re.Pattern[str]:
    """Finds those words in folded text. In a script with spaces, they must be whole words."""
    letter = r"[a-z\u0370-\u097f]"
    return re.compile(rf"(?<!{letter})(?:{'|'.join(map(re.escape, _words(meaning)))})(?!{letter})")


@cache
def _words(meaning: str) -> list[str]:
    """Longest first."""
    return sorted({folded(word) for word in _table()[meaning].split("|")}, key=len, reverse=True)


def _key(text: str) -> str:
    return _JOINER.sub("", folded(text))


@cache
def _keys(meaning: str) -> frozenset[str]:
    return frozenset(map(_key, _table()[meaning].split("|")))


@cache
def _weekdays() -> dict[str, int]:
    weeks = _table()["weekdays"].values()
    return {_key(word): day for week in weeks for day, words in enumerate(week) for word in words.split("|")}


@cache
def _table() -> dict[str, Any]:
    return packaged_table(__package__, "week")
