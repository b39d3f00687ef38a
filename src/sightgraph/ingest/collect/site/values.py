"""The values of schema.org that the import cannot read as they stand: hours, offers and scales of ratings."""

import math
import re
from collections import defaultdict
from datetime import date

from sightgraph.core.records import HIGHEST_RATING, LOWEST_RATING
from sightgraph.ingest.collect.site.markup import Node, term

_DAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su", "PH")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DAYS_THEN_TIMES = re.compile(r"([A-Z][a-z](?:[-,] ?[A-Z][a-z])*) (\d\d:\d\d-\d\d:\d\d)")
_FULL_PRICE = re.compile(
    r"(?i)adult|general|standard|regular|full|intero|plein|erwachsen|成人|大人|全价|admission|entry|门票"
)
_NOT_ADMISSION = re.compile(
    r"(?i)audio|guide|tour\b|parking|rental|child|kid|student|senior|concession|reduced|ridott|réduit|ermäßigt"
    r"|讲解|导览|停车|儿童|学生|老人|优惠|优待"
)


def number(text: str | None) -> float | None:
    """Sites write a decimal comma in spite of the standard. One before three digits is left to the import."""
    try:
        value = float(re.sub(r",(?!\d{3}$)", ".", text or ""))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def stars(text: str | None, best: float | None, worst: float | None = None) -> float | str | None:
    """A rating on the scale of 1 to 5. One that is no number, or off its scale, stays text for the import to judge."""
    value, best, worst = number(text), best or HIGHEST_RATING, LOWEST_RATING if worst is None else worst
    if value is None:
        return text
    if not min(worst, 0) <= value <= best or best <= worst:
        return text if best == HIGHEST_RATING else f"{text} of {best:g}"
    if best != HIGHEST_RATING:
        value = LOWEST_RATING + (value - worst) / (best - worst) * (HIGHEST_RATING - LOWEST_RATING)
    return round(float(max(value, LOWEST_RATING)), 4)


def rating_of(node: Node, name: str) -> float | str | None:
    for rating in node.nodes(name):
        return stars(rating.text("ratingValue"), number(rating.text("bestRating")), number(rating.text("worstRating")))
    return stars(node.text(name), None)


def price_of(place: Node) -> tuple[float | str | None, str | None]:
    """The adult's price if an offer is named so, else the first admission that is not free, and its currency."""
    if term(place.text("isAccessibleForFree") or "").lower() == "true":
        return "free", None
    prices = []
    for offer in place.nodes("offers", "makesOffer"):
        for each in offer, *offer.nodes("offers", "priceSpecification"):
            label = " ".join(each.texts("name", "category") + offer.texts("name", "category"))
            if (text := each.text("price", "lowPrice")) and not _NOT_ADMISSION.search(label):
                is_full = _FULL_PRICE.search(label)
                amount = number(text)
                price = "free" if amount == 0 else amount or text
                prices.append(
                    (not is_full, amount == 0, price, each.text("priceCurrency") or offer.text("priceCurrency"))
                )
    if prices:
        return min(prices, key=lambda each: each[:2])[2:]
    text = place.text("priceRange") or ""
    return (text if re.search(r"\d", text) else None), None


def hours_of(place: Node) -> str | None:
    """In OSM syntax, where a later rule overrides an earlier one. In schema.org they add up."""
    specifications = place.nodes("openingHoursSpecification", "specialOpeningHoursSpecification")
    rules = _rules(specifications)
    if place.nodes("openingHoursSpecification") and rules:
        return "; ".join(rules)
    texts = place.texts("openingHours")
    found = [each for text in texts if (each := _DAYS_THEN_TIMES.fullmatch(text))]
    if len(found) > 1 and len(found) == len(texts):
        week = defaultdict(set)
        for each in found:
            for day in _days_in(each[1]):
                week[day].add(each[2])
        texts = _week_rules(week)
    return "; ".join(texts + rules) if texts else None


def _rules(specifications: list[Node]) -> list[str]:
    seasons: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for each in specifications:
        opens, closes = _clock(each.text("opens")), _clock(each.text("closes"))
        names = [name.rpartition("#")[2] for text in each.texts("dayOfWeek") for name in re.split(r"[, ]+", term(text))]
        days = ["PH" if name == "PublicHolidays" else name[:2].title() for name in names] or _DAYS[:7]
        if (each.text("opens") and not (opens and closes)) or not {*days} <= {*_DAYS}:
            continue
        is_closed = not opens or opens == closes == "00:00"
        for day in days:
            spans = seasons[_season(each)][day]
            spans.update([] if is_closed else [f"{opens}-{'24:00' if closes == '23:59' else closes}"])
    # A closure comes last, so that the season around it does not undo it.
    order = sorted(seasons, key=lambda season: (bool(season), not any(seasons[season].values()), season))
    return [f"{season} {rule}".strip() for season in order for rule in _week_rules(seasons[season])]


def _week_rules(week: dict[str, set[str]]) -> list[str]:
    days = defaultdict(list)
    for day in _DAYS:
        if day in week:
            days[",".join(sorted(week[day])) or "off"].append(day)
    return [f"{','.join(each)} {spans}" for spans, each in days.items()]


def _days_in(text: str) -> list[str]:
    days: list[str] = []
    for first, last in re.findall(r"(\w\w)(?:- ?(\w\w))?", text):
        if {first, last or first} <= {*_DAYS}:
            start = _DAYS.index(first)
            days += [_DAYS[(start + step) % 7] for step in range((_DAYS.index(last or first) - start) % 7 + 1)]
    return days


def _clock(text: str | None) -> str | None:
    found = re.match(r"(?i)T?(\d\d?)(?::(\d\d))?(?::\d\d)? ?([ap]m)?", text or "")
    if not found:
        return None
    hour = int(found[1]) % 12 + 12 * (found[3].lower() == "pm") if found[3] else int(found[1])
    return f"{hour:02}:{found[2] or '00'}"


def _season(specification: Node) -> str:
    try:
        ends = [date.fromisoformat((specification.text(name) or "")[:10]) for name in ("validFrom", "validThrough")]
    except ValueError:
        return ""
    return "-".join(f"{day.year} {_MONTHS[day.month - 1]} {day.day:02}" for day in dict.fromkeys(ends))
