from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from opening_hours import OpeningHours, State, validate

from sightgraph.text.parse.hours import parse_hours

TIMES = {
    "8：30 – 17：00": "08:30-17:00",
    "5:30-11:00;14:00-17:00": "05:30-11:00,14:00-17:00",
    "9am-5pm": "09:00-17:00",
    "12 PM to 10:30 p.m.": "12:00-22:30",
    "1:00-5:00pm": "13:00-17:00",
    "10-4pm": "10:00-16:00",
    "9:15-4:45": "09:15-16:45",
    "7:45-11:15, 1:15-4:45": "07:45-11:15,13:15-16:45",
    "Daily 21:00-10:00": "21:00-10:00",
    "noon to midnight": "12:00-24:00",
    "opens 7am, closes 3pm": "07:00-15:00",
    "0745-1615": "07:45-16:15",
    "Daily, sunrise to sunset": "sunrise-sunset",
    "早上七点半到晚上九点": "07:30-21:00",
    "下午1:15-4:45": "13:15-16:45",
    "19:15-次日1:45": "19:15-01:45",
    "全天开放": "24/7",
    "Open 24 hours": "24/7",
    "เปิดตลอด 24 ชม.": "24/7",
    "8.30-16.30": "08:30-16:30",
    "0-24": "24/7",
    "8.3-16": "08:30-16:00",
    "8.0-16.45": "08:00-16:45",
    "<p>Mon&ndash;Fri&nbsp;9am-4pm<br/>Sat 9am-1pm</p>": "Mo-Fr 09:00-16:00; Sa 09:00-13:00",
}
DAYS = {
    "星期三至日 9:10-16:40": "We-Su 09:10-16:40",
    "每周二、四、六 9:10-16:40": "Tu,Th,Sa 09:10-16:40",
    "9:10-16:40（逢周三休馆）": "09:10-16:40; We off",
    "週二至週日 9:10-16:40，週一休館": "Tu-Su 09:10-16:40; Mo off",
    "周六 9:10-16:40；周一至周四，周日不开放": "Sa 09:10-16:40; Su-Th off",
    "工作日9:10-16:40，节假日8:10-18:40": "Mo-Fr 09:10-16:40; Sa,Su,PH 08:10-18:40",
    "9:10-16:40，博物馆周二闭馆": "09:10-16:40; Tu off",
    "Mo off; 09:00-17:00": "09:00-17:00; Mo off",
    "9am-4pm Mon-Fri, 10am-2pm Sat": "Mo-Fr 09:00-16:00; Sa 10:00-14:00",
    "Daily except Tuesdays 9am-4pm": "We-Mo 09:00-16:00",
    "9am-4pm. Closed Mondays, Dec 25 and Jan 1": "09:00-16:00; Mo off; Dec 25,Jan 01 off",
    "Closed Mon, Tue-Sun 9am-4pm": "Tu-Su 09:00-16:00; Mo off",
    "พุธ-อาทิตย์ 9.15-15.45 น. หยุดวันนักขัตฤกษ์": "We-Su 09:15-15:45; PH off",
    "ทุกวันพฤหัสบดี 16.15-21.45 น.": "Th 16:15-21:45",
    "Du jeudi au lundi de 9h15 à 12h et de 14h à 16h45": "Th-Mo 09:15-12:00,14:00-16:45",
    "De martes a domingo de 9:15 a 16:45": "Tu-Su 09:15-16:45",
    "Di-So 9-17 Uhr, montags geschlossen": "Tu-Su 09:00-17:00; Mo off",
    "9時15分～16時45分 休館日：水曜日": "09:15-16:45; We off",
    "09:15~16:45 (매주 화요일 휴관)": "09:15-16:45; Tu off",
}
DATES = {
    "旺季（3月18日-11月6日）7:10-18:40；淡季（11月7日-次年3月17日）8:10-16:40": (
        "Mar 18-Nov 06 07:10-18:40; Nov 07-Mar 17 08:10-16:40"
    ),
    "3/18-11/6 周二-周日 07:10-18:40;11/7-3/17 全天不开放": "Mar 18-Nov 06 Tu-Su 07:10-18:40; Nov 07-Mar 17 off",
    "18/3-6/11 07:10-18:40": "Mar 18-Nov 06 07:10-18:40",
    "4.1-10.31 7:10-18:40": "Apr-Oct 07:10-18:40",
    "5-9月 7:10-18:40，10月至2月底 8:10-16:40": "May-Sep 07:10-18:40; Oct-Feb 08:10-16:40",
    "May-Sep: Mon-Fri 9am-6pm, Sat 9am-1pm. Oct-Apr: 10am-3pm": (
        "May-Sep Mo-Fr 09:00-18:00; May-Sep Sa 09:00-13:00; Oct-Apr 10:00-15:00"
    ),
    "Wed-Sun, 3 May to 9 Sep 9am-6pm, 10 Sep to 2 May 10am-3pm": (
        "May 03-Sep 09 We-Su 09:00-18:00; Sep 10-May 02 We-Su 10:00-15:00"
    ),
    "9h à 18h30 de mai à août": "May-Aug 09:00-18:30",
    "2031年6月3日-7月9日 9:10-16:40": "2031 Jun 03-2031 Jul 09 09:10-16:40",
    "2020年4月3日起 9:10-16:40": "2020 Apr 03-2199 Dec 31 09:10-16:40",
    "5-9月、10月1日-7日 9:10-16:40": "May 01-Sep 30,Oct 01-Oct 07 09:10-16:40",
    "พ.ย.-ก.พ. 6.15-17.45 น.": "Nov-Feb 06:15-17:45",
}
REMARKS = {
    **dict.fromkeys(
        [
            "Permanently closed",
            "CLOSED_PERMANENTLY",
            "永久关闭",
            "本馆已于2020年永久闭馆",
            "ปิดถาวร",
            "Dauerhaft geschlossen",
        ],
        'off "permanently closed"',
    ),
    "This museum has closed permanently (was 9am-4pm)": 'off "permanently closed"',
    "9:10-16:40（15:50停止入场）": '09:10-16:40 open "last entry 15:50"',
    "9:10-16:40，闭园前半小时停止售票": '09:10-16:40 open "last ticket 16:10"',
    "9am-4pm (last entry 3:15)": '09:00-16:00 open "last entry 15:15"',
    "Mon-Fri 9am-4pm, Sat 9am-1pm; last admission 45 minutes before closing": (
        'Mo-Fr 09:00-16:00 open "last entry 15:15"; Sa 09:00-13:00 open "last entry 12:15"'
    ),
    "9:10-16:40，春节闭馆": '09:10-16:40 open "closed on Chinese New Year"',
    "9:10-16:40，请以门口告示为准": "09:10-16:40",
    "9:10-16:40；缆车9:40-15:40，周二停开": "09:10-16:40",
    "Daily 9am-4pm. Gift shop: Mon-Fri 10am-3pm": "09:00-16:00",
    "本馆暂停开放，此前为9:10-16:40": 'off "temporarily closed"',
}

SHORTHAND = {
    "Mon-Fri 9am-noon and 2pm-4pm, Sat all day": "Mo-Fr 09:00-12:00,14:00-16:00, Sa unknown",
    "Mon-Fri 9-5, Sat 10-2": "Mo-Fr 09:00-17:00; Sa 10:00-14:00",
    "Mon-Sat 9-5, Sun 1-4": "Mo-Sa 09:00-17:00; Su 13:00-16:00",
    "10:00-18:00 (Fri until 21:00)": "10:00-18:00; Fr 10:00-21:00",
    "Tue-Sun 10am-6pm, until 9pm on Fridays": "Tu-Su 10:00-18:00; Fr 10:00-21:00",
    "Sundays only 10am-4pm": "Su 10:00-16:00",
    "Apr-Oct 10:00-18:00; Nov-Mar weekends only 10:00-16:00": (
        "Apr-Oct 10:00-18:00; Nov-Mar Sa,Su 10:00-16:00; Nov-Mar Mo-Fr off"
    ),
    "Daily 10am-6pm; Nov-Mar weekends only 10am-4pm": "10:00-18:00; Nov-Mar Sa,Su 10:00-16:00; Nov-Mar Mo-Fr off",
    "อังคาร-อาทิตย์ ๐๙.๐๐-๑๖.๐๐ น.": "Tu-Su 09:00-16:00",
    "月火水 9:00～17:00": "Mo-We 09:00-17:00",
    "火～金 9:00～17:00、土日 10:00～16:00": "Tu-Fr 09:00-17:00; Sa,Su 10:00-16:00",
    "du mardi au dimanche de 9h à 17h d'octobre à mai et tous les jours en juin-août": (
        "Jun-Aug 09:00-17:00; Oct-May Tu-Su 09:00-17:00"
    ),
}


@pytest.mark.parametrize(("text", "hours"), (TIMES | DAYS | DATES | REMARKS | SHORTHAND).items())
def test_free_text(text, hours):
    assert parse_hours(text) == hours
    assert parse_hours(hours) == hours


@pytest.mark.parametrize(
    "hours",
    [
        "Tu-Su 09:00-22:00",
        "20:00-02:00",
        "Mo-Fr 09:00-12:00; Sa 10:00-12:00",
        "Mo-Fr 08:00-12:00, 13:00-17:00; PH off",
        "week 01-26 Sa[1] 10:00+",
        'Mo-Fr 10:00-16:00 || "请预约"',
        "closed",
    ],
)
def test_osm_stays_as_given(hours):
    assert parse_hours(hours) == hours


@pytest.mark.parametrize(
    "text",
    [
        *("", "2024", "2015-2020", "see the website", '"by appointment"', '"from 9:00, call first"', "Daily", "ทุกวัน"),
        "le jeudi de 9h à 11h et de 15h à 17h toute l'année de mai à août le jeudi et le samedi de 15h à 17h",
        "d'octobre à mai du mardi au dimanche et tous les jours en juillet de 9h à 17h",
        *("Sat 10-2", "Mon-Fri 9am-5pm, Sat 10am-4pm (Thu until 9pm)", "Members only 9am-4pm"),
        *(
            "The cafe is permanently closed",
            "索道已永久关闭",
            "9am-4pm; east wing permanently closed",
            "not closed for good",
        ),
        "May 1 9am-4pm; closed Mon-Fri; closed weekends",
        *("8.5-16.5", "9:00-2:00", "每天 09:00-05:00", "9:75-16:00", "3/4-5/6 9am-4pm", "9:00"),
        *("9am-4pm, first Monday of the month closed", "9am-4pm, until 8pm in July", "from April 9am-4pm"),
        *("9:00-16:00, Pazartesi kapalı", "Pazartesi, 9:00-16:00", "Mon-Fri 9am-4pm, Saturday mornings"),
        *("9:10-16:40，周三下午闭馆", "9:10-16:40，雨天，9:10-12:00", "9:10-16:40，夏季延长一小时"),
        *("9:10-16:40，大风暂停开放", "4月底至10月 9:10-16:40", "缆车9:40-15:40", "9:10-16:40，12:00-13:00休息"),
        *("东馆9:10-16:40，西馆10:10-15:40", "9am-4pm, closed Mondays except in August", "周一 9:10-16:40，周一闭馆"),
    ],
)
def test_what_is_not_understood_is_unknown(text):
    assert parse_hours(text) is None


@pytest.mark.parametrize(
    ("text", "states"),
    [
        # In 2025, 12 May is a Monday, and 1 May (a Thursday) and 6 October (a Monday) are holidays in China.
        ("Fri 9am-9pm; daily 9am-4pm", {"05-16 20:00": State.OPEN, "05-15 20:00": State.CLOSED}),
        ("周一闭馆；5月-9月 9:10-18:40", {"05-12 10:00": State.CLOSED, "05-13 10:00": State.OPEN}),
        ("9:10-16:40，周一闭馆（节假日除外）", {"05-12 10:00": State.CLOSED, "10-06 10:00": State.OPEN}),
        ("Mon-Fri 9am-4pm except public holidays", {"05-01 10:00": State.CLOSED, "05-08 10:00": State.OPEN}),
        ("Tue-Sun 9am-4pm; Jul-Aug 9am-8pm", {"07-08 19:00": State.OPEN, "07-07 10:00": State.CLOSED}),
        (
            "Closed Mondays. Tue-Sun 9am-4pm. Jul-Aug daily 9am-8pm",
            {"07-07 10:00": State.OPEN, "05-12 10:00": State.CLOSED},
        ),
        ("Mon-Fri 9am-4pm, Sat 9am-1pm; Jul-Aug daily 9am-8pm", {"07-12 19:00": State.OPEN}),
        ("Jul-Aug daily 9am-8pm; rest of the year Tue-Sun 9am-4pm", {"07-08 19:00": State.OPEN}),
        ("Mon-Fri 8pm-2am, Sat 10am-1pm", {"05-17 01:00": State.OPEN, "05-18 01:00": State.CLOSED}),
        ("8pm-2am, closed Mondays", {"05-12 01:00": State.OPEN, "05-13 01:00": State.CLOSED}),
        ("9:10-16:40，15:50停止入场", {"05-12 16:00": State.OPEN, "05-12 17:00": State.CLOSED}),
        (
            "Summer 8am-7pm, winter 9am-4pm",
            {"01-15 10:00": State.OPEN, "07-15 18:00": State.UNKNOWN, "07-15 20:00": State.CLOSED},
        ),
    ],
)
def test_the_rules_mean_what_the_text_says(text, states):
    hours = OpeningHours(parse_hours(text), country="CN")
    assert {moment: hours.state(datetime.fromisoformat(f"2025-{moment}"))[0] for moment in states} == states


NAMES = ["周一 周二 周三 周四 周五 周六 周日", "Mon Tue Wed Thu Fri Sat Sun", "จันทร์ อังคาร พุธ พฤหัส ศุกร์ เสาร์ อาทิตย์"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.none() | st.sampled_from([(9, 17), (10, 13), (20, 26)]), min_size=7, max_size=7).filter(any),
    st.sampled_from(list(zip(NAMES, ["休息", "closed", "ปิด"], strict=True))),
    st.sampled_from(["\n", "; ", ", "]),
)
def test_a_timetable_reads_back(week, language, separator):
    names, closed = language
    spans = [f"{span[0]:02}:00-{span[1] % 24:02}:00" if span else closed for span in week]
    hours = OpeningHours(parse_hours(separator.join(map(" ".join, zip(names.split(), spans, strict=True)))))
    expected = {(24 * day + hour) % 168 for day, span in enumerate(week) if span for hour in range(*span)}
    monday = datetime(2025, 5, 12, 0, 30)
    assert {hour for hour in range(168) if hours.state(monday + timedelta(hours=hour))[0] == State.OPEN} == expected


PIECES = """
9:00 17:30 2:00 8.3 24 1 13 2025 9:00-17:00 20:00-02:00 - - , ; ( ) : / 、 "
月 日 年 点 半 小时 底 三 周一 周六 节假日 全天 全年 夏季 淡季 春节 元旦 4月-10月 下午 次日
闭馆 开放 除 除外 正常开放 顺延 停止入场 闭馆前 索道 公园 景区 为准 暂停营业
Mon Mo May daily closed except pm sunset to off ทุกวัน ปิด น.
"""


@settings(derandomize=True, max_examples=1500, deadline=None)
@given(
    st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(PIECES.split()), max_size=12))
    | st.text("0123456789 .,:-/+eETZ元时h$²٣", max_size=24)
    | st.text(max_size=12)
)
def test_any_text_gives_valid_hours_or_none(text):
    if (hours := parse_hours(text)) is not None:
        assert validate(hours)
        assert parse_hours(hours) == hours


@pytest.mark.parametrize("piece", ["1,", "周一,", "周一闭馆,", "5月,", "节假日", "9-17", "园", "<a", '"', "(", "Mo,"])
@pytest.mark.parametrize("length", [990, 9_000, 1_000_000])
def test_long_repetitive_text_gives_valid_hours_or_none(piece, length):
    hours = parse_hours("9am-4pm " + piece * (length // len(piece)))
    assert hours is None or validate(hours)
