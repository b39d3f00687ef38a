"""Standard output: results as a table, JSON or CSV."""

import csv
import io
import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

from sightgraph.cli.options import FormatName
from sightgraph.cli.terminal import harmless
from sightgraph.core.json_text import to_json
from sightgraph.core.spreadsheet import escape_cell
from sightgraph.recommend.results import Recommendation, Recommendations

if TYPE_CHECKING:
    from sightgraph.recommend.batch.stream import ListStream

_ID_COLUMNS = {"id", "user", "attraction", "head", "tail"}
_WIDEST_CELL, _LONGEST_NAME = 48, 100


def say(text: str = "") -> None:
    sys.stdout.write(harmless(text) + "\n")


def print_object(values: Mapping[str, Any], form: FormatName) -> None:
    if form == "json":
        sys.stdout.write(json.dumps(values, ensure_ascii=False, indent=2) + "\n")
    elif form == "csv":
        print_rows([values], form, [])
    else:
        _print_aligned([[name, _readable(value)] for name, value in values.items() if value not in (None, [], {})])


def print_rows(rows: Sequence[Mapping[str, Any]], form: FormatName, columns: Sequence[str]) -> None:
    """A table shows only `columns`. CSV shows every key, or `columns` if there is no row."""
    if form == "json":
        print_json_list(map(to_json, rows))
    elif form == "csv":
        header = list(dict.fromkeys(name for row in rows for name in row)) or list(columns)
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(escape_cell, header))
        writer.writerows([_csv_cell(row.get(name), name in _ID_COLUMNS) for name in header] for row in rows)
    else:
        _print_aligned([list(columns), *([_readable(row.get(name)) for name in columns] for row in rows)])


def print_recommendations(lines: "Recommendations | ListStream", form: FormatName) -> None:
    if form == "json":
        print_json_list(
            map(to_json, lines.to_dicts())
            if isinstance(lines, Recommendations)
            else lines.as_texts(lambda some: (to_json(each.to_dict()) for each in some))
        )
    elif form == "csv":
        # Quoting each distinct text once halves the time that a million lines take.
        cell = lru_cache(2**17)(_quoted)

        def rows(some: Iterable[Recommendation]) -> Iterator[str]:
            for user, attraction, name, rank, score, *_ in some:
                yield f"{cell(user, True)},{cell(attraction, True)},{cell(name, False)},{rank},{score}\n"

        sys.stdout.write("user,attraction,name,rank,score\n")
        sys.stdout.writelines(rows(lines) if isinstance(lines, Recommendations) else lines.as_texts(rows))
    else:
        for position, (user, listed) in enumerate(groupby(lines, lambda line: line.user)):
            if user is not None:
                say("\n" * bool(position) + f"For {_readable(user)}")
            for line in listed:
                print_entry(f"{line.rank:>2}.", line, len(line.reasons))


def print_entry(marker: str, line: Recommendation, reasons: int) -> None:
    name = _readable(line.name)
    name = name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "…"
    remarks = [f"id {_readable(line.attraction)}", f"score {line.score:.4g}"]
    remarks += [f"{line.distance_km:.1f} km"] if line.distance_km is not None else []
    remarks += [f"for member {line.member}"] if line.member else []
    remarks += [f"{each.replace('opening_', '')} unknown" for each in line.unknown]
    say(f"{marker} {name}  ({', '.join(remarks)})")
    if line.card:
        say(f"    {_readable({name: value for name, value in line.card.items() if value is not None})}")
    for reason in line.reasons[:reasons]:
        share = "" if reason.share is None or line.fallback else f"{reason.share:4.0%} "
        say(f"    {share}{_readable(reason.text)}")


def print_json_list(items: Iterable[str]) -> None:
    """One item a line, written as it comes."""
    opening = "[\n"
    for item in items:
        sys.stdout.write(opening + item)
        opening = ",\n"
    sys.stdout.write("[]\n" if opening == "[\n" else "\n]\n")


def _print_aligned(rows: list[list[str]]) -> None:
    from rich.cells import cell_len

    widths = [min(max(map(cell_len, column)), _WIDEST_CELL) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip())


def _csv_cell(value: object, is_id: bool) -> object:
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False) if value else None
    if isinstance(value, list):
        value = "|".join(map(str, value))
    return escape_cell(value, is_id=is_id) if isinstance(value, str) else value


def _quoted(text: str | None, is_id: bool) -> str:
    csv.writer(row := io.StringIO()).writerow([_csv_cell(text, is_id), ""])
    return row.getvalue().removesuffix(",\r\n")


def _readable(value: object) -> str:
    """A value on one line."""
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_readable(each)}" for name, each in value.items())
    if isinstance(value, list):
        return " | ".join(map(_readable, value))
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else " ".join(str(value).split())
