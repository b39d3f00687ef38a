"""Conditions on the owner's published columns, such as access=wheelchair or stars>=4."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.errors import ConfigError
from sightgraph.core.names import fold, split_values
from sightgraph.core.spelling import option, shell_command
from sightgraph.graph.columns import from_json
from sightgraph.graph.filters.conditions import Condition, Not, Published, Range
from sightgraph.graph.graph import Graph, per_outline

_CONDITION = re.compile(r"([^=!<>]+)(!=|<=|>=|=|<|>)(.+)")
_NUMBER = re.compile(r"[-+]?(?:\d{1,18}\.?\d*|\.\d+)", re.ASCII)


class PublishedColumn(NamedTuple):
    """`keys` and `numbers` are of its distinct values. The other two have an entry for each value of an attraction."""

    keys: NDArray[np.str_]
    numbers: Floats
    attractions: Indices
    codes: Indices


@per_outline
def published_columns(graph: Graph) -> dict[str, PublishedColumn]:
    """By folded heading."""
    cells, by_heading = graph.published.values, defaultdict[str, dict[int, str]](dict)
    for code, (heading, label) in enumerate(from_json(cells.distinct)):
        by_heading[fold(heading)][code] = label
    columns = {}
    for heading, labels in by_heading.items():
        is_own = np.isin(cells.codes, list(labels))
        keys, numbers = np.array(list(map(_key, labels.values()))), np.array(list(map(_number, labels.values())))
        codes = np.searchsorted(list(labels), cells.codes[is_own])
        columns[heading] = PublishedColumn(keys, numbers, graph.published.rows[is_own], codes)
    return columns


def published_condition(graph: Graph, text: str) -> Condition:
    if not (found := _CONDITION.fullmatch(text)):
        fix = "use COLUMN=VALUE, COLUMN=A|B, COLUMN!=VALUE, or a comparison such as COLUMN>=3"
        raise ConfigError(f"{option('where')} is {text[:200]!r}; {fix}.", field="where")
    heading, sign, value = fold(found[1].strip()), found[2], found[3].strip()
    if heading not in (columns := published_columns(graph)):
        # A private column gets the same words as one that does not exist.
        known = f"Those are: {', '.join(sorted(columns))}." if columns else "There are none."
        cause = f"{found[1].strip()[:100]!r} is no published column. {known}"
        raise ConfigError(f"{cause} The owner publishes one with: {shell_command('publish COLUMN')}", field="where")
    if sign in ("=", "!="):
        has = Published(heading, tuple(map(_key, split_values(value))))
        return has if sign == "=" else Not(has)
    if np.isnan(number := _number(value)):
        raise ConfigError(f"{option('where')} compares {heading} with {value[:100]!r}; use a number.", field="where")
    low, high = (number, None) if sign.startswith(">") else (None, number)
    return Published(heading, bounds=Range(heading, low, high, strict="=" not in sign))


def heading_in(text: str) -> str | None:
    """The folded heading that a condition is about."""
    return fold(found[1].strip()) if (found := _CONDITION.fullmatch(text)) else None


def _number(label: str) -> float:
    return float(label) if _NUMBER.fullmatch(label) else np.nan


def _key(label: str) -> str:
    """4 is 4.0, but a code such as 007 is not 7."""
    return fold(label.rstrip("0").removesuffix(".") if "." in label and _NUMBER.fullmatch(label) else label)
