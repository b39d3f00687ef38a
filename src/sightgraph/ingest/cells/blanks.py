"""What people write in a cell when they have nothing to put there."""

_NO_TEXT = {
    *("", "-", "--", "---", "—", "－", "ー", "n/a", "#n/a", "null", "\\n", "not found", "no data", "not available"),
    *("暂无", "暫無", "未知", "不详", "不詳", "不明", "なし", "없음", "정보없음", "ไม่มี", "ไม่ระบุ", "ไม่มีข้อมูล"),
    *("s/d", "sin datos", "no disponible", "non renseigné", "k.a.", "k. a.", "нет данных", "tidak ada", "không có"),
}
# NA and Nan are fine as ids and names, but never as numbers or dates.
_NO_VALUE = _NO_TEXT | {"na", "nan", "nat", "none", "unknown", "?", "/", "无", "無"}
_LONGEST = max(map(len, _NO_VALUE))


def is_blank(cell: str) -> bool:
    return len(cell) <= _LONGEST and cell.lower() in _NO_TEXT


def is_no_value(cell: str) -> bool:
    return len(cell) <= _LONGEST and cell.lower() in _NO_VALUE
