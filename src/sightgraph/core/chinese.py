"""Chinese text in either script."""

import re
import unicodedata
from functools import cache
from typing import Any

HAN = re.compile(r"[\u3400-\u9fff]")
# An argument that is not UTF-8 has lone surrogates, which OpenCC refuses.
_TEXT = re.compile(r"[^\ud800-\udfff]+")


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def simplified(text: str) -> str:
    """Traditional characters as simplified ones, so that both scripts compare equal."""
    return _TEXT.sub(lambda run: _converter().convert(run[0]), text) if HAN.search(text) else text


def readings(character: str) -> list[str]:
    """A character's pinyin without tones, commonest first; ü is given both as u and as v, which keyboards use."""
    from pypinyin.constants import PINYIN_DICT

    spelt = unicodedata.normalize("NFD", PINYIN_DICT.get(ord(character), "")).replace("u\u0308", "v")
    syllables = spelt.encode("ascii", "ignore").decode().split(",")
    return list(dict.fromkeys(form for each in syllables if each for form in (each.replace("v", "u"), each)))
