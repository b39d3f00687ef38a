"""The price of admission for one adult, from a number, free text or a shop's listings."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sightgraph.core.chinese import HAN
from sightgraph.core.errors import CellError
from sightgraph.core.labels import label_key
from sightgraph.text.parse.currencies import UNIT, WITHOUT_CENTS, currency_of
from sightgraph.text.parse.numbers import NUMBER, SCALES, parse_amount
from sightgraph.text.parse.offers import Offer, find_offers
from sightgraph.text.parse.price_words import kinds_beside, kinds_in, pattern, preference, rest_of, same_place
from sightgraph.text.parse.tickets import admission_title, read_listing

Price = tuple[float, str | None]

_LONGEST_TEXT = 2000
_PLAIN = re.compile(rf"({UNIT})? ?(-?(?:{NUMBER}|\.\d+)(?:e[+-]?\d{{1,2}})?)(?:[.,][-–—]{{1,2}})? ?({UNIT})?")
# Not the end of a larger amount, nor "p.p." for each person.
_PENCE = re.compile(r"(?<![\w.,£$€])(?<![£$€] )(\d\d?)(?:p| ?pence)(?!\w|[./] ?p)")
# A heading such as '票价' has its amount on the next line, so a line ends a sentence only if it is no heading.
_LINE_END = re.compile(r"(?<![:：价票\s])[ \t]*[\r\n]+")
_INCLUDED = re.compile(
    r"含[在于与]|已包含(?![^,。;])|票已?包含(?![^,。;])|通用|(?:需先?购买|购买了)[^,。;]{1,20}门票"
    r"|(?:included (?:in|with)|covered by) |รวมอยู่ใน"
)
_PLACE = re.compile("[区园山馆寺庙宫洞楼塔城镇村湖岛峡谷峰沟湾滩陵祠院阁台府堂庄寨泉林池段街巷桥]")
_BOTH = re.compile(r"(?:adults?|成人|大人|ผู้ใหญ่) ?(?:and|&|/|、|及|和|และ)? ?(?:child|儿童|小孩|เด็ก)")
_FREE_TO = re.compile(" ?(?:[对向]|开放|参观|游[览玩]|进|入|领|预约|门票)")
_SEASONS = frozenset({"high", "low", "dated"})
_NOT_ADMISSION = frozenset({"concession", "extra", "condition"})


def parse_price(text: str, mark: str | None, *, name: str = "") -> Price | None:
    """(amount, currency), or None for text that does not state what one adult pays to get in.

    Where prices differ, it is the one that any visitor can count on: a foreigner's, in the high season.
    `name` is the attraction's, to tell its tickets from those of other places.
    """
    if text.lstrip().startswith("{"):
        return _listed(text.strip(), mark, label_key(name))
    key = _key(text[:_LONGEST_TEXT])
    if found := _PLAIN.fullmatch(key):
        return _value(Offer("", found[2], None, found[1], found[3]), mark, key, text)
    offers = find_offers(key)
    return _admission(offers, mark, key, text, label_key(name)) if offers else None


@lru_cache(maxsize=1 << 12)
def _key(text: str) -> str:
    return _PENCE.sub(lambda pence: f"£0.{pence[1]:0>2}", label_key(_LINE_END.sub(";", text.strip())))


def _listed(text: str, mark: str | None, name: str) -> Price | None:
    listing = read_listing(text) or {}
    title = admission_title(list(listing), name)
    if title is None or listing[title].lstrip().startswith("{"):
        return None
    price = parse_price(listing[title], mark)
    if price and price[1] is None and "¥" in label_key(listing[title]):
        return price[0], currency_of("¥", None, title)
    return price


def _admission(offers: tuple[Offer, ...], mark: str | None, key: str, text: str, name: str) -> Price | None:
    # A hall inside a park is not free, nor is the park's price its own.
    if (included := _INCLUDED.search(key)) and not any(
        offer.digits for offer, _ in _own(find_offers(key[: included.start()]), name)
    ):
        return None
    own = list(_own(offers, name))
    if not own:
        return None
    if own[0][0].digits is None and not any("foreign" in kinds for _, kinds in own[1:]):
        return 0.0, None
    paid = [(offer, kinds) for offer, kinds in own if offer.digits] or own
    best, kinds = min(paid, key=lambda each: preference(each[1]))
    if best.digits is None:
        return 0.0, None
    rivals = [best]
    if "dated" in kinds and "high" not in kinds:
        rivals = [offer for offer, other in paid if "dated" in other and preference(other) == preference(kinds)]
    if any(offer.vague for offer in rivals):
        return None
    # 'Adults 20, children 10 baht' names the currency once.
    unit = next((each for each in offers if each.before or each.after), best)
    rivals = [
        each if each.before or each.after else each._replace(before=unit.before, after=unit.after) for each in rivals
    ]
    return max((_value(offer, mark, key, text) for offer in rivals), key=lambda price: price[0])


def _own(offers: tuple[Offer, ...], name: str) -> Iterator[tuple[Offer, frozenset[str]]]:
    """The offers that admit an adult to this attraction, each with the kinds of word that apply to it."""
    previous: frozenset[str] = frozenset()
    was_own = True
    for offer in offers:
        kinds = kinds_in(offer.label)
        is_own = _is_own(offer, kinds, name)
        if kinds & _SEASONS and kinds <= _SEASONS | {"plain"} and not rest_of(offer.label):
            # '学生票旺季20元,淡季10元': both are for students.
            kinds, is_own = kinds | (previous - _SEASONS), is_own and was_own
        elif not kinds & {"foreign", "local"} and kinds & {"adult", "concession"}:
            kinds |= previous & {"foreign", "local"}
        previous, was_own = kinds, is_own or bool(kinds & _SEASONS and offer.digits is None)
        if is_own:
            yield offer, kinds


def _is_own(offer: Offer, kinds: frozenset[str], name: str) -> bool:
    head, _, tail = offer.label.partition("\t")
    subject = pattern("admission", "adult", "high", "low").split(head.rpartition(":")[0] or head, maxsplit=1)[0].strip()
    if name and subject and same_place(subject, name):
        head, kinds = head.replace(subject, ""), kinds_beside(offer.label, name)
    # 'Adults and children €5' is an adult's price too.
    shared = "adult" in kinds and not kinds & {"extra", "condition"} and _BOTH.search(head + tail)
    if kinds & _NOT_ADMISSION and not shared:
        return False
    rest = rest_of(head)
    if offer.digits is None:
        if kinds & {"local", "dated", "low"} or (rest_of(tail) and not _FREE_TO.match(tail)):
            return False
        return not rest or (bool(HAN.search(rest)) and not (name and _PLACE.search(rest) and rest not in name))
    if not rest:
        return bool(kinds & {"admission", "adult"}) or not rest_of(tail) or bool(HAN.search(tail))
    return bool(kinds & {"admission", "adult", "high", "low", "foreign"}) and not (name and _PLACE.search(rest))


def _value(offer: Offer, mark: str | None, key: str, text: str) -> Price:
    currency = currency_of(offer.before, offer.after, key)
    digits = offer.digits or "0"
    if currency in WITHOUT_CENTS and not offer.scale:
        mark = "," if "." in digits else "."
    amount = parse_amount(digits, mark) * SCALES.get(offer.scale or "", 1)
    if not 0 <= amount < 1e12:
        raise CellError(f"{text[:80]!r} is no possible price. Leave an unknown price blank")
    return amount, currency
