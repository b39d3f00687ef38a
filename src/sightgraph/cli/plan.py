"""The command that plans trips."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from sightgraph.cli.options import Folder, Format, Language, Model, assignments
from sightgraph.cli.output import print_object, print_rows, say
from sightgraph.cli.terminal import note, opened
from sightgraph.core.errors import ConfigError, SightgraphError
from sightgraph.export.files import replacing

if TYPE_CHECKING:
    from sightgraph.plan.itinerary import Day, Stop
    from sightgraph.plan.trip import Trip

_WRITERS = {".ics": "to_ical", ".gpx": "to_gpx", ".html": "to_html"}
_COLUMNS = (
    *("date", "start", "end", "attraction", "name", "latitude", "longitude", "price", "marks"),
    *("foreign_price", "foreign_currency"),
)


def plan(
    start: Annotated[str, Option(metavar="DATE", help="The first day, as YYYY-MM-DD.")],
    more: Annotated[list[str] | None, Argument(metavar="[PLACE...]", help="More places after --like.")] = None,
    days: Annotated[int, Option(metavar="N", help="How many days, up to 14.")] = 1,
    city: Annotated[str | None, Option(metavar="NAME", help="Else that of the hotel, must-sees or likes.")] = None,
    user: Annotated[str | None, Option(metavar="ID", help="A user who has reviews.")] = None,
    like: Annotated[list[str] | None, Option(metavar="PLACE...", help="Places that a newcomer has liked.")] = None,
    taste: Annotated[list[str] | None, Option(metavar="WORDS", help='Favour such places: "temples, Tang".')] = None,
    must_see: Annotated[list[str] | None, Option(metavar="PLACE", help="A place to fit in. Repeat for more.")] = None,
    pin: Annotated[list[str] | None, Option(metavar="PLACE=DAY", help="A must-see on this day, from 1.")] = None,
    avoid: Annotated[list[str] | None, Option(metavar="PLACE", help="A place or category to leave out.")] = None,
    hotel: Annotated[str | None, Option(metavar="PLACE|LAT,LON", help="Where each day begins and ends.")] = None,
    hours: Annotated[str | None, Option(metavar="HH:MM-HH:MM", help="Each day's hours; else by the pace.")] = None,
    lunch_minutes: Annotated[int, Option(metavar="N", help="The length of lunch; 0 for none.")] = 60,
    pace: Annotated[Literal["relaxed", "normal", "packed"], Option(help="Up to 3, 5 or 7 stops a day.")] = "normal",
    transport: Annotated[
        Literal["transit", "walk", "bike", "car"] | None, Option(help="Else transit, or car with --osrm.")
    ] = None,
    osrm: Annotated[str | None, Option(metavar="URL", help="An OSRM server to ask for travel times.")] = None,
    budget: Annotated[float | None, Option(metavar="AMOUNT", help="For one adult's tickets, in all.")] = None,
    out: Annotated[list[Path] | None, Option(metavar="FILE", help="Also write a .ics, .gpx or .html file.")] = None,
    model: Model = "auto",
    language: Language = "en",
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Plan a trip: the stops of each day in order, within their opening hours."""
    if more and (not like or must_see or avoid):
        raise ConfigError(f"It is unclear what {more[0]!r} belongs to. Repeat --like, --must-see or --avoid before it.")
    for path in out or ():
        if path.suffix.lower() not in _WRITERS:
            raise ConfigError(f"--out takes a file that ends in {', '.join(_WRITERS)}, not {path.name!r}.")
    options: dict[str, Any] = {
        **{"city": city, "user": user, "like": [*(like or ()), *(more or ())], "tastes": taste, "model": model},
        **{"must_see": must_see, "avoid": avoid, "hotel": hotel, "hours": hours, "lunch_minutes": lunch_minutes},
        **{"pace": pace, "transport": transport, "osrm": osrm, "budget": budget, "language": language},
        "pins": {place: int(day) if day.isdecimal() else day for place, day in assignments("--pin", pin).items()},
    }
    with opened(folder) as project:
        trip = project.plan(start, days, **options)
    for path in out or ():
        _write(trip, path, project.path)
    if form == "table":
        say(trip.to_text().rstrip())
    elif form == "json":
        print_object(trip.to_dict(), form)
    else:
        print_rows([_row(day, stop) for day in trip.days for stop in day.stops], form, _COLUMNS)
        for each in trip.left_out:
            note(f"{each.name}: {each.reason}")


def _row(day: "Day", stop: "Stop") -> dict[str, Any]:
    amount, currency = stop.foreign_price or (None, None)
    cells = stop.to_dict() | {"date": day.date.isoformat(), "foreign_price": amount, "foreign_currency": currency}
    return {name: cells[name] for name in _COLUMNS}


def _write(trip: "Trip", path: Path, project: Path) -> None:
    try:
        with replacing(path, project) as file:
            file.write(getattr(trip, _WRITERS[path.suffix.lower()])())
    except ConfigError as error:
        raise SightgraphError(f"Cannot write {path}. {error}") from None
    note(f"Wrote {path}.")
