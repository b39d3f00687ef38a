"""The words of a text as numbers, in scripts with and without spaces."""

import hashlib
import re
import zlib

from sightgraph.core.names import fold

MOST_TERMS = 64
_OPENING, _LONGEST_TEXT = 160, 1500
# Chinese and Japanese words are mostly two characters long, and Thai ones about four with their vowel signs.
_TERM = re.compile(r"(?=([\u3040-\u30ff\u3400-\u9fff]{2}|[\u0e01-\u0e4e]{4}))|([^\W\d_\u0e00-\u0e7f\u3040-\u9fff]{3,})")


def terms(text: str) -> list[int]:
    """Hashes of the first distinct words, or runs of characters where the script marks no words."""
    for length in _OPENING, _LONGEST_TEXT:
        found = dict.fromkeys([run or word for run, word in _TERM.findall(fold(text[:length]))])
        # The last few may have been cut short.
        if len(found) > MOST_TERMS + 4 or len(text) <= length:
            break
    return [zlib.crc32(term.encode()) >> 1 for term in list(found)[:MOST_TERMS]]


def text_key(text: str) -> int:
    """A hash of 63 bits, or 0 for no text."""
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest) >> 1 if text else 0
