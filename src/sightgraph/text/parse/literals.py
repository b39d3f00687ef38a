"""Cells that hold JSON, or a dict or list as Python prints it."""

import ast
import json
import re
import warnings

_LONGEST = 20_000
_START = re.compile(r"""\s*(?:\[\s*)?(?:[\[{]\s*u?["']|\{\s*\}|\[\s*[\]{])""")
_SYNTAX = re.compile(r"""\\[nrt]|[\[\]{}"']""")


def is_literal(text: str) -> bool:
    """Whether it begins like one. It may have been cut short."""
    return bool(_START.match(text))


def read_literal(text: str) -> object:
    """None if the text is not one."""
    if len(text) > _LONGEST:
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):  # Python warns of unknown escapes.
            return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def in_words(text: str) -> str:
    """A literal as a person would write it, such as "Adult: 40; Child: 20". Other text stays as it is."""
    if not is_literal(text):
        return text
    value = read_literal(text)
    try:
        return " ".join((_SYNTAX.sub("", text) if value is None else _spelt(value)).split())
    except RecursionError:
        return ""


def _spelt(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(": ".join(filter(None, map(_spelt, pair))) for pair in value.items())
    if isinstance(value, list | tuple | set):
        return ", ".join(filter(None, map(_spelt, value)))
    return "" if value is None else str(value).strip()
