import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightgraph.text.parse.period_from_name import period_in_name
from sightgraph.text.parse.periods import parse_periods


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Qin", "Qin"),
        ("唐代|Song dynasty、漢朝", "唐代|Song dynasty|漢朝"),
        ("明清", "明|清"),
        ("元至清", "元|明|清"),
        ("Yuan to Qing Dynasty", "Yuan|Ming|Qing"),
        ("Sui and Tang dynasties", "Sui|Tang"),
        ("唐—元", "唐|五代|宋|元"),
        ("北宋至明", "北宋|南宋|元|明"),
        ("西周到秦", "西周|东周|秦"),
        ("辽至明", "辽|金|元|明"),
        ("西夏至明", "西夏|元|明"),
        ("清至今", "清|民国|中华人民共和国"),
        ("明末清初", "明|清"),
        ("清乾隆二十年", "清"),
        ("万历年间", "明"),
        ("唐贞观年间", "唐"),
        ("五代后蜀", "后蜀"),
        ("Liao and Jin dynasties", "Liao|Jurchen Jin"),
        ("Jin, Yuan and Ming", "Jurchen Jin|Yuan|Ming"),
        ("Han to Jin", "Han|Three Kingdoms|Jin"),
        ("สมัยสุโขทัยถึงธนบุรี", "Sukhothai|Ayutthaya|Thonburi"),
        ("Nara to Kamakura", "Nara|Heian|Kamakura"),
        ("新石器时代至周", "新石器时代|夏|商|周"),
        ("Tang to Edo", "Tang|Edo"),
        ("Baroque revival, 1930s, Songhai", "Baroque revival|1930s|Songhai"),
        ("明以前", "明以前"),
    ],
)
def test_names_lists_and_ranges(text, names):
    assert parse_periods(text) == (tuple(names.split("|")), None)


@pytest.mark.parametrize(
    ("text", "year", "names"),
    [
        ("1841年", 1841, ("清",)),
        ("1921-1927", 1921, ("民国",)),
        ("1905-20", 1905, ("清", "民国")),
        ("1946至1949年", 1946, ("民国",)),
        ("1926年3月18日", 1926, ("民国",)),
        ("AD 652", 652, ("Tang",)),
        ("公元前221年", -221, ("秦",)),
        ("210-150 BC", -210, ("Qin", "Han")),
        ("公元前20-公元30年", -20, ("汉",)),
        ("พ.ศ. 2325", 1782, ("清",)),
    ],
)
def test_years_name_a_period_only_in_china(text, year, names):
    assert parse_periods(text) == ((), year)
    assert parse_periods(text, in_china=True) == (names, year)


def test_a_stated_period_is_not_joined_by_that_of_its_year():
    assert parse_periods("辽（1056年）", in_china=True) == (("辽",), 1056)


@pytest.mark.parametrize("text", ["", "--", "不详", "N/A"])
def test_a_placeholder_is_no_period(text):
    assert parse_periods(text) == ((), None)


@pytest.mark.parametrize(
    ("name", "periods"),
    [
        ("秦始皇帝陵博物院(兵马俑)", ("秦",)),
        ("秦二世胡亥墓", ("秦",)),
        ("明孝陵景区", ("明",)),
        ("漢長安城遺址", ("汉",)),
        ("汉长乐宫遗址", ("汉",)),
        ("唐代城墙遗址", ("唐",)),
        ("青石岗东汉墓群", ("东汉",)),
        ("隋唐粮仓遗址公园", ("隋", "唐")),
    ],
)
def test_remains_date_from_the_period_in_their_name(name, periods):
    assert period_in_name(name) == periods


@pytest.mark.parametrize(
    "name",
    [
        *("秦岭", "汉中", "唐山", "大唐不夜城", "宋庆龄墓", "明月山", "汉武帝影城"),
        *("唐家湾遗址", "西周村遗址", "武汉烈士陵园", "清代风情街", "金陵", "三国迷宫", "慈元行宫"),
    ],
)
def test_other_names_state_no_period(name):
    assert period_in_name(name) == ()


@given(st.text("唐宋辽金清至今年前代、-() 0129bc", max_size=16) | st.text(max_size=12), st.booleans())
def test_names_read_back_as_themselves(text, in_china):
    names = parse_periods(text, in_china=in_china).names
    assert parse_periods("|".join(names)).names == names
