"""Chinese text in either script."""

import json
import re
import unicodedata
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

HAN = re.compile(r"[\u3400-\u9fff]")
# An argument that is not UTF-8 has lone surrogates, which OpenCC refuses.
_TEXT = re.compile(r"[^\ud800-\udfff]+")


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


@cache
def _pinyin() -> dict[str, str]:
    """By code point. To import pypinyin would take a third of a second, for its phrases."""
    package = cast("ModuleSpec", find_spec("pypinyin"))
    return dict(json.loads(Path(package.origin or "").with_name("pinyin_dict.json").read_bytes()))


def simplified(text: str) -> str:
    """Traditional characters as simplified ones, so that both scripts compare equal."""
    return _TEXT.sub(lambda run: _converter().convert(run[0]), text) if HAN.search(text) else text


def readings(character: str) -> list[str]:
    """A character's pinyin without tones, commonest first; ü is given both as u and as v, which keyboards use."""
    spelt = unicodedata.normalize("NFD", _pinyin().get(str(ord(character)), "")).replace("u\u0308", "v")
    syllables = spelt.encode("ascii", "ignore").decode().split(",")
    return list(dict.fromkeys(form for each in syllables if each for form in (each.replace("v", "u"), each)))
