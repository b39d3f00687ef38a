"""The types of relationship that plainly mean being in a place, or having been to one."""

import logging
import re
from collections import Counter
from functools import cache

from sightgraph.ingest.columns.headings import key

log = logging.getLogger(__name__)

_AREA = "(?:city|town|district|county|province|state|region|country|area|location|place)"
_HAN_AREA = "(?:城市|省份?|市|区县?|县|国家|地区?|区域)"
_IN = re.compile(
    rf"(?:is)?(?:(?:located|situated|sits|lies|found|contained)?(?:in|within|inside)|located(?:at)?|locate(?:in|at)"
    rf"|belongs?to|partof){_AREA}?|(?:has|of)?{_AREA}|(?:位于|坐落于|地处|属于|隶属于?|所在|所属|在){_HAN_AREA}?|{_HAN_AREA}"
)
_HOLDS = re.compile(
    r"(?:contains|includes|has)(?:(?:tourist)?(?:attraction|sight|poi|place|(?:scenic)?spot|site|landmark)s?)?"
    r"|(?:包含|包括|拥有|下辖|有)(?:景点|景区)?"
)
_VISITED = re.compile(
    r"(?:has|have|wrote|gave)?(?:visit(?:s|ed)?|rat(?:es?|ed|ing)|review(?:s|ed)?|scored?|comment(?:s|ed)?"
    r"|check(?:s|ed)?in|been|went|toured|travell?ed)(?:to|at|on|of|by|for)?"
    r"|去过|到过|(?:到访|访问|游览|游玩|参观|打卡|评价|评分|评论|点评|打分)[过了]?"
)


@cache
def means_within(kind: str, *, from_area: bool = False) -> bool:
    """`from_area`: the relationship starts at the area, and not at what lies in it."""
    return bool((_HOLDS if from_area else _IN).fullmatch(key(kind)))


@cache
def means_visit(kind: str) -> bool:
    return bool(_VISITED.fullmatch(key(kind)))


class Choices:
    """Counts the types that were taken for something, and those that were not."""

    def __init__(self) -> None:
        self._counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}

    def note(self, kind: str, is_taken: bool) -> bool:
        self._counts[is_taken][kind] += 1
        return is_taken

    def tell(self, what: str, fate: str, option: str) -> None:
        taken, others = (
            ", ".join(f"{kind} ({count:,})" for kind, count in sorted(self._counts[each].items()))
            for each in (True, False)
        )
        if taken or others:
            level, rest = (logging.WARNING, f" {fate}: {others}.") if others else (logging.INFO, "")
            log.log(level, "Taken as %s: %s.%s To choose the types, pass %s.", what, taken or "none", rest, option)
