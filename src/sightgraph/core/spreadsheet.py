"""Keeping users' text from running as a formula when a CSV file is opened in a spreadsheet."""

import re

# A sign before digits alone (-3.5, +86 10 8500) cannot call anything, so it is left as it is.
_FORMULA = re.compile(r"'*(?:[=\t\r]|[+\-@](?![\d .,-]*$))")
# Scripts match ids letter for letter, and ids such as -5kPx or @mei are common. Those are escaped only
# if they hold what a formula needs to do harm: a call, a link to another program, or another file.
_FORMULA_ID = re.compile(r"'*(?:[=\t\r]|[+\-@].*[(|!])", re.DOTALL)


def escape_cell(text: str, *, is_id: bool = False) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    return f"'{text}" if (_FORMULA_ID if is_id else _FORMULA).match(text) else text


def unescape_cell(text: str) -> str:
    """Undo `escape_cell`, so that an export imports as it was."""
    return text[1:] if text[:1] == "'" and (_FORMULA.match(text) or _FORMULA_ID.match(text)) else text
