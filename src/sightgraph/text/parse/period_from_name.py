"""The period that the Chinese name of a tomb, wall or other remains states outright."""

import re
from functools import lru_cache

from sightgraph.core.chinese import simplified
from sightgraph.core.periods import find_period, short_name

_LONGEST_NAME = 60
_BRACKET = re.compile("[(（]")
_VENUE = re.compile(r"(?:国家)?(?:考古)?(遗址)?(?:博物馆|博物院|陈列馆|展览馆|公园)$|(?:文化)?(?:旅游|风景)?景?区$")
_REMAINS = re.compile(
    r"(?:[陵墓]群?|墓地|墓葬群?|[遗故旧窑城]址群?|遗迹|长城|城墙|城垣|故城|窑群?|石刻|[俑马葬]坑|俑|[直驰栈]道|[故皇行]宫)$"
)

_ONE = "[商周秦汉晋隋唐宋辽金元明清]"
_SEVERAL = "宋元明清|元明清|商周|秦汉|汉魏|魏晋|隋唐|唐宋|宋元|辽金|明清"
_STATES = "南北朝|[东西][周汉晋]|[南北][宋朝]|[北东西]魏|北[齐周]|南[唐汉]|西夏|战国|春秋|六朝|五代|三国|高句丽"
_RULER = "始皇|二世|[太高世][祖宗]|[文武景昭宣明献光炀成]武?帝|[中睿玄肃仁真神徽孝哲敬宪]宗"
# Former capitals, and what only an emperor built.
_CAPITALS = "(?:长安|洛阳|咸阳)故?城|[大上中]都|[上中]京|皇[城陵]|[故皇]宫|[直驰]道|.{0,2}俑"
# The posthumous names that emperors' tombs have, or their number.
_TOMB_NAMES = "十[一二三四五六七八九]|[东西祖孝显长定永昭福乾茂阳杜霸献桥泰建崇景裕庆丰恭端简贞顺康帝]"
_STATED = re.compile(
    # 唐代, 西汉 and 隋唐 are periods, unless they are part of the name of a province or a village.
    rf"(?:{_ONE}(?=代|朝(?![阳鲜]))|(?<![山陕广江河湖云海])(?:{_STATES})|{_SEVERAL})"
    r"(?![村庄家镇乡街路营寨山河岭阳侯])"
    # One character is as often a surname or a place, so what follows must belong to a dynasty.
    # The walls called 秦长城 are mostly those of the state before the empire.
    rf"|(?<![后前])(?:[秦汉隋唐宋辽元明清](?={_RULER}|{_CAPITALS})|[汉隋明](?=古?长城))"
    rf"|^(?:[秦汉隋唐宋辽明清](?=(?:{_TOMB_NAMES})?陵|古?城墙|.{{1,2}}宫遗址)|[汉明](?=[^王]{{1,2}}王[陵墓]))"
    r"|汉(?=(?:画像石|壁画|崖)?墓群?$)"
)


@lru_cache(maxsize=1 << 12)
def period_in_name(name: str) -> tuple[str, ...]:
    """('明',) for 明孝陵, and nothing for 明月山: only remains date from the period that they are named after."""
    if len(name) > _LONGEST_NAME:
        return ()
    remains = _VENUE.sub(r"\1", _BRACKET.split(simplified(name))[0].strip())
    if not _REMAINS.search(remains) or not (found := _STATED.search(remains)):
        return ()
    periods = [period] if (period := find_period(found[0])) else map(find_period, found[0])
    return tuple(short_name(each.zh) for each in periods if each)
