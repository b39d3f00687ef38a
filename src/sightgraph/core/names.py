"""Comparing, splitting and choosing names."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

Language = Literal["en", "zh"]
_SCRIPTS = {
    "en": re.compile(r"^[^\u0370-\u1dff\u2e80-\U0003ffff]+$"),
    "zh": re.compile(r"[\u3400-\u9fff]"),
}
LANGUAGES: tuple[str, ...] = get_args(Language)
_LONG_TEXT = 30
_WIDE_MARKS = [(mark, unicodedata.normalize("NFKC", mark)) for mark in "，（）；：！？…\u3000\xa0"]


def clean(text: str) -> str:
    """Text as it is stored: composed accents, no space around it."""
    return unicodedata.normalize("NFC", text).strip()


def fold(text: str) -> str:
    """A key under which letter case, character width, spacing and curly apostrophes make no difference."""
    if len(text) > _LONG_TEXT and not text.isascii():
        # A text that is then normal already, as most are, is passed over ten times as fast.
        for wide, narrow in _WIDE_MARKS:
            text = text.replace(wide, narrow)
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """The first spelling of each name, in order."""
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(fold(name), name)
    return tuple(name for key, name in first.items() if key)


def split_values(cell: str) -> tuple[str, ...]:
    """The values of a cell, which `|` separates."""
    return distinct(part.strip() for part in cell.split("|"))


def is_in_script(name: str, language: str) -> bool:
    return _SCRIPTS[language].search(name) is not None


def name_in(names: Sequence[str], language: str) -> str:
    """The first name in the language's script, or else the first name."""
    if len(names) == 1:
        return names[0]
    return next((name for name in names if is_in_script(name, language)), names[0])


def suggest(text: str, choices: Iterable[str], limit: int = 5) -> list[str]:
    """The choices that are spelt most like the text, best first."""
    from rapidfuzz import fuzz, process

    found = process.extract(text, list(choices), scorer=fuzz.WRatio, processor=fold, limit=limit, score_cutoff=50)
    return [choice for choice, _, _ in found]


def counted(count: int, noun: str) -> str:
    """'1 row', '1,200 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
