"""Admission prices: an amount with its currency, or a word for free."""

import re

from sightgraph.core.errors import CellError
from sightgraph.core.names import fold
from sightgraph.text.parse.numbers import NUMBER, parse_amount

_FREE = re.compile(
    r"free(?: (?:entry|admission|entrance|of charge))?|免[费費](?:开放|開放|参观|參觀)?|免票|无需门票|(?:เข้า(?:ชม)?)?ฟรี"
)
# ¥ and $ each stand for several currencies, so they name none.
_CURRENCIES = {
    **dict.fromkeys(("元", "块", "人民币", "rmb", "yuan"), "CNY"),
    **dict.fromkeys(("฿", "บาท", "baht", "泰铢"), "THB"),
    **dict.fromkeys(("€", "euro", "euros"), "EUR"),
    **{"£": "GBP", "円": "JPY", "₩": "KRW", "원": "KRW", "us$": "USD", "hk$": "HKD", "nt$": "TWD"},
    **{"¥": None, "$": None},
}
_CODES = (
    "aed aud brl cad chf cny czk dkk egp eur gbp hkd huf idr ils inr jpy khr krw lak lkr mad mmk mop mxn "
    "myr nok npr nzd php pln rub sar sek sgd thb try twd usd vnd zar"
)
_UNITS = _CURRENCIES | {code: code.upper() for code in _CODES.split()}
_UNIT = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
_PRICE = re.compile(rf"({_UNIT})? ?(-?(?:{NUMBER}|\.\d+)(?:e[+-]?\d{{1,2}})?) ?({_UNIT})?(?:/人)?")


def parse_currency(text: str) -> str | None:
    """The ISO code of a currency's sign, name or code."""
    key = fold(text)
    return _UNITS.get(key, key.upper() if re.fullmatch("[a-z]{3}", key) else None)


def parse_price(text: str, mark: str | None) -> tuple[float, str | None] | None:
    """(amount, currency), or None for text that holds no single price."""
    key = fold(text).rstrip("。.!").removeprefix("门票").lstrip(": ")
    if _FREE.fullmatch(key):
        return 0.0, None
    found = _PRICE.fullmatch(key)
    if found is None:
        return None
    before, digits, after = found.groups()
    amount = parse_amount(digits, mark)
    if not 0 <= amount < 1e12:
        raise CellError(f"{text!r} is no possible price. Leave an unknown price blank")
    return amount, _UNITS.get(after) or _UNITS.get(before)
