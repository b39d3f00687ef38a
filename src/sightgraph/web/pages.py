"""The web app's files, and a page that describes the API."""

from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from typing import Any

from starlette.responses import HTMLResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from sightgraph.web.errors import RefusalError

STATIC = Path(__file__).parent / "static"
SANDBOXED = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"}
"""For exported HTML, which has styles of its own and users' text in it."""
# Starlette asks the system for media types. Windows may answer text/plain, which browsers refuse to run or apply.
_MEDIA_TYPES = {".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}

DOCS_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 54rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem; text-transform: capitalize }
details { border-top: 1px solid #8885; padding: .5rem 0; overflow-x: auto }
summary { cursor: pointer }
summary b { display: inline-block; min-width: 4.5em }
mark { border-radius: .3em; padding: 0 .4em; font-size: .8em }
th, td { padding: .15rem 1rem .15rem 0; text-align: left; vertical-align: top }
"""


class Pages:
    """Answers whatever no route does. The app has a URL for each view, and all of them are its one page."""

    def __init__(self) -> None:
        self._files = StaticFiles(directory=STATIC, check_dir=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        _, first, rest = [*scope["path"].split("/", 2), "", ""][:3]
        if first in ("api", "docs", "openapi.json") or "\0" in rest:
            raise RefusalError(404, "There is no such route. They are listed at /docs.")
        file = rest if first == "static" else "index.html"
        reply = await self._files.get_response(file, scope)
        if reply.status_code == 200 and (media_type := _MEDIA_TYPES.get(Path(file).suffix)):
            reply.headers["Content-Type"] = media_type
        # Names do not change with an upgrade, so a browser asks each time whether its copy still holds.
        reply.headers["Cache-Control"] = "no-cache"
        await reply(scope, receive, send)


def docs_page(api: Mapping[str, Any]) -> Response:
    sections: dict[str, list[str]] = {}
    for path, operations in api["paths"].items():
        for method, operation in operations.items():
            sections.setdefault(operation["tags"][0], []).append(_operation(api, method, path, operation))
    body = "".join(f"<h2>{tag}</h2>{''.join(each)}" for tag, each in sections.items())
    return HTMLResponse(
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        '<title>sightgraph API</title><link rel="stylesheet" href="/docs/style.css"><link rel="icon" href="data:,">'
        f"<main><h1>sightgraph API</h1><p>{escape(api['info']['description'])} "
        f'Every shape is in <a href="/openapi.json">/openapi.json</a>.</p>{body}</main></html>'
    )


def _operation(api: Mapping[str, Any], method: str, path: str, operation: Mapping[str, Any]) -> str:
    reply = next(iter(operation["responses"].values()))
    tables = {
        "Parameter": [(each["name"], each["schema"], each["required"]) for each in operation.get("parameters", ())],
        "Body": list(_fields(api, operation.get("requestBody", {}))),
        "Reply": [(name, schema, False) for name, schema, _ in _fields(api, reply)],
    }
    token = " <mark>token</mark>" if "security" in operation else ""
    return (
        f"<details><summary><b>{method.upper()}</b> <code>{escape(path)}</code>{token}</summary>"
        f"<p>{escape(operation.get('description', ''))}</p>"
        f"{''.join(_table(title, rows) for title, rows in tables.items() if rows)}</details>"
    )


def _fields(api: Mapping[str, Any], message: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any], bool]]:
    for content in message.get("content", {}).values():
        schema = content.get("schema", {})
        model = api["components"]["schemas"].get(schema.get("items", schema).get("$ref", "").rpartition("/")[2], {})
        yield from (
            (name, each, name in model.get("required", ())) for name, each in model.get("properties", {}).items()
        )


def _table(title: str, rows: list[tuple[str, Mapping[str, Any], bool]]) -> str:
    lines = (
        f"<tr><td><code>{escape(name)}</code>{' (required)' * required}<td>{escape(_kind(schema))}"
        f"<td>{escape(schema.get('description', ''))}"
        for name, schema, required in rows
    )
    return f"<table><tr><th>{title}<th>Type<th>Meaning{''.join(lines)}</table>"


def _kind(schema: Mapping[str, Any]) -> str:
    if choices := schema.get("anyOf"):
        return " or ".join(_kind(each) for each in choices if each.get("type") != "null")
    if schema.get("type") == "array":
        return f"list of {_kind(schema.get('items', {}))}"
    named = ", ".join(map(str, schema.get("enum", ()))) or schema.get("$ref", "").rpartition("/")[2]
    limits = f", {schema['minimum']:g} to {schema['maximum']:g}" if {"minimum", "maximum"} <= schema.keys() else ""
    return str(named or schema.get("type", "values")) + limits
