from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightgraph.core.errors import CellError
from sightgraph.text.parse.durations import parse_minutes

LENGTHS = {
    30: ["半小时", "半個小時", "half an hour", "ครึ่งชั่วโมง", "三十分钟", "½ hour", "约30分钟"],
    60: ["an hour", "一个小时左右", "about 1 hr", "1시간", "one hour"],
    90: ["90", "1.5 hours", "1小时 - 2小时", "1h30", "1 h 30 min", "1:30", "PT1H30M", "1½ hours", "一个半小时"],
    75: ["1 hour and 15 minutes", "30 min to 2 hours", "1小时15分钟", "1時間15分", "1 ชม. 15 นาที"],
    150: [
        "建议游览时间：2小时 - 3小时",
        "两三个小时",
        "2-3 ชั่วโมง",
        "Duration: 2–3 hours",
        "two and a half hours",
        "2,5 Std",
    ],
    180: ["半天", "half a day", "Half-day", "ครึ่งวัน", "半日", "une demi-journée"],
    270: ["半天到一天"],
    300: ["4小时 - 1天"],
    360: ["24 hours", "8小时-1天", "1天", "全天", "a full day", "all day", "เต็มวัน", "P1D"],
    630: ["12小时 - 3天"],
    720: ["1-3 days", "48 hours", "12 hours", "1 day to 72 hours"],
    540: ["1-2 days", "一天半", "a day and a half"],
    None: ["0", "a while", "", "09:00-17:00", "2 3", "30 min 2 hours", "1-2-3 hours", "3 km", "2天1晚", "5 months"],
}


@pytest.mark.parametrize(("text", "minutes"), [(text, each) for each, texts in LENGTHS.items() for text in texts])
def test_visit_lengths(text, minutes):
    assert parse_minutes(text, None) == minutes


def test_a_negative_length_is_refused():
    with pytest.raises(CellError, match="below 0"):
        parse_minutes("-5", None)


@given(st.integers(1, 12), st.integers(1, 59), st.sampled_from(["{}h{:02}", "{}小时{}分", "{} hours {} minutes"]))
def test_hours_and_minutes_add_up(hours, minutes, style):
    assert parse_minutes(style.format(hours, minutes), None) == 60 * hours + minutes


@given(st.text("0123456789 .,:-/+e半天十二hd²٣", max_size=24) | st.text(max_size=12))
def test_any_text_gives_a_sound_length_or_a_cell_error(text):
    with suppress(CellError):
        minutes = parse_minutes(text, None)
        assert minutes is None or minutes > 0
