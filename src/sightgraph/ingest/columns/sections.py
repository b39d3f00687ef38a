"""What people add to a catalogue that is meant to be read by eye: section headings and ditto marks."""

import re
from dataclasses import replace

from sightgraph.core.categories import find_category
from sightgraph.core.errors import Problem
from sightgraph.ingest.columns.mapping import Layout
from sightgraph.ingest.readers.table import Table

_MARKS = {'"', '""', "''", "〃", "″", "”", "“", "„", "＂", "同上", "上同", "상동", '-"-', "-//-"}
# These could be a name or an id.
_WORDS = {spelling for word in ("ditto", "idem", "dito", "do.") for spelling in (word, word.title(), word.upper())}
_DITTOS = _MARKS | _WORDS
_DECORATED = re.compile(r"[-=*#—–]{2,}.*|[—–■●◆▼] ?\w.*|【[^【】]*】|.*[:：]|[一二三四五六七八九十]{1,3}、.+")
_DOUBT = (
    "{!r} may be the heading of a section. If it is, delete the row; if it is an attraction, fill another of its cells"
)


def without_sections(table: Table, layout: Layout) -> tuple[Table, list[Problem]]:
    """The table without its plain headings and with its dittos spelt out, and a fault for each doubtful heading."""
    if layout.is_export or "name" not in layout.positions:
        return table, []
    plain, doubtful = _headings(table, layout.positions["name"])
    for number, text in plain.items():
        table.notes.add("passed over {rows} of section headings, such as {example}.", number, text)
    labels = {layout.positions.get(field) for field in ("id", "name")}
    rows: list[tuple[int, list[str]]] = []
    for number, cells in table.rows:
        if number in plain or number in doubtful:
            continue
        if not _DITTOS.isdisjoint(cells):
            above = dict(enumerate(rows[-1][1] if rows else ()))
            spelt = [
                above.get(at, "") if cell in (_MARKS if at in labels else _DITTOS) else cell
                for at, cell in enumerate(cells)
            ]
            if spelt != cells:
                table.notes.add("read a ditto as the cell above it in {rows}, such as {example}.", number)
            rows += [(number, spelt)] if any(spelt) else []
        else:
            rows.append((number, cells))
    return replace(table, rows=rows), [
        Problem(table.source, _DOUBT.format(text[:80]), at) for at, text in doubtful.items()
    ]


def _headings(table: Table, name_at: int) -> tuple[dict[int, str], dict[int, str]]:
    """The text of plain headings and of doubtful ones, by row. A heading stands alone, above a fuller row."""
    filled = [len(cells) - cells.count("") for _, cells in table.rows]
    lone = {
        number: cells[name_at]
        for (number, cells), own, below in zip(table.rows, filled, filled[1:], strict=False)
        if own == 1 < below and any(cells[name_at : name_at + 1])
    }
    if not lone:
        return {}, {}
    plain = {number: text for number, text in lone.items() if _DECORATED.fullmatch(text) or _is_plural_kind(text)}
    names = [name for name, count in zip(table.column(name_at), filled, strict=True) if count > 1]
    capitals_stand_out = 2 * sum(map(str.isupper, names)) < len(names)
    alike = {
        number: text
        for number, text in lone.items()
        if number in plain or find_category(text) or (capitals_stand_out and text.isupper())
    }
    # MOMA looks like PARIS, so it takes a table that is in sections from its first row to doubt it.
    is_divided = len(alike) > 1 and table.rows[0][0] in alike
    return plain, {number: text for number, text in alike.items() if is_divided and number not in plain}


def _is_plural_kind(text: str) -> bool:
    """Museums, or Parks and gardens."""
    return all(part.endswith("s") and find_category(part) for part in re.split(" and | ?[&,/] ?", text.lower()))
