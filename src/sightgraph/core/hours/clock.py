"""Times, days and months as OSM spells them."""

DAY_MINUTES = 24 * 60
WEEKDAYS = "Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"
MONTHS = "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"


def spell_time(minutes: int) -> str:
    """Minutes from midnight as HH:MM. The end of the day is 24:00, and later times start again."""
    hour, minute = divmod(minutes - DAY_MINUTES * (minutes > DAY_MINUTES), 60)
    return f"{hour:02}:{minute:02}"
