"""Wikitext as plain text."""

import re
from collections import defaultdict
from functools import cache

from babel.numbers import list_currencies
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from sightgraph.core.chinese import simplified
from sightgraph.core.names import fold
from sightgraph.ingest.collect.sights import variants, words

_CONVERSION = re.compile(r"-\{(?:[A-Z]\|)?([^{}]*)\}-")
_VARIANT = re.compile(r"(zh(?:-[a-z]+)?)\s*:([^;]*)")
_PICTURE = re.compile(r"(?i)\s*(?:file|image|category|文件|檔案|图像|圖像|分类|分類):")


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(word.strip() for word in words(__package__)[name].split(","))


def key(text: object) -> str:
    """A template's name or a heading, as the word lists spell it."""
    return simplified(fold(str(text).replace("_", " "))).removeprefix("template:")


def parameters(template: nodes.Template) -> dict[str, str]:
    return {key(each.name): plain(each.value) for each in template.params}


def plain(code: Wikicode) -> str:
    """Without markup, comments, notes and pictures, and with one script where the text offers several."""
    text = _CONVERSION.sub(_one_variant, "".join(map(_text, code.nodes)))
    return " ".join(re.sub("'{2,}", "", text).split())


def _text(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return str(node.value)
    if isinstance(node, nodes.HTMLEntity):
        return str(node.normalize())
    if isinstance(node, nodes.Wikilink):
        return "" if _PICTURE.match(str(node.title)) else plain(node.text or node.title)
    if isinstance(node, nodes.ExternalLink):
        return plain(node.title) if node.title else "" if node.brackets else str(node.url)
    if isinstance(node, nodes.Tag):
        return " " if key(node.tag) == "ref" or not node.contents else plain(node.contents)
    return _template_text(node) if isinstance(node, nodes.Template) else ""


def _template_text(template: nodes.Template) -> str:
    name, values = key(template.name), defaultdict(str, parameters(template))
    if name.upper() in _currencies():
        return f"{values['1']} {name.upper()}"
    pattern: str = words(__package__)["inline"].get(name, "")
    return re.sub(r"\{(\w+)\}", lambda found: values[found[1]], pattern)


@cache
def _currencies() -> frozenset[str]:
    return frozenset(list_currencies())


def _one_variant(found: re.Match[str]) -> str:
    texts: dict[str, str] = dict(_VARIANT.findall(found[1]))
    return next((texts[code].strip() for code in [*variants("zh"), *texts] if code in texts), found[1])
