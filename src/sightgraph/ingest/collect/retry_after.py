"""How long a server asks to be left alone."""

import re
from datetime import UTC
from email.utils import parsedate_to_datetime


def retry_after(header: str, now: float) -> float | None:
    """Seconds, from a Retry-After of a number of them or of a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header.strip()):
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(0, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - now)
