"""Whether an attraction is still in business, by the columns that say so."""

import re
from enum import IntEnum
from functools import lru_cache

from sightgraph.assemble.layout.looks import flag, is_date
from sightgraph.assemble.rows import Row
from sightgraph.core.labels import label_key


class Status(IntEnum):
    """Where a row's columns disagree, the highest counts."""

    UNKNOWN = 0
    OPEN = 1
    PAUSED = 2
    CLOSED = 3


# In this order, since "temporarily closed" holds the word for closed, and "not open" the word for open.
_WORDS = {
    Status.UNKNOWN: r"\d|\b(?:now|on|in|opens|closes)\b(?! business| operation)|days?\b|season|winter|周|星期|季",
    Status.PAUSED: (
        "tempora|suspend|renovation|refurbish|construction|coming soon|future opening|not yet open|"
        "暂停|暂时|暂不|暂未|临时|装修|维修|在建|建设中|未开放|未开业|尚未|休业|休館中|휴업|ชั่วคราว|ปิดปรับปรุง|"
        "vorubergehend|provisoire|travaux|временно|sementara|tạm|مؤقت|gecici"
    ),
    Status.CLOSED: (
        r"closed|inactiv|defunct|disused|demolished|abandoned|ceased|discontinued|out of business|no longer|not op|"
        r"关闭|停业|歇业|倒闭|注销|拆除|不开放|停止|闭业|閉業|闭馆|闭园|廃業|폐업|폐쇄|(?<!เ)ปิด|cerrad|clausurad|ferme|geschlossen|"
        r"chius|fechad|encerrad|desativad|inativ|inattiv|закрыт|tutup|[dđ]ong cua|مغلق|kapal"
    ),
    Status.OPEN: (
        "open|operati|activ|in business|营业|开放|正常|运营|営業|영업|정상|เปิด|abiert|ouvert|geoffnet|"
        "offen|apert|abert|ativ|attiv|открыт|действ|buka|mo cua|مفتوح|a[cç][iı]k"
    ),
}
_PATTERNS = {status: re.compile(words) for status, words in _WORDS.items()}
_LONGEST = 60


@lru_cache(maxsize=1024)
def status_in(cell: str) -> Status:
    """That of a word such as OPERATIONAL or 已停业. "Closed now" and "closed on Mondays" give none."""
    text = label_key(cell).replace("_", " ") if len(cell) <= _LONGEST else ""
    return next((status for status, pattern in _PATTERNS.items() if pattern.search(text)), Status.UNKNOWN)


def read_status(row: Row) -> Status:
    stated = [
        row.value("closed", _closed),
        row.value("closed_for_now", lambda cell: Status.PAUSED if flag(cell) else Status.UNKNOWN),
        row.value("in_business", lambda cell: _by_flag(flag(cell), Status.OPEN, Status.CLOSED)),
        row.value("business_status", status_in),
    ]
    return max(each or Status.UNKNOWN for each in stated)


def _closed(cell: str) -> Status:
    """The cell is yes or no, a word, or the date on which it closed."""
    return Status.CLOSED if is_date(cell) else _by_flag(flag(cell), Status.CLOSED, Status.OPEN) or status_in(cell)


def _by_flag(stated: bool | None, if_yes: Status, if_no: Status) -> Status:
    return Status.UNKNOWN if stated is None else if_yes if stated else if_no
