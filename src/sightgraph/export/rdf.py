"""Turtle and JSON-LD of the same things, written one at a time. rdflib would hold them all, in many times the space."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from sightgraph.export.schema_org import Thing

_SCHEMA = "https://schema.org/"
# JSON's strings, integers and truth values are Turtle's too.
_json = json.JSONEncoder(ensure_ascii=False).encode


def jsonld(things: Iterable[Thing]) -> Iterator[str]:
    """The context is inline, so that no reader fetches one."""
    yield f'{{"@context": {{"@vocab": "{_SCHEMA}"}}, "@graph": ['
    for position, thing in enumerate(things):
        yield (",\n" if position else "\n") + _json(thing)
    yield "\n]}\n"


def turtle(things: Iterable[Thing]) -> Iterator[str]:
    yield f"@prefix schema: <{_SCHEMA}> .\n"
    for thing in things:
        subject = f"<{thing['@id']}>" if "@id" in thing else "[]"
        yield f"\n{subject} " + " ;\n    ".join(_statements(thing)) + " .\n"


def _statements(thing: Thing) -> Iterator[str]:
    for term, value in thing.items():
        if term == "@type":
            yield f"a schema:{value}"
        elif term != "@id":
            yield f"<{term}> {_object(value)}" if ":" in term else f"schema:{term} {_object(value)}"


def _object(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_object, value))
    if isinstance(value, dict):
        return f"<{value['@id']}>" if "@id" in value else f"[ {' ; '.join(_statements(value))} ]"
    if isinstance(value, float):
        # Without an exponent it would be a decimal, where JSON-LD has a double.
        return repr(value) if "e" in repr(value) else f"{value!r}e0"
    return _json(value)
