"""The currency of a price that does not name one beyond doubt."""

import re

from sightgraph.core.labels import label_key
from sightgraph.core.zones import currency_of
from sightgraph.ingest.cells.countries import OWN_MONEY
from sightgraph.ingest.columns.headings import words
from sightgraph.ingest.rows.table_rows import Row, Rows
from sightgraph.text.parse.currencies import parse_currency

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD BND FJD JMD BSD BBD BZD XCD TTD NAD"
_PESOS = "MXN ARS CLP COP UYU DOP CUP"
# A sign that several currencies share is the country's own only if the country uses it.
_SIGNS = {
    re.compile(sign): codes.split()
    for sign, codes in {
        "¥": "CNY JPY",
        r"\$": f"{_DOLLARS} {_PESOS} MOP",
        "dollar": _DOLLARS,
        "peso": f"{_PESOS} PHP",
        "pounds": "GBP EGP",
        "rupees|(?<![a-z])rs(?![a-z])": "INR NPR LKR PKR MUR",
        "(?<![a-z])kr(?![a-z])": "SEK NOK DKK ISK",
    }.items()
}
_RENMINBI = re.compile("人民币|rmb|cny|¥")
# In '88元(约合人民币80元)' the price itself is not in renminbi.
_CONVERSION = re.compile(r"(?<=[元块])[ ,]*(?:\(|约|折)[^()]*\d[^()]*")


class Currencies:
    """Settles the currencies of one file. `country` is the one that the file is about, if any."""

    def __init__(self, rows: Rows, country: str | None) -> None:
        self._country, self._heading = country, rows.heading("price")
        self._unit, self._is_export = _currency_in(self._heading), rows.layout.is_export

    def read(self, row: Row, price: float | None, stated: str | None, country: str | None) -> str | None:
        """`stated` is the currency in the price's cell, and `country` the row's own."""
        country = None if self._is_export else country or self._country
        named = [
            (stated, row.cells.get("price", "")),
            (row.value("currency", parse_currency), row.cells.get("currency", "")),
            (self._unit if price else None, self._heading),
        ]
        has_own_yuan = country in OWN_MONEY.values()
        for code, text in named:
            if code and not (code == "CNY" and has_own_yuan and _is_any_yuan(text)):
                return code
        if country and any(code for code, _ in named):
            return currency_of(country)
        # The mainland's shops sell tickets for Hong Kong in renminbi, and its guides quote the price at the gate.
        if not price or not country or (has_own_yuan and self._country == "CN"):
            return None
        return _implied(row, currency_of(country))


def may_be_in(text: str, currency: str) -> bool:
    """Whether the text of a price has no sign that the currency does not use."""
    return not any(currency not in users and sign.search(label_key(text)) for sign, users in _SIGNS.items())


def _is_any_yuan(text: str) -> bool:
    """Whether the text says only 元, which is also the money of Taiwan, Hong Kong and Macau."""
    return not _RENMINBI.search(_CONVERSION.sub("", label_key(text)))


def _implied(row: Row, local: str | None) -> str | None:
    if not local or row.value("currency", lambda cell: not any(sign.search(label_key(cell)) for sign in _SIGNS)):
        return None
    if not may_be_in(f"{row.cells['price']} {row.cells.get('currency', '')} {row.table.heading('price')}", local):
        return None
    row.table.notes.add(f"a price without a currency is taken to be in the country's, {local}: {{rows}}.")
    return local


def _currency_in(heading: str) -> str | None:
    """The one that ends a heading: Price (€), price_usd."""
    *others, last = words(heading) or [""]
    if not others or not (code := parse_currency(last)):
        return None
    from babel.numbers import is_currency

    return code if is_currency(code) else None
