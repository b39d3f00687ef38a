"""The commands that collect attractions from open data services."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from sightgraph.cli.options import Folder, Format, FormatName
from sightgraph.cli.output import print_rows
from sightgraph.cli.terminal import note, opened
from sightgraph.core.names import counted
from sightgraph.ingest.collect.options import CollectOptions

if TYPE_CHECKING:
    from sightgraph.ingest.importer import ImportReport

app = Typer(no_args_is_help=True, rich_markup_mode=None, help="Collect attractions from the web, and import them.")

_USUAL = CollectOptions()
_OUTCOMES = {
    "added": "imported {}",
    "replaced": "imported {}, in place of its last collection",
    "unchanged": "{}, as at its last collection; nothing changed",
}
_SERVICES = {
    "wikidata": "Collect a place's sights from Wikidata, with how well known each is.",
    "osm": "Collect a place's sights from OpenStreetMap, through Overpass.",
    "wikivoyage": "Collect what Wikivoyage lists to see and do in a city and its districts.",
}


def _add_command(source: str, summary: str) -> None:
    @app.command(source, help=summary)
    def collect(
        place: Annotated[
            str | None, Argument(metavar="PLACE", help="A town's or region's name, or the service's id of it.")
        ] = None,
        bbox: Annotated[
            str | None, Option(metavar="WEST,SOUTH,EAST,NORTH", help="A box in degrees, in place of a name.")
        ] = None,
        city: Annotated[str | None, Option(metavar="NAME", help="The city of every sight; else the service's.")] = None,
        language: Annotated[
            str | None, Option(metavar="CODE", help="The language of names; else zh for a Chinese PLACE, else en.")
        ] = None,
        limit: Annotated[int, Option(metavar="N", help="The most sights to keep.")] = _USUAL.limit,
        endpoint: Annotated[
            str | None,
            Option(metavar="URL", help=f"The server; else $SIGHTGRAPH_{source.upper()}_ENDPOINT, else the public one."),
        ] = None,
        contact: Annotated[
            str | None, Option(metavar="EMAIL|URL", help="How the service can reach you; else $SIGHTGRAPH_CONTACT.")
        ] = None,
        delay: Annotated[float, Option(metavar="SECONDS", help="The pause between requests.")] = _USUAL.delay,
        refresh: Annotated[bool, Option("--refresh", help="Ask again for what the cache holds.")] = False,
        folder: Folder = None,
        form: Format = "table",
    ) -> None:
        with opened(folder) as project:
            reports = project.collect(
                source,
                place,
                bbox=bbox,
                city=city,
                language=language,
                limit=limit,
                endpoint=endpoint,
                contact=contact,
                delay=delay,
                refresh=refresh,
            )
        print_reports(reports, form)


for _source, _summary in _SERVICES.items():
    _add_command(_source, _summary)


def print_reports(reports: Sequence["ImportReport"], form: FormatName) -> None:
    """What a collection imported: notes for a person, or rows for a program."""
    if form != "table":
        fields = ("source", "kind", "rows", "outcome")
        rows = [
            {name: getattr(report, name) for name in fields} | {"skipped": list(map(str, report.skipped))}
            for report in reports
        ]
        print_rows(rows, form, [])
        return
    for report in reports:
        rows_text = counted(report.rows, report.kind.removesuffix("s"))
        note(f"{report.source}: {_OUTCOMES[report.outcome].format(rows_text)}.")
