import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sightgraph.core.tables import packaged_table
from sightgraph.ingest.readers.table import cell_text
from sightgraph.text.parse.hours import parse_hours, weekday_of

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def week(*cells):
    return "; ".join(f"{day}: {cell}" for day, cell in zip(DAYS, cells, strict=False))


@pytest.mark.parametrize(
    ("text", "day"),
    {
        **{"Monday": 0, "TUE.": 1, "Segunda_feira": 0, "terca-feira": 1, "SÁBADO": 5, "Rabu": 2, "Jum'at": 4},
        **{"星期天": 6, "木曜日": 3, "금요일": 4, "วันเสาร์": 5, "Воскресенье": 6, "Thứ Hai": 0, "SALI": 1, "الأحد": 6},
        **{"Mittwoch": 2, "giovedi": 3, "Środa": 2, "lørdag": 5, "Κυριακή": 6},
        **{"": None, "Mondays closed": None, "sunset": None, "name": None, "Mo-Fr": None},
    }.items(),
)
def test_weekday_of(text, day):
    assert weekday_of(text) == day


def test_no_word_names_two_days():
    for days in packaged_table("sightgraph.text.parse.hours", "week")["weekdays"].values():
        assert [{weekday_of(word) for word in words.split("|")} for words in days] == [{day} for day in range(7)]


@pytest.mark.parametrize(
    ("cell", "hours"),
    {
        "9 AM to 4 PM": "09:00-16:00",
        "9:30\u202fAM\u2009–\u20094:00\u202fPM": "09:30-16:00",
        "11:00 AM – 2:00 PM, 7:00 – 10:00 PM": "11:00-14:00,19:00-22:00",
        "12 to 5 PM": "12:00-17:00",
        "6 to 11 AM": "06:00-11:00",
        "11 AM to 12 AM": "11:00-24:00",
        "8AM–6PM Hours might differ": "08:00-18:00",
        "9:0-17:30": "09:00-17:30",
        "11:0-2:0": "11:00-02:00",
        "10:30-1:0": "10:30-01:00",
        "7:0-0:0": "07:00-24:00",
        "das 9h às 16h30": "09:00-16:30",
        "с 10:00 до 18:00": "10:00-18:00",
        "08.00–16.00 WIB": "08:00-16:00",
        "9時00分～17時00分": "09:00-17:00",
        "오전 9:00 ~ 오후 6:00": "09:00-18:00",
        "9:00-12:00; 14:00-17:00": "09:00-12:00,14:00-17:00",
        **dict.fromkeys(["0:0-0:0", "Open 24 hours", "Buka 24 jam", "24 Stunden geöffnet"], "00:00-24:00"),
        **dict.fromkeys(["Круглосуточно", "Abierto las 24 horas", "24 時間営業", "Mở cửa cả ngày"], "00:00-24:00"),
    }.items(),
)
def test_a_day_has_the_hours_of_its_cell(cell, hours):
    assert parse_hours(week("Closed", cell, cell, cell)) == f"Tu-Th {hours}"
    assert parse_hours(f"Tuesday: {cell}") == f"Tu {hours}"


@pytest.mark.parametrize(
    ("text", "hours"),
    {
        "Segunda_feira: Não abre; Terça-feira: 10:00 - 15:00; Quarta-feira: 10:00 - 15:00": "Tu,We 10:00-15:00",
        "Pazartesi: Kapalı\nSalı: 10:00–15:00": "Tu 10:00-15:00",
        "понедельник: Выходной|вторник: 10:00–15:00": "Tu 10:00-15:00",
        "Thứ 2: Đóng cửa, Thứ 3: 10:00–15:00": "Tu 10:00-15:00",
        "الاثنين: مغلق; الثلاثاء: 10:00–15:00": "Tu 10:00-15:00",
        "Monday 9:0-17:0; Tuesday 9:0-17:0": "Mo,Tu 09:00-17:00",
        "Senin-Jumat: 08.00-16.00; Sabtu, Minggu: 08.00-12.00": "Mo-Fr 08:00-16:00; Sa,Su 08:00-12:00",
        "Sunday: 9am-1pm; Monday (Labor Day): Closed; Saturday: 9am-1pm": "Sa,Su 09:00-13:00",
        "Monday: 9am-1pm; Tuesday: 9am-1pm; closed on public holidays": "Mo,Tu 09:00-13:00; PH off",
        week(*["Open 24 hours"] * 7): "24/7",
        week(*["Closed"] * 7): "off",
        week("?", "?"): None,
    }.items(),
)
def test_timetables(text, hours):
    assert parse_hours(text) == hours


@pytest.mark.parametrize("cell", ["", "by appointment", "-", "9:00", "Temporarily closed", "manhã", "9:75-12:00"])
@pytest.mark.parametrize("day", range(3))
def test_a_day_that_cannot_be_read_is_unknown(cell, day):
    cells = [cell if each == day else "9:00-16:00" for each in range(3)]
    known = ["Tu,We", "Mo,We", "Mo,Tu"][day]
    assert parse_hours(week(*cells)) == f"{known} 09:00-16:00, {DAYS[day][:2]} unknown"


def period(day, time, last_day, last_time):
    return {"open": {"day": day, "time": time}, "close": {"day": last_day, "time": last_time}}


@pytest.mark.parametrize(
    ("value", "hours"),
    [
        (["Monday: Closed", "Tuesday: 9:00\u202fAM\u2009–\u20094:00\u202fPM"], "Tu 09:00-16:00"),
        ({"open_now": True, "weekday_text": ["Monday: Closed", "Tuesday: 9 AM to 4 PM"]}, "Tu 09:00-16:00"),
        ([{"day": "Monday", "hours": "Closed"}, {"day": "Tuesday", "hours": "9 AM to 4 PM"}], "Tu 09:00-16:00"),
        ([{"monday": "Closed"}, {"tuesday": "9AM–4PM"}], "Tu 09:00-16:00"),
        ({"Senin": "Tutup", "Selasa": "09:00-16:00"}, "Tu 09:00-16:00"),
        ({"Monday": "0:0-0:0", "Friday": "9:0-17:0"}, "Mo 00:00-24:00; Fr 09:00-17:00"),
        ({"Monday": ["9AM-12PM", "2-5PM"], "Tuesday": None}, "Mo 09:00-12:00,14:00-17:00, Tu unknown"),
        ({"mon": {"open": "09:00", "close": "16:00"}, "tue": {"closed": True}}, "Mo 09:00-16:00"),
        ([{"dayOfWeek": ["Monday", "Friday"], "opens": "09:00:00", "closes": "16:00:00"}], "Mo,Fr 09:00-16:00"),
        ([{"is_overnight": False, "start": "0900", "end": "1600", "day": 0}], "Mo 09:00-16:00"),
        ([period(0, "0900", 0, "1200"), period(0, "1400", 0, "1600")], "Su 09:00-12:00,14:00-16:00"),
        ({"periods": [period(6, "2000", 0, "0200")]}, "Sa 20:00-02:00"),
        ([period(1, "0800", 3, "1800")], "Mo 08:00-24:00; Tu 00:00-24:00; We 00:00-18:00"),
        ({"periods": [{"open": {"day": 0, "time": "0000"}}]}, "24/7"),
        ([{"open": {"day": 2, "hour": 9, "minute": 30}, "close": {"day": 2, "hour": 16}}], "Tu 09:30-16:00"),
        ([{"day": 1, "hours": "9:00-16:00"}], None),
        ({"note": "9:00-16:00"}, None),
    ],
)
@pytest.mark.parametrize("write", [json.dumps, repr, cell_text])
def test_structures(value, hours, write):
    assert parse_hours(write(value)) == hours


def test_pairs_of_day_and_hours():
    assert parse_hours("[['Friday', '8AM–6PM'], ['Saturday', 'Closed']]") == "Fr 08:00-18:00"


KEYS = st.sampled_from(["day", "hours", "open", "close", "time", "hour", "periods", "Monday", "is_overnight", "end"])
LEAVES = st.sampled_from([None, True, 0, 6, 9, -1, 1.5, "", "0900", "Monday", "9-17", "{", "Closed"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)))
def test_any_structure_gives_hours_that_read_back_or_none(value):
    hours = parse_hours(json.dumps(value))
    assert hours is None or parse_hours(hours) == hours
