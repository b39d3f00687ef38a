"""JSON-LD, microdata and RDFa as one kind of node, with references by id followed."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from sightgraph.ingest.collect.site.document import Document

_VOCABULARY = re.compile(r"^(?:https?://(?:www\.)?schema\.org[/#]?|schema:)")
_WRAPPING = re.compile(
    r"^\s*(?:/[/*]\s*)?(?:<!\[CDATA\[|<!--)(?:\s*\*/)?|(?:(?:/[/*] ?)?(?:\]\]>|-->)(?: ?\*/)?|;)\s*$"
)


@dataclass(eq=False)
class Node:
    """`uses` are the properties of other nodes that lead to it."""

    id: str | None = None
    types: set[str] = field(default_factory=set)
    values: dict[str, list["Node | str"]] = field(default_factory=dict)
    uses: set[str] = field(default_factory=set)

    def nodes(self, *names: str) -> list["Node"]:
        return [each for name in names for each in self.values.get(name, ()) if isinstance(each, Node)]

    def texts(self, *names: str) -> list[str]:
        """A node stands for its name, or else its address: an author may be a Person, an image an ImageObject."""
        found = (each for name in names for each in self.values.get(name, ()))
        return [text for each in found if (text := each if isinstance(each, str) else each._label())]

    def text(self, *names: str) -> str | None:
        return next(iter(self.texts(*names)), None)

    def _label(self) -> str | None:
        names = ("contentUrl", "url") if "ImageObject" in self.types else ("name", "url")
        texts = (each for name in names for each in self.values.get(name, ()) if isinstance(each, str))
        return next(texts, None if self.values else self.id)


def term(text: str) -> str:
    """`Museum` for `https://schema.org/Museum`."""
    return _VOCABULARY.sub("", text)


def read_nodes(document: Document) -> tuple[list[Node], bool]:
    """All of a page's nodes, and whether some of its markup could not be read."""
    graph, is_broken = _Graph(document), False
    blocks = document.tree.xpath("//script[contains(@type, 'ld+json')]/text()").getall()
    readers: list[tuple[Callable[[str, str], Any], str]] = [(_json_ld, block) for block in blocks if block.strip()]
    readers += [(_microdata, document.text)] if document.tree.xpath("(//*[@itemscope])[1]") else []
    readers += [(_rdfa, document.text)] if document.tree.xpath("(//*[@typeof])[1]") else []
    for reader, text in readers:
        try:
            list(graph.add(reader(text, document.base)))
        except Exception:  # extruct passes on whatever its parsers raise, and one bad block must not lose the others.
            is_broken = True
    return graph.nodes, is_broken


def _json_ld(block: str, base: str) -> Any:
    try:
        return json.loads(block, strict=False)
    except ValueError:
        from extruct import JsonLdExtractor  # type: ignore[import-untyped]

        # Slow to import, but it forgives comments and trailing commas.
        return JsonLdExtractor().extract(f'<script type="application/ld+json">{_WRAPPING.sub("", block)}</script>')


def _microdata(text: str, base: str) -> Any:
    from extruct import MicrodataExtractor

    def as_json_ld(item: Any) -> Any:
        if not isinstance(item, dict):
            return item
        if "properties" not in item and not item.get("id"):
            return item.get("value")
        values = {name: list(map(as_json_ld, each)) for name, each in item.get("properties", {}).items()}
        return values | {"@type": item.get("type"), "@id": item.get("id")}

    return list(map(as_json_ld, MicrodataExtractor(strict=True).extract(text.encode(), base)))


def _rdfa(text: str, base: str) -> Any:
    from extruct import RDFaExtractor

    # RDF has no order, and rdflib's changes from run to run.
    return [
        {name: sorted(values, key=str) if isinstance(values, list) else values for name, values in node.items()}
        for node in RDFaExtractor().extract(text.encode(), base)
    ]


class _Graph:
    def __init__(self, document: Document) -> None:
        self.nodes: list[Node] = []
        self._document = document
        self._by_id: dict[str, Node] = {}

    def add(self, data: Any) -> Iterator[Node | str]:
        """The values that a piece of JSON-LD stands for."""
        if isinstance(data, list):
            for each in data:
                yield from self.add(each)
        elif not isinstance(data, dict):
            # JSON can spell half a character, which no file could hold.
            if data is not None and (text := str(data).encode(errors="ignore").decode().strip()):
                yield text
        elif wrapper := next((key for key in ("@value", "@list", "@set") if key in data), None):
            yield from self.add(data[wrapper])
        else:
            yield self._node(data)

    def _node(self, data: dict[str, Any]) -> Node:
        given = data.get("@id")
        key = given if isinstance(given, str) and given else None
        is_blank = key is None or key.startswith("_:")
        key = key if is_blank else self._document.url(key) or key
        node = self._by_id.get(key or "")
        # Templates give one id to several things.
        if node is None or (
            isinstance(name := data.get("name"), str) and node.text("name") not in (None, name.strip())
        ):
            node = Node(None if is_blank else key)
            self.nodes.append(node)
            if key:
                self._by_id.setdefault(key, node)
        for name, value in data.items():
            if name in ("@context", "@id"):
                continue
            values, name = list(self.add(value)), term(name)
            node.values.setdefault(name, []).extend(values)
            for each in values:
                if isinstance(each, Node):
                    each.uses.add(name)
        node.types.update(map(term, node.texts("@type", "type", "additionalType")))
        return node
