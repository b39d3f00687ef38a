"""The time zone, country and currency of a place."""

import re
from functools import cache, lru_cache

from sightgraph.core.areas import (
    SHORT_PROVINCE,
    TAIWANESE_CITIES,
    area_key,
    chinese_province,
    country_code,
    is_thai_province,
)
from sightgraph.core.chinese import simplified
from sightgraph.core.records import Attraction

# Xinjiang posts its hours in Beijing time. The other zones differ from their country's main one only in the past.
_SAME_CLOCK = {
    "Asia/Urumqi": "Asia/Shanghai",
    "Europe/Busingen": "Europe/Berlin",
    "Asia/Kuching": "Asia/Kuala_Lumpur",
    "Asia/Famagusta": "Asia/Nicosia",
    "Asia/Samarkand": "Asia/Tashkent",
    "Asia/Hebron": "Asia/Gaza",
    "Pacific/Kwajalein": "Pacific/Majuro",
}
_ONE_CLOCK = {"AR": "America/Argentina/Buenos_Aires", "KZ": "Asia/Almaty"}
_OWN_CLOCK = {"香港特别行政区": "HK", "澳门特别行政区": "MO", "台湾省": "TW"}
_LONGEST_ADDRESS = 300
_JAPANESE_AREA = re.compile(r"[東东]京都|(?:^|[ \d])北海道|(?:京都|大阪)府|\w\w県|〒|丁目")
_KOREAN_AREA = re.compile(r"서울특별시|광역시|경기도|(?:충청|전라|경상)[남북]도|특별자치[시도]")
_THAI_PROVINCE = re.compile(r"(?:จังหวัด|จ\.) ?[\u0e01-\u0e4e]+|กรุงเทพ")
_CHINESE_AREA = re.compile(
    rf"[\d ]*(?:中国)?((?:{'|'.join(sorted(TAIWANESE_CITIES))})[市县]"
    rf"|{SHORT_PROVINCE}(?![东西南北中]?[路街道]))"
)
# One 市 or 区 could be anywhere that a Chinese site describes; it takes a second rank or a street to be the mainland.
_MAINLAND = re.compile(r"自治[州县旗]|[\u3400-\u9fff](?:县|[市区盟旗].{0,20}?[市区旗镇乡村路街巷号])")
_NOT_MAINLAND = re.compile(
    "[區縣鎮鄉號ぁ-ヺ町]|[A-Za-z]{3,} [A-Za-z]{2}|日本|韩国|泰国|越南|美国|法国|意大利|马来西亚|(?:^| )"
    "(?:[東东]京|京都|大阪|横[浜滨]|名古屋|札幌|神[戸户]|福[岡冈]|[広广][島岛]|仙台|奈良|冲绳|首尔|釜山|济州|曼谷|巴黎)"
)


def time_zone(attraction: Attraction) -> str | None:
    """The IANA zone in which the attraction posts its hours, or None where that would be a guess."""
    if attraction.latitude is not None and attraction.longitude is not None:
        zone = _zone_at(attraction.latitude, attraction.longitude)
        if zone:
            return zone
    country = country_code(attraction.country) if attraction.country else None
    if country == "CN" or not attraction.country:
        country = _country_of_areas(attraction) or country
    return _zone_of(country) if country else None


def country_at(latitude: float, longitude: float) -> str | None:
    """The ISO code of the country at a position, its coastal waters included; None on the open sea."""
    return country_of_zone(_zone_at(latitude, longitude))


def country_of_zone(zone: str | None) -> str | None:
    from babel.core import get_global

    code: str | None = get_global("zone_territories").get(zone or "")
    return code


@cache
def currency_of(country_code: str) -> str | None:
    """The ISO code of the country's currency; None where it has several."""
    from babel.numbers import get_territory_currencies

    currencies = get_territory_currencies(country_code.upper())
    # Where a neighbour's money is legal too, prices are posted in the country's own, which starts with its code.
    own = [currency for currency in currencies if currency.startswith(country_code.upper())]
    return next((each[0] for each in (currencies, own) if len(each) == 1), None)


def _zone_at(latitude: float, longitude: float) -> str | None:
    from tzfpy import get_tz

    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        return None
    zone = get_tz(longitude, latitude)
    # The zone database lends Bangkok's zone to northern Vietnam.
    if zone == "Asia/Bangkok" and (longitude > 105.7 or (longitude > 102 and latitude > 18.5)):
        return "Asia/Ho_Chi_Minh"
    if zone == "Asia/Urumqi":
        return "Asia/Shanghai"
    return zone if zone and not zone.startswith("Etc/") else None


@cache
def _zone_of(country: str) -> str | None:
    from babel.core import get_global
    from tzfpy import timezonenames

    # Babel also lists former names, such as Asia/Calcutta.
    current = set(get_global("territory_zones").get(country, ())) & set(timezonenames())
    zones = {_SAME_CLOCK.get(zone, zone) for zone in current}
    return zones.pop() if len(zones) == 1 else _ONE_CLOCK.get(country)


def _country_of_areas(attraction: Attraction) -> str | None:
    for label in (attraction.province, attraction.city):
        if label and (country := _country_of_area(label)):
            return country
    areas = "".join(label or "" for label in (attraction.province, attraction.city, attraction.district))
    return _country_of_address(attraction.address or "", areas)


@lru_cache(maxsize=1 << 12)
def _country_of_area(label: str) -> str | None:
    key = area_key(label)
    if province := chinese_province(label):
        return _OWN_CLOCK.get(province, "CN")
    if key in TAIWANESE_CITIES:
        return "TW"
    # Short names such as Yala are not Thailand's alone.
    return "TH" if is_thai_province(label) and not (key.isascii() and len(key) < 5) else None


def _country_of_address(address: str, areas: str) -> str | None:
    address = address[:_LONGEST_ADDRESS]
    text = f"{areas} {address}"
    if any(is_thai_province(label) for label in _THAI_PROVINCE.findall(text)):
        return "TH"
    if _KOREAN_AREA.search(text):
        return "KR"
    if _JAPANESE_AREA.search(text):
        return "JP"
    if found := _CHINESE_AREA.match(simplified(address[:20])):
        return _country_of_area(found[1])
    return "CN" if _MAINLAND.search(text) and not _NOT_MAINLAND.search(text) else None
