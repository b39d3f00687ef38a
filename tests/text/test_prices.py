from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightgraph.core.errors import CellError
from sightgraph.text.parse.currencies import parse_currency
from sightgraph.text.parse.prices import parse_price


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("45", (45, None)),
        ("120元", (120, "CNY")),
        ("门票：40元", (40, "CNY")),
        ("฿1,200", (1200, "THB")),
        ("12,50 €", (12.5, "EUR")),
        ("¥60", (60, None)),
        ("$8", (8, None)),
        ("门票￥60起", (60, "CNY")),
        ("大人 ¥600、こども ¥300", (600, "JPY")),
        ("全票港幣70元", (70, "HKD")),
        ("Rp 15.000", (15_000, "IDR")),
        ("Dewasa Rp25rb, anak Rp10rb", (25_000, "IDR")),
        ("어른 3,000원, 어린이 1,000원", (3000, "KRW")),
    ],
)
def test_amounts_and_currencies(text, expected):
    assert parse_price(text, None) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("Free", "Free entry, donations welcome", "Admission is free. Audio guide €4", "Free of charge", "Gratuit"),
        *("Entrada gratuita", "Eintritt frei", "Free (guided tours £5)", "入場無料", "무료", "Вход свободный"),
        *(
            "免费",
            "免費開放",
            "无需门票。",
            "入园免费，游船每人35元",
            "凭证件免费参观",
            "0元/人",
            "เข้าชมฟรี",
            "ไม่เสียค่าเข้าชม",
        ),
    ],
)
def test_free_is_zero(text):
    assert parse_price(text, None)[0] == 0


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("儿童票22元，成人票44元", 44),
        ("44元 学生半价", 44),
        ("44元（含讲解6元）", 44),
        ("索道90元；门票44元；联票120元", 44),
        ("六十岁以上老人，凭证免费。成人票44", 44),
        ("票价\n44元\n\n优惠政策\n持证者22元", 44),
        ("淡季33元，旺季44元", 44),
        ("学生票：旺季22元，淡季11元；成人票：淡季33元，旺季44元", 44),
        ("33元（12月至2月）；44元（3月至11月）", 44),
        ("门票44元，周二免费", 44),
        ("Children €5, adults €12", 12),
        ("€5 children €12 adults", 12),
        ("$12 for adults and $5 for kids", 12),
        ("Free for under 16s; adults £12", 12),
        ("Adults and children £12", 12),
        ("Adult 12 Child 5", 12),
        ("Audio guide €3. Admission €12", 12),
        ("€12 including audio guide", 12),
        ("€9 (low season), €12 (high season)", 12),
        ("Weekdays $9, weekends $12", 12),
        ("Tarif réduit : 8 €, plein tarif : 12 €", 12),
        ("Erwachsene 12,- €, Kinder 6,- €", 12),
        ("เด็ก 15 บาท ผู้ใหญ่ 35 บาท", 35),
        ("คนไทย ผู้ใหญ่ 35 บาท เด็ก 15 บาท ชาวต่างชาติ เด็ก 75 บาท ผู้ใหญ่ 150 บาท", 150),
        ("คนไทยเข้าฟรี ต่างชาติ 150 บาท", 150),
        ("Free for Thais, 150 baht for foreigners", 150),
        ("35 baht (foreigners 150 baht)", 150),
    ],
)
def test_the_price_is_one_adults_admission(text, amount):
    assert parse_price(text, None)[0] == amount


@pytest.mark.parametrize(
    "text",
    [
        *(
            "ask at the gate",
            "Free for children",
            "Free on Sundays",
            "Free parking",
            "Not free",
            "Smoke free",
            "€10-20",
        ),
        *(
            "Parking $5",
            "€4 per drink",
            "Open 9-17",
            "Between $4 and $7",
            "免费讲解",
            "儿童免费",
            "周三免费",
            "部分展厅免费",
            "缆车70元",
            "套票150元",
        ),
        *("20元-70元", "票价为70元、90元、150元", "电话12345678", "เด็กเข้าฟรี", "{'门票': ", "{}", "{1, 2}"),
        *("无需门票，包含在青石谷景区门票内", "含在青石谷门票70元内", "Included in the castle ticket (€12)"),
    ],
)
def test_what_states_no_admission_is_unknown(text):
    assert parse_price(text, None) is None


def test_the_name_tells_own_tickets_from_those_of_neighbours():
    text = "青石谷门票70元，白鹭塔门票25元"
    assert [parse_price(text, None, name=name) for name in ("白鹭塔", "青石谷景区", "望江亭")] == [
        (25, "CNY"),
        (70, "CNY"),
        None,
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("青石谷风景区Bluestone Valley", (66, "CNY")),
        ("白鹭塔", (25, "CNY")),
        ("青石谷游船", (40, "CNY")),
        ("望江亭", None),
        ("", None),
    ],
)
def test_a_shops_listing_gives_the_plain_adult_ticket(name, expected):
    listing = {
        "青石谷电子导览票成人票\n": ["¥4起"],
        "青石谷门票学生票\n": ["¥33起"],
        "青石谷门票+白鹭塔门票成人票\n": ["¥85起"],
        "青石谷游船票成人票\n": ["¥40起"],
        "青石谷滴水洞门票成人票\n": ["¥15起"],
        "云县青石谷门票成人票\n": ["¥66起"],
        "白鹭塔门票成人票\n": ["¥25起"],
    }
    assert parse_price(repr(listing), None, name=name) == expected


def test_a_listing_for_one_place_needs_no_name():
    assert parse_price("{'白鹭塔门票儿童票': ['¥12起'], '白鹭塔门票成人票': ['¥25起']}", None) == (25, "CNY")
    assert parse_price('{"child": 4, "adult": 9}', None) == (9, None)


def test_a_negative_price_is_refused():
    with pytest.raises(CellError, match="no possible price"):
        parse_price("-5", None)


def test_currencies_by_sign_name_or_code():
    assert [parse_currency(each) for each in ("€", "人民幣", "isk", "$", "cash")] == ["EUR", "CNY", "ISK", None, None]


@given(st.integers(1, 999), st.permutations(["成人票{}元", "学生票7元", "讲解费30元", "儿童免费", "联票1200元"]))
def test_the_order_of_a_list_makes_no_difference(amount, lines):
    assert parse_price("；".join(lines).format(amount), None) == (amount, "CNY")


@given(
    st.lists(
        st.sampled_from([*"019 .,-(){}':元¥$万k\n", "免费", "成人", "旺季", "月", "child", "ต่างชาติ"]), max_size=16
    ).map("".join)
    | st.text(max_size=12)
)
def test_any_text_gives_a_sound_price_or_a_cell_error(text):
    with suppress(CellError):
        assert (parse_price(text, None, name="白鹭塔") or (0,))[0] >= 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("50p", (0.5, "GBP")),
        ("Children 20p, adults 5p", (0.05, "GBP")),
        ("Under 16s free, otherwise £9", (9, "GBP")),
        ("14,- €", (14, "EUR")),
        ("frei", (0, None)),
        ("Kinder frei", None),
        ("Parken frei", None),
    ],
)
def test_shorthand_of_price_lists(text, expected):
    assert parse_price(text, None) == expected
