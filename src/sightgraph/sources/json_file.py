"""JSON: a list of objects, an object that holds one such list, or an object on each line."""

import json
import re

from sightgraph.core.errors import InputError
from sightgraph.sources.table import MAX_NESTING, Recognise, Table, from_mappings

_SPACE = re.compile(r"\s*")
_PARTS = re.compile(r"photo|image|picture|media|video|link|tag|categor|ticket|图片|照片", re.IGNORECASE)


def read_json(source: str, text: str, recognise: Recognise) -> Table:
    # Whole numbers stay text, so that long ids keep every digit.
    decoder = json.JSONDecoder(parse_int=str)
    values, position = [], _skip_space(text, 0)
    try:
        while position < len(text):
            value, end = decoder.raw_decode(text, position)
            values.append(value)
            position = _skip_space(text, end)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at line {error.lineno}, character {error.colno}: {error.msg}"
        raise InputError.about(source, cause) from None
    except RecursionError:
        raise InputError.about(source, f"a value is nested more than {MAX_NESTING} levels deep") from None
    if not values:
        raise InputError.about(source, "the file is empty")
    return from_mappings(source, _records(source, values[0], recognise) if len(values) == 1 else values)


def _skip_space(text: str, position: int) -> int:
    found = _SPACE.match(text, position)
    return found.end() if found else position


def _records(source: str, value: object, recognise: Recognise) -> list[object]:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict):
        return [value]
    lists = {key: each for key, each in value.items() if isinstance(each, list) and each}
    tables = [key for key, each in lists.items() if isinstance(each[0], dict)]
    # An object with a row's fields is a row, unless it is the title of a list that looks as much like rows.
    own = recognise([key for key in value if key not in lists])
    if own and all(_PARTS.search(key) or recognise(list(lists[key][0])) < own for key in tables):
        return [value]
    if len(tables) > 1:
        raise InputError.about(source, f"it holds several lists ({', '.join(tables)}). Save each in a file")
    if tables:
        return lists[tables[0]]
    if value and (len(lists) == len(value) or all(isinstance(each, dict) for each in value.values())):
        raise InputError.about(source, 'expected a list with an object for each row: [{"name": ...}, ...]')
    return [value]
