"""Text as short sentences. Every rule reads a sentence or a few, so time is linear in the length of a text."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from sightgraph.core.chinese import HAN, simplified
from sightgraph.text.ner.tagger import Span

Language = Literal["zh", "en", "th"]

_LONGEST_SENTENCE = 300

_BLOCK = re.compile(r"</?(?:p|br|div|li|h\d|tr)\b[^<>]{0,500}>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,2000}>")
_ENTITY = re.compile(r"&#?\w{1,10};")
_END = re.compile(
    r"\n|(?:[。！？!?；;…]|\.{3})[。！？!?….]*[”’\"）)]?|(?<=[\u3400-\u9fff])\.(?!\d)"
    r"|(?<!\b[A-Zc])(?<!\b(?:St|Mt|Dr|Mr|Ft|No|ca))(?<!\bMrs)(?<![\u0e01-\u0e4e])\.[”\")]?(?=\s)"
)
_THAI = re.compile("[\u0e01-\u0e4e]")
_LATIN_WORD = re.compile("[a-z]+")
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {ord("’"): ord("'"), ord("İ"): ord("i")}


@dataclass(slots=True)
class Sentence:
    """`key` is `text` in lower case, simplified characters and ASCII punctuation, position for position."""

    text: str
    key: str
    language: Language
    spans: list[Span] = field(default_factory=list)


def key_of(text: str) -> str:
    narrow = text.translate(_NARROW).lower()
    key = simplified(narrow) if narrow.isprintable() else narrow
    return key if len(key) == len(narrow) else narrow


def without_markup(text: str) -> str:
    text = _TAG.sub("", _BLOCK.sub("\n", text))
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text)


def split_sentences(text: str) -> list[Sentence]:
    return list(map(_sentence, sentence_texts(text)))


def sentence_texts(text: str) -> Iterator[str]:
    for start, end in pairwise([0, *(found.end() for found in _END.finditer(text)), len(text)]):
        yield from _pieces(" ".join(text[start:end].split()))


def _pieces(text: str) -> Iterator[str]:
    """Thai has no full stop, and some writers use none: a long run is cut at a comma or a space."""
    start = 0
    while start < len(text):
        end = start + _LONGEST_SENTENCE
        if end < len(text):
            cuts = (text.rfind(mark, start + _LONGEST_SENTENCE // 2, end) for mark in "，, ")
            end = next((cut + 1 for cut in cuts if cut > 0), end)
        if piece := text[start:end].strip():
            yield piece
        start = end


def _sentence(text: str) -> Sentence:
    key = key_of(text)
    words = len(_LATIN_WORD.findall(key))
    if len(_THAI.findall(key)) > 2 * words:
        return Sentence(text, key, "th")
    return Sentence(text, key, "zh" if not words or len(HAN.findall(key)) > words else "en")
